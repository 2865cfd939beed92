//! OpenEnv's wrapper around OpenSpiel's games. A game gives its rules as a [`Spiel`], and [`OpenSpiel`] makes an
//! environment of them, with seats, opponents and scripts.

mod actions;
#[cfg(feature = "web")]
pub mod cards;
#[cfg(feature = "full")]
mod encoding;
#[cfg(feature = "cli")]
mod family;
mod game_string;
#[cfg(feature = "python")]
mod picture;
mod script;
mod spiel;
#[cfg(test)]
pub mod testing;
mod types;
#[cfg(feature = "web")]
pub mod view;
mod wrapper;

pub use actions::ActionSet;
#[cfg(feature = "full")]
pub use encoding::EncodedSpiel;
#[cfg(feature = "cli")]
pub use family::{FAMILY, chosen};
pub use game_string::with_given;
#[cfg(feature = "python")]
pub use picture::PicturedSpiel;
pub use script::{Draws, Luck};
pub use spiel::{Parameter, Spiel, by_reward};
pub use types::Action;
pub use wrapper::{OpenSpiel, Sight};
