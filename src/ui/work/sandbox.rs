//! What the page's jobs need of the sandboxes in which users' code runs.

use std::rc::Rc;

use futures_util::future::LocalBoxFuture;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::engine::Error;
use crate::player::Player;
use crate::record::outside::Address;
use crate::remote::Network;

/// All that a job reaches outside the page's state. The tests hand in stand-ins.
pub trait Outside {
    type Code: Code;

    fn network(&self, route: Address) -> Rc<dyn Network>;
    /// The policy that `code` defines, in a sandbox of its own.
    fn code(&self, code: &str) -> Self::Code;
    /// The interpreter that is kept for the visitor's own environment.
    fn kept_python(&self) -> Rc<dyn Sandbox>;
    /// An interpreter that no other code has touched.
    fn new_python(&self) -> Rc<dyn Sandbox>;
    async fn wait(&self, seconds: f64);
}

/// A policy that a user wrote.
pub trait Code {
    type Player: Player<Failure = Fault>;

    /// Loads the code, and gives the names of the policies that it defines. The last one plays.
    async fn names(&self) -> Result<Vec<String>, Fault>;
    /// A player for one episode.
    fn player(&self) -> Self::Player;
    /// How many episodes it can play side by side. With one, it may remember earlier episodes.
    fn lanes(&self) -> usize;
}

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
#[derive(Clone, Default, Debug, Serialize, Deserialize)]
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
    /// Whether the code ran, and what it returned could not be played.
    #[serde(skip)]
    pub is_refusal: bool,
}

impl Fault {
    /// What Python calls the file of a policy.
    const POLICY_FILE: &str = "policy.py";

    /// The line, if it is one of the policy's.
    pub fn policy_line(&self) -> Option<usize> {
        self.line.filter(|_| self.file.as_ref().is_none_or(|file| file == Self::POLICY_FILE))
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
