//! Get nearer to 21 than the dealer.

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

const TOOL: Tool = Tool::playing("hit_or_stand", "Takes a card, or stops. action_id: 0 hit, 1 stand.");

pub static ENTRY: Entry = Entry::of::<OpenSpiel<rules::Blackjack>>(None)
    .with_sheet(table::sheet)
    .with_tools(&[TOOL])
    .with_example_policy(include_str!("policy.js"))
    .with_briefing(Briefing::of::<OpenSpiel<rules::Blackjack>>());
