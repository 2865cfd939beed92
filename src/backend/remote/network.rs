use std::any::Any;

use serde::{Deserialize, Serialize};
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
    /// Any reply is a success here, whatever its status.
    fn send(&self, request: HttpRequest) -> Pending<'_, HttpReply>;
    fn wait(&self, seconds: f64) -> Pending<'_, ()>;
    /// Seconds since any fixed moment.
    fn now(&self) -> f64;
    /// Fails if the server has gone in a way that its sockets would not show. It is called often.
    fn confirm(&self) -> Pending<'_, ()> {
        Box::pin(async { Ok(()) })
    }
}

/// It is a POST if it has a body, and otherwise a GET.
#[derive(Clone, Default, Serialize)]
pub struct HttpRequest {
    /// The path and the query under the server's address, such as `reset?task=easy`.
    pub route: String,
    pub headers: Vec<(String, String)>,
    pub body: Option<Value>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct HttpReply {
    pub status: u16,
    pub headers: Vec<(String, String)>,
    /// Its JSON, or else its text.
    pub body: Value,
}

impl HttpRequest {
    pub fn get(route: &str) -> Self {
        Self { route: route.into(), ..Self::default() }
    }

    /// Such a request runs the environment's own code, and may take long.
    pub fn is_for_episode(&self) -> bool {
        self.body.is_some() || ["reset", "step", "state"].iter().any(|word| self.route.contains(word))
    }
}

impl HttpReply {
    pub fn new(status: u16, headers: Vec<(String, String)>, body: &str) -> Self {
        Self { status, headers, body: serde_json::from_str(body).unwrap_or_else(|_| body.into()) }
    }

    pub fn of(document: Option<Value>) -> Self {
        Self { status: if document.is_some() { 200 } else { 404 }, headers: Vec::new(), body: document.into() }
    }

    pub fn is_success(&self) -> bool {
        (200..300).contains(&self.status)
    }

    /// The JSON that it has, if it is a success. `route` is for the error.
    pub fn document(self, route: &str) -> Result<Value, Error> {
        if !self.is_success() {
            Err(Error::new(format!("/{route} failed with status {}", self.status)))
        } else if self.body.is_string() {
            Err(Error::new(format!("/{route} is not JSON")))
        } else {
            Ok(self.body)
        }
    }
}

impl dyn Network {
    /// The JSON at a route, such as `schema`.
    pub async fn get(&self, route: &str) -> Result<Value, Error> {
        self.send(HttpRequest::get(route)).await?.document(route)
    }

    pub async fn post(&self, route: &str, body: Value) -> Result<Value, Error> {
        self.send(HttpRequest { body: Some(body), ..HttpRequest::get(route) }).await?.document(route)
    }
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
