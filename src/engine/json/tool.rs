//! The tools that agents call, and their results in the shape that OpenEnv's tool clients read.

use std::borrow::Cow;

use serde_json::Value;

use super::{Object, fields, object, plain_text};
use crate::engine::{Error, listed, quoted};

#[derive(Clone)]
pub struct Tool {
    pub name: Cow<'static, str>,
    pub description: Cow<'static, str>,
    /// The JSON Schema of the arguments. With `None`, the arguments are the action's own fields.
    pub parameters: Option<Cow<'static, str>>,
    pub effect: Effect,
}

/// What a tool does with arguments that have passed its schema.
#[derive(Clone, Copy)]
pub enum Effect {
    /// Turns the arguments into an action, which is then played.
    Step(fn(Object) -> Object),
    /// Computes an answer, without an episode.
    Answer(fn(&Object) -> Value),
    /// It is a server's tool, and the call is sent there as the action.
    Call,
}

impl Tool {
    /// The tool whose arguments are the action.
    pub const fn playing(name: &'static str, description: &'static str) -> Self {
        let (name, description) = (Cow::Borrowed(name), Cow::Borrowed(description));
        Self { name, description, parameters: None, effect: Effect::Step(|arguments| arguments) }
    }

    /// A tool whose arguments have a schema of their own.
    pub const fn new(name: &'static str, description: &'static str, parameters: &'static str, effect: Effect) -> Self {
        let (name, description) = (Cow::Borrowed(name), Cow::Borrowed(description));
        Self { name, description, parameters: Some(Cow::Borrowed(parameters)), effect }
    }

    pub fn input_schema(&self, action_schema: &Value) -> Value {
        match &self.parameters {
            Some(schema) => serde_json::from_str(schema).unwrap_or_default(),
            None => {
                let own =
                    fields(action_schema).map(|field| (field.name, action_schema["properties"][field.name].clone()));
                object([
                    ("type", "object".into()),
                    ("properties", own.collect()),
                    ("required", action_schema["required"].as_array().cloned().unwrap_or_default().into()),
                    ("additionalProperties", false.into()),
                ])
            }
        }
    }

    /// The action that calls a server's tool.
    pub fn call(&self, arguments: Object) -> Value {
        object([("type", "call_tool".into()), ("tool_name", self.name.clone().into()), ("arguments", arguments.into())])
    }

    pub fn listing(&self, action_schema: &Value) -> Value {
        object([
            ("name", self.name.clone().into()),
            ("description", self.description.clone().into()),
            ("input_schema", self.input_schema(action_schema)),
        ])
    }
}

pub fn find_tool<'a>(tools: &'a [Tool], name: &str) -> Result<&'a Tool, Error> {
    tools.iter().find(|tool| tool.name == name).ok_or_else(|| {
        let known = listed(tools.iter().map(|tool| &*tool.name));
        Error::new(format!("unknown tool {}; the tools are {known}", quoted(name)))
    })
}

pub fn tool_result(data: Value) -> Value {
    let content = object([("type", "text".into()), ("text", plain_text(&data).into())]);
    let structured = if data.is_object() { data.clone() } else { object([("result", data.clone())]) };
    object([
        ("content", vec![content].into()),
        ("structured_content", structured),
        ("data", data),
        ("is_error", false.into()),
    ])
}

/// `kind` is one of OpenEnv's: `tool_not_found`, `invalid_args` or `execution_error`.
pub fn tool_failure(kind: &str, message: String) -> Value {
    object([("error_type", kind.into()), ("message", message.into())])
}
