//! Why an episode has no score.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::backend::python::Fault;
use crate::engine::{Error, ErrorKind};

const LONGEST_MESSAGE: usize = 300;

#[derive(Clone, PartialEq, Debug, Serialize, Deserialize)]
pub struct Failure {
    pub cause: Cause,
    pub message: String,
    /// Where a user's code failed, if that is the cause.
    pub fault: Option<Box<Fault>>,
}

#[derive(Clone, Copy, PartialEq, Debug, Serialize, Deserialize)]
pub enum Cause {
    /// The environment raised an exception in a step.
    Exception,
    Reset,
    /// The environment's server was lost, or stopped answering.
    SessionLost,
    UnreadableResult,
    ToolFailure,
    /// A reward is no finite number.
    Reward,
    NoReward,
    NoFloor,
    /// The observation cannot be put to a model.
    Observation,
    /// The player's own code failed.
    Code,
    /// The run was stopped while the episode was under way.
    Stopped,

    // The rest are about a model's endpoint.
    /// The connection failed, or was dropped before the response was whole.
    Unreachable,
    TimedOut,
    RateLimit,
    /// A model that is loading, and the server's own faults.
    Busy,
    Key,
    Quota,
    /// No such route or model.
    Address,
    /// The endpoint takes no tools.
    Tools,
    /// The endpoint refuses the `reasoning_effort`, or takes tools only with reasoning turned off.
    Effort,
    /// The endpoint refuses the reasoning that it sent itself.
    Echo,
    /// The token limit alone is above what the model can take.
    TokenLimit,
    /// The conversation does not fit the model's context.
    TooLong,
    /// The endpoint refuses `max_tokens`, and wants `max_completion_tokens`.
    TokenLimitName,
    /// Anything else that is wrong with this request.
    Refused,
}

impl Cause {
    /// Whether the same request to an endpoint may succeed later.
    pub fn may_pass(self) -> bool {
        matches!(self, Self::Unreachable | Self::TimedOut | Self::RateLimit | Self::Busy)
    }

    /// Whether the player should play no more. Its other episodes would fail in the same way. Or, for code, a mean over
    /// the episodes that it survives would flatter it.
    pub fn stops_player(self) -> bool {
        use Cause::*;
        matches!(self, Code | Observation | Key | Quota | Address | Tools | Effort | TokenLimit)
    }

    /// The cause in a few words, for a count of failures.
    pub fn name(self) -> &'static str {
        match self {
            Self::Exception => "exception",
            Self::Reset => "failed_reset",
            Self::SessionLost => "lost_session",
            Self::UnreadableResult => "unreadable_result",
            Self::ToolFailure => "tool_failure",
            Self::Reward => "bad_reward",
            Self::NoReward => "no_reward",
            Self::NoFloor => "no_floor",
            Self::Observation => "observation_too_large",
            Self::Code => "own_code",
            Self::Unreachable => "connection",
            Self::TimedOut => "timeout",
            Self::RateLimit => "rate_limit",
            Self::Busy => "server_error",
            Self::Key => "key",
            Self::Quota => "no_credit",
            Self::Address => "unknown_model_or_address",
            Self::Tools => "no_tools",
            Self::TooLong => "context_too_small",
            Self::Effort | Self::Echo | Self::TokenLimit | Self::TokenLimitName | Self::Refused => "refused_request",
            Self::Stopped => "run_stopped",
        }
    }
}

impl Failure {
    pub fn new(cause: Cause, message: impl Into<String>) -> Self {
        Self { cause, message: message.into(), fault: None }
    }

    pub fn stopped() -> Self {
        Self::new(Cause::Stopped, "the run was stopped")
    }
}

/// An error from the environment's side.
impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let cause = match error.kind() {
            ErrorKind::InvalidOptions => Cause::Reset,
            ErrorKind::Unreachable => Cause::SessionLost,
            ErrorKind::Malformed | ErrorKind::TooLarge => Cause::UnreadableResult,
            _ => Cause::Exception,
        };
        Self::new(cause, error.to_string())
    }
}

impl From<Fault> for Failure {
    fn from(fault: Fault) -> Self {
        Self { cause: Cause::Code, message: fault.cause(), fault: Some(fault.into()) }
    }
}

impl From<Failure> for Fault {
    fn from(failure: Failure) -> Self {
        failure.fault.map_or_else(|| Error::new(failure.message).into(), |fault| *fault)
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

/// `text` as one short line without control characters, for a terminal or a log.
pub fn one_line(text: &str) -> String {
    let words: Vec<&str> =
        text.split(|c: char| c.is_whitespace() || c.is_control()).filter(|w| !w.is_empty()).collect();
    let line = words.join(" ");
    match line.char_indices().nth(LONGEST_MESSAGE) {
        Some((end, _)) => format!("{}…", &line[..end]),
        None if line.is_empty() => "nothing".into(),
        None => line.trim_end_matches('.').into(),
    }
}
