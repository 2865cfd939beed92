//! Poker with one card each.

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

const TOOL: Tool =
    Tool::playing("pass_or_bet", "Acts in turn. action_id: 0 pass, which folds after a bet; 1 bet, which calls one.");

pub static ENTRY: Entry = Entry::of::<OpenSpiel<rules::KuhnPoker>>(None)
    .with_sheet(table::sheet)
    .with_tools(&[TOOL])
    .with_example_policy(include_str!("policy.js"))
    .with_briefing(Briefing::of::<OpenSpiel<rules::KuhnPoker>>());
