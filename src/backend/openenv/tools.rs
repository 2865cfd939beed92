//! Lists and calls an environment's tools, for JSON-RPC and for the `list_tools` and `call_tool` steps.

use std::sync::LazyLock;

use serde_json::{Value, json};

use super::validate::{take_object, take_text, validate};
use super::{Code, Fault, Offer, ServerSession};
use crate::engine::json::tool::{Effect, find_tool, tool_failure, tool_result};
use crate::engine::json::{Object, fields};

static LIST_STEP: LazyLock<Value> =
    LazyLock::new(|| json!({"properties": {"type": {}, "metadata": {"type": "object"}}}));
static CALL_STEP: LazyLock<Value> = LazyLock::new(|| {
    json!({
        "properties": {
            "type": {"type": "string", "enum": ["call_tool"]},
            "tool_name": {"type": "string"},
            "arguments": {"type": "object"},
            "metadata": {"type": "object"},
        },
        "required": ["tool_name"],
    })
});

impl Offer {
    pub(super) fn tools(&self) -> Vec<Value> {
        self.env.tools.iter().map(|tool| tool.listing(&self.env.schemas().action)).collect()
    }
}

impl ServerSession {
    /// Returns the tool's result or its failure. A tool that plays an action gives the step's result as its data.
    pub(super) fn call_tool(&mut self, name: &str, mut arguments: Object) -> Result<Value, Value> {
        let env = &self.offer.env;
        let failure = |fault: Fault| {
            tool_failure(if fault.code == Code::Validation { "invalid_args" } else { "execution_error" }, fault.message)
        };
        let tool = find_tool(&env.tools, name).map_err(|error| tool_failure("tool_not_found", error.to_string()))?;
        validate(&mut arguments, &tool.input_schema(&env.schemas().action), "argument").map_err(failure)?;
        match tool.effect {
            Effect::Step(action) => self.play(action(arguments)).map(tool_result).map_err(failure),
            Effect::Answer(answer) => Ok(tool_result(answer(&arguments))),
            Effect::Call => Err(tool_failure("tool_not_found", "this tool runs on another server".into())),
        }
    }

    /// Handles a `list_tools` or `call_tool` step. A failed call is reported in the observation.
    pub(super) fn tool_step(&mut self, mut action: Object) -> Result<Value, Fault> {
        let is_listing = action.get("type").is_some_and(|kind| kind == "list_tools");
        // Where tool calls are the environment's own actions, they are steps of its episode.
        let is_own_action = fields(&self.offer.env.schemas().action).any(|field| field.name == "tool_name");
        if !(is_listing && is_own_action) {
            validate(&mut action, if is_listing { &LIST_STEP } else { &CALL_STEP }, "field")?;
        }
        if is_own_action && self.episode_id().is_some() {
            return self.play(action);
        }
        let observation = match take_text(&mut action, "tool_name").filter(|_| !is_listing) {
            None => json!({"tools": self.offer.tools(), "metadata": {}}),
            Some(name) => {
                let (result, error) = match self.call_tool(&name, take_object(&mut action, "arguments")) {
                    Ok(result) => (result, Value::Null),
                    Err(error) => (Value::Null, error),
                };
                let metadata = result["data"]["observation"]["metadata"].as_object().cloned().unwrap_or_default();
                json!({"tool_name": name, "result": result, "error": error, "metadata": metadata})
            }
        };
        let reward = observation["result"]["data"]["reward"].clone();
        Ok(json!({"observation": observation, "reward": reward, "done": self.is_done()}))
    }
}
