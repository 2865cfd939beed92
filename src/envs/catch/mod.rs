//! Move a paddle under a falling ball.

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

static TOOLS: [Tool; 1] = [Tool::playing("move_paddle", "Moves the paddle. action_id: 0 left, 1 stay, 2 right.")];

pub fn entry() -> Entry {
    EntryBuilder::<OpenSpiel<rules::Catch>>::new("catch")
        .title("Catch")
        .summary("Move the paddle under a falling ball. Only the last step pays.")
        .preset("Wide", r#"{"game_params":{"rows":10,"columns":11}}"#)
        .preset("Out of reach", r#"{"game_params":{"rows":4,"columns":9}}"#)
        .aim("Get the paddle under the ball before it lands.")
        .endings(&["lost", "max_steps"])
        .built_in_policies()
        .table()
        .table_picture(table::picture)
        .view()
        .briefing()
        .encoded()
        .tools(&TOOLS)
        .example_code(include_str!("policy.js"))
        .example_python(include_str!("policy.py"))
        .into()
}
