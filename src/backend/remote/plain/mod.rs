//! A server that has only HTTP routes, behind OpenEnv's messages. All else then treats it as any other server.

mod replies;
mod route;
mod shape;
#[cfg(test)]
mod tests;

use std::cell::{Cell, OnceCell, RefCell};
use std::future::ready;
use std::rc::Rc;

use serde_json::{Value, json};

use route::Input;
pub use route::is_session_name;
pub use shape::EXAMPLE_STEP;
use shape::{Episode, Shape};

use super::{HttpReply, HttpRequest, Network, Socket, closed};
use crate::backend::Pending;
use crate::engine::json::{Object, Options, members};
use crate::engine::{Error, ErrorKind};

const DOCUMENT: &str = "openapi.json";
/// Each look is a line in the server's log.
const SECONDS_BETWEEN_LOOKS: f64 = 5.0;
/// The routes that playing any server takes have one of these in their paths, apart from its root.
const ROUTE_WORDS: [&str; 10] =
    ["reset", "step", "state", "tasks", "num_tasks", "splits", "list_environments", "schema", "metadata", DOCUMENT];

#[derive(Clone)]
pub struct Plain(Rc<Known>);

struct Known {
    network: Rc<dyn Network>,
    shape: Shape,
    document: Option<Value>,
    confirmed_at: Cell<f64>,
    open_sockets: Cell<usize>,
    /// The session of the latest reset.
    latest_session: RefCell<Object>,
    /// Whether it keeps its sessions apart. Until that is known, it plays one episode at a time.
    has_sessions: OnceCell<bool>,
}

struct PlainSocket {
    known: Rc<Known>,
    has_room: bool,
    episode: Option<Episode>,
}

/// Whether a relay passes a request for this path on.
pub fn is_passed_on(path: &str) -> bool {
    let decoded = percent_encoding::percent_decode_str(path).decode_utf8_lossy();
    let parts = || decoded.split(['/', '\\']);
    (path.is_empty() || parts().any(|part| ROUTE_WORDS.contains(&part))) && parts().all(|part| part != "..")
}

impl Plain {
    /// `no_socket` is why its socket did not open. That stays the error if nothing answers over HTTP either.
    pub async fn learn(network: Rc<dyn Network>, options: &Options, no_socket: Error) -> Result<Self, Error> {
        let reply = network
            .send(HttpRequest::get(DOCUMENT))
            .await
            .ok()
            .filter(|reply| reply.is_success() || reply.status == 404);
        let document = reply.ok_or_else(|| no_socket.clone())?.document(DOCUMENT);
        // Those routes of OpenEnv's own server make a new environment for each request.
        let is_stock = |own: &Value| {
            own["components"]["schemas"].get("SchemaResponse").is_some() && own["paths"].get("/mcp").is_some()
        };
        if document.as_ref().is_ok_and(is_stock) {
            return Err(no_socket);
        }
        let example = options.get(EXAMPLE_STEP).map(|example| &**example);
        let shape = Shape::learn(&*network, &document, example).await;
        let shape = shape.map_err(|error| Error::of(ErrorKind::Unreachable, format!("{no_socket}, and {error}")))?;
        Ok(Self(Rc::new(Known {
            confirmed_at: network.now().into(),
            network,
            shape,
            document: document.ok(),
            open_sockets: 0.into(),
            latest_session: RefCell::default(),
            has_sessions: OnceCell::new(),
        })))
    }
}

impl Network for Plain {
    fn connect(&self) -> Pending<'_, Box<dyn Socket>> {
        let has_room = self.0.open_sockets.get() == 0 || self.0.has_sessions.get() == Some(&true);
        self.0.open_sockets.update(|count| count + usize::from(has_room));
        Box::pin(ready(Ok(Box::new(PlainSocket { known: self.0.clone(), has_room, episode: None }) as _)))
    }

    fn send(&self, request: HttpRequest) -> Pending<'_, HttpReply> {
        let info = self.0.document.as_ref().map_or(&Value::Null, |document| &document["info"]);
        let document = match request.route.as_str() {
            "schema" => self.0.shape.schemas(),
            "metadata" => {
                json!({"name": info.get("title").filter(|title| *title != "FastAPI"), "description": info["description"]})
            }
            _ => return self.0.network.send(request),
        };
        Box::pin(ready(Ok(HttpReply::of(Some(document)))))
    }

    fn wait(&self, seconds: f64) -> Pending<'_, ()> {
        self.0.network.wait(seconds)
    }

    fn now(&self) -> f64 {
        self.0.network.now()
    }

    fn confirm(&self) -> Pending<'_, ()> {
        Box::pin(async {
            let Known { network, document, confirmed_at, .. } = &*self.0;
            network.confirm().await?;
            if network.now() < confirmed_at.get() + SECONDS_BETWEEN_LOOKS {
                return Ok(());
            }
            confirmed_at.set(network.now());
            let reply = network
                .send(HttpRequest::get(DOCUMENT))
                .await
                .ok()
                .filter(|reply| reply.status < 500)
                .ok_or_else(closed)?;
            if reply.document(DOCUMENT).ok() == *document {
                Ok(())
            } else {
                Err(Error::new("the server has restarted with other routes"))
            }
        })
    }
}

