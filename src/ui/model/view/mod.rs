//! Draws what has to do with language models.

mod form;
mod play;
pub mod transcript;

use yew::prelude::*;

use super::{ModelForm, ModelPlay, Trouble};
use crate::ui::play::PlayerChoice;
use crate::ui::shell::{Dispatch, Draw, Slot, State};
use crate::ui::widgets::warning;

impl Draw for ModelPlay {
    fn draw(&self, slot: Slot, state: &State, dispatch: &Dispatch) -> Option<Html> {
        let play =
            state.play_in_view().filter(|play| slot == Slot::PlayerPanel && play.player == PlayerChoice::Model)?;
        Some(self.view(play, &state.features.model_form, dispatch))
    }
}

impl Draw for ModelForm {}

impl Trouble {
    pub fn view(&self, title: &'static str) -> Html {
        warning(title, &self.cause, html! { if !self.advice.is_empty() { <p>{&self.advice}</p> } })
    }
}
