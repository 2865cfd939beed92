//! Guess a hidden word, one letter at a time.

mod briefing;
mod letter;
mod lexicon;
mod policies;
mod rules;
#[cfg(test)]
mod tests;
mod types;
#[cfg(feature = "web")]
mod view;
mod word_list;

use super::briefing::Briefing;
use super::{Editor, Entry};
use crate::protocol::tool::Tool;

const TOOL: Tool = Tool::playing("guess_letter", "Guesses one letter of the hidden word.");

pub static ENTRY: Entry = Entry::of::<rules::WordGame>(Some(Editor::List(word_list::WORD_LIST)))
    .with_tools(&[TOOL])
    .with_example_policy(include_str!("policy.js"))
    .with_briefing(Briefing::of::<rules::WordGame>());