impl Known {
    /// A server that hands out ids may still have one episode, which would spoil episodes that are played side by side.
    /// So it must still know an earlier session, and refuse one that it never gave.
    async fn note_session(&self, episode: &Episode) -> Result<(), Error> {
        let earlier = self.latest_session.replace(episode.session.clone());
        if self.has_sessions.get().is_some() || earlier.is_empty() || earlier == episode.session {
            return Ok(());
        }
        let unknown =
            earlier.keys().map(|name| (name.clone(), "00000000-0000-4000-8000-000000000000".into())).collect();
        let mut is_known = Vec::new();
        for session in [earlier, unknown] {
            if let Some(request) = self.shape.state_request(&Episode { options: episode.options.clone(), session }) {
                is_known.push(self.network.send(request).await?.is_success());
            }
        }
        let _ = self.has_sessions.set(is_known == [true, false]);
        Ok(())
    }
}

impl PlainSocket {
    async fn answer(&mut self, mut request: Value) -> Result<Value, Error> {
        if !self.has_room {
            return Ok(error(json!({"code": "CAPACITY_REACHED", "message": "it has one episode for all its callers"})));
        }
        let (shape, data) = (&self.known.shape, request["data"].take());
        let (sent, kind, read): (_, _, fn(Value) -> Value) = match (request["type"].as_str(), &self.episode) {
            (Some("reset"), _) => return self.reset(members(data)).await,
            (Some("step"), Some(episode)) => {
                (Some(shape.step_request(episode, data)), "observation", replies::result_of)
            }
            (Some("state"), Some(episode)) => (shape.state_request(episode), "state", replies::state_of),
            _ => return Ok(refusal("there is no episode yet, so reset first")),
        };
        let Some(sent) = sent else { return Ok(refusal("it has no route for its state")) };
        let (route, reply) = (sent.route.clone(), self.known.network.send(sent).await?);
        if !reply.is_success() {
            return Ok(error(replies::error_of(&route, reply)));
        }
        Ok(json!({"type": kind, "data": read(reply.body)}))
    }

    async fn reset(&mut self, options: Object) -> Result<Value, Error> {
        let Known { network, shape, has_sessions, .. } = &*self.known;
        // A server may keep every session for ever, so one that can be used again is.
        let earlier = self.episode.take().filter(|_| has_sessions.get() == Some(&true));
        let mut episode = Episode { options, session: earlier.map(|episode| episode.session).unwrap_or_default() };
        let routes = [&shape.reset, &shape.step].into_iter().flat_map(|route| &route.inputs);
        let needed = routes.into_iter().find(|input| input.is_required && is_session_name(&input.name));
        if let Some(input) = needed.filter(|input| shape.reset.takes(&input.name) && has_sessions.get() != Some(&true))
        {
            episode.options.entry(&input.name).or_insert("openenv-playground".into());
        }
        let sent = match shape.reset_request(&episode) {
            Ok(sent) => sent,
            Err(cause) => return Ok(refusal(&cause)),
        };
        let (route, reply) = (sent.route.clone(), network.send(sent).await?);
        if !reply.is_success() {
            return Ok(error(replies::error_of(&route, reply)));
        }
        episode.session = replies::session_in(&reply);
        // Where the caller names the session, an id under another name is only the episode's.
        let is_named_by_caller = |input: &&Input| is_session_name(&input.name) && shape.reset.takes(&input.name);
        if let Some(input) = shape.step.inputs.iter().find(is_named_by_caller) {
            episode.session.retain(|name, _| name.eq_ignore_ascii_case(&input.name) || shape.step.takes(name));
        }
        self.known.note_session(&episode).await?;
        self.episode = Some(episode);
        Ok(json!({"type": "observation", "data": replies::result_of(reply.body)}))
    }
}

fn error(data: Value) -> Value {
    json!({"type": "error", "data": data})
}

fn refusal(cause: &str) -> Value {
    error(json!({"message": cause, "is_refusal": true}))
}

impl Socket for PlainSocket {
    fn ask(&mut self, text: String) -> Pending<'_, String> {
        Box::pin(async move { Ok(self.answer(serde_json::from_str(&text).unwrap_or_default()).await?.to_string()) })
    }

    fn leave(self: Box<Self>, _text: String) -> Pending<'static, ()> {
        Box::pin(ready(Ok(())))
    }
}

impl Drop for PlainSocket {
    fn drop(&mut self) {
        self.known.open_sockets.update(|count| count - usize::from(self.has_room));
    }
}
