//! Walk a square grid to its goal.

mod grid;
mod policies;
mod rules;
mod table;
#[cfg(test)]
mod tests;
mod types;
#[cfg(feature = "web")]
mod view;

use super::{Editor, Entry};

pub static ENTRY: Entry = Entry::of::<rules::GridWorld>(Some(Editor::Map(table::MAPPING)));
