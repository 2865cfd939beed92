//! Guess a hidden word, one letter at a time.

mod letter;
mod lexicon;
mod policies;
mod rules;
#[cfg(test)]
mod tests;
mod types;
#[cfg(feature = "web")]
mod view;

use super::Entry;

pub static ENTRY: Entry = Entry::of::<rules::WordGame>();
