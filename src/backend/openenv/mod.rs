//! OpenEnv's wire protocol without its transport: what each message means, and what answers it.

mod documents;
mod fault;
#[cfg(test)]
mod in_process;
mod json;
mod memory;
mod openapi;
mod request;
pub(crate) mod rpc;
mod session;
#[cfg(any(test, fuzzing))]
pub(crate) mod testing;
#[cfg(test)]
mod tests;
mod tools;
mod validate;
mod watch;

pub(crate) use fault::{Code, Fault};
#[cfg(test)]
pub(crate) use in_process::InProcess;
pub(crate) use json::parse_object;
pub(crate) use memory::Memory;
pub(crate) use openapi::openapi;
pub(crate) use request::{Request, Step, observation_message, with_metadata};
pub(crate) use session::{Offer, Reset, ServerSession};
pub(crate) use watch::Watch;
