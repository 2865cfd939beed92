//! What goes in and out as JSON, under TextArena's names. The doc comments on fields are shown in the page's forms.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::guess::Word;
use crate::engine::MAX_STEPS;

#[derive(Deserialize, JsonSchema)]
#[serde(default)]
pub struct Options {
    /// Play this word instead of drawing one.
    #[schemars(extend("x-hidden" = true))]
    pub word: Option<String>,
    /// Draw from this list, such as: agent, state, value. The solver knows it.
    #[schemars(length(min = 1, max = 3000), extend("x-spoiler" = true))]
    pub words: Option<Vec<String>>,
    /// Cut the episode off after this many steps.
    #[schemars(range(min = 1, max = MAX_STEPS))]
    pub max_steps: u32,
}

impl Default for Options {
    fn default() -> Self {
        Self { word: None, words: None, max_steps: 1000 }
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Action {
    /// A five-letter word in square brackets.
    #[schemars(extend("examples" = ["[crane]", "[moist]", "[build]"]))]
    pub message: String,
}

impl From<Word> for Action {
    fn from(word: Word) -> Self {
        Self { message: format!("[{word}]") }
    }
}

#[derive(Serialize, JsonSchema)]
pub struct Observation {
    /// The rules.
    pub prompt: &'static str,
    /// One message, whose content is the whole game so far.
    pub messages: Vec<Value>,
    pub current_player_id: u8,
    pub legal_players: Vec<u8>,
    /// After a step, its four reward_signals.
    pub info: Value,
    pub metadata: Value,
}

#[derive(Serialize, JsonSchema)]
pub struct State {
    pub env_id: &'static str,
    pub num_players: u8,
    pub max_turns: Option<u8>,
    /// Valid guesses so far.
    pub turn: u8,
    pub last_reward: f64,
    /// The latest observation's info.
    pub last_info: Value,
    /// The secret word, and the guesses with their marks.
    #[schemars(extend("x-hidden" = true))]
    pub raw_state: Value,
}
