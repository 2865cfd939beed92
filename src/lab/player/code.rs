//! A policy that a user wrote, wherever it runs.

use futures_util::future::LocalBoxFuture;
use serde::{Deserialize, Serialize};

use super::Player;
use crate::engine::Error;

pub trait Code {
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

/// Why a user's code stopped.
#[derive(Clone, Default, PartialEq, Debug, Serialize, Deserialize)]
#[serde(default)]
pub struct Fault {
    pub message: String,
    /// The file and the line. JavaScript has only the line.
    pub file: Option<String>,
    pub line: Option<usize>,
    /// The calls in the user's Python that led there.
    pub traceback: String,
    /// What the code printed before it stopped.
    pub log: Vec<String>,
    /// Whether its sandbox is of no further use.
    pub is_fatal: bool,
}

impl Fault {
    /// What Python calls the file of a policy.
    const POLICY_FILE: &str = "policy.py";

    /// The line, if it is one of the policy's.
    pub fn policy_line(&self) -> Option<usize> {
        self.line.filter(|_| self.file.as_ref().is_none_or(|file| file == Self::POLICY_FILE))
    }

    /// The message after its place, without a full stop.
    pub fn cause(&self) -> String {
        let place = match (self.policy_line(), &self.file, self.line) {
            (Some(line), ..) => format!("line {line}: "),
            (None, Some(file), Some(line)) => format!("{file}, line {line}: "),
            _ => String::new(),
        };
        place + self.message.trim_end_matches('.')
    }
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Self { message: error.to_string(), ..Self::default() }
    }
}
