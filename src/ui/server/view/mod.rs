//! Draws someone's own server. All that it sends goes into the page as text, or as a picture made from its own bytes.

pub mod connection;
mod figure;
mod form;
pub mod observation;
mod stage;
mod tabs;
mod value;

use yew::prelude::*;

use super::Server;
use crate::ui::play::Tab;
use crate::ui::shell::{Dispatch, Draw, Slot, State};

impl Draw for Server {
    const STYLE: &str = concat!(
        include_str!("server.css"),
        include_str!("form.css"),
        include_str!("observation.css"),
        include_str!("figure.css")
    );

    fn draw(&self, slot: Slot, state: &State, dispatch: &Dispatch) -> Option<Html> {
        if slot == Slot::Invitation {
            let link = state.setup.as_ref().filter(|link| link.record.env.address().is_some())?;
            return Some(connection::invitation(link, self, dispatch));
        }
        let play = state.play_in_view().filter(|play| play.is_on_server())?;
        match (slot, play.tab) {
            (Slot::Stage, _) => Some(stage::view(play, state, dispatch)),
            (Slot::Tab, Tab::Observation | Tab::State | Tab::Options | Tab::Readme) => {
                Some(tabs::tab(play, state, dispatch))
            }
            (Slot::ActionForm, _) => Some(form::below_tabs(play, state, dispatch)),
            _ => None,
        }
    }
}
