//! A registered game behind OpenEnv's messages, with no server between. The tests play it as a server.

use std::future::ready;
use std::sync::Arc;

use serde_json::json;

use super::{Fault, Offer, Request, Reset, ServerSession, observation_message};
use crate::backend::Pending;
use crate::backend::remote::{HttpReply, HttpRequest, Network, Socket};
use crate::engine::json::Options;
use crate::envs::registry::Handle;

pub struct InProcess {
    offer: Arc<Offer>,
    clock: Box<dyn Fn() -> f64>,
}

impl InProcess {
    /// Resets start from `options`, and `clock` gives seconds.
    pub fn new(env: &Handle, options: Options, clock: Box<dyn Fn() -> f64>) -> Self {
        Self { offer: Offer::in_process(env, options, || 0), clock }
    }
}

impl Network for InProcess {
    fn connect(&self) -> Pending<'_, Box<dyn Socket>> {
        Box::pin(ready(Ok(Box::new(ServerSession::new(self.offer.clone())) as _)))
    }

    fn send(&self, request: HttpRequest) -> Pending<'_, HttpReply> {
        let document = match request.route.as_str() {
            "schema" => Some(self.offer.schema()),
            "metadata" => Some(self.offer.metadata()),
            _ => None,
        };
        Box::pin(ready(Ok(HttpReply::of(document))))
    }

    fn wait(&self, _seconds: f64) -> Pending<'_, ()> {
        Box::pin(ready(Ok(())))
    }

    fn now(&self) -> f64 {
        (self.clock)()
    }
}

impl Socket for ServerSession {
    fn ask(&mut self, text: String) -> Pending<'_, String> {
        let reply = Request::read(text.as_bytes()).and_then(|request| match request {
            Request::Reset(data) => self.reset(Reset::read(data)?).map(observation_message),
            Request::Step(action) => self.step(action).map(observation_message),
            _ => Ok(json!({"type": "state", "data": self.state()})),
        });
        Box::pin(ready(Ok(serde_json::to_string(&reply.unwrap_or_else(Fault::socket_message)).unwrap_or_default())))
    }

    fn leave(self: Box<Self>, _text: String) -> Pending<'static, ()> {
        Box::pin(ready(Ok(())))
    }
}
