//! Draws what has to do with language models.

mod form;
mod play;
mod rollouts;

pub mod saved;
pub mod transcript;

use yew::prelude::*;

use super::controls::warning;
use crate::ui::state::full::llm::Trouble;

impl Trouble {
    pub fn view(&self, title: &'static str) -> Html {
        warning(title, &self.cause, html! { if !self.advice.is_empty() { <p>{&self.advice}</p> } })
    }
}
