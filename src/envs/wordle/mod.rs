//! Find a five-letter word in six guesses, as in TextArena's Wordle.

mod briefing;
mod guess;
mod lexicon;
mod policies;
mod rules;
#[cfg(test)]
mod tests;
mod transcript;
mod types;
#[cfg(feature = "web")]
mod view;

use crate::backend::{Entry, EntryBuilder};
use crate::json::tool::Tool;

const TOOL: Tool = Tool::playing("guess_word", "Guesses one five-letter word.");
/// The gallery's card has words of its own, so that the lists need not be fetched for it.
const CARD_OPTIONS: &str =
    r#"{"words":["shake","shade","shame","shape","share","stare","state","stake","spare","scare","slate","snake"]}"#;

pub fn entry() -> Entry {
    EntryBuilder::<rules::Wordle>::new("wordle")
        .title("Wordle")
        .summary("Find a five-letter word in six guesses. Each one tells which letters fit.")
        .preset("Look-alikes", CARD_OPTIONS)
        .built_in_policies()
        .view()
        .spelled_length(guess::WORD_LENGTH)
        .card_options(CARD_OPTIONS)
        .data(&lexicon::DATA)
        .usual_episodes(1000)
        .solved_only_metrics(&["guesses"])
        .briefing()
        .tools(&[TOOL])
        .example_code(include_str!("policy.js"))
        .example_python(include_str!("policy.py"))
        .into()
}
