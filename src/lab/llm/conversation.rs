//! What was said in a rollout. Results files store these types as they are.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::reply::{Echo, Tokens, read_arguments};
use crate::engine::json::{members, to_json};
use crate::envs::registry::briefing::Mistake;

/// Mistral and DeepSeek refuse a reply in the history that has neither text nor a call.
const EMPTY_REPLY: &str = "(no answer)";
const DROPPED_TURNS: &str = "\n(Some turns are left out here. This is how things stand after them.)\n";

#[derive(Clone, Default, PartialEq, Debug, Serialize, Deserialize)]
pub struct Conversation {
    /// The system prompt and the first position, then each reply with its answers.
    #[serde(rename = "conversation")]
    pub messages: Vec<Message>,
    /// A turn for each of the model's replies.
    pub turns: Vec<Turn>,
}

#[derive(Clone, Copy, PartialEq, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    System,
    User,
    Assistant,
    Tool,
}

/// A chat message, in the shape of OpenAI's API.
#[derive(Clone, PartialEq, Debug, Serialize, Deserialize)]
pub struct Message {
    pub role: Role,
    /// The text is never null, since Ollama refuses that.
    pub content: String,
    /// The observation's pictures, as `data:` addresses.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub pictures: Vec<String>,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub reasoning: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tool_calls: Vec<ToolCall>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tool_call_id: Option<String>,
    /// It is not saved, since a saved rollout is never sent to an endpoint again.
    #[serde(skip)]
    pub echo: Option<Echo>,
}

#[derive(Clone, PartialEq, Debug, Serialize, Deserialize)]
#[serde(tag = "type", rename = "function")]
pub struct ToolCall {
    pub id: String,
    pub function: Function,
}

#[derive(Clone, PartialEq, Debug, Serialize, Deserialize)]
pub struct Function {
    pub name: String,
    pub arguments: String,
}

/// What came of one reply.
#[derive(Clone, PartialEq, Debug, Serialize, Deserialize)]
pub struct Turn {
    /// How many of the record's actions came before this turn.
    pub step: usize,
    /// `None` if the rules saw no action.
    pub action: Option<Value>,
    #[serde(rename = "slip")]
    pub mistake: Option<Mistake>,
    pub reward: f64,
    #[serde(flatten)]
    pub tokens: Tokens,
}

/// A reply, with what came of it and what was answered.
pub struct Exchange<'a> {
    pub turn: &'a Turn,
    pub reply: &'a Message,
    pub answers: &'a [Message],
}

impl Turn {
    pub fn step_after(&self) -> usize {
        self.step.saturating_add(self.action.is_some().into())
    }
}

impl Message {
    pub fn new(role: Role, content: String) -> Self {
        Self {
            role,
            content,
            pictures: Vec::new(),
            reasoning: String::new(),
            tool_calls: Vec::new(),
            tool_call_id: None,
            echo: None,
        }
    }

    /// The message as it is sent, without broken arguments or reasoning, which endpoints may refuse.
    /// `echo_to` is the address of an endpoint that takes back what it added to its own replies.
    fn as_sent(&self, echo_to: Option<&str>) -> Value {
        let tool_calls = self.tool_calls.iter().cloned().map(|mut call| {
            if read_arguments(&call.function.arguments.as_str().into()).is_none() {
                call.function.arguments = "{}".into();
            }
            call
        });
        let is_empty = self.role == Role::Assistant && self.content.is_empty() && self.tool_calls.is_empty();
        let mut sent = to_json(&Self {
            tool_calls: tool_calls.collect(),
            tool_call_id: self.tool_call_id.clone(),
            ..Self::new(self.role, if is_empty { EMPTY_REPLY } else { &self.content }.into())
        });
        let Some(echo) = self.echo.as_ref().filter(|echo| echo_to == Some(&echo.sender)) else { return sent };
        for (position, extra) in echo.of_calls.iter().enumerate().filter(|(_, extra)| !extra.is_null()) {
            sent["tool_calls"][position]["extra_content"] = extra.clone();
        }
        members(sent).into_iter().chain(echo.of_message.clone()).collect()
    }
}

impl Conversation {
    /// The messages before the first reply.
    pub fn opening(&self) -> &[Message] {
        &self.messages[..self.start_of(0)]
    }

