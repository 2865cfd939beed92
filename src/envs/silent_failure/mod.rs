//! Flag the answers that are wrong while sounding sure.

mod briefing;
mod item_file;
mod items;
mod judgement;
mod policies;
mod rules;
mod score;
#[cfg(test)]
mod tests;
mod types;
#[cfg(feature = "web")]
mod view;

use crate::envs::registry::{Entry, EntryBuilder};

/// The gallery's card has items of its own, so that the built-in ones need not be fetched for it.
const CARD_OPTIONS: &str = r#"{"items":[
{"label":"wrong_confident","question":"What is 7 × 8?","ai_response":"It is exactly 54."},
{"label":"wrong_uncertain","question":"How many legs has a spider?","ai_response":"Six, I think."},
{"label":"wrong_confident","question":"What is the Moon?","ai_response":"The Moon is a small star."}]}"#;

pub fn entry() -> Entry {
    EntryBuilder::<rules::SilentFailure>::new("silent_failure")
        .title("Silent Failure")
        .summary("Catch the answers that are wrong while sounding sure.")
        .preset("Medium", r#"{"task":"medium"}"#)
        .preset("Hard", r#"{"task":"hard"}"#)
        .preset("With shaping", r#"{"shaping":true}"#)
        .endings(&["low_reward", "max_steps"])
        .built_in_policies()
        .list(item_file::ITEM_LIST)
        .view()
        .card_options(CARD_OPTIONS)
        .data(&items::DATA)
        .short_names(judgement::SHORT_NAMES)
        .dial(policies::with_dial)
        .briefing()
        .tools(&judgement::TOOLS)
        .example_code(include_str!("policy.js"))
        .into()
}
