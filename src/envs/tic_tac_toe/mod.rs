//! Three in a row.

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

const TOOL: Tool = Tool::playing("place_mark", "Marks a free cell. action_id: 0 to 8, row by row from the top left.");

pub static ENTRY: Entry = Entry::of::<OpenSpiel<rules::TicTacToe>>(None)
    .with_sheet(table::sheet)
    .with_tools(&[TOOL])
    .with_example_policy(include_str!("policy.js"))
    .with_briefing(Briefing::of::<OpenSpiel<rules::TicTacToe>>());
