//! One update of GRPO: a small board for each rollout of the group, and the probabilities before and after.

use yew::prelude::*;

use crate::engine::json::AnyEpisode;
use crate::engine::view::Request;
use crate::engine::{TabularEnv, decimal};
use crate::envs::registry::Handle;
use crate::lab::learn::{GroupUpdate, RolloutSummary};
use crate::ui::widgets::{block, group};

/// What stands above a rollout's board and what stands below it. It is given the rollout's last position.
pub type Captions<'a> = &'a dyn Fn(&RolloutSummary, &AnyEpisode) -> [Html; 2];

/// The rollouts, from the highest advantage down. They are played again on `game` to be drawn.
pub fn boards(env: &Handle, game: &mut dyn TabularEnv, update: &GroupUpdate, captions: Captions) -> Html {
    let mut rollouts: Vec<&RolloutSummary> = update.rollouts.iter().collect();
    rollouts.sort_by(|one, other| other.advantage.total_cmp(&one.advantage));
    let card = |rollout: &RolloutSummary| {
        let moments = rollout.positions(game, env.id());
        let request = Request {
            env,
            moments: &moments,
            next_action: None,
            plan: None,
            is_revealed: false,
            dial: None,
            spelled: "",
            is_card: true,
        };
        let [above, below] = captions(rollout, moments.last()?);
        let (class, sign, word) = match rollout.advantage {
            0.0 => ("level", "=", "level with the group"),
            ..0.0 => ("below", "▼ −", "below the group"),
            _ => ("above", "▲ +", "above the group"),
        };
        Some(html! {
            <li class={classes!("rollout", class)} data-advantage={rollout.advantage.to_string()}>
                <p class="advantage" title={format!("Its advantage: {word}")}>{format!("{sign}{:.2}", rollout.advantage.abs())}</p>
                {above}
                <div class={classes!("rollout-picture", env.id().to_owned())} aria-hidden="true">{block("div", "board", (env.view.draw)(&request).board)}</div>
                {below}
            </li>
        })
    };
    let [in_wide_box, in_square_box] = [2.0, 1.0].map(|aspect| (aspect * rollouts.len() as f64).sqrt().ceil());
    html! {
        <ol class="group" style={format!("--in-wide-box:{in_wide_box};--in-square-box:{in_square_box}")} data-testid="group" aria-label="The rollouts, from the highest advantage down" tabindex="0">
            {for rollouts.into_iter().filter_map(card)}
        </ol>
    }
}

/// How the advantages come about. `measure` is the name of what the rollouts are compared by.
pub fn advantage_rule(update: &GroupUpdate, measure: &str) -> Html {
    let [mean, deviation] = [update.mean, update.deviation].map(|figure| decimal(figure, 2));
    let text = if update.rollouts.iter().all(|rollout| rollout.advantage == 0.0) {
        format!("Each {measure} is {mean}, so no rollout has an advantage, and the group teaches nothing.")
    } else {
        format!("advantage = ({measure} − mean {mean}) / deviation {deviation}")
    };
    block("p", "formula", text)
}

/// For each action that could be taken, a bar for its probability before the update and one for after it.
pub fn shifts<'a>(names: impl Iterator<Item = &'a str>, before: &[f64], after: &[f64]) -> Html {
    let percent = |share: f64| format!("{:.1}", 100.0 * share);
    let row = |(name, (&before, &after)): (&str, (&f64, &f64))| {
        let class = if percent(after) == percent(before) {
            ""
        } else if after > before {
            "gain"
        } else {
            "loss"
        };
        html! {
            <li style={format!("--before:{before:.3};--after:{after:.3}")}>
                {block("span", "", name.to_owned())}<i />
                {group("span", "", [format!("{} → ", percent(before)).into(), block("b", class, percent(after) + "%")])}
            </li>
        }
    };
    let rows = names.zip(before.iter().zip(after)).filter(|(_, (before, _))| **before > 0.0).map(row);
    html! { <ul class="shifts" data-testid="shifts" aria-label="Probabilities before and after the update">{for rows}</ul> }
}
