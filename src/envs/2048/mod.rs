//! Slide tiles together until one is 2048.

mod board;
mod briefing;
#[cfg(feature = "full")]
mod encoding;
#[cfg(feature = "python")]
mod picture;
mod policies;
mod rules;
#[cfg(test)]
mod tests;
#[cfg(feature = "web")]
mod view;

use crate::engine::json::tool::Tool;
use crate::envs::openspiel::OpenSpiel;
use crate::envs::registry::{Entry, EntryBuilder};

static TOOLS: [Tool; 1] = [Tool::playing("slide", "Slides all tiles. action_id: 0 up, 1 right, 2 down, 3 left.")];

pub fn entry() -> Entry {
    EntryBuilder::<OpenSpiel<rules::TwentyFortyEight>>::new("2048")
        .title("2048")
        .summary("Slide equal tiles together, and keep room for the next.")
        .preset("A short game", r#"{"game_params":{"max_tile":128}}"#)
        .endings(&["board_full", "out_of_moves", "max_steps"])
        .built_in_policies()
        .view()
        .usual_episodes(200)
        .briefing()
        .encoded()
        .tools(&TOOLS)
        .example_code(include_str!("policy.js"))
        .into()
}
