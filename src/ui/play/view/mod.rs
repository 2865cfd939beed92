//! Lays out Play.

pub mod panel;
pub mod stage;
mod transport;

use yew::prelude::*;

use super::Play;
use crate::ui::shell::{Dispatch, Slot, State};

pub fn view(play: &Play, state: &State, dispatch: &Dispatch) -> Html {
    html! {
        <main class={if play.player.has_panel() { "play with-player-panel" } else { "play" }} key={play.timeline.env().id()}>
            {state.draw(Slot::Stage, dispatch).unwrap_or_else(|| stage::view(play, dispatch))}
            {transport::view(play, state.has_rollouts(), state.trained_policy(), dispatch)}
            {stage::score(play)}
            {panel::view(play, state, dispatch)}
        </main>
    }
}
