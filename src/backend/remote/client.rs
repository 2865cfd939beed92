//! OpenEnv's messages from the client's side, over one socket.

use serde_json::{Value, json};

use super::{Network, Socket};
use crate::engine::json::{Options, members, object, plain_text};
use crate::engine::{Error, ErrorKind, excerpt};
use crate::files::documents::outside_strings;

/// A server's message is shown to the user, and may be a whole traceback.
const LONGEST_MESSAGE_CHARS: usize = 400;
/// A results file nests a reply further, and JSON readers stop at 128.
const DEEPEST_REPLY: i64 = 64;

pub struct Client {
    /// It is `None` once the server has closed the session.
    socket: Option<Box<dyn Socket>>,
    pub bytes_received: usize,
}

/// Why a request got no result.
#[derive(Clone, Debug)]
pub struct Refusal {
    pub kind: RefusalKind,
    pub message: String,
    /// For invalid input, what Pydantic found wrong with it.
    pub issues: Vec<Value>,
}

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum RefusalKind {
    /// The input does not fit the server's schema, or the server says that it refused it. Nothing has changed.
    Invalid,
    /// The environment raised an error.
    Raised,
    /// The server ended the session. A stock server does so when an environment's own validator refuses an action.
    SessionEnded,
    Full,
    /// The connection failed.
    Lost,
    /// What came over it was not OpenEnv's protocol.
    Unreadable,
}

impl Client {
    /// A full server says so only in reply to a request, so this asks for the state.
    pub async fn open(network: &dyn Network) -> Result<Self, Refusal> {
        let mut client = Self { socket: Some(network.connect().await?), bytes_received: 0 };
        match client.state().await {
            Err(refusal) if client.is_closed() => Err(refusal),
            _ => Ok(client),
        }
    }

    /// As [`Client::open`], just after another session was closed. A server takes a moment to free its place.
    pub async fn reopen(network: &dyn Network) -> Result<Self, Refusal> {
        for seconds in [0.02, 0.1, 0.5] {
            match Self::open(network).await {
                Err(Refusal { kind: RefusalKind::Full, .. }) => network.wait(seconds).await?,
                outcome => return outcome,
            }
        }
        Self::open(network).await
    }

    /// Unlike [`Client::is_closed`], this also notices a server that has gone since the last request.
    pub fn is_open(&self) -> bool {
        self.socket.as_ref().is_some_and(|socket| socket.is_open())
    }

    pub fn is_closed(&self) -> bool {
        self.socket.is_none()
    }

    /// Returns the result: `observation`, `reward` and `done`.
    pub async fn reset(&mut self, seed: u64, options: &Options) -> Result<Value, Refusal> {
        let mut options = options.to_object();
        options.insert("seed".into(), seed.into());
        self.ask(json!({"type": "reset", "data": options})).await.and_then(result_of)
    }

    pub async fn step(&mut self, action: &Value) -> Result<Value, Refusal> {
        self.ask(json!({"type": "step", "data": action})).await.and_then(result_of)
    }

    pub async fn state(&mut self) -> Result<Value, Refusal> {
        self.ask(json!({"type": "state"})).await
    }

    /// Adds the state to a result, if the server gives it.
    pub async fn with_state(&mut self, mut result: Value) -> Result<Value, Refusal> {
        match self.state().await {
            Ok(state) => result["state"] = state,
            Err(refusal) if refusal.is_loss() => return Err(refusal),
            Err(_) => {}
        }
        Ok(result)
    }

    /// Adds what the environment draws of itself to a result. Only the playground's own adapter takes this message.
    pub async fn with_render(&mut self, mut result: Value) -> Result<Value, Refusal> {
        match self.ask(json!({"type": "render"})).await {
            Ok(mut reply) if reply["render"].is_string() => result["render"] = reply["render"].take(),
            Err(refusal) if refusal.is_loss() => return Err(refusal),
            _ => {}
        }
        Ok(result)
    }

    /// The tools that MCP's `tools/list` gives.
    pub async fn tools(&mut self) -> Result<Value, Refusal> {
        let request = json!({"type": "mcp", "data": {"jsonrpc": "2.0", "id": 1, "method": "tools/list"}});
        Ok(self.ask(request).await?["result"]["tools"].take())
    }

    pub async fn close(&mut self) {
        if let Some(socket) = self.socket.take() {
            let _ = socket.leave(json!({"type": "close"}).to_string()).await;
        }
    }

    async fn ask(&mut self, request: Value) -> Result<Value, Refusal> {
        let mut socket = self.socket.take().ok_or_else(|| Error::new("the session has been closed"))?;
        let text = socket.ask(serde_json::to_string(&request).unwrap_or_default()).await?;
        self.bytes_received += text.len();
        let unreadable = |cause: String| Refusal::new(RefusalKind::Unreadable, format!("the server's reply {cause}"));
        if depth(&text) > DEEPEST_REPLY {
            return Err(unreadable(format!("is nested too deeply; the limit is {DEEPEST_REPLY} levels")));
        }
        let not_json = |error| unreadable(format!("cannot be read as JSON ({error}): {}", excerpt(&text)));
        let mut reply = members(serde_json::from_str(&text).map_err(not_json)?);
        let outcome = match (reply.remove("type").as_ref().and_then(Value::as_str), reply.remove("data")) {
            (Some("error"), Some(data)) => Err(Refusal::of(&data)),
            (Some("observation" | "state" | "mcp" | "render"), Some(data @ Value::Object(_))) => Ok(data),
            _ => Err(unreadable(format!("is not one of OpenEnv's: {}", excerpt(&text)))),
        };
        let stays_open = |refusal: &Refusal| matches!(refusal.kind, RefusalKind::Invalid | RefusalKind::Raised);
        self.socket = Some(socket).filter(|_| outcome.as_ref().err().is_none_or(stays_open));
        outcome
    }
}

