//! What was said in a rollout. Results files store these types as they are.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::reply::{Tokens, read_arguments};
use crate::envs::briefing::Slip;
use crate::protocol::to_json;

#[derive(Clone, Default, PartialEq, Debug, Serialize, Deserialize)]
pub struct Conversation {
    /// The system prompt and the first position, then each reply with its answers.
    #[serde(rename = "conversation")]
    pub messages: Vec<Message>,
    /// One for each reply.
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

/// In OpenAI's shape.
#[derive(Clone, PartialEq, Debug, Serialize, Deserialize)]
pub struct Message {
    pub role: Role,
    /// Never null, which Ollama refuses.
    pub content: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub reasoning: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tool_calls: Vec<ToolCall>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tool_call_id: Option<String>,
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
    /// How many of the record's actions came before it.
    pub step: usize,
    /// Nothing if the rules saw none.
    pub action: Option<Value>,
    pub slip: Option<Slip>,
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
        Self { role, content, reasoning: String::new(), tool_calls: Vec::new(), tool_call_id: None }
    }

    /// Endpoints refuse to be sent their own broken arguments, and some their own reasoning.
    fn as_sent(&self) -> Value {
        let tool_calls = self.tool_calls.iter().cloned().map(|mut call| {
            if read_arguments(&call.function.arguments.as_str().into()).is_none() {
                call.function.arguments = "{}".into();
            }
            call
        });
        to_json(&Self {
            tool_calls: tool_calls.collect(),
            tool_call_id: self.tool_call_id.clone(),
            ..Self::new(self.role, self.content.clone())
        })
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

    /// Of the first `turns`.
    pub fn tokens_of(&self, turns: usize) -> [u64; 2] {
        let sum =
            |count: fn(&Tokens) -> u32| self.turns.iter().take(turns).map(|turn| u64::from(count(&turn.tokens))).sum();
        [sum(|tokens| tokens.prompt_tokens), sum(|tokens| tokens.completion_tokens)]
    }

    pub fn count(&self, slip: Slip) -> usize {
        self.turns.iter().filter(|turn| turn.slip == Some(slip)).count()
    }

    pub(super) fn keep_turns(&mut self, count: usize) {
        self.messages.truncate(self.start_of(count));
        self.turns.truncate(count);
    }

    /// The messages of a request that leaves out the first `dropped` turns. The answer to the last of those holds the
    /// position, and so can open the conversation.
    pub(super) fn as_sent(&self, dropped: usize) -> Value {
        let Some(last_dropped) = dropped.checked_sub(1).and_then(|turn| self.exchanges().nth(turn)) else {
            return self.messages.iter().map(Message::as_sent).collect();
        };
        let answers: Vec<&str> = last_dropped.answers.iter().map(|answer| answer.content.as_str()).collect();
        let opening = [self.messages[0].as_sent(), json!({"role": "user", "content": answers.join("\n")})];
        opening.into_iter().chain(self.messages[self.start_of(dropped)..].iter().map(Message::as_sent)).collect()
    }

    fn start_of(&self, turn: usize) -> usize {
        let mut replies = self.messages.iter().enumerate().filter(|(_, message)| message.role == Role::Assistant);
        replies.nth(turn).map_or(self.messages.len(), |(position, _)| position)
    }
}
