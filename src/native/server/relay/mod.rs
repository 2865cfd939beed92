//! Passes a page's requests on to the environments that the operator named, since few servers let a page read their
//! routes, and no page can run a folder. A request picks one by its position, so it can name no other.

mod local;

use std::convert::Infallible;
use std::sync::Arc;

use axum::Json;
use axum::extract::{Path, Request, State};
use axum::http::{HeaderMap, Method, StatusCode};
use axum::response::{IntoResponse, Response};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::sync::Semaphore;
use tokio::time::timeout;

pub use local::Local;
use local::LocalSocket;

use super::refusal::Refusal;
use super::socket::transport::{self, Close, Received, Socket};
use super::{App, too_large};
use crate::backend::remote::{HttpReply, HttpRequest, is_passed_on, is_session_name};
use crate::engine::{Error, quoted};
use crate::native::internet::{Internet, Wire};

const MOST_SOCKETS: usize = 256;

#[derive(Clone)]
pub enum Relayed {
    Server(Internet),
    Local(Arc<Local>),
}

enum FarEnd {
    Server(Wire),
    Local(LocalSocket),
}

pub struct Relays {
    all: Vec<Relayed>,
    sockets: Semaphore,
}

impl Relays {
    pub fn new(all: Vec<Relayed>) -> Self {
        Self { all, sockets: Semaphore::new(MOST_SOCKETS) }
    }

    pub fn locals(&self) -> impl Iterator<Item = Arc<Local>> {
        self.all
            .iter()
            .filter_map(|relayed| if let Relayed::Local(local) = relayed { Some(local.clone()) } else { None })
    }

    fn find(&self, position: &str) -> Result<&Relayed, Refusal> {
        let found = position.parse().ok().and_then(|position: usize| self.all.get(position));
        found.ok_or_else(|| {
            Refusal::not_found(format!("there is no relay {}; each --remote gets a number, from 0", quoted(position)))
        })
    }
}

#[derive(Deserialize)]
pub struct Place {
    position: String,
    #[serde(default)]
    path: String,
}

/// Only the routes that playing takes are passed on, and of the headers only one that names a session.
pub async fn route(
    app: State<Arc<App>>,
    Path(Place { position, path }): Path<Place>,
    request: Request,
) -> Result<Response, Refusal> {
    let (relayed, (parts, body)) = (app.relays.find(&position)?, request.into_parts());
    if let (Relayed::Local(local), "version") = (relayed, path.as_str()) {
        return Ok(Json(json!({"version": local.version()})).into_response());
    }
    let route = parts.uri.path_and_query().and_then(|whole| whole.as_str().splitn(4, '/').nth(3)).unwrap_or_default();
    if !is_passed_on(route.split('?').next().unwrap_or_default()) {
        return Err(Refusal::not_found(format!("the relay does not pass {} on", quoted(&path))));
    }
    let bytes = axum::body::to_bytes(body, app.max_message_bytes).await;
    let bytes = bytes.map_err(|_| Refusal::new(StatusCode::PAYLOAD_TOO_LARGE, too_large(app.max_message_bytes)))?;
    let body = (parts.method == Method::POST).then(|| serde_json::from_slice(&bytes)).transpose();
    let body =
        body.map_err(|error| Refusal::new(StatusCode::UNPROCESSABLE_ENTITY, format!("the body is not JSON: {error}")))?;
    let sessions = parts.headers.iter().filter(|(name, _)| is_session_name(name.as_str()));
    let headers = sessions.filter_map(|(name, value)| Some((name.to_string(), value.to_str().ok()?.into()))).collect();
    let request = HttpRequest { route: route.into(), headers, body };
    let reply = match relayed {
        Relayed::Server(server) => server.request(request).await,
        Relayed::Local(local) => local.request(request).await,
    };
    let HttpReply { status, headers, body } = reply.map_err(|error| Refusal::new(StatusCode::BAD_GATEWAY, error))?;
    let sessions = headers.into_iter().filter(|(name, _)| is_session_name(name));
    let headers: HeaderMap =
        sessions.filter_map(|(name, value)| Some((name.try_into().ok()?, value.try_into().ok()?))).collect();
    Ok((StatusCode::from_u16(status).unwrap_or(StatusCode::BAD_GATEWAY), headers, Json(body)).into_response())
}

pub async fn socket(
    State(app): State<Arc<App>>,
    Path(position): Path<String>,
    request: Request,
) -> Result<Response, Refusal> {
    let relayed = app.relays.find(&position)?.clone();
    let (response, opening) = transport::accept(request, app.max_message_bytes)?;
    app.connections.clone().spawn(async move {
        let Some(mut socket) = opening.await else { return };
        let close = tokio::select! {
            Err(close) = pass_on(&app, &relayed, &mut socket) => close,
            () = app.stopping.cancelled() => Close::going_away("the server is stopping"),
        };
        socket.close(close).await;
    });
    Ok(response)
}

/// It ends when either side does. A failure is told in reply to a request, since a page learns nothing from a refusal.
async fn pass_on(app: &App, relayed: &Relayed, socket: &mut Socket) -> Result<Infallible, Close> {
    let permit = app.relays.sockets.try_acquire();
    let far_end = match (&permit, relayed) {
        (Ok(_), Relayed::Server(server)) => server.open().await.map(FarEnd::Server),
        (Ok(_), Relayed::Local(local)) => local.open().await.map(FarEnd::Local),
        (Err(_), _) => Err(Error::new(format!("the relay is full; it takes {MOST_SOCKETS} sockets"))),
    };
    loop {
        let received = timeout(app.idle_timeout, socket.receive()).await;
        let text =
            match received.map_err(|_| Close::going_away("the session was idle for longer than --idle-timeout"))?? {
                Received::Text(text) => String::from_utf8_lossy(&text).into_owned(),
                Received::Binary => return Err(Close::going_away("the relay takes only text")),
                Received::SignOfLife => continue,
            };
        let is_leaving =
            text.len() < 100 && serde_json::from_str(&text).is_ok_and(|request: Value| request["type"] == "close");
        let reply = match &far_end {
            Ok(FarEnd::Server(wire)) => wire.exchange(text).await,
            Ok(FarEnd::Local(own)) => own.exchange(&text).await,
            Err(error) => Err(error.clone()),
        };
        match reply {
            Ok(reply) => socket.send_text(reply).await?,
            Err(_) if is_leaving => return Err(Close::NORMAL),
            Err(error) => {
                socket
                    .send(json!({"type": "error", "data": {"code": "RELAY_ERROR", "message": error.to_string()}}))
                    .await?;
                return Err(Close::NORMAL);
            }
        }
    }
}
