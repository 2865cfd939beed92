//! The environments, one to a folder, and the catalog that menus, routes, commands and tests read.

pub(crate) mod gpt_world;
mod grid_world;
mod word_game;

#[cfg(test)]
mod contract_tests;
#[cfg(test)]
mod editor_tests;
mod entry;
pub(crate) mod layout;
pub(crate) mod list;
#[cfg(feature = "web")]
pub(crate) mod shapes;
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
];

/// `-` may stand for `_`.
pub(crate) fn find(id: &str) -> Result<&'static Entry, Error> {
    let standard = id.replace('-', "_");
    CATALOG.iter().copied().find(|entry| entry.id() == standard).ok_or_else(|| {
        let known = listed(CATALOG.iter().map(|entry| entry.id()));
        Error::new(format!("unknown environment {}; the environments are {known}", quoted(id)))
    })
}
