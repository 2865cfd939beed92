//! OpenEnv's smallest example: two tools that give a message back.

mod briefing;
mod rules;
#[cfg(test)]
mod tests;
mod tools;
mod types;

use super::Entry;
use super::briefing::Briefing;

pub static ENTRY: Entry = Entry::of::<rules::Echo>(None)
    .with_tools(&tools::TOOLS)
    .with_example_policy(include_str!("policy.js"))
    .with_briefing(Briefing::of::<rules::Echo>());

#[cfg(feature = "web")]
impl super::view::View for rules::Echo {
    const README: &'static str = super::view::readme!("echo");
}
