//! Gives each JSON-RPC call the session that it is about.

use std::sync::Arc;

use axum::Json;
use axum::body::Body;
use axum::extract::State;
use axum::http::{HeaderMap, HeaderName, StatusCode};
use axum::response::{IntoResponse, Response};
use serde_json::{Value, json};

use super::http::read_body;
use super::refusal::Refusal;
use super::sessions::{Closing, Hold};
use super::target::Target;
use super::work::aside;
use super::{App, SharedSession};
use crate::backend::openenv::rpc::{self, Call, Failure, Method, Outcome};
use crate::backend::openenv::{Fault, Offer, ServerSession, parse_object};
use crate::engine::json::Object;

/// The header by which standard MCP names a session. Here it holds the id of an HTTP episode.
pub const SESSION_HEADER: HeaderName = HeaderName::from_static("mcp-session-id");
const VERSION_HEADER: HeaderName = HeaderName::from_static("mcp-protocol-version");

pub async fn post(
    State(app): State<Arc<App>>,
    Target(offer): Target,
    headers: HeaderMap,
    body: Body,
) -> Result<Response, Refusal> {
    let body = read_body(&app, body).await?;
    if let Some(refusal) = refuse_version(&headers) {
        return Ok(refusal);
    }
    let job = app.workshop.admit(body.len()).await;
    let Some((id, call)) = job.run(move || rpc::read(parse_object(&body))).await else {
        return Ok(StatusCode::ACCEPTED.into_response());
    };
    let outcome = match call {
        Ok(Call { method: Method::Initialize { version }, session_id: None }) => {
            let mut session = ServerSession::new(offer);
            let (outcome, session) = aside(move || (rpc::initialize(&mut session, version), session)).await;
            let header = outcome.is_ok().then(|| [(SESSION_HEADER, app.episodes.keep(session, None))]);
            return Ok((header, Json(rpc::reply(id, outcome))).into_response());
        }
        Ok(call) => {
            let session = match named_episode(&headers) {
                Some(episode) => app.episodes.session(&offer, episode).ok_or_else(no_session)?,
                None => Arc::new(ServerSession::new(offer.clone()).into()),
            };
            let outcome = answer(
                &app,
                &offer,
                call,
                session.clone(),
                Route::Post { names_version: headers.contains_key(VERSION_HEADER) },
            )
            .await;
            if let Some(episode) = named_episode(&headers) {
                app.episodes.note_progress(&offer, episode, session.lock().await.is_done());
            }
            outcome
        }
        Err(failure) => Err(failure),
    };
    Ok(Json(rpc::reply(id, outcome)).into_response())
}

pub async fn delete(State(app): State<Arc<App>>, Target(offer): Target, headers: HeaderMap) -> Response {
    let forget = || named_episode(&headers).is_some_and(|id| app.episodes.forget(&offer, id));
    refuse_version(&headers).unwrap_or_else(|| forget().then_some(()).ok_or_else(no_session).into_response())
}

/// The reply to a JSON-RPC message on a socket, or `None` for a notification.
pub async fn on_socket(
    app: &App,
    offer: &Arc<Offer>,
    hold: &Hold<'_>,
    message: Result<Object, Fault>,
) -> Option<Value> {
    let (id, call) = rpc::read(message)?;
    let outcome = match call {
        Ok(call) => answer(app, offer, call, hold.session.clone(), Route::Socket(hold.id())).await,
        Err(failure) => Err(failure),
    };
    Some(rpc::reply(id, outcome))
}

/// How a call came.
#[derive(Clone, Copy)]
enum Route<'a> {
    Post {
        names_version: bool,
    },
    /// On the socket with this session id.
    Socket(&'a str),
}

/// `own_session` is the session to use if the call names none.
async fn answer(app: &App, offer: &Arc<Offer>, call: Call, own_session: SharedSession, route: Route<'_>) -> Outcome {
    let id = call.session_id.as_deref();
    let session =
        id.map_or(Some(own_session), |id| app.sessions.session(offer, id)).ok_or_else(|| Failure::no_session(id));
    match call.method {
        Method::Ping => Ok(json!({})),
        Method::ListTools => session.map(|_| rpc::list_tools(offer)),
        Method::CallTool { name, arguments } => {
            let names_version = matches!(route, Route::Post { names_version: true });
            let mut session = session?.lock_owned().await;
            aside(move || rpc::call_tool(&mut session, &name, arguments, names_version)).await
        }
        Method::Initialize { version } => {
            let mut session = session?.lock_owned().await;
            aside(move || rpc::initialize(&mut session, version)).await
        }
        Method::CreateSession => {
            let id = if let Route::Socket(id) = route { id.into() } else { app.sessions.create(offer)? };
            Ok(json!({"session_id": id}))
        }
        Method::CloseSession => match id.and_then(|id| app.sessions.close(offer, id)) {
            Some(Closing::Done) => Ok(json!({"session_id": id, "closed": true})),
            Some(Closing::WhenSocketCloses) => Ok(json!({"session_id": id, "closed": false, "closing": true})),
            None => Err(Failure::no_session(id)),
        },
    }
}

fn refuse_version(headers: &HeaderMap) -> Option<Response> {
    let failure = rpc::check_version(&String::from_utf8_lossy(headers.get(VERSION_HEADER)?.as_bytes())).err()?;
    Some((StatusCode::BAD_REQUEST, Json(rpc::reply(Value::Null, Err(failure)))).into_response())
}

fn named_episode(headers: &HeaderMap) -> Option<&str> {
    headers.get(SESSION_HEADER).map(|id| id.to_str().unwrap_or_default())
}

/// A standard client takes 404 as its cue to initialize again.
fn no_session() -> Refusal {
    Refusal::not_found("Mcp-Session-Id names no session; it may have expired, so initialize again")
}
