use serde_json::{Value, json};

use crate::engine::json::Object;
use crate::engine::{Error, counted};

/// The most issues that one reply lists.
pub const MOST_ISSUES: usize = 20;

/// Why a request was refused. A refusal changes nothing.
#[derive(Debug)]
pub struct Fault {
    pub code: Code,
    pub message: String,
    /// For invalid input: each thing that is wrong with it, as Pydantic would list it.
    pub issues: Vec<Value>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Code {
    InvalidJson,
    UnknownType,
    Validation,
    /// The rules refused the request, or it came at the wrong time.
    Execution,
    /// The rules failed on an action that they list as legal.
    Failure,
    Session,
    /// The server is full. The number is its session cap.
    Capacity(usize),
    /// The sessions hold all the memory that they may.
    NoMemory,
}

impl Code {
    pub fn name(self) -> &'static str {
        match self {
            Self::InvalidJson => "INVALID_JSON",
            Self::UnknownType => "UNKNOWN_TYPE",
            Self::Validation => "VALIDATION_ERROR",
            Self::Execution | Self::Failure => "EXECUTION_ERROR",
            Self::Session => "SESSION_ERROR",
            Self::Capacity(_) | Self::NoMemory => "CAPACITY_REACHED",
        }
    }
}

impl Fault {
    pub fn new(code: Code, message: impl ToString) -> Self {
        Self { code, message: message.to_string(), issues: Vec::new() }
    }

    pub fn full(cap: usize) -> Self {
        let sessions = counted(cap, "session");
        Self::new(Code::Capacity(cap), format!("the server is full, at {sessions}; close one, or raise --max-sessions"))
    }

    /// A fault for invalid input. Clients show only the message, so it repeats what the issues say.
    pub fn invalid(issues: Vec<Value>) -> Self {
        let causes: Vec<&str> = issues.iter().filter_map(|issue| issue["msg"].as_str()).collect();
        Self { code: Code::Validation, message: causes.join(". Also, "), issues }
    }

    /// A fault for a value of the right type that the environment refuses.
    pub fn refused(field: Option<&str>, input: &Value, error: &Error) -> Self {
        Self::invalid(vec![issue("value_error", field, error.to_string(), input)])
    }

    /// Puts `place` before each issue's location.
    pub fn within(mut self, place: &str) -> Self {
        for location in self.issues.iter_mut().filter_map(|issue| issue["loc"].as_array_mut()) {
            location.insert(0, place.into());
        }
        self
    }

    pub fn counts(&self) -> Option<Object> {
        let Code::Capacity(cap) = self.code else { return None };
        Some(["active_sessions", "max_sessions"].into_iter().map(|name| (name.into(), cap.into())).collect())
    }

    pub fn socket_message(self) -> Value {
        let mut data = self.counts().unwrap_or_default();
        data.extend([("message".into(), self.message.into()), ("code".into(), self.code.name().into())]);
        // OpenEnv has one code for both, and a client must know whether it can go on.
        if matches!(self.code, Code::Execution | Code::Failure) {
            data.insert("is_refusal".into(), (self.code == Code::Execution).into());
        }
        if !self.issues.is_empty() {
            data.insert("errors".into(), self.issues.into());
        }
        json!({"type": "error", "data": data})
    }
}

pub fn issue(kind: &str, field: Option<&str>, message: String, input: &Value) -> Value {
    const MOST_ECHOED_BYTES: usize = 1000;
    // Writing fails when the buffer is full, so a huge input is never copied.
    let is_small = serde_json::to_writer(&mut [0; MOST_ECHOED_BYTES][..], input).is_ok();
    let location: Vec<&str> = field.iter().map(|name| &name[..name.floor_char_boundary(MOST_ECHOED_BYTES)]).collect();
    json!({"type": kind, "loc": location, "msg": message, "input": is_small.then_some(input)})
}
