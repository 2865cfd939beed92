//! Poker with one card each.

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
    [Tool::playing("pass_or_bet", "Acts in turn. action_id: 0 pass, which folds after a bet; 1 bet, which calls one.")];

pub fn entry() -> Entry {
    EntryBuilder::<OpenSpiel<rules::KuhnPoker>>::new("kuhn_poker")
        .title("Kuhn Poker")
        .summary("Three cards and one bet: the smallest game in which bluffing pays.")
        .preset("Against equilibrium", r#"{"opponent_policy":"equilibrium"}"#)
        .preset("Play second", r#"{"agent_player":1}"#)
        .preset("Four players", r#"{"game_params":{"players":4},"agent_player":2}"#)
        .aim("Win the pot, with the top card or with a bluff.")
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
