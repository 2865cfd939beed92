//! Where episodes run. A [`Backend`] starts a [`Session`] for each episode, and players speak to that in JSON.
//! The [`Registry`] holds the games that run in this process, each as an [`Entry`] with its optional parts.

pub(crate) mod briefing;
mod builder;
pub(crate) mod data;
mod entry;
mod entry_check;
mod episode_set;
pub(crate) mod layout;
pub(crate) mod list;
mod local;
mod registry;
pub(crate) mod table_picture;
#[cfg(test)]
mod tests;

use std::pin::Pin;

use serde_json::Value;

use briefing::{Mistake, Terms};
pub use builder::EntryBuilder;
pub(crate) use entry::Editor;
pub use entry::Entry;
pub(crate) use entry::Poster;
pub(crate) use episode_set::AnyEpisodeSet;
pub(crate) use local::{LocalBackend, LocalSession};
pub use registry::Registry;

use crate::engine::{Error, Score};
use crate::json::{AnyEpisode, Description, Options, Outcome, Progress};

/// An answer that may be slow to come, and may be a failure.
pub(crate) type Pending<'a, T> = Pin<Box<dyn Future<Output = Result<T, Error>> + 'a>>;

/// An environment under one set of options, wherever it runs.
pub(crate) trait Backend {
    fn reset<'a>(&'a self, start: &'a Start) -> Pending<'a, Box<dyn Session>>;

    /// How many sessions may be open at once.
    fn most_sessions(&self) -> usize {
        usize::MAX
    }
}

/// What tells one episode of a backend from another.
#[derive(Clone, Default)]
pub(crate) struct Start {
    pub seed: u64,
    /// Options to lay over the backend's own.
    pub options: Options,
}

/// One episode on a backend. Only `step` reaches the backend; the other methods report on its latest answer.
pub(crate) trait Session {
    fn description(&self) -> &Description;

    /// Returns the action in its standard spelling. An error of the kind `InvalidAction` changes nothing, and play
    /// can go on. Any other error means that the episode cannot be finished.
    fn step<'a>(&'a mut self, action: &'a Value) -> Pending<'a, Value>;

    fn progress(&self) -> Progress;
    fn score(&self) -> Score;
    fn observation(&self) -> Value;

    /// Empty if the backend cannot list them.
    fn legal_actions(&self) -> Vec<Value> {
        Vec::new()
    }

    /// What has just happened, in words.
    fn message(&self) -> String {
        String::new()
    }

    /// What a language model is told about the whole episode.
    fn terms(&self) -> Terms {
        Terms::plain(self.description(), briefing::USUAL_STEP_LIMIT)
    }

    /// What a language model is told about the position.
    fn position(&self) -> String {
        briefing::plain_position(&self.observation())
    }

    /// Tells, without playing it, whether the action would be a mistake that the rules take as a step, or one that
    /// they refuse. A backend that cannot try an action out reports no mistake.
    fn try_out(&self, _action: &Value) -> Result<Option<Mistake>, (Mistake, Error)> {
        Ok(None)
    }

    /// The results so far, from the reset's on, if the episode could not be played again without them.
    fn results(&self) -> Option<Vec<Outcome>> {
        None
    }

    /// The episode itself, if it runs in this process. Policies that are written in Rust need it.
    fn local(&self) -> Option<&AnyEpisode> {
        None
    }
}
