//! What goes in and out as JSON. The doc comments on fields are shown in the page's forms.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::engine::MAX_STEPS;
use crate::engine::json::Object;

#[derive(Deserialize, JsonSchema)]
#[serde(default)]
pub struct Options {
    /// Cut the episode off after this many steps.
    #[schemars(range(min = 1, max = MAX_STEPS))]
    pub max_steps: u32,
}

impl Default for Options {
    fn default() -> Self {
        Self { max_steps: 1000 }
    }
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    #[default]
    CallTool,
    ListTools,
}

#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Action {
    #[serde(rename = "type")]
    pub kind: Kind,
    /// The tool to call.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(example = &"echo_message")]
    pub tool_name: Option<String>,
    /// The tool's arguments, as JSON.
    #[serde(skip_serializing_if = "Object::is_empty")]
    #[schemars(extend("examples" = [{"message": "hi"}]))]
    pub arguments: Object,
}

/// Empty after a reset. Listing gives the first field, and a call the other three.
#[derive(Default, Serialize, JsonSchema)]
pub struct Observation {
    /// Each with its name, description and input_schema.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tools: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tool_name: Option<String>,
    /// What the tool returned, under data; null if it failed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub result: Option<Value>,
    /// Null, or its error_type and message.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<Value>,
}
