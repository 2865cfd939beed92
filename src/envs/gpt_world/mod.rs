//! Fetch the key and reach the goal on a hex board that language models read as text.

mod board;
mod board_set;
mod briefing;
#[cfg(feature = "full")]
mod encoding;
mod evaluation_set;
mod hex;
#[cfg(feature = "python")]
mod picture;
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

pub use board_set::BoardSet;
pub use templates::Difficulty;
pub use types::MAX_BOARDS;

use crate::engine::json::tool::Tool;
use crate::envs::registry::{Entry, EntryBuilder};

static TOOLS: [Tool; 1] =
    [Tool::playing("play_move", "Plays one turn: a move to a neighbouring cell, or Pickup while on the key.")];

pub fn entry() -> Entry {
    EntryBuilder::<rules::GptWorld>::new("gpt_world")
        .title("GPT-World")
        .summary("Fetch the key and reach the goal on a hex board that models read as text.")
        .preset("Easy", r#"{"difficulty":"easy"}"#)
        .preset("Hard", r#"{"difficulty":"hard"}"#)
        .preset("The evil board", r#"{"board":"evil_notebook"}"#)
        .endings(&["max_turns"])
        .built_in_policies()
        .table()
        .map(table::MAPPING)
        .view()
        .episode_set()
        .solved_only_metrics(&["optimality_gap"])
        .briefing()
        .encoded()
        .tools(&TOOLS)
        .example_code(include_str!("policy.js"))
        .into()
}
