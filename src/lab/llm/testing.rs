//! A model's episode without an endpoint, for the tests and the fuzzer.

use std::future::ready;

use futures_util::future::LocalBoxFuture;
use serde_json::json;

use super::{Chat, Request, Response, Settings, Transport};
use crate::lab::player::Failure;
use crate::record::Record;

pub fn chat(record: Record) -> Chat {
    Chat::start(record, Settings { accept_text_moves: true, ..Settings::default() }).expect("the record can be played")
}

/// An endpoint that answers at once. The function is given a request's body, and returns what the model says.
pub struct StandInModel<F>(pub F);

impl<F: Fn(&str) -> String> Transport for StandInModel<F> {
    fn send<'a>(&'a self, request: Request<'a>) -> LocalBoxFuture<'a, Result<Response, Failure>> {
        let (content, usage) = (self.0(&request.body.unwrap()), json!({"prompt_tokens": 10, "completion_tokens": 2}));
        let body = json!({"choices": [{"message": {"content": content}}], "usage": usage}).to_string();
        Box::pin(ready(Ok(Response { status: 200, body, ..Response::default() })))
    }

    fn wait(&self, _seconds: f64) -> LocalBoxFuture<'_, ()> {
        Box::pin(ready(()))
    }

    fn now(&self) -> f64 {
        0.0
    }

    fn jitter(&self) -> f64 {
        0.0
    }
}
