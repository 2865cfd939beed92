//! What the commands that play a server share.

use std::io;
use std::rc::Rc;

use tokio::runtime::{Builder, Runtime};

use crate::engine::Error;
use crate::record::outside::Address;
use crate::remote::Connection;
use crate::socket_client::Internet;

/// Sockets belong to the runtime that opened them, so a command has one.
pub fn runtime() -> io::Result<Runtime> {
    Builder::new_current_thread().enable_all().build()
}

pub async fn connect(address: &str, reply_seconds: f64) -> Result<Connection, Error> {
    Connection::open(address, Rc::new(Internet::new(Address::read(address)?, reply_seconds))).await
}

pub fn read_seconds(text: &str) -> Result<f64, Error> {
    let seconds = text.parse().ok().filter(|seconds| (0.001..=86_400.0).contains(seconds));
    seconds.ok_or_else(|| Error::new("it must be a number of seconds, from 0.001 to 86400"))
}
