//! What the page's jobs need of the sandboxes in which users' code runs.

use std::rc::Rc;

use futures_util::future::LocalBoxFuture;
use serde::Deserialize;
use serde_json::Value;

use crate::backend::remote::Network;
use crate::envs::registry::Address;
use crate::lab::llm::Transport;
use crate::lab::player::{Code, Fault};

/// All that a job reaches outside the page's state. The tests hand in stand-ins.
pub trait Outside {
    type Code: Code;

    fn network(&self, route: Address) -> Rc<dyn Network>;
    /// The way to models' endpoints.
    fn transport(&self) -> impl Transport;

    /// The policy that `code` defines, in a sandbox of its own.
    fn code(&self, code: &str) -> Self::Code;
    /// The interpreter that is kept for the visitor's own environment.
    fn kept_python(&self) -> Rc<dyn Sandbox>;
    /// An interpreter that no other code has touched.
    fn new_python(&self) -> Rc<dyn Sandbox>;
    async fn wait(&self, seconds: f64);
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
