//! The page: one Yew app with one state. [`state`] holds the state and its reducer, and never touches the browser.
//! [`view`] draws the state, and [`browser`] turns events into messages and carries out the reducer's effects.

#[cfg(feature = "web")]
mod app;
#[cfg(feature = "web")]
mod browser;
mod state;
#[cfg(all(test, feature = "full"))]
mod tests;
#[cfg(feature = "web")]
mod view;
#[cfg(feature = "full")]
mod work;

#[cfg(feature = "web")]
pub use browser::start;
