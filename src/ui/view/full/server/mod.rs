//! Draws someone's own server. All that it sends goes into the page as text, or as a picture made from its own bytes.

mod check;
pub mod connection;
mod form;
mod observation;
mod stage;
mod tabs;
mod watch;

use yew::prelude::*;

pub use check::card as finding_card;
pub use form::form_below_tabs;
pub use tabs::tab;
pub use watch::watched;

use crate::record::{Link, View};
use crate::ui::state::{Play, State};
use crate::ui::view::{Dispatch, panel, transport};

pub fn play(play: &Play, state: &State, has_rollouts: bool, dispatch: &Dispatch) -> Html {
    html! {
        <main class={if play.player.has_panel() { "play with-player-panel" } else { "play" }} key={play.timeline.env().id()}>
            {stage::view(play, state, dispatch)}
            {transport::view(play, has_rollouts, dispatch)}
            {crate::ui::view::stage::score(play)}
            {panel::view(play, state, dispatch)}
        </main>
    }
}

/// Compare or Check, or else the address with its Connect button.
pub fn workspace(link: &Link, state: &State, dispatch: &Dispatch) -> Html {
    let server = &state.full.server;
    let is_at_hand = server.connection.is_some() || link.record.env.has_code();
    match link.view {
        View::Compare if is_at_hand || state.full.compare.has_runs() => {
            state.full.compare.view(link, &state.full, dispatch)
        }
        View::Check if is_at_hand || server.check.outcome.is_some() => check::view(link, &state.full, dispatch),
        _ => connection::invitation(link, server, dispatch),
    }
}
