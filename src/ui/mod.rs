//! The page: one Yew app, with a folder for each feature around a small [`shell`].
//!
//! A feature's state never touches the browser. It takes messages, and asks for effects, which [`browser`] carries out.

#[cfg(feature = "web")]
mod browser;
mod gallery;
mod play;
mod shell;
#[cfg(all(test, feature = "full"))]
mod tests;
#[cfg(feature = "web")]
mod widgets;

#[cfg(feature = "web")]
pub use browser::start;

// The page's small build leaves these out. See `shell::features`.
#[cfg(feature = "full")]
mod build;
#[cfg(feature = "full")]
mod check;
#[cfg(feature = "full")]
mod class;
#[cfg(feature = "full")]
mod code;
#[cfg(feature = "full")]
mod compare;
#[cfg(feature = "full")]
mod edit;
#[cfg(feature = "full")]
mod learn;
#[cfg(feature = "full")]
mod lessons;
#[cfg(feature = "full")]
mod lists;
#[cfg(feature = "full")]
mod model;
#[cfg(feature = "full")]
mod open;
#[cfg(feature = "full")]
mod results;
#[cfg(feature = "full")]
mod saved;
#[cfg(feature = "full")]
mod server;
#[cfg(feature = "full")]
mod watch;
#[cfg(feature = "full")]
mod work;
#[cfg(feature = "full")]
mod world;
