//! Episodes and tools over a WebSocket: one reply to each request, in order, and nothing unprompted.

mod counted;
pub mod transport;

use std::convert::Infallible;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use axum::body::Bytes;
use axum::extract::{Request as HttpRequest, State};
use axum::response::Response;
use serde_json::{Value, json};
use tokio::time::{Instant, sleep_until, timeout};
use tracing::{debug, info, warn};

use transport::{Close, Received, Socket};

use super::refusal::Refusal;
use super::sessions::Hold;
use super::target::{Target, query_value};
use super::work::aside;
use super::{App, locked, mcp};
use crate::backend::openenv::{Code, Fault, Offer, Request, Reset, observation_message, parse_object, rpc};

/// How long a socket that got no session stays open, waiting for a first request to refuse.
const REFUSAL_PATIENCE: Duration = Duration::from_secs(60);

#[derive(Clone, Copy)]
enum Dialect {
    OpenEnv,
    BareRpc,
}

struct Visit {
    app: Arc<App>,
    offer: Arc<Offer>,
    dialect: Dialect,
    session_id: Option<String>,
}

enum Answer {
    Reply(Value),
    Nothing,
    Leave,
}

pub async fn openenv(app: State<Arc<App>>, target: Target, request: HttpRequest) -> Result<Response, Refusal> {
    open(app.0, target.0, Dialect::OpenEnv, request)
}

pub async fn bare_rpc(app: State<Arc<App>>, target: Target, request: HttpRequest) -> Result<Response, Refusal> {
    open(app.0, target.0, Dialect::BareRpc, request)
}

fn open(app: Arc<App>, offer: Arc<Offer>, dialect: Dialect, request: HttpRequest) -> Result<Response, Refusal> {
    let visit = Visit { session_id: query_value(request.uri(), "session_id"), app, offer, dialect };
    let (response, opening) = transport::accept(request, visit.app.max_message_bytes)?;
    visit.app.connections.clone().spawn(async move {
        let Some(mut socket) = opening.await else { return };
        let close = tokio::select! {
            biased;
            close = visit.converse(&mut socket) => close,
            () = visit.app.stopping.cancelled() => Close::going_away("the server is stopping"),
        };
        // The session's slot is already free, so a client may reconnect as soon as the socket closes.
        socket.close(close).await;
    });
    Ok(response)
}

impl Visit {
    async fn converse(&self, socket: &mut Socket) -> Close {
        let (hold, first) = match self.take_session(socket).await {
            Ok(admitted) => admitted,
            Err(close) => return close,
        };
        let last_received = Mutex::new(Instant::now());
        // Nothing more is read until a reply is sent, so a client that never reads only stalls itself.
        let talking = async {
            let mut received = first.unwrap_or(Received::SignOfLife);
            loop {
                *locked(&last_received) = Instant::now();
                self.respond(socket, &hold, received).await?;
                received = socket.receive().await?;
            }
        };
        // Resetting a timer on every message would cost more than checking the time when the timer fires.
        let falling_idle = async {
            let due = || hold.last_used_by_http().max(*locked(&last_received)) + self.app.idle_timeout;
            while due() > Instant::now() {
                sleep_until(due()).await;
            }
        };
        tokio::select! {
            biased;
            Err::<Infallible, _>(close) = talking => return close,
            () = falling_idle => {}
        }
        info!(env = self.offer.env.id(), "a session expired");
        hold.expire();
        Close::going_away("the session was idle for longer than --idle-timeout")
    }

    /// Takes a session for the socket. A refusal waits for the first request, since clients show an error only as a
    /// reply, and a slot may be free by then.
    async fn take_session(&self, socket: &mut Socket) -> Result<(Hold<'_>, Option<Received>), Close> {
        let take = || self.app.sessions.hold(&self.offer, self.session_id.as_deref());
        if let Ok(hold) = take() {
            return Ok((hold, None));
        }
        let first_request = async {
            loop {
                match socket.receive().await? {
                    Received::SignOfLife => {}
                    received => return Ok(received),
                }
            }
        };
        let first = timeout(REFUSAL_PATIENCE.min(self.app.idle_timeout), first_request).await.ok().transpose()?;
        let fault = match take() {
            Ok(hold) => return Ok((hold, first)),
            Err(fault) => fault,
        };
        warn!(env = self.offer.env.id(), "refused a socket: {}", fault.message);
        let refusal = match (self.dialect, first) {
            (Dialect::OpenEnv, _) => fault.socket_message(),
            (Dialect::BareRpc, Some(Received::Text(text))) => {
                let job = self.app.workshop.admit(text.len()).await;
                let id = job.run(move || rpc::read(parse_object(&text))).await.map(|(id, _)| id);
                rpc::reply(id.unwrap_or_default(), Err(fault.into()))
            }
            (Dialect::BareRpc, _) => rpc::reply(Value::Null, Err(fault.into())),
        };
        let _ = timeout(REFUSAL_PATIENCE, socket.send(refusal)).await;
        Err(Close::NORMAL)
    }

    async fn respond(&self, socket: &mut Socket, hold: &Hold<'_>, received: Received) -> Result<(), Close> {
        let text = match received {
            Received::Text(text) => Ok(text),
            Received::Binary => Err(Fault::new(Code::InvalidJson, "the message is a binary frame; send JSON as text")),
            Received::SignOfLife => return Ok(()),
        };
        let answer = match self.dialect {
            Dialect::OpenEnv => self.answer(hold, text).await.unwrap_or_else(|fault| {
                debug!(env = self.offer.env.id(), code = fault.code.name(), "refused: {}", fault.message);
                Answer::Reply(fault.socket_message())
            }),
            Dialect::BareRpc => Box::pin(self.answer_rpc(hold, text)).await,
        };
        match answer {
            Answer::Reply(reply) => socket.send(reply).await,
            Answer::Nothing => Ok(()),
            Answer::Leave => Err(Close::NORMAL),
        }
    }

    async fn answer(&self, hold: &Hold<'_>, text: Result<Bytes, Fault>) -> Result<Answer, Fault> {
        let text = text?;
        let job = self.app.workshop.admit(text.len()).await;
        let session = || hold.session.clone().lock_owned();
        Ok(Answer::Reply(match job.run(move || Request::read(&text)).await? {
            Request::Step(action) => {
                let mut session = session().await;
                observation_message(job.run(move || session.step(action)).await?)
            }
            Request::Reset(data) => {
                let (reset, mut session) = (Reset::read(data)?, session().await);
                let result = if session.is_quick(&reset) {
                    session.reset(reset)
                } else {
                    aside(move || session.reset(reset)).await
                };
                observation_message(result?)
            }
            Request::State => json!({"type": "state", "data": session().await.state()}),
            // Even a notification is answered here, with null: clients of this socket count the replies.
            Request::Rpc(call) => {
                json!({"type": "mcp", "data": Box::pin(mcp::on_socket(&self.app, &self.offer, hold, Ok(call))).await})
            }
            Request::Close => return Ok(Answer::Leave),
        }))
    }

    async fn answer_rpc(&self, hold: &Hold<'_>, text: Result<Bytes, Fault>) -> Answer {
        let job = self.app.workshop.admit(text.as_ref().map_or(0, Bytes::len)).await;
        let message = job.run(move || parse_object(&text?)).await;
        mcp::on_socket(&self.app, &self.offer, hold, message).await.map_or(Answer::Nothing, Answer::Reply)
    }
}
