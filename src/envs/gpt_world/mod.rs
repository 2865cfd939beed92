//! Fetch the key and reach the goal on a hex board that language models read as text.

mod board;
mod board_set;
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

use super::{Editor, Entry};

pub static ENTRY: Entry = Entry::of::<rules::GptWorld>(Some(Editor::Map(table::MAPPING)));
