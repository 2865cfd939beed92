//! Echo's two tools.

use serde_json::Value;

use crate::engine::json::tool::{Effect, Tool, find_tool, tool_failure, tool_result};
use crate::engine::json::{Object, object};

const PARAMETERS: &str = r#"{"type":"object","properties":{"message":{"type":"string"}},"required":["message"],"additionalProperties":false}"#;

pub static TOOLS: [Tool; 2] = [
    Tool::new(
        "echo_message",
        "Returns the message.",
        PARAMETERS,
        Effect::Answer(|arguments| message(arguments).into()),
    ),
    Tool::new(
        "echo_with_length",
        "Returns the message and its length in characters.",
        PARAMETERS,
        Effect::Answer(|arguments| {
            let message = message(arguments).unwrap_or_default();
            object([("message", message.into()), ("length", message.chars().count().into())])
        }),
    ),
];

fn message(arguments: &Object) -> Option<&str> {
    arguments.get("message").and_then(Value::as_str).filter(|_| arguments.len() == 1)
}

pub fn list() -> Value {
    TOOLS.iter().map(|tool| tool.listing(&Value::Null)).collect()
}

/// The tool's result, or its failure. Both are observations: a failed call is a normal step.
pub fn call(name: &str, arguments: &Object) -> Result<Value, Value> {
    let tool = find_tool(&TOOLS, name).map_err(|error| tool_failure("tool_not_found", error.to_string()))?;
    match (tool.effect, message(arguments)) {
        (Effect::Answer(answer), Some(_)) => Ok(tool_result(answer(arguments))),
        _ => Err(tool_failure("invalid_args", format!("{name} takes one argument, message, which is text"))),
    }
}
