//! Find a five-letter word in six guesses, as in TextArena's Wordle.

mod briefing;
mod guess;
mod lexicon;
mod policies;
mod poster;
mod rules;
mod tactics;
#[cfg(test)]
mod tests;
#[cfg(feature = "web")]
mod tiles;
mod transcript;
mod types;
#[cfg(feature = "web")]
mod view;

use crate::engine::json::AnyEpisode;
use crate::engine::json::tool::Tool;
use crate::envs::registry::data::IS_SMALL_PAGE;
use crate::envs::registry::{Entry, EntryBuilder, Spelling};

static TOOLS: [Tool; 1] = [Tool::playing("guess_word", "Guesses one five-letter word.")];
const ID: &str = "wordle";

/// Wordle and its words would add about 35 kB to the page's first load, so the small build has only its card.
pub fn entry() -> Entry {
    let entry = if IS_SMALL_PAGE { Entry::absent(ID) } else { playable() };
    entry.with_poster(
        "Wordle",
        "Find a five-letter word in six guesses. Each one tells which letters fit.",
        poster::POSTER,
    )
}

fn playable() -> Entry {
    EntryBuilder::<rules::Wordle>::new(ID)
        .preset("Look-alikes", r#"{"words":["shake","shade","shame","shape","share","stare","state","stake","spare","scare","slate","snake"]}"#)
        .aim("Find the five-letter word within six guesses.")
        .endings(&["out_of_guesses", "invalid_guesses", "max_steps"])
        .built_in_policies()
        .tactics(&tactics::TACTICS)
        .view()
        .spelling(Spelling { length: guess::WORD_LENGTH, objection })
        .usual_episodes(1000)
        .solved_only_metrics(&["guesses"])
        .briefing()
        .tools(&TOOLS)
        .example_code(include_str!("policy.js"))
        .example_python(include_str!("policy.py"))
        .into()
}

fn objection(episode: &AnyEpisode, message: &str) -> Option<&'static str> {
    let episode = episode.typed::<rules::Wordle>()?;
    episode.rules().judge(episode.game(), message).err().map(rules::Invalid::reason)
}
