//! A list that users bring in a file or paste, such as the word game's words.

use serde_json::Value;

use crate::engine::Error;
use crate::engine::json::Shared;
use crate::files::rows::{Pick, Question};

#[derive(Clone, Copy)]
pub struct ListOption {
    pub help: &'static str,
    pub read: fn(&str, &[Pick]) -> Result<List, Unread>,
    /// What to show of an entry.
    pub caption: fn(&Value) -> String,
    /// What an evaluation's intervals cover, given how many entries the user's list has, if there is one.
    pub interval_scope: fn(Option<usize>) -> String,
}

#[derive(Clone)]
pub struct List {
    pub entries: Shared,
    pub repeat_count: usize,
    /// What was skipped: its place, such as `row 3`, and why.
    pub left_out: Vec<(String, Error)>,
    /// What the user should know about how the file was read.
    pub remarks: Vec<String>,
}

/// Why a file gave no list.
#[derive(Clone, Debug)]
pub enum Unread {
    Refused(Error),
    Unclear(Question),
}

impl List {
    pub fn of(entries: impl Into<Shared>) -> Self {
        Self { entries: entries.into(), repeat_count: 0, left_out: Vec::new(), remarks: Vec::new() }
    }
}

impl From<Error> for Unread {
    fn from(error: Error) -> Self {
        Self::Refused(error)
    }
}
