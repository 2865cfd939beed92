//! The foot of the log: the other branches of this episode, and the earlier episodes of this environment.

use yew::prelude::*;

use crate::engine::excerpt;
use crate::record::{Link, Record};
use crate::ui::play::Play;
use crate::ui::play::earlier::{EarlierEpisode, is_beginning_of, parts};
use crate::ui::shell::address::read_saved;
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
        let here = read_saved(&here).map(|link| link.record);
        let rows = |episodes: &[EarlierEpisode], is_branch: bool| {
            let name =
                |address: &str| if is_branch { name_of_branch(address, here.as_ref()) } else { name_by_seed(address) };
            let verb = if is_branch { "Switch" } else { "Return" };
            episodes.iter().map(|episode| row(episode, &name(&episode.address), verb, &dispatch)).collect::<Html>()
        };
        let fork = fork.map(|step| block("p", "note", format!("Branched after step {step}.")));
        let summary = block("summary", "", format!("Earlier episodes ({})", others.len()));
        let others = (!others.is_empty()).then(|| group("details", "", [summary, rows(&others, false)]));
        group("div", "earlier", [fork.unwrap_or_default(), rows(&branches, true), others.unwrap_or_default()])
    })
}

fn row(
    EarlierEpisode { address, steps, total_reward }: &EarlierEpisode,
    name: &str,
    verb: &'static str,
    dispatch: &Dispatch,
) -> Html {
    let text = format!("{name} has {steps} step{}, return {total_reward}.", if steps == "1" { "" } else { "s" });
    group(
        "div",
        "aside",
        [block("span", "note", text), Button::new(verb).sends(dispatch, Message::Resume(address.clone()))],
    )
}

fn name_by_seed(address: &str) -> String {
    format!("Seed {}", address.split('&').find_map(|part| part.split("seed=").nth(1)).unwrap_or_default())
}

/// Names a branch by the first action in which it differs from `here`.
fn name_of_branch(address: &str, here: Option<&Record>) -> String {
    let named = read_saved(address).zip(here).and_then(|(Link { record: own, .. }, here)| {
        let step = own.actions.iter().zip(&here.actions).take_while(|(one, other)| one == other).count();
        let action = own.env.view.action_label(&own.env.short_name(own.actions.get(step)?));
        Some(format!("The branch with {} at step {}", excerpt(&action), step + 1))
    });
    named.unwrap_or_else(|| "Another branch".into())
}
