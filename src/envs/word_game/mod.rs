//! Guess a hidden word, one letter at a time.

mod briefing;
#[cfg(feature = "full")]
mod encoding;
mod letter;
mod lexicon;
#[cfg(feature = "python")]
mod picture;
mod policies;
mod rules;
#[cfg(test)]
mod tests;
mod types;
#[cfg(feature = "web")]
mod view;
mod word_list;

use crate::engine::json::tool::Tool;
use crate::envs::registry::{Entry, EntryBuilder};

static TOOLS: [Tool; 1] = [Tool::playing("guess_letter", "Guesses one letter of the hidden word.")];

pub fn entry() -> Entry {
    EntryBuilder::<rules::WordGame>::new("word_game")
        .title("Word Game")
        .summary("Guess a hidden word, letter by letter. Only the last letter pays.")
        .preset("Six attempts", r#"{"max_attempts":6}"#)
        .preset("Look-alikes", r#"{"max_attempts":4,"words":["batch","catch","hatch","latch","match","patch","watch","witch","pitch","ditch","hitch","bench","beach","peach","teach","reach"]}"#)
        .preset("French", r#"{"words":["élève","forêt","garçon","fenêtre","hôpital","réseau","modèle"]}"#)
        .preset("Russian", r#"{"words":["агент","среда","награда","модель","вектор","нейрон"]}"#)
        .endings(&["out_of_attempts", "max_steps"])
        .built_in_policies()
        .list(word_list::WORD_LIST)
        .view()
        .briefing()
        .encoded()
        .tools(&TOOLS)
        .example_code(include_str!("policy.js"))
        .example_python(include_str!("policy.py"))
        .into()
}
