//! What goes in and out as JSON. The doc comments on fields are shown in the page's forms.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::letter::Letter;
use super::lexicon::MAX_WORDS;
use crate::engine::MAX_STEPS;

#[derive(Deserialize, JsonSchema)]
#[serde(default)]
pub struct Options {
    /// Misses allowed.
    #[schemars(range(min = 1, max = 1000))]
    pub max_attempts: u32,
    /// Play this word instead of drawing one.
    #[schemars(extend("x-hidden" = true))]
    pub word: Option<String>,
    /// Draw from this list, such as: apple, pear, plum. The solver knows it, and the keyboard follows it.
    #[schemars(with = "Option<Vec<String>>", length(min = 1, max = MAX_WORDS), extend("x-spoiler" = true))]
    pub words: Option<Vec<Value>>,
    /// Cut the episode off after this many steps.
    #[schemars(range(min = 1, max = MAX_STEPS))]
    pub max_steps: u32,
}

impl Default for Options {
    fn default() -> Self {
        Self { max_attempts: 10, word: None, words: None, max_steps: 1000 }
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Action {
    /// One letter. Case and surrounding space are ignored.
    #[schemars(with = "String")]
    pub guess: Letter,
}

#[derive(Serialize, JsonSchema)]
pub struct Observation {
    /// The word, with _ for each letter not yet found.
    pub masked_word: String,
    /// Every letter tried so far, sorted.
    pub guessed_letters: Vec<String>,
    /// Misses left.
    pub attempts_remaining: u32,
    /// What just happened, in words.
    pub message: String,
}

#[derive(Serialize, JsonSchema)]
pub struct State {
    /// The answer.
    #[schemars(extend("x-hidden" = true))]
    pub target_word: String,
    /// Misses allowed in all.
    pub max_attempts: u32,
}
