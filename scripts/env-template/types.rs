//! What goes in and out as JSON. The doc comments on fields are shown in the page's forms.
//! After a change here, run: UPDATE_SCHEMAS=1 cargo test stored_schemas

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::engine::MAX_STEPS;

#[derive(Deserialize, JsonSchema)]
#[serde(default)]
pub struct Options {
    /// Cut the episode off after this many steps.
    #[schemars(range(min = 1, max = MAX_STEPS))]
    pub max_steps: u32,
}

impl Default for Options {
    fn default() -> Self {
        Self { max_steps: 20 }
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Action {
    /// How far to move: -1 or 1.
    pub by: i32,
}

#[derive(Serialize, JsonSchema)]
pub struct Observation {
    /// From the walker to the target.
    pub distance: i32,
    /// What just happened, in words.
    pub message: String,
}

#[derive(Serialize, JsonSchema)]
pub struct State {}
