use std::any::Any;

use serde_json::Value;

use crate::backend::Pending;
use crate::engine::{Error, ErrorKind, decimal};

/// OpenEnv's own client waits as long.
pub const CONNECT_SECONDS: f64 = 10.0;
pub const REPLY_SECONDS: f64 = 60.0;
/// The largest reply that is read from a server.
pub const MAX_MESSAGE_BYTES: usize = 16_000_000;

/// The way to one server. Each error names its cause in words for the user.
pub trait Network: Any {
    fn connect(&self) -> Pending<'_, Box<dyn Socket>>;
    /// The JSON at a route under the server's address, such as `schema`.
    fn get<'a>(&'a self, route: &'a str) -> Pending<'a, Value>;
    fn wait(&self, seconds: f64) -> Pending<'_, ()>;
    /// Seconds since any fixed moment.
    fn now(&self) -> f64;
}

/// An open socket, which answers pings by itself. Dropping it closes it.
pub trait Socket {
    /// Sends a text frame, and returns the next one that comes. After an error the socket is of no further use.
    fn ask(&mut self, text: String) -> Pending<'_, String>;
    /// False if it is known, without asking, that the server has closed it.
    fn is_open(&self) -> bool {
        true
    }
    /// Sends a last text frame, and waits briefly for the server to close the socket.
    fn leave(self: Box<Self>, text: String) -> Pending<'static, ()>;
}

pub fn silent(seconds: f64) -> Error {
    Error::new(format!("the server stopped answering; no reply came in {} s", decimal(seconds, 3)))
}

pub fn too_large() -> Error {
    Error::of(
        ErrorKind::TooLarge,
        format!("the server's reply is too large; the limit is {} MB", MAX_MESSAGE_BYTES / 1_000_000),
    )
}

pub fn closed() -> Error {
    Error::new("the connection was lost; the server may have stopped or restarted")
}
