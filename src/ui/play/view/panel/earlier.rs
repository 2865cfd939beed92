//! The foot of the log: the other branches of this episode, and the earlier episodes of this environment.

use yew::prelude::*;

use crate::engine::excerpt;
use crate::record::{Link, outside};
use crate::ui::play::Play;
use crate::ui::play::earlier::{EarlierEpisode, is_beginning_of, parts};
use crate::ui::shell::{Dispatch, Message, State};
use crate::ui::widgets::{Button, block, group, memo};

pub fn view(play: &Play, state: &State, dispatch: &Dispatch) -> Html {
    let (start, path) = (parts(&state.hash).0, state.hash.split("seed=").next().unwrap_or_default());
    let is_listed = |episode: &&EarlierEpisode| {
        episode.address.starts_with(path) && !is_beginning_of(&episode.address, &state.hash)
    };
    let listed = state.earlier.episodes.iter().rev().filter(is_listed);
    let (branches, others): (Vec<_>, Vec<_>) = listed.cloned().partition(|episode| parts(&episode.address).0 == start);
    let (fork, dispatch) = (play.fork, dispatch.clone());
    let here = if branches.is_empty() { String::new() } else { state.hash.clone() };
    // Switching between two branches changes neither their number nor the list that they are taken from.
    let hidden = state.earlier.episodes.iter().position(|episode| is_beginning_of(&episode.address, &state.hash));
    let numbers = [
        state.earlier.version as usize,
        play.position().episode as usize,
        branches.len(),
        hidden.map_or(0, |at| at + 1),
        fork.map_or(0, |step| step + 1),
    ];
    let inputs = numbers.map(|number| number.to_string()).join(" ");
    memo(inputs, move || {
        let rows = |episodes: &[EarlierEpisode], branch_of| {
            episodes.iter().map(|episode| row(episode, branch_of, &dispatch)).collect::<Html>()
        };
        let fork = fork.map(|step| block("p", "note", format!("Branched after step {step}.")));
        let summary = block("summary", "", format!("Earlier episodes ({})", others.len()));
        let others = (!others.is_empty()).then(|| group("details", "", [summary, rows(&others, None)]));
        group("div", "earlier", [fork.unwrap_or_default(), rows(&branches, Some(&here)), others.unwrap_or_default()])
    })
}

fn row(
    EarlierEpisode { address, steps, total_reward }: &EarlierEpisode,
    branch_of: Option<&String>,
    dispatch: &Dispatch,
) -> Html {
    let seed = address.split('&').find_map(|part| part.split("seed=").nth(1)).unwrap_or_default();
    let (name, verb) = match branch_of.map(|here| parting(address, here)) {
        Some(Some((step, action))) => (format!("The branch with {} at step {step}", excerpt(&action)), "Switch"),
        Some(None) => ("Another branch".into(), "Switch"),
        None => (format!("Seed {seed}"), "Return"),
    };
    let text = format!("{name} has {steps} step{}, return {total_reward}.", if steps == "1" { "" } else { "s" });
    group(
        "div",
        "aside",
        [block("span", "note", text), Button::new(verb).sends(dispatch, Message::Resume(address.clone()))],
    )
}

/// The first step at which the episode at `address` differs from that at `other`, and the action that it takes there.
fn parting(address: &str, other: &str) -> Option<(usize, String)> {
    let [own, other] = [address, other].map(|address| {
        let is_elsewhere = cfg!(feature = "full") && outside::is_link(address);
        let link = if is_elsewhere { outside::read_link(address, 0) } else { Link::read(address, None) };
        link.ok().map(|link| link.record)
    });
    let (own, other) = own.zip(other)?;
    let step = own.actions.iter().zip(&other.actions).take_while(|(one, other)| one == other).count();
    Some((step + 1, own.env.view.action_label(&own.env.short_name(own.actions.get(step)?))))
}
