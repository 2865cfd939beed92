//! Passes a page's requests on to the servers that the operator named, since a stock server lets no page read its
//! schema. A request picks a server by its position, so it can name no other.

use std::convert::Infallible;
use std::sync::Arc;

use axum::Json;
use axum::extract::{Path, Request, State};
use axum::http::StatusCode;
use axum::response::Response;
use serde_json::{Value, json};
use tokio::sync::Semaphore;
use tokio::time::timeout;

use super::App;
use super::refusal::Refusal;
use super::socket::transport::{self, Close, Received, Socket};
use crate::backend::remote::REPLY_SECONDS;
use crate::engine::{Error, quoted};
use crate::envs::registry::Address;
use crate::native::socket_client::Internet;

const MOST_SOCKETS: usize = 256;

pub struct Relays {
    servers: Vec<Internet>,
    sockets: Semaphore,
}

impl Relays {
    pub fn new(addresses: Vec<Address>) -> Self {
        let servers = addresses.into_iter().map(|address| Internet::new(address, REPLY_SECONDS)).collect();
        Self { servers, sockets: Semaphore::new(MOST_SOCKETS) }
    }

    fn find(&self, position: &str) -> Result<&Internet, Refusal> {
        let found = position.parse().ok().and_then(|position: usize| self.servers.get(position));
        found.ok_or_else(|| {
            Refusal::not_found(format!("there is no relay {}; each --remote gets a number, from 0", quoted(position)))
        })
    }
}

pub async fn schema(app: State<Arc<App>>, Path(position): Path<String>) -> Result<Json<Value>, Refusal> {
    document(app.relays.find(&position)?, "schema").await
}

pub async fn metadata(app: State<Arc<App>>, Path(position): Path<String>) -> Result<Json<Value>, Refusal> {
    document(app.relays.find(&position)?, "metadata").await
}

async fn document(server: &Internet, route: &str) -> Result<Json<Value>, Refusal> {
    server.fetch(route).await.map(Json).map_err(|error| Refusal::new(StatusCode::BAD_GATEWAY, error))
}

pub async fn socket(
    State(app): State<Arc<App>>,
    Path(position): Path<String>,
    request: Request,
) -> Result<Response, Refusal> {
    let server = app.relays.find(&position)?.clone();
    let (response, opening) = transport::accept(request, app.max_message_bytes)?;
    app.connections.clone().spawn(async move {
        let Some(mut socket) = opening.await else { return };
        let close = tokio::select! {
            Err(close) = pass_on(&app, &server, &mut socket) => close,
            () = app.stopping.cancelled() => Close::going_away("the server is stopping"),
        };
        socket.close(close).await;
    });
    Ok(response)
}

/// It ends when either side does. A failure is told in reply to a request, since a page learns nothing from a refusal.
async fn pass_on(app: &App, server: &Internet, socket: &mut Socket) -> Result<Infallible, Close> {
    let permit = app.relays.sockets.try_acquire();
    let wire = match permit {
        Ok(_) => server.open().await,
        Err(_) => Err(Error::new(format!("the relay is full; it takes {MOST_SOCKETS} sockets"))),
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
        let reply = match &wire {
            Ok(wire) => wire.exchange(text).await,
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
