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

/// One rollout of a group. `content` stands below its advantage.
pub struct Card {
    pub advantage: f64,
    pub content: Html,
}

/// The rollouts of an update. They are played again on `game` to be drawn.
pub fn boards(env: &Handle, game: &mut dyn TabularEnv, update: &GroupUpdate, captions: Captions) -> Html {
    let card = |rollout: &RolloutSummary| {
        let moments = rollout.positions(game, env.id());
        let [above, below] = captions(rollout, moments.last()?);
        Some(Card { advantage: rollout.advantage, content: [above, board(env, &moments), below].into_iter().collect() })
    };
    cards(update.rollouts.iter().filter_map(card).collect())
}

/// A small picture of the last of `moments`.
pub fn board(env: &Handle, moments: &[AnyEpisode]) -> Html {
    let request = Request {
        env,
        moments,
        next_action: None,
        plan: None,
        is_revealed: false,
        dial: None,
        spelled: "",
        is_card: true,
    };
    html! {
        <div class={classes!("rollout-picture", env.id().to_owned())} aria-hidden="true">{block("div", "board", (env.view.draw)(&request).board)}</div>
    }
}

/// A group, from the highest advantage down.
pub fn cards(mut all: Vec<Card>) -> Html {
    all.sort_by(|one, other| other.advantage.total_cmp(&one.advantage));
    let [in_wide_box, in_square_box] = [2.0, 1.0].map(|aspect| (aspect * all.len() as f64).sqrt().ceil());
    let draw = |Card { advantage, content }| {
        let (class, sign, word) = match advantage {
            0.0 => ("level", "=", "level with the group"),
            ..0.0 => ("below", "▼ -", "below the group"),
            _ => ("above", "▲ +", "above the group"),
        };
        html! {
            <li class={classes!("rollout", class)} data-advantage={advantage.to_string()}>
                <p class="advantage" title={format!("Its advantage: {word}")}>{format!("{sign}{:.2}", advantage.abs())}</p>
                {content}
            </li>
        }
    };
    html! {
        <ol class="group" style={format!("--in-wide-box:{in_wide_box};--in-square-box:{in_square_box}")} data-testid="group" aria-label="The rollouts, from the highest advantage down" tabindex="0">
            {for all.into_iter().map(draw)}
        </ol>
    }
}

/// How an update's advantages come about. `measure` is the name of what the rollouts are compared by.
pub fn advantage_rule(update: &GroupUpdate, measure: &str) -> Html {
    let is_flat = update.rollouts.iter().all(|rollout| rollout.advantage == 0.0);
    advantage_formula(measure, [update.mean, update.deviation].map(|figure| decimal(figure, 2)), is_flat)
}

pub fn advantage_formula(measure: &str, [mean, deviation]: [String; 2], is_flat: bool) -> Html {
    let text = if is_flat {
        format!("Each {measure} is {mean}, so no rollout has an advantage, and the group teaches nothing.")
    } else {
        format!("advantage = ({measure} − mean) / deviation. Here the mean is {mean}, and the deviation {deviation}.")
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
