//! Walk past a cliff to the goal.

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

static TOOLS: [Tool; 1] = [Tool::playing("move", "Moves one cell. action_id: 0 right, 1 up, 2 left, 3 down.")];

pub fn entry() -> Entry {
    EntryBuilder::<OpenSpiel<rules::CliffWalking>>::new("cliff_walking")
        .title("Cliff Walking")
        .summary("The short way runs along the edge, and one wrong step costs 100.")
        .preset("The textbook's", r#"{"game_params":{"height":4,"width":12}}"#)
        .endings(&["cliff", "horizon", "max_steps"])
        .built_in_policies()
        .table()
        .map(table::MAPPING)
        .view()
        .briefing()
        .encoded()
        .tools(&TOOLS)
        .example_code(include_str!("policy.js"))
        .into()
}
