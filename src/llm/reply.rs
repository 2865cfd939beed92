//! Reads a chat completion, in the shapes that real endpoints send.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::json::{Object, plain_text};

pub const MAX_REPLY_BYTES: usize = 4_000_000;
/// Tool calls beyond this number are dropped, since each would need an answer in every later request.
const MOST_CALLS: usize = 16;

#[derive(Clone, Default)]
pub struct Reply {
    /// The reply's text, without the reasoning.
    pub content: String,
    pub reasoning: String,
    pub calls: Vec<Call>,
    pub finish_reason: String,
    pub tokens: Tokens,
}

#[derive(Clone)]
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
    /// Returns `None` if `body` holds no message.
    pub fn read(body: &Value) -> Option<Self> {
        let choice = &body["choices"][0];
        let message = Some(&choice["message"]).filter(|message| message.is_object())?;
        let first_text = |keys: [&str; 2]| keys.map(|key| text_of(&message[key])).into_iter().find(|t| !t.is_empty());
        let said = first_text(["content", "refusal"]).unwrap_or_default();
        let (thought, content) = split_thinking(&said);
        let count = |key: &str| body["usage"][key].as_u64().and_then(|count| u32::try_from(count).ok()).unwrap_or(0);
        // Some endpoints leave a model's reasoning out of the completion, and count it only in the total.
        let completion_tokens =
            count("completion_tokens").max(count("total_tokens").saturating_sub(count("prompt_tokens")));
        Some(Self {
            content: content.trim().into(),
            reasoning: first_text(["reasoning", "reasoning_content"]).unwrap_or(thought).trim().into(),
            calls: message["tool_calls"].as_array().into_iter().flatten().take(MOST_CALLS).map(Call::read).collect(),
            finish_reason: text_of(&choice["finish_reason"]),
            tokens: Tokens { prompt_tokens: count("prompt_tokens"), completion_tokens },
        })
    }
}

impl Call {
    fn read(call: &Value) -> Self {
        let function = &call["function"];
        Self {
            id: text_of(&call["id"]),
            name: text_of(&function["name"]),
            arguments: read_arguments(&function["arguments"]).ok_or_else(|| plain_text(&function["arguments"])),
        }
    }
}

/// Reads arguments that are a JSON object, or one that has been encoded as text once or more.
pub fn read_arguments(arguments: &Value) -> Option<Object> {
    match arguments {
        Value::Object(members) => Some(members.clone()),
        Value::String(text) => read_arguments(&serde_json::from_str(text).ok()?),
        _ => None,
    }
}

/// The text of a string, or of a list of content parts.
fn text_of(value: &Value) -> String {
    match value {
        Value::Array(parts) => parts.iter().filter_map(|part| part["text"].as_str()).collect(),
        other => other.as_str().unwrap_or_default().into(),
    }
}

/// The thinking, and what follows it. Either tag may be missing: the template may have written the first, and the
/// token limit may have come before the second.
fn split_thinking(text: &str) -> (String, &str) {
    let (closed, rest) = text.rsplit_once("</think>").unwrap_or(("", text));
    let (answer, open) = rest.split_once("<think>").unwrap_or((rest, ""));
    ([closed, open].concat().replace("<think>", "").replace("</think>", ""), answer)
}
