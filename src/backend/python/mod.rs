//! A Python environment in a sandbox, behind the same `Network` as any server. The other end is
//! python/page/playground/service.py.

mod sandbox;

pub use sandbox::{Answer, Fault, Sandbox};

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::future::ready;
use std::rc::Rc;

use futures_util::FutureExt;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::backend::Pending;
use crate::backend::remote::{Connection, HttpReply, HttpRequest, MAX_MESSAGE_BYTES, Network, Socket, too_large};
use crate::engine::{Error, ErrorKind};
use crate::files::python::{Project, pack, parts_imported_by};

pub const MOST_OUTPUT_LINES: usize = 200;
pub const CLOSE: &str = r#"{"type":"close"}"#;

#[derive(Clone)]
pub struct PythonEnvironment(Rc<Running>);

struct Running {
    sandbox: Rc<dyn Sandbox>,
    /// A sentence for each thing that went wrong while it loaded.
    notes: Vec<String>,
    sockets_opened: Cell<u32>,
    output: RefCell<Output>,
}

/// What the environment has printed, and its latest error.
#[derive(Clone, Default)]
pub struct Output {
    pub lines: Vec<String>,
    pub fault: Option<Fault>,
}

impl Output {
    pub fn add(&mut self, more: Self) {
        self.lines.extend(more.lines);
        self.lines.drain(..self.lines.len().saturating_sub(MOST_OUTPUT_LINES));
        self.fault = more.fault.or(self.fault.take());
    }
}

/// Fetches and imports what `code` needs beside `parts`. No user's code runs, so this has no time limit.
pub async fn prepare(
    sandbox: &dyn Sandbox,
    mut parts: Vec<&'static str>,
    code: impl Iterator<Item = &str>,
) -> Result<(), Fault> {
    parts.extend(code.flat_map(parts_imported_by));
    parts.sort_unstable();
    parts.dedup();
    sandbox.ask(json!({"do": "prepare", "parts": parts})).await.into_result().map(drop)
}

impl PythonEnvironment {
    pub async fn load(sandbox: Rc<dyn Sandbox>, project: &Project) -> Result<Self, Fault> {
        prepare(&*sandbox, vec!["openenv"], project.sources().map(|(_, code)| code)).await?;
        Self::start(sandbox, Self::request_for(project)).await
    }

    pub fn request_for(project: &Project) -> Value {
        json!({"do": "load_environment", "name": project.name, "files": project.files})
    }

    /// `request` is one that loads an environment.
    pub async fn start(sandbox: Rc<dyn Sandbox>, request: Value) -> Result<Self, Fault> {
        let (loaded, lines) = sandbox.ask(request).await.into_result()?;
        let (notes, output) =
            (serde_json::from_value(loaded["notes"].clone()).unwrap_or_default(), Output { lines, fault: None }.into());
        Ok(Self(Rc::new(Running { sandbox, notes, sockets_opened: 0.into(), output })))
    }

    pub fn behind(connection: &Connection) -> Option<&Self> {
        (&*connection.server.network as &dyn Any).downcast_ref()
    }

    /// Forgets what the environment behind `connection` has printed, if it is one of these.
    pub fn discard_output(connection: &Connection) {
        Self::behind(connection).map(Self::take_output);
    }

    pub fn notes(&self) -> Vec<String> {
        self.0.notes.clone()
    }

    /// All since the last call.
    pub fn take_output(&self) -> Output {
        self.0.output.take()
    }

    /// The name and the bytes of the package's zip.
    pub async fn export(&self) -> Result<(String, Vec<u8>), Fault> {
        #[derive(Deserialize)]
        struct Package {
            name: String,
            files: BTreeMap<String, String>,
        }
        let Package { name, files } = self.ask(json!({"do": "export"})).await?;
        Ok((format!("{name}.zip"), pack(&name, &files)?))
    }

    pub fn sandbox(&self) -> &dyn Sandbox {
        &*self.0.sandbox
    }

    pub async fn ask<T: for<'a> Deserialize<'a>>(&self, request: Value) -> Result<T, Fault> {
        let (value, _) = self.0.sandbox.ask(request).await.into_result()?;
        serde_json::from_value(value)
            .map_err(|error| Error::new(format!("Python's answer cannot be read: {error}")).into())
    }
}

pub fn http_request(HttpRequest { route, headers, body }: HttpRequest) -> Value {
    json!({"do": "http", "route": route, "headers": headers, "body": body})
}

pub fn http_reply(answer: Answer) -> Result<HttpReply, Error> {
    let (reply, _) = answer.into_result().map_err(|fault| Error::of(ErrorKind::Unreachable, fault.cause()))?;
    serde_json::from_value(reply).map_err(|error| Error::new(format!("Python's answer cannot be read: {error}")))
}

/// Sends `text` on the socket with this number, which opens at its first message.
pub fn socket_request(number: u32, text: &str) -> Value {
    json!({"do": "socket", "number": number, "text": text})
}

pub fn socket_reply(Answer { value, fault, .. }: Answer) -> Result<String, Error> {
    match value {
        Value::String(reply) if reply.len() > MAX_MESSAGE_BYTES => Err(too_large()),
        Value::String(reply) => Ok(reply),
        _ => Err(Error::of(ErrorKind::Unreachable, fault.as_ref().map(Fault::cause).unwrap_or_default())),
    }
}

impl Network for PythonEnvironment {
    fn connect(&self) -> Pending<'_, Box<dyn Socket>> {
        self.0.sockets_opened.update(|count| count + 1);
        Box::pin(ready(
            Ok(Box::new(PythonSocket { running: self.0.clone(), number: self.0.sockets_opened.get() }) as _),
        ))
    }

    fn send(&self, request: HttpRequest) -> Pending<'_, HttpReply> {
        Box::pin(self.0.sandbox.ask(http_request(request)).map(http_reply))
    }

    /// A session's place is free as soon as it is closed, so there is nothing to wait for.
    fn wait(&self, _seconds: f64) -> Pending<'_, ()> {
        Box::pin(ready(Ok(())))
    }

    fn now(&self) -> f64 {
        self.0.sandbox.now()
    }
}

struct PythonSocket {
    running: Rc<Running>,
    number: u32,
}

impl Socket for PythonSocket {
    fn ask(&mut self, text: String) -> Pending<'_, String> {
        let asked = self.running.sandbox.ask(socket_request(self.number, &text));
        Box::pin(async {
            let mut answer = asked.await;
            self.running
                .output
                .borrow_mut()
                .add(Output { lines: std::mem::take(&mut answer.log), fault: answer.fault.clone() });
            socket_reply(answer)
        })
    }

    fn leave(self: Box<Self>, _text: String) -> Pending<'static, ()> {
        Box::pin(ready(Ok(())))
    }
}

impl Drop for PythonSocket {
    fn drop(&mut self) {
        drop(self.running.sandbox.ask(socket_request(self.number, CLOSE)));
    }
}
