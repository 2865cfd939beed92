//! Walk past a cliff to the goal.

mod policies;
mod rules;
mod table;
#[cfg(test)]
mod tests;
#[cfg(feature = "web")]
mod view;

use super::openspiel::OpenSpiel;
use super::{Editor, Entry};

pub static ENTRY: Entry = Entry::of::<OpenSpiel<rules::CliffWalking>>(Some(Editor::Map(table::MAPPING)));
