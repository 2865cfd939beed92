//! Walk a square grid to its goal.

mod briefing;
mod grid;
mod policies;
mod rules;
mod table;
#[cfg(test)]
mod tests;
mod types;
#[cfg(feature = "web")]
mod view;

use super::briefing::Briefing;
use super::{Editor, Entry};
use crate::protocol::tool::Tool;

const TOOL: Tool =
    Tool::playing("move", "Moves one cell. DOWN adds 1 to x, the row, and RIGHT adds 1 to y, the column.");

pub static ENTRY: Entry = Entry::of::<rules::GridWorld>(Some(Editor::Map(table::MAPPING)))
    .with_tools(&[TOOL])
    .with_example_policy(include_str!("policy.js"))
    .with_briefing(Briefing::of::<rules::GridWorld>());
