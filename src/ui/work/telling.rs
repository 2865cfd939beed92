use futures_util::future::LocalBoxFuture;

use crate::lab::llm::{Request, Response, Tokens, Transport};
use crate::lab::player::Failure;

/// A transport that tells of each reply and each retry.
pub struct Telling<'a> {
    pub transport: &'a dyn Transport,
    pub on_retry: &'a dyn Fn(Failure),
    pub on_reply: &'a dyn Fn(Tokens),
}

impl Transport for Telling<'_> {
    fn send<'a>(&'a self, request: Request<'a>) -> LocalBoxFuture<'a, Result<Response, Failure>> {
        self.transport.send(request)
    }

    fn wait(&self, seconds: f64) -> LocalBoxFuture<'_, ()> {
        self.transport.wait(seconds)
    }

    fn note_retry(&self, after: &Failure) {
        (self.on_retry)(after.clone());
    }

    fn note_reply(&self, tokens: Tokens) {
        (self.on_reply)(tokens);
    }

    fn now(&self) -> f64 {
        self.transport.now()
    }

    fn jitter(&self) -> f64 {
        self.transport.jitter()
    }
}
