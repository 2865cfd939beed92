//! Three in a row.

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

static TOOLS: [Tool; 1] =
    [Tool::playing("place_mark", "Marks a free cell. action_id: 0 to 8, row by row from the top left.")];

pub fn entry() -> Entry {
    EntryBuilder::<OpenSpiel<rules::TicTacToe>>::new("tic_tac_toe")
        .title("Tic-Tac-Toe")
        .summary("Three in a row, against chance or against perfect play.")
        .preset("Against minimax", r#"{"opponent_policy":"minimax"}"#)
        .preset("Play second", r#"{"agent_player":1}"#)
        .aim("Get three in a row before your opponent does.")
        .endings(&["lost", "draw", "max_steps"])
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
