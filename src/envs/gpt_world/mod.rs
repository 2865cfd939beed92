//! Fetch the key and reach the goal on a hex board that language models read as text.

mod board;
mod board_set;
mod briefing;
mod evaluation_set;
mod hex;
mod policies;
mod python_random;
mod rules;
mod table;
mod templates;
#[cfg(test)]
mod tests;
mod text;
mod types;
#[cfg(feature = "web")]
mod view;

pub use board_set::{BoardSet, MAX_BOARDS};
pub use templates::Difficulty;

use super::briefing::Briefing;
use super::{Editor, Entry};
use crate::protocol::tool::Tool;

const TOOL: Tool =
    Tool::playing("play_move", "Plays one turn: a move to a neighbouring cell, or Pickup while on the key.");

pub static ENTRY: Entry = Entry::of::<rules::GptWorld>(Some(Editor::Map(table::MAPPING)))
    .with_tools(&[TOOL])
    .with_example_policy(include_str!("policy.js"))
    .with_briefing(Briefing::of::<rules::GptWorld>());
