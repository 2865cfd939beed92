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

// Part of the core serves only the page and part only the commands, so dead code shows with both features on.
#![cfg_attr(not(all(feature = "cli", feature = "web")), allow(dead_code, unused_imports))]

mod engine;
mod envs;
#[cfg(all(feature = "cli", any(test, fuzzing)))]
#[doc(hidden)]
pub mod fuzz;
#[cfg(feature = "lab")]
mod lab;
#[cfg(feature = "lab")]
mod lesson;
#[cfg(feature = "lab")]
mod model;
mod protocol;
mod record;
#[cfg(feature = "cli")]
mod server;
#[cfg(feature = "cli")]
mod wire;

#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
#[cfg(feature = "web")]
#[doc(hidden)]
pub mod ui;

pub use engine::Error;
pub use record::Record;
