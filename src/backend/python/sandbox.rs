//! Where a user's code runs: a worker in the page, or a process beside the command.

use futures_util::future::LocalBoxFuture;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::engine::Error;

pub trait Sandbox {
    /// Requests are carried out in order, whether or not their answers are awaited.
    fn ask(&self, request: Value) -> LocalBoxFuture<'static, Answer>;
    /// Seconds since any fixed moment.
    fn now(&self) -> f64;
}

/// It has both a value and a fault where an environment raised an error, and goes on.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Answer {
    pub value: Value,
    /// The lines that the code printed.
    pub log: Vec<String>,
    pub fault: Option<Fault>,
}

impl Answer {
    pub fn into_result(self) -> Result<(Value, Vec<String>), Fault> {
        match self.fault {
            Some(fault) => Err(Fault { log: self.log, ..fault }),
            None => Ok((self.value, self.log)),
        }
    }
}

/// Why a user's code stopped.
#[derive(Clone, Default, PartialEq, Debug, Serialize, Deserialize)]
#[serde(default)]
pub struct Fault {
    pub message: String,
    /// The file and the line. JavaScript has only the line.
    pub file: Option<String>,
    pub line: Option<usize>,
    /// The calls in the user's Python that led there.
    pub traceback: String,
    /// What the code printed before it stopped.
    pub log: Vec<String>,
    /// Whether its sandbox is of no further use.
    pub is_fatal: bool,
}

impl Fault {
    /// What Python calls the file of a policy.
    const POLICY_FILE: &str = "policy.py";

    /// The line, if it is one of the policy's.
    pub fn policy_line(&self) -> Option<usize> {
        self.line.filter(|_| self.file.as_ref().is_none_or(|file| file == Self::POLICY_FILE))
    }

    /// The cause, and then the calls that led to it.
    pub fn with_traceback(&self) -> String {
        format!("{}\n{}", self.cause(), self.traceback).trim_end().to_owned()
    }

    /// The message after its place, without a full stop.
    pub fn cause(&self) -> String {
        let place = match (self.policy_line(), &self.file, self.line) {
            (Some(line), ..) => format!("line {line}: "),
            (None, Some(file), Some(line)) => format!("{file}, line {line}: "),
            _ => String::new(),
        };
        place + self.message.trim_end_matches('.')
    }
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Self { message: error.to_string(), ..Self::default() }
    }
}
