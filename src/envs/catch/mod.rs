//! Move a paddle under a falling ball.

mod briefing;
mod policies;
mod rules;
mod table;
#[cfg(test)]
mod tests;
#[cfg(feature = "web")]
mod view;

use super::Entry;
use super::briefing::Briefing;
use super::openspiel::OpenSpiel;
use crate::protocol::tool::Tool;

const TOOL: Tool = Tool::playing("move_paddle", "Moves the paddle. action_id: 0 left, 1 stay, 2 right.");

pub static ENTRY: Entry = Entry::of::<OpenSpiel<rules::Catch>>(None)
    .with_sheet(table::sheet)
    .with_tools(&[TOOL])
    .with_example_policy(include_str!("policy.js"))
    .with_briefing(Briefing::of::<OpenSpiel<rules::Catch>>());
