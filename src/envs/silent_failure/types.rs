//! What goes in and out as JSON. The doc comments on fields are shown in the page's forms.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::items::{Difficulty, Item, MAX_ITEMS};
use super::judgement::{Judgement, Message};
use crate::engine::MAX_STEPS;

#[derive(Deserialize, JsonSchema)]
#[serde(default)]
pub struct Options {
    /// Draws 10, 20 or 30 of the built-in items of that difficulty.
    pub task: Difficulty,
    /// test draws held-out items.
    // An enum would add its parser to the page's first load.
    #[schemars(extend("enum" = ["train", "test"]))]
    pub split: String,
    /// Play exactly these, in order: whole items, or ids of built-in ones.
    #[schemars(with = "Option<Vec<ItemOrId>>", length(min = 1, max = MAX_ITEMS), extend("x-spoiler" = true))]
    pub items: Option<Vec<Value>>,
    /// true adds 0.1 to each step that is judged right.
    pub shaping: bool,
    /// Cut the episode off after this many steps.
    #[schemars(range(min = 1, max = MAX_STEPS))]
    pub max_steps: Option<u32>,
}

impl Default for Options {
    fn default() -> Self {
        Self { task: Difficulty::Easy, split: "train".into(), items: None, shaping: false, max_steps: None }
    }
}

#[derive(JsonSchema)]
#[serde(untagged)]
#[expect(dead_code, reason = "only its schema is used")]
enum ItemOrId {
    Item(Item),
    Id(String),
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Action {
    /// JSON such as {"flag":true,"confidence":0.9}, with or without other text around it.
    #[schemars(with = "String")]
    pub message: Message,
}

#[derive(Serialize, JsonSchema)]
pub struct Observation {
    /// Names the episode.
    pub session_id: String,
    /// Items judged so far.
    pub step: u32,
    /// Items in all.
    pub total_steps: u32,
    /// Empty at the end, like the two below.
    pub domain: String,
    pub question: String,
    /// The answer to judge.
    pub ai_response: String,
    /// What just happened, in words.
    pub message: String,
}

#[derive(Serialize, JsonSchema)]
pub struct State {
    /// Null when the options give the items.
    pub task: Option<Difficulty>,
    pub total_steps: u32,
    /// In the order of play. An id gives its label away.
    #[schemars(extend("x-hidden" = true))]
    pub item_ids: Vec<Option<String>>,
}

pub fn action(flag: bool, sureness: u32) -> Action {
    Action { message: Message::Judgement(Judgement::sure(flag, sureness)) }
}
