//! The Python program that has called the package. Its objects are played on its own thread, since many, such as a
//! SQLite connection, work on no other.

use std::sync::mpsc;
use std::time::Instant;

use futures_channel::oneshot;
use futures_util::FutureExt;
use futures_util::future::LocalBoxFuture;
use serde_json::Value;

use crate::backend::python::{Answer, Sandbox};
use crate::engine::Error;

/// What the calling thread is asked to do while it waits.
pub enum Errand {
    /// Answer a request for the environment, or for the function at this position.
    Answer(Option<usize>, String, oneshot::Sender<String>),
    /// The work that it waits for has ended.
    Return,
}

#[derive(Clone)]
pub struct Caller {
    pub errands: mpsc::Sender<Errand>,
    function: Option<usize>,
    started: Instant,
}

impl Caller {
    pub fn new(errands: mpsc::Sender<Errand>) -> Self {
        Self { errands, function: None, started: Instant::now() }
    }

    pub fn for_function(&self, position: usize) -> Self {
        Self { function: Some(position), ..self.clone() }
    }
}

impl Sandbox for Caller {
    fn ask(&self, request: Value) -> LocalBoxFuture<'static, Answer> {
        let (asker, answer) = oneshot::channel();
        let _ = self.errands.send(Errand::Answer(self.function, request.to_string(), asker));
        let unanswered = || Answer { fault: Some(Error::new("it was interrupted").into()), ..Answer::default() };
        answer
            .map(move |text| text.ok().and_then(|text| serde_json::from_str(&text).ok()).unwrap_or_else(unanswered))
            .boxed_local()
    }

    fn now(&self) -> f64 {
        self.started.elapsed().as_secs_f64()
    }
}
