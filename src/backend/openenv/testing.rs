//! A socket's conversation without the socket, for the tests and the fuzzer.

use std::sync::Arc;

use serde_json::Value;

use super::{Fault, Memory, Offer, Request, Reset, ServerSession, rpc};
use crate::engine::json::Options;
use crate::envs::registry::Handle;

pub fn started(env: &'static Handle) -> ServerSession {
    let memory = Arc::new(Memory::new(usize::MAX, Box::new(|| false)));
    let mut session = ServerSession::new(Arc::new(Offer {
        env: env.clone(),
        options: Options::default(),
        memory,
        watch: None,
        withholds_state: false,
        entropy: || 7 << 32,
    }));
    session.reset(Reset::default()).expect("the default options can be played");
    session
}

pub fn answer(session: &mut ServerSession, text: &[u8]) -> Result<Value, Fault> {
    match Request::read(text)? {
        Request::Reset(data) => session.reset(Reset::read(data)?),
        Request::Step(action) => session.step(action),
        Request::Rpc(call) => {
            Ok(rpc::read(Ok(call)).map(|(id, call)| rpc::reply(id, call.map(|_| Value::Null))).into())
        }
        Request::State | Request::Close => Ok(session.state()),
    }
}
