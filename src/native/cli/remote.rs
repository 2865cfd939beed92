//! What the commands that play a server share.

use std::io;
use std::rc::Rc;

use tokio::runtime::{Builder, Runtime};

use super::tell;
use crate::backend::remote::{Client, Connection, Network, RefusalKind};
use crate::engine::Error;
use crate::envs::registry::{Address, Handle};
use crate::native::socket_client::Internet;

/// Sockets belong to the runtime that opened them, so a command has one.
pub fn runtime() -> io::Result<Runtime> {
    Builder::new_current_thread().enable_all().build()
}

/// A server that is full is waited for, for up to `wait_seconds`.
pub async fn connect(
    env: &Handle,
    address: &Address,
    reply_seconds: f64,
    wait_seconds: f64,
) -> Result<Connection, Error> {
    let network = Rc::new(Internet::new(address.clone(), reply_seconds));
    let mut has_told = false;
    loop {
        match Client::reopen(&*network).await {
            Ok(client) => return Connection::over(env, network, client).await,
            Err(refusal) if refusal.kind == RefusalKind::Full && network.now() < wait_seconds => {
                if !std::mem::replace(&mut has_told, true) {
                    tell(&format!("Waiting for up to {wait_seconds} s, since {}.", refusal.message));
                }
            }
            Err(refusal) => return Err(refusal.into()),
        }
    }
}

pub fn read_seconds(text: &str) -> Result<f64, Error> {
    let seconds = text.parse().ok().filter(|seconds| (0.001..=86_400.0).contains(seconds));
    seconds.ok_or_else(|| Error::new("it must be a number of seconds, from 0.001 to 86400"))
}
