//! OpenEnv's smallest example: two tools that give a message back.

mod briefing;
mod policies;
mod rules;
#[cfg(test)]
mod tests;
mod tools;
mod types;
#[cfg(feature = "web")]
mod view;

use crate::envs::registry::{Entry, EntryBuilder};

pub fn entry() -> Entry {
    EntryBuilder::<rules::Echo>::new("echo")
        .title("Echo")
        .summary("The smallest environment: call a tool, and get your message back.")
        .endings(&["max_steps"])
        .built_in_policies()
        .card_options(r#"{"max_steps":6}"#)
        .usual_episodes(100)
        .short_names(rules::SHORT_NAMES)
        .view()
        .briefing()
        .tools(&tools::TOOLS)
        .example_code(include_str!("policy.js"))
        .example_python(include_str!("policy.py"))
        .into()
}