fn depth(json: &str) -> i64 {
    let levels = outside_strings(json.as_bytes()).scan(0, |level, byte| {
        *level += i64::from(matches!(byte, b'{' | b'[')) - i64::from(matches!(byte, b'}' | b']'));
        Some(*level)
    });
    levels.max().unwrap_or(0)
}

pub fn result_of(mut data: Value) -> Result<Value, Refusal> {
    if !data["observation"].is_object() {
        return Err(Refusal::new(RefusalKind::Unreadable, "the server's reply has no observation".into()));
    }
    let mut result = object([
        ("observation", data["observation"].take()),
        ("reward", data["reward"].take()),
        ("done", (data["done"] == true).into()),
    ]);
    if data["info"].is_object() {
        result["info"] = data["info"].take();
    }
    // Some servers send the observation's metadata only beside it.
    if data["metadata"].is_object() && result["observation"]["metadata"].is_null() {
        result["observation"]["metadata"] = data["metadata"].take();
    }
    Ok(result)
}

impl Refusal {
    fn new(kind: RefusalKind, message: String) -> Self {
        Self { kind, message, issues: Vec::new() }
    }

    /// Whether the session is of no further use, and a new one might fare no better.
    pub fn is_loss(&self) -> bool {
        matches!(self.kind, RefusalKind::Lost | RefusalKind::Unreadable)
    }

    /// Whether a validator refused the action. A stock server fails to write that validator's error, and ends the session.
    pub fn is_from_validator(&self) -> bool {
        self.kind == RefusalKind::SessionEnded
            && ["'ValueError'", "'AssertionError'"].iter().any(|name| self.message.contains(name))
    }

    /// As an error, where it was a reset that failed.
    pub fn of_reset(self) -> Error {
        let is_refused = matches!(self.kind, RefusalKind::Invalid | RefusalKind::Raised);
        let error = Error::from(self);
        if is_refused { Error::of(ErrorKind::InvalidOptions, format!("the reset failed: {error}")) } else { error }
    }

    fn of(data: &Value) -> Self {
        let issues = data["errors"].as_array().cloned().unwrap_or_default();
        let describe = |issue: &Value| {
            let place = issue["loc"].as_array().into_iter().flatten().map(plain_text).collect::<Vec<_>>().join(".");
            [place, plain_text(&issue["msg"])]
                .into_iter()
                .filter(|part| !part.is_empty())
                .collect::<Vec<_>>()
                .join(": ")
        };
        let said = if issues.is_empty() {
            data["message"].as_str().unwrap_or_default().to_owned()
        } else {
            issues.iter().map(describe).collect::<Vec<_>>().join("; ")
        };
        let said: String =
            said.chars().take(LONGEST_MESSAGE_CHARS).map(|c| if c.is_control() { ' ' } else { c }).collect();
        let (kind, message) = match data["code"].as_str().unwrap_or_default() {
            "VALIDATION_ERROR" | "INVALID_JSON" | "UNKNOWN_TYPE" => (RefusalKind::Invalid, said),
            _ if data["is_refusal"] == true => (RefusalKind::Invalid, said),
            "CAPACITY_REACHED" => (
                RefusalKind::Full,
                format!("the server is full ({said}); close its other clients, or raise its max_concurrent_envs"),
            ),
            "SESSION_ERROR" => (RefusalKind::SessionEnded, said),
            "RELAY_ERROR" => (RefusalKind::Lost, said),
            "FACTORY_ERROR" => (RefusalKind::Lost, format!("the server could not create its environment: {said}")),
            _ => (RefusalKind::Raised, said),
        };
        Self { kind, message, issues }
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        let kind = if error.kind() == ErrorKind::TooLarge { RefusalKind::Unreadable } else { RefusalKind::Lost };
        Self::new(kind, error.to_string())
    }
}

impl From<Refusal> for Error {
    fn from(Refusal { kind, message, .. }: Refusal) -> Self {
        match kind {
            RefusalKind::Invalid => Self::of(ErrorKind::InvalidAction, message),
            RefusalKind::Raised => {
                Self::of(ErrorKind::EnvironmentFailed, format!("the environment raised an error: {message}"))
            }
            RefusalKind::SessionEnded => {
                Self::of(ErrorKind::Unreachable, format!("the server ended the session: {message}"))
            }
            RefusalKind::Unreadable => Self::of(ErrorKind::Malformed, message),
            RefusalKind::Full | RefusalKind::Lost => Self::of(ErrorKind::Unreachable, message),
        }
    }
}

/// The validator's own words never arrive.
pub fn refused_by_validator() -> Error {
    Error::of(ErrorKind::InvalidAction, "the environment's validator refused the action")
}
