//! Slide tiles together until one is 2048.

mod board;
mod briefing;
mod policies;
mod rules;
#[cfg(test)]
mod tests;
#[cfg(feature = "web")]
mod view;

use super::Entry;
use super::briefing::Briefing;
use super::openspiel::OpenSpiel;
use crate::protocol::tool::Tool;

const TOOL: Tool = Tool::playing("slide", "Slides all tiles. action_id: 0 up, 1 right, 2 down, 3 left.");

pub static ENTRY: Entry = Entry::of::<OpenSpiel<rules::TwentyFortyEight>>(None)
    .with_tools(&[TOOL])
    .with_example_policy(include_str!("policy.js"))
    .with_briefing(Briefing::of::<OpenSpiel<rules::TwentyFortyEight>>());
