//! The built-in games, one to a folder.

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
mod wordle;

// What games are built on.
pub(crate) mod openspiel;
pub(crate) mod registry;

use std::sync::LazyLock;

use registry::{Entry, Registry};

/// The built-in games, in the order of the gallery.
#[rustfmt::skip]
pub(crate) const ENTRIES: &[fn() -> Entry] = &[
    word_game::entry,
    grid_world::entry,
    gpt_world::entry,
    wordle::entry,
    silent_failure::entry,
    catch::entry,
    cliff_walking::entry,
    twenty_forty_eight::entry,
    blackjack::entry,
    tic_tac_toe::entry,
    kuhn_poker::entry,
    echo::entry,
];

pub(crate) fn built_in() -> &'static Registry {
    static BUILT_IN: LazyLock<Registry> = LazyLock::new(|| Registry::unchecked(ENTRIES));
    &BUILT_IN
}

impl Registry {
    /// A registry of the playground's own games.
    pub fn built_in() -> Self {
        built_in().clone()
    }
}
