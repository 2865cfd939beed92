//! The two tools, and their results in the shape that OpenEnv's tool clients read.

use serde_json::Value;

use crate::engine::{listed, quoted};
use crate::protocol::{Object, object, plain_text};

pub struct Tool {
    pub name: &'static str,
    description: &'static str,
    run: fn(&str) -> Value,
}

pub static TOOLS: [Tool; 2] = [
    Tool { name: "echo_message", description: "Returns the message.", run: |message| message.into() },
    Tool {
        name: "echo_with_length",
        description: "Returns the message and its length in characters.",
        run: |message| object([("message", message.into()), ("length", message.chars().count().into())]),
    },
];

const INPUT_SCHEMA: &str = r#"{"type":"object","properties":{"message":{"type":"string"}},"required":["message"],"additionalProperties":false}"#;

pub fn list() -> Value {
    let schema: Value = serde_json::from_str(INPUT_SCHEMA).unwrap_or_default();
    let describe = |tool: &Tool| {
        object([("name", tool.name.into()), ("description", tool.description.into()), ("input_schema", schema.clone())])
    };
    TOOLS.iter().map(describe).collect()
}

/// The tool's result, or its failure. Both are observations: a failed call is a normal step.
pub fn call(name: &str, arguments: &Object) -> Result<Value, Value> {
    let failure = |kind: &str, message: String| object([("error_type", kind.into()), ("message", message.into())]);
    let tool = TOOLS.iter().find(|tool| tool.name == name).ok_or_else(|| {
        failure(
            "tool_not_found",
            format!("unknown tool {}; the tools are {}", quoted(name), listed(TOOLS.iter().map(|tool| tool.name))),
        )
    })?;
    let message = arguments.get("message").and_then(Value::as_str).filter(|_| arguments.len() == 1);
    let data = (tool.run)(
        message.ok_or_else(|| failure("invalid_args", format!("{name} takes one argument, message, which is text")))?,
    );

    let content = object([("type", "text".into()), ("text", plain_text(&data).into())]);
    let structured = if data.is_object() { data.clone() } else { object([("result", data.clone())]) };
    Ok(object([
        ("content", vec![content].into()),
        ("structured_content", structured),
        ("data", data),
        ("is_error", false.into()),
    ]))
}
