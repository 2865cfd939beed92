//! The environments, one to a folder, and the catalog that menus, routes, commands and tests read.

mod blackjack;
mod catch;
mod cliff_walking;
mod echo;
pub(crate) mod gpt_world;
mod grid_world;
mod kuhn_poker;
mod silent_failure;
mod tic_tac_toe;
#[path = "2048/mod.rs"]
mod twenty_forty_eight;
mod word_game;

pub(crate) mod briefing;
#[cfg(test)]
mod contract_tests;
pub(crate) mod data;
#[cfg(test)]
mod editor_tests;
mod entry;
pub(crate) mod layout;
pub(crate) mod list;
pub(crate) mod openspiel;
#[cfg(feature = "web")]
pub(crate) mod shapes;
pub(crate) mod sheet;
#[cfg(test)]
pub(crate) mod testing;
#[cfg(feature = "web")]
pub(crate) mod view;

use entry::Editor;
pub(crate) use entry::Entry;

use crate::engine::{Error, listed, quoted};

#[rustfmt::skip]
pub(crate) static CATALOG: &[&Entry] = &[
    &word_game::ENTRY,
    &grid_world::ENTRY,
    &gpt_world::ENTRY,
    &silent_failure::ENTRY,
    &catch::ENTRY,
    &cliff_walking::ENTRY,
    &twenty_forty_eight::ENTRY,
    &blackjack::ENTRY,
    &tic_tac_toe::ENTRY,
    &kuhn_poker::ENTRY,
    &echo::ENTRY,
];

/// `-` may stand for `_`.
pub(crate) fn find(id: &str) -> Result<&'static Entry, Error> {
    let standard = id.replace('-', "_");
    CATALOG.iter().copied().find(|entry| entry.id() == standard).ok_or_else(|| {
        let known = listed(CATALOG.iter().map(|entry| entry.id()));
        Error::new(format!("unknown environment {}; the environments are {known}", quoted(id)))
    })
}
