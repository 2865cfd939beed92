//! The home page's list of the episodes that clients are playing.

use yew::prelude::*;

use super::{Watch, WatchMessage, Watched};
use crate::envs::built_in;
use crate::ui::shell::{Dispatch, Draw, Slot, State};
use crate::ui::widgets::{Button, block};

impl Draw for Watch {
    fn draw(&self, slot: Slot, _state: &State, dispatch: &Dispatch) -> Option<Html> {
        (slot == Slot::Home).then(|| watched(self, dispatch))
    }
}

fn watched(watch: &Watch, dispatch: &Dispatch) -> Html {
    let content = match &watch.episodes {
        None => return Html::default(),
        Some(Err(_)) => block("p", "note", "The server is not answering. The list comes back when it does."),
        Some(Ok(episodes)) if episodes.is_empty() => {
            block("p", "note", "None yet. An episode shows here as soon as a client resets.")
        }
        Some(Ok(episodes)) => html! {
            <div class="watched-rows">
                <table>
                    <thead><tr>{for ["Episode", "Game", "Seed", "Steps", "Return", "Done", "Replay"].map(|name| html! { <th scope="col">{name}</th> })}</tr></thead>
                    <tbody>{for episodes.iter().map(|episode| row(episode, dispatch))}</tbody>
                </table>
            </div>
        },
    };
    html! { <section class="card-box watched" data-testid="watched">{block("h2", "", "Clients' episodes on this server")}{content}</section> }
}

fn row(episode: &Watched, dispatch: &Dispatch) -> Html {
    let Watched { number, env, seed, steps, total_reward, done, has_record, is_cut_short } = episode;
    let cells = [
        number.to_string(),
        env.clone(),
        seed.to_string(),
        steps.to_string(),
        total_reward.to_string(),
        done.to_string(),
    ];
    let open = match (built_in().find(env).is_ok(), has_record) {
        (true, true) => Button::new(if *is_cut_short { "Open its start" } else { "Open" })
            .sends(dispatch, WatchMessage::Open(*number)),
        (true, false) => block("span", "note", "options too large"),
        (false, _) => block("span", "note", "not in this page"),
    };
    html! { <tr key={*number}>{for cells.map(|text| block("td", "", text))}{block("td", "", open)}</tr> }
}
