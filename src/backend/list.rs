//! A list that users bring in a file or paste, such as the word game's words.

use serde_json::Value;

use crate::engine::Error;

#[derive(Clone, Copy)]
pub struct ListOption {
    /// The option that takes the list.
    pub name: &'static str,
    pub help: &'static str,
    /// A key that the entries have in a JSON file of this list.
    pub json_key: Option<&'static str>,
    pub read: fn(&str) -> Result<List, Error>,
    /// What to show of an entry.
    pub caption: fn(&Value) -> String,
}

#[derive(Clone, Default, PartialEq, Debug)]
pub struct List {
    pub entries: Vec<Value>,
    pub repeat_count: usize,
    /// The entries that cannot be played: a line's number, and why.
    pub left_out: Vec<(usize, Error)>,
}
