use futures_util::future::LocalBoxFuture;

use crate::lab::llm::{Request, Response, Transport};
use crate::lab::player::Failure;

/// A transport that tells of each retry.
pub struct Telling<'a> {
    pub transport: &'a dyn Transport,
    pub on_retry: &'a dyn Fn(Failure),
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

    fn now(&self) -> f64 {
        self.transport.now()
    }

    fn jitter(&self) -> f64 {
        self.transport.jitter()
    }
}
