//! A socket's conversation without the socket, for the tests and the fuzzer.

use std::sync::Arc;

use serde_json::Value;

use super::{Fault, Offer, Request, Reset, Seat, rpc};
use crate::envs::Entry;
use crate::protocol::Object;

pub fn started(env: &'static Entry) -> Seat {
    let mut seat =
        Seat::new(Arc::new(Offer { env, options: Object::new(), withholds_state: false, entropy: || 7 << 32 }));
    seat.reset(Reset::default()).expect("the default options can be played");
    seat
}

pub fn answer(seat: &mut Seat, text: &[u8]) -> Result<Value, Fault> {
    match Request::read(text)? {
        Request::Reset(data) => seat.reset(Reset::read(data)?),
        Request::Step(action) => seat.step(action),
        Request::Rpc(call) => {
            Ok(rpc::read(Ok(call)).map(|(id, call)| rpc::reply(id, call.map(|_| Value::Null))).into())
        }
        Request::State | Request::Close => Ok(seat.state()),
    }
}
