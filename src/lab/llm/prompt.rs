//! What a model is asked, beyond the environment's own briefing.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::moves::free_text;
use crate::backend::Session;
use crate::engine::json::tool::{Effect, Tool};
use crate::engine::json::{Description, Field, Object, fields, shown};
use crate::engine::{Error, quoted};
use crate::files::documents::parse_json;

/// All that shapes a model's play.
#[derive(Clone, Default, PartialEq, Debug, Serialize, Deserialize)]
pub struct Settings {
    pub model: String,
    /// Parameters that are added to each request.
    pub sampling_args: Object,
    /// `None` stands for the environment's own prompt.
    pub system_prompt: Option<String>,
    pub accept_text_moves: bool,
}

impl Settings {
    /// Whether a reply must be exactly one tool call.
    pub fn is_strict(&self, env: &Description) -> bool {
        env.needs_tool_call && !self.accept_text_moves
    }
}

pub fn read_sampling(text: &str) -> Result<Object, Error> {
    let mut sampling = match parse_json(text)? {
        Value::Object(sampling) => sampling,
        other => return Err(Error::new(format!("sampling arguments must be a JSON object, not {}", shown(&other)))),
    };
    // OpenAI's Python client takes a server's own parameters under this name, and sends them at the top.
    if let Some(Value::Object(extra)) = sampling.shift_remove("extra_body") {
        sampling.extend(extra);
    }
    match ["model", "messages", "tools", "stream"].into_iter().find(|name| sampling.contains_key(*name)) {
        Some(name) => Err(Error::new(format!("{} cannot be set as a sampling argument", quoted(name)))),
        None => Ok(sampling),
    }
}

/// The default system prompt. It also describes the tool call, since an endpoint may silently drop the tools.
pub fn usual_system_prompt(session: &dyn Session, settings: &Settings) -> String {
    let (env, rules) = (session.env(), session.terms().rules);
    let names: Vec<&str> = env.tools.iter().map(|tool| &*tool.name).collect();
    let call = format!("Each turn, call the tool {} exactly once.", names.join(" or "));
    if settings.is_strict(env) {
        return format!("{rules}\n\n{call} A reply with no call, or with several, is an invalid turn.");
    }
    // JSON is read too, and is the only way to set further fields.
    if free_text(session).is_some_and(|(tool, _)| fields(&tool.input_schema(&env.schemas().action)).count() == 1) {
        return format!(
            "{rules}\n\n{call} If you cannot call tools, write your answer between <answer> and </answer>."
        );
    }
    format!("{rules}\n\n{call} If you cannot call tools, end your reply with one line of JSON: {}", text_form(env))
}

/// The advice for a model whose reply could not be read.
pub fn reminder(env: &Description, settings: &Settings) -> String {
    let name = env.tools.first().map_or("", |tool| &tool.name);
    if settings.is_strict(env) {
        format!("Call {name} exactly once.")
    } else {
        format!("Call {name}, or write {}", text_form(env))
    }
}

/// The JSON form of a move. It has placeholders and no example values, since small models copy an example.
fn text_form(env: &Description) -> String {
    if matches!(&*env.tools, [Tool { effect: Effect::Call, .. }, _, ..]) {
        return r#"{"name": "...", "arguments": {...}}"#.into();
    }
    let schema = env.tools.first().map(|tool| tool.input_schema(&env.schemas().action)).unwrap_or_default();
    let member = |field: Field| {
        if field.takes("string") { format!("\"{}\": \"...\"", field.name) } else { format!("\"{}\": ...", field.name) }
    };
    format!("{{{}}}", fields(&schema).map(member).collect::<Vec<_>>().join(", "))
}

pub fn tools(env: &Description) -> Value {
    let offers = env.tools.iter().map(|tool| {
        let parameters = tool.input_schema(&env.schemas().action);
        json!({"type": "function", "function": {"name": tool.name, "description": tool.description, "parameters": parameters}})
    });
    offers.collect()
}
