//! Walk past a cliff to the goal.

mod briefing;
mod policies;
mod rules;
mod table;
#[cfg(test)]
mod tests;
#[cfg(feature = "web")]
mod view;

use super::briefing::Briefing;
use super::openspiel::OpenSpiel;
use super::{Editor, Entry};
use crate::protocol::tool::Tool;

const TOOL: Tool = Tool::playing("move", "Moves one cell. action_id: 0 right, 1 up, 2 left, 3 down.");

pub static ENTRY: Entry = Entry::of::<OpenSpiel<rules::CliffWalking>>(Some(Editor::Map(table::MAPPING)))
    .with_tools(&[TOOL])
    .with_example_policy(include_str!("policy.js"))
    .with_briefing(Briefing::of::<OpenSpiel<rules::CliffWalking>>());
