//! OpenEnv-style reinforcement-learning environments that give the same results natively and in a browser.
//!
//! An episode is its [`Record`]: an environment, options, a seed and actions.
//!
//! ```
//! use openenv_playground::Record;
//!
//! let record = Record::from_link("#/grid_world?seed=7&size=2&actions=DOWN,RIGHT")?;
//! let results = record.replay()?;
//! assert_eq!(results["steps"][1]["done"], true);
//! assert_eq!(results["metrics"]["reward"], 0.9);
//! # Ok::<(), openenv_playground::Error>(())
//! ```
//!
//! To add a game, implement [`Environment`], make an [`Entry`] of it, and add that to a [`Registry`]. Passing the
//! registry to `cli::run` gives the game the commands `list`, `replay`, `eval`, `check` and `serve`. The repository has a whole
//! crate that does this, in `examples/own-environment`.

// Part of the core serves only the page and part only the commands or Python, so dead code shows with all features on.
#![cfg_attr(not(all(feature = "python", feature = "web")), allow(dead_code, unused_imports))]
#![cfg_attr(not(test), warn(clippy::unwrap_used))]

mod backend;
#[cfg(feature = "python")]
mod batch;
#[cfg(feature = "python")]
mod binding;
#[cfg(feature = "full")]
mod check;
#[cfg(feature = "cli")]
pub mod cli;
mod engine;
mod envs;
#[cfg(feature = "full")]
mod eval;
#[cfg(all(feature = "cli", any(test, fuzzing)))]
#[doc(hidden)]
pub mod fuzz;
mod json;
mod learn;
#[cfg(feature = "full")]
mod lesson;
#[cfg(feature = "full")]
mod llm;
#[cfg(feature = "cli")]
mod openenv;
mod openspiel;
#[cfg(feature = "full")]
mod player;
#[cfg(all(feature = "full", any(feature = "web", test, fuzzing)))]
mod python;
mod record;
#[cfg(feature = "full")]
mod remote;
mod rows;
#[cfg(feature = "cli")]
mod server;
#[cfg(feature = "cli")]
mod socket_client;
#[cfg(test)]
mod testing;
#[cfg(feature = "full")]
mod text;
#[cfg(any(feature = "web", test))]
#[doc(hidden)]
pub mod ui;
mod view;
#[cfg(feature = "full")]
mod workbook;

pub use backend::{Entry, EntryBuilder, Registry};
pub use engine::{Chance, Ending, Environment, Episode, Error, ErrorKind, Metric, NoOptions, Stream, Transition};
pub use record::Record;

/// Each built-in game's id, with its schemas as JSON. The build script puts these into the page's small build.
#[cfg(feature = "schemas")]
#[doc(hidden)]
pub fn built_in_schemas() -> Vec<(&'static str, String)> {
    envs::built_in()
        .iter()
        .filter(|env| env.poster.is_none())
        .map(|env| (env.id(), json::to_json(env.schemas()).to_string()))
        .collect()
}