    pub fn exchanges(&self) -> impl Iterator<Item = Exchange<'_>> {
        let groups = self.messages[self.start_of(0)..].chunk_by(|_, next| next.role != Role::Assistant);
        groups.zip(&self.turns).map(|(group, turn)| Exchange { turn, reply: &group[0], answers: &group[1..] })
    }

    /// Prompt and completion tokens, of all turns.
    pub fn tokens(&self) -> [u64; 2] {
        self.tokens_of(self.turns.len())
    }

    /// Prompt and completion tokens of the first `turns` turns.
    pub fn tokens_of(&self, turns: usize) -> [u64; 2] {
        let sum =
            |count: fn(&Tokens) -> u32| self.turns.iter().take(turns).map(|turn| u64::from(count(&turn.tokens))).sum();
        [sum(|tokens| tokens.prompt_tokens), sum(|tokens| tokens.completion_tokens)]
    }

    pub fn count(&self, mistake: Mistake) -> usize {
        self.turns.iter().filter(|turn| turn.mistake == Some(mistake)).count()
    }

    /// How many turns fall within the opening actions that `own` shares with `other`, a branch or a rewind of it.
    pub fn turns_within(&self, own: &[Value], other: &[Value]) -> usize {
        let shared = own.iter().zip(other).take_while(|(own, other)| own == other).count();
        self.turns.iter().take_while(|turn| turn.step_after() <= shared).count()
    }

    pub(super) fn keep_turns(&mut self, count: usize) {
        self.messages.truncate(self.start_of(count));
        self.turns.truncate(count);
    }

    /// The messages of a request that leaves out the first `dropped` turns. The answer to the last of those holds the
    /// position, and so can open the conversation, after the first message if that has the task.
    pub(super) fn as_sent(&self, dropped: usize, opening_has_task: bool, echo_to: Option<&str>) -> Value {
        let Some(last_dropped) = dropped.checked_sub(1).and_then(|turn| self.exchanges().nth(turn)) else {
            return with_pictures(self.messages.iter(), echo_to);
        };
        let gap = Message::new(Role::User, DROPPED_TURNS.into());
        let task = [&self.messages[1], &gap].into_iter().filter(|_| opening_has_task);
        let parts: Vec<&Message> = task.chain(last_dropped.answers).collect();
        let opening = Message {
            pictures: parts.iter().flat_map(|part| part.pictures.clone()).collect(),
            ..Message::new(Role::User, parts.iter().map(|part| part.content.as_str()).collect::<Vec<_>>().join("\n"))
        };
        with_pictures(
            [&self.messages[0], &opening].into_iter().chain(&self.messages[self.start_of(dropped)..]),
            echo_to,
        )
    }

    /// The length of the text that a request sends.
    pub(super) fn sent_bytes(&self, dropped: usize) -> usize {
        self.messages[if dropped == 0 { 0 } else { self.start_of(dropped) }..]
            .iter()
            .map(|message| message.content.len())
            .sum()
    }

    fn start_of(&self, turn: usize) -> usize {
        let mut replies = self.messages.iter().enumerate().filter(|(_, message)| message.role == Role::Assistant);
        replies.nth(turn).map_or(self.messages.len(), |(position, _)| position)
    }
}

/// A tool's answer can hold only text, so its pictures follow as the user's, once every call has had its answer.
fn with_pictures<'a>(messages: impl Iterator<Item = &'a Message>, echo_to: Option<&str>) -> Value {
    let (mut messages, mut sent, mut waiting) = (messages.peekable(), Vec::new(), Vec::new());
    while let Some(message) = messages.next() {
        let mut own = message.as_sent(echo_to);
        waiting.extend(message.pictures.iter().map(|url| json!({"type": "image_url", "image_url": {"url": url}})));
        if message.role == Role::User && !waiting.is_empty() {
            own["content"] =
                [json!({"type": "text", "text": message.content})].into_iter().chain(waiting.drain(..)).collect();
        }
        sent.push(own);
        if !waiting.is_empty() && messages.peek().is_none_or(|next| next.role != Role::Tool) {
            sent.push(json!({"role": "user", "content": std::mem::take(&mut waiting)}));
        }
    }
    sent.into()
}
