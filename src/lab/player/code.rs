//! A policy that a user wrote, wherever it runs.

use futures_util::future::LocalBoxFuture;
use serde::Deserialize;

use super::Player;
use crate::backend::python::Fault;

/// What a user's code is called among the players, unless it has a file's name.
pub const CODE_NAME: &str = "your_code";

pub trait Code {
    /// What it is called among the players.
    fn name(&self) -> &str {
        CODE_NAME
    }

    /// Waits until the code has loaded.
    fn contents(&self) -> LocalBoxFuture<'_, Result<Contents, Fault>>;

    /// A player for one episode.
    fn player(&self) -> Box<dyn Player>;

    /// How many episodes it can play side by side. With one, it may remember earlier episodes.
    fn lanes(&self) -> usize;
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct Contents {
    /// Their names. The last one plays, unless another was asked for.
    pub policies: Vec<String>,
    /// A sentence for each cell that failed.
    pub notes: Vec<String>,
}

pub trait PrintingPlayer: Player {
    /// What the code printed during its latest move.
    fn log(&self) -> Vec<String>;
}
