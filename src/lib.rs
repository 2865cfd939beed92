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

// Each folder imports only from those above it, which tests/layers.rs holds.
mod engine;

mod files;

mod envs;

mod record;

mod backend;

#[cfg(feature = "full")]
mod lab;

#[cfg(feature = "cli")]
mod native;

#[cfg(any(feature = "web", test))]
#[doc(hidden)]
pub mod ui;

#[cfg(all(feature = "cli", any(test, fuzzing)))]
#[doc(hidden)]
#[path = "../tests/fuzz/target.rs"]
pub mod fuzz;
#[cfg(test)]
#[path = "../tests/library/mod.rs"]
mod testing;

pub use engine::{Chance, Ending, Environment, Episode, Error, ErrorKind, Metric, NoOptions, Stream, Transition};
pub use envs::registry::{Entry, EntryBuilder, Registry};
#[cfg(feature = "cli")]
pub use native::cli;
pub use record::Record;

/// Each built-in game's id, with its schemas as JSON. The build script puts these into the page's small build.
#[cfg(feature = "schemas")]
#[doc(hidden)]
pub fn built_in_schemas() -> Vec<(&'static str, String)> {
    envs::built_in()
        .iter()
        .filter(|env| env.poster.is_none())
        .map(|env| (env.id(), engine::json::to_json(env.schemas()).to_string()))
        .collect()
}
