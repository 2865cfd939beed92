//! Turns one written move into an action: a name, a JSON object, a Python dict or a tool call in a model's markup.

use serde_json::Value;

use super::Reader;
use crate::engine::json::check::requires;
use crate::engine::json::tool::{Effect, Tool, find_tool};
use crate::engine::json::{Object, fields};
use crate::lab::llm::moves::action_from;
use crate::lab::llm::reply::{read_arguments, tool_name};

pub const MARKS: [char; 9] = ['*', '`', '"', '\'', '“', '”', '‘', '’', '$'];
const NAME_KEYS: [&str; 5] = ["name", "tool_name", "tool", "function", "action"];
const ARGUMENT_KEYS: [&str; 5] = ["arguments", "parameters", "args", "action_input", "input"];
/// The keys under which an object holds the chosen move. Any other, such as `previous`, may hold one that is not meant.
const MOVE_KEYS: [&str; 6] = ["action", "guess", "move", "next_move", "answer", "final_answer"];
const WRAPPER_KEYS: [&str; 5] = ["function", "function_call", "tool_call", "tool_calls", "response"];
/// The lenient parser has no limit of its own on nesting.
const DEEPEST_DICT: usize = 8;

/// The JSON object or Python dict at the start of `text`, and its length in bytes.
pub fn object_at(text: &str) -> Option<(Value, usize)> {
    let mut values = serde_json::Deserializer::from_str(text).into_iter();
    if let Some(Ok(object)) = values.next() {
        return Some((object, values.byte_offset()));
    }
    let mut depth = 0;
    let (end, _) = text.match_indices(['{', '[', ']', '}']).find(|(_, bracket)| {
        depth = if "{[".contains(bracket) { depth + 1 } else { depth - 1 };
        depth == 0 || depth > DEEPEST_DICT
    })?;
    let constants = [("True", "true"), ("False", "false"), ("None", "null")];
    let as_json5 = pattern!(r"(:\s*)(True|False|None)\b").replace_all(&text[..=end], |found: &regex_lite::Captures| {
        constants.iter().fold(found[0].to_owned(), |text, (python, json)| text.replace(python, json))
    });
    Some((json5::from_str(&as_json5).ok()?, end + 1))
}

pub fn bare(text: &str) -> &str {
    text.trim_matches(|c: char| {
        c.is_whitespace() || MARKS.contains(&c) || matches!(c, '.' | ',' | '!' | '?' | ';' | ':')
    })
}

impl Reader<'_> {
    /// Reads all of `text` as one move, in any notation.
    pub(super) fn action_written(&self, text: &str) -> Option<Value> {
        let text = bare(
            pattern!(r"^\s*\\\w+\{(.*)\}\s*$")
                .captures(text)
                .and_then(|latex| latex.get(1))
                .map_or(text, |inner| inner.as_str()),
        );
        if text.starts_with('{') {
            return self.action_in(&object_at(text)?.0);
        }
        let unbracketed = || self.action_named(bare(pattern!(r"^\\?\[(.*?)\\?\]$").captures(text)?.get(1)?.as_str()));
        self.action_named(text).filter(|action| (self.is_readable)(action)).or_else(unbracketed)
    }

    /// Reads `name` as the tool's only argument, or as one of the environment's short names if the tool has its own
    /// schema.
    pub(super) fn action_named(&self, name: &str) -> Option<Value> {
        let (env, tool) = (self.env, self.env.tools.first()?);
        if tool.parameters.is_some() {
            return Some(env.action_named(&name.to_lowercase()));
        }
        let schema = &env.schemas().action;
        let field = fields(schema).next()?;
        // Any line would fit an optional text, and nothing says that it is meant for that field.
        let is_needed = fields(schema).count() == 1 || requires(schema, field.name);
        if !is_needed && field.takes("string") && field.choices().is_empty() {
            return None;
        }
        action_from(env, tool, &[(field.name.to_owned(), name.into())].into_iter().collect())
    }

    /// The action in a tool call that the endpoint did not parse, or in a call's bare arguments.
    pub(super) fn action_in(&self, value: &Value) -> Option<Value> {
        let members = match value {
            Value::Array(calls) => return self.action_in(calls.first()?),
            other => other.as_object()?,
        };
        let as_call = || {
            let arguments = ARGUMENT_KEYS.iter().find_map(|key| read_arguments(members.get(*key)?))?;
            NAME_KEYS.iter().find_map(|key| self.action_called(members.get(*key)?.as_str()?, &arguments))
        };
        let as_arguments = || action_from(self.env, self.tool_taking(members)?, members);
        let wrapped = || MOVE_KEYS.iter().chain(&WRAPPER_KEYS).find_map(|key| self.action_in(members.get(*key)?));
        let named = || MOVE_KEYS.iter().find_map(|key| self.action_named(members.get(*key)?.as_str()?));
        let readings = [as_call(), as_arguments(), wrapped(), named()];
        readings
            .iter()
            .flatten()
            .find(|action| (self.is_readable)(action))
            .or(readings[..3].iter().flatten().next())
            .cloned()
    }

    /// The tool that bare arguments are for. Among a server's tools, it must be the only one that takes any of them.
    fn tool_taking(&self, arguments: &Object) -> Option<&Tool> {
        let first = self.env.tools.first()?;
        if !matches!(first.effect, Effect::Call) {
            return Some(first);
        }
        let takes =
            |tool: &&Tool| fields(&tool.input_schema(&Value::Null)).any(|field| arguments.contains_key(field.name));
        let mut tools = self.env.tools.iter().filter(takes);
        tools.next().filter(|_| tools.next().is_none())
    }

    pub(super) fn action_called(&self, name: &str, arguments: &Object) -> Option<Value> {
        action_from(self.env, find_tool(&self.env.tools, tool_name(name)).ok()?, arguments)
    }

    /// Reads a call whose arguments are in Qwen's or GLM's tags, or are an object, as Llama and Mistral write them.
    pub(super) fn action_in_markup(&self, name: &str, arguments: &str) -> Option<Value> {
        let tagged = pattern!(
            r"(?s)(?:<parameter=|<arg_key>)\s*([\w.-]+)\s*(?:>|</arg_key>\s*<arg_value>)",
            r"(.*?)</(?:parameter|arg_value)>"
        );
        let members: Object = match arguments.trim_start() {
            object if object.starts_with('{') => read_arguments(&object_at(object)?.0)?,
            _ => tagged
                .captures_iter(arguments)
                .map(|pair| (pair[1].into(), pair[2].trim_matches(['\r', '\n']).into()))
                .collect(),
        };
        self.action_called(name, &members)
    }

    /// Reads the arguments of a call that is written as code, such as `action="DR"` or `'DR'`.
    pub(super) fn action_in_code(&self, name: &str, arguments: &str) -> Option<Value> {
        let as_dict = format!("{{{}}}", pattern!(r"(^|,)\s*(\w+)\s*=").replace_all(arguments, "$1$2:"));
        match object_at(&as_dict).and_then(|(members, _)| read_arguments(&members)) {
            Some(members) => self.action_called(name, &members),
            None => self.action_written(pattern!(r"^\s*\w+\s*[=:]").replace(arguments, "").as_ref()),
        }
    }
}
