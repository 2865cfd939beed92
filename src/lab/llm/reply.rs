//! Reads a chat completion, in the shapes that real endpoints send.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::reasoning::{self, Parts};
use crate::engine::json::{Object, plain_text};

pub const MAX_REPLY_BYTES: usize = 4_000_000;
/// Tool calls beyond this number are dropped, since each would need an answer in every later request.
const MOST_CALLS: usize = 16;
/// The members of a message that DeepSeek and OpenRouter want back in later requests.
const ECHOED_MEMBERS: [&str; 2] = ["reasoning_content", "reasoning_details"];
/// How Groq, Ollama, llama.cpp and Gemini report a tool call that they could not parse.
const BROKEN_CALL_SIGNS: [&str; 5] = [
    "tool_use_failed",
    "failed_generation",
    "error parsing tool call",
    "failed to parse tool call",
    "malformed_function_call",
];

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Reply {
    /// The reply's text, without the reasoning.
    pub content: String,
    pub reasoning: String,
    pub calls: Vec<Call>,
    pub finish_reason: String,
    pub tokens: Tokens,
    /// Whether the model wrote a tool call that the endpoint could not parse.
    pub is_broken_call: bool,
    pub echo: Option<Echo>,
}

/// The parts of a reply that its endpoint wants back unchanged. Other endpoints refuse them.
#[derive(Clone, PartialEq, Debug, Serialize, Deserialize)]
pub struct Echo {
    /// The address of the endpoint that sent them.
    pub sender: String,
    pub of_message: Object,
    /// The `extra_content` of each call, in which Gemini signs its thoughts. It is null where there is none.
    pub of_calls: Vec<Value>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Call {
    /// The call's id, which is empty if the endpoint gave none.
    pub id: String,
    pub name: String,
    /// The arguments, or their raw text if they are not a JSON object.
    pub arguments: Result<Object, String>,
}

#[derive(Clone, Copy, Default, PartialEq, Debug, Serialize, Deserialize)]
pub struct Tokens {
    pub prompt_tokens: u32,
    pub completion_tokens: u32,
}

impl Reply {
    /// Returns `None` if `body` holds no message, or holds an error beside the part of one.
    pub fn read(body: &Value) -> Option<Self> {
        let choice = &body["choices"][0];
        let message = Some(&choice["message"]).filter(|message| message.is_object())?;
        if !choice["error"].is_null() || choice["finish_reason"] == "error" {
            return None;
        }
        let calls = || message["tool_calls"].as_array().into_iter().flatten().take(MOST_CALLS);
        let echoed = ECHOED_MEMBERS.iter().filter(|name| !message[name].is_null());
        let echo = Echo {
            sender: String::new(),
            of_message: echoed.map(|name| (name.to_string(), message[name].clone())).collect(),
            of_calls: calls().map(|call| call["extra_content"].clone()).collect(),
        };
        let first_text = |keys: [&str; 2]| keys.map(|key| text_of(&message[key])).into_iter().find(|t| !t.is_empty());
        let said = first_text(["content", "refusal"]).unwrap_or_default();
        let Parts { reasoning: thought, answer: content } = reasoning::split(&said);
        let count = |key: &str| body["usage"][key].as_u64().and_then(|count| u32::try_from(count).ok()).unwrap_or(0);
        // Some endpoints leave a model's reasoning out of the completion, and count it only in the total.
        let completion_tokens =
            count("completion_tokens").max(count("total_tokens").saturating_sub(count("prompt_tokens")));
        Some(Self {
            content: content.trim().into(),
            reasoning: first_text(["reasoning", "reasoning_content"]).unwrap_or(thought).trim().into(),
            calls: calls().map(Call::read).collect(),
            finish_reason: text_of(&choice["finish_reason"]),
            tokens: Tokens { prompt_tokens: count("prompt_tokens"), completion_tokens },
            is_broken_call: false,
            echo: Some(echo)
                .filter(|echo| !echo.of_message.is_empty() || echo.of_calls.iter().any(|extra| !extra.is_null())),
        })
    }

    /// The reply behind an error that blames the model's tool call. A retry would give the model a free second try.
    pub fn of_broken_call(body: &str) -> Option<Self> {
        let lower = body.to_lowercase();
        BROKEN_CALL_SIGNS.iter().any(|sign| lower.contains(sign)).then(|| {
            let json: Value = serde_json::from_str(body).unwrap_or_default();
            let message = text_of(json["error"].get("message").unwrap_or(&json["error"]));
            let quoted = || Some(message.split_once("raw='")?.1.rsplit_once("', err=")?.0);
            let Parts { reasoning, answer } =
                reasoning::split(json["error"]["failed_generation"].as_str().or_else(quoted).unwrap_or_default());
            Self { content: answer.trim().into(), reasoning, is_broken_call: true, ..Self::default() }
        })
    }
}

impl Call {
    fn read(call: &Value) -> Self {
        let function = &call["function"];
        Self {
            id: text_of(&call["id"]),
            name: tool_name(&text_of(&function["name"])).into(),
            arguments: read_arguments(&function["arguments"]).ok_or_else(|| plain_text(&function["arguments"])),
        }
    }
}

/// A tool's name without the namespace and the channel that gpt-oss writes around it.
pub fn tool_name(written: &str) -> &str {
    written.split("<|").next().unwrap_or_default().trim().trim_start_matches("functions.")
}

/// Reads arguments that are a JSON object, or one that has been encoded as text once or more.
pub fn read_arguments(arguments: &Value) -> Option<Object> {
    match arguments {
        Value::Object(members) => Some(members.clone()),
        Value::String(text) => read_arguments(&serde_json::from_str(text).ok()?),
        _ => None,
    }
}

/// The text of a string, or of a list of content parts. Parts that hold reasoning are left out.
fn text_of(value: &Value) -> String {
    match value {
        Value::Array(parts) => {
            let is_answer =
                |part: &&Value| part["type"].as_str().is_none_or(|kind| matches!(kind, "text" | "output_text"));
            parts.iter().filter(is_answer).filter_map(|part| part["text"].as_str()).collect()
        }
        other => other.as_str().unwrap_or_default().into(),
    }
}
