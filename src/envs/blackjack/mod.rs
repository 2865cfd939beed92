//! Get nearer to 21 than the dealer.

mod briefing;
#[cfg(feature = "full")]
mod encoding;
#[cfg(feature = "python")]
mod picture;
mod policies;
mod rules;
mod table;
#[cfg(test)]
mod tests;
#[cfg(feature = "web")]
mod view;

use crate::engine::json::tool::Tool;
use crate::envs::openspiel::OpenSpiel;
use crate::envs::registry::{Entry, EntryBuilder};

static TOOLS: [Tool; 1] = [Tool::playing("hit_or_stand", "Takes a card, or stops. action_id: 0 hit, 1 stand.")];

pub fn entry() -> Entry {
    EntryBuilder::<OpenSpiel<rules::Blackjack>>::new("blackjack")
        .title("Blackjack")
        .summary("Hit or stand. Even the best play loses a little.")
        .preset("16 against a 10", r#"{"script":{"chance":[9,18,33,51]}}"#)
        .preset("A soft 18", r#"{"script":{"chance":[39,32]}}"#)
        .aim("Get closer to 21 than the dealer, and not over it.")
        .endings(&["lost", "draw", "max_steps"])
        .built_in_policies()
        .table()
        .table_picture(table::picture)
        .view()
        .briefing()
        .encoded()
        .tools(&TOOLS)
        .example_code(include_str!("policy.js"))
        .into()
}
