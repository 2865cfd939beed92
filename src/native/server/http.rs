//! Episodes over plain HTTP: `/reset`, `/step` and `/state`.

use std::sync::Arc;
use std::time::Duration;

use axum::Json;
use axum::body::Body;
use axum::extract::State;
use axum::http::request::Parts;
use axum::http::{StatusCode, header};
use futures_util::StreamExt;
use serde_json::Value;
use tokio::time::{Instant, timeout};

use super::episodes::Caller;
use super::refusal::Refusal;
use super::target::{Target, query_value};
use super::work::aside;
use super::{App, SharedSession, too_large};
use crate::backend::openenv::{Code, Fault, Offer, Reset, ServerSession, Step, parse_object, with_metadata};
use crate::engine::json::Object;
use crate::engine::quoted;

const BODY_TIMEOUT: Duration = Duration::from_secs(60);
const MOST_FORWARDED_BYTES: usize = 256;

type Reply = Result<Json<Value>, Refusal>;

pub async fn reset(State(app): State<Arc<App>>, Target(offer): Target, parts: Parts, body: Body) -> Reply {
    let body = read_json_body(&app, &parts, body).await?;
    let _job = app.workshop.admit(body.len()).await;
    let (session, mut result, is_named) = aside(move || {
        let mut session = ServerSession::new(offer);
        let options = if matches!(body.trim_ascii(), b"" | b"null") { Object::new() } else { parse_object(&body)? };
        let is_named = options.get("episode_id").is_some_and(|id| !id.is_null());
        session.reset(Reset::read(options)?).map(|result| (session, result, is_named))
    })
    .await
    .map_err(|fault| fault.within("body"))?;
    let caller = (!is_named).then(|| caller(&parts));
    result["observation"]["metadata"]["episode_id"] = app.episodes.keep(session, caller).into();
    Ok(reply(result))
}

pub async fn step(State(app): State<Arc<App>>, Target(offer): Target, parts: Parts, body: Body) -> Reply {
    let body = read_json_body(&app, &parts, body).await?;
    let job = app.workshop.admit(body.len()).await;
    let step = job.run(move || Step::read(parse_object(&body)?)).await.map_err(|fault| fault.within("body"))?;
    let mut session = find(&app, &offer, &parts, step.episode_id)?.lock_owned().await;
    let (result, session) = job.run(move || (session.step(step.action), session)).await;
    if session.is_done() {
        app.episodes.note_progress(&offer, session.episode_id().unwrap_or_default(), true);
    }
    match result {
        Err(fault) if fault.code == Code::Execution && session.episode_id().is_none() => {
            let cause = "there is no episode yet, so reset first; if your reset gave an episode_id, send it here too";
            Err(Fault::new(Code::Execution, cause).into())
        }
        result => Ok(reply(result?)),
    }
}

pub async fn state(State(app): State<Arc<App>>, Target(offer): Target, parts: Parts) -> Reply {
    Ok(Json(find(&app, &offer, &parts, None)?.lock().await.state()))
}

fn reply(result: Value) -> Json<Value> {
    let mut result = with_metadata(result);
    result["metadata"] = result["metadata"].take();
    Json(result)
}

/// The session that a request names, or the caller's latest unnamed one. A caller who has none gets an empty one.
fn find(app: &App, offer: &Arc<Offer>, parts: &Parts, named: Option<String>) -> Result<SharedSession, Refusal> {
    let id = named.or_else(|| query_value(&parts.uri, "episode_id"));
    let Some(id) = id.or_else(|| app.episodes.latest(offer, caller(parts))) else {
        return Ok(Arc::new(ServerSession::new(offer.clone()).into()));
    };
    app.episodes.session(offer, &id).ok_or_else(|| {
        let (env, id) = (offer.env.id(), quoted(&id));
        Refusal::not_found(format!("{env} has no episode {id}; it may have expired, or made room for newer ones"))
    })
}

fn caller(parts: &Parts) -> Caller {
    // Only the end of the header is kept: proxies append there, so a client cannot forge it.
    let forwarded = parts.headers.get_all("x-forwarded-for").iter().flat_map(|value| value.as_bytes());
    let forwarded_for = forwarded.rev().take(MOST_FORWARDED_BYTES).copied().collect();
    Caller { address: parts.extensions.get().copied(), forwarded_for }
}

async fn read_json_body(app: &App, parts: &Parts, body: Body) -> Result<Vec<u8>, Refusal> {
    let body = read_body(app, body).await?;
    let kind = parts.headers.get(header::CONTENT_TYPE).and_then(|kind| kind.to_str().ok()?.split(';').next());
    if body.is_empty() || kind.is_some_and(|kind| kind.trim().to_ascii_lowercase().ends_with("json")) {
        return Ok(body);
    }
    Err(Fault::new(Code::InvalidJson, "send the header Content-Type: application/json, as curl --json does").into())
}

/// A body over the limit is still read to its end, since a client that is still sending would not see the refusal.
pub async fn read_body(app: &App, body: Body) -> Result<Vec<u8>, Refusal> {
    let (mut chunks, mut kept) = (body.into_data_stream(), Some(Vec::new()));
    let reading = async {
        loop {
            let since = Instant::now();
            let chunk = tokio::select! {
                chunk = chunks.next() => chunk,
                () = app.crowded_out(since) => return Err(axum::Error::new("it stalled while the server was crowded")),
            };
            let Some(chunk) = chunk.transpose()? else { break };
            kept.take_if(|kept| kept.len() + chunk.len() > app.max_message_bytes);
            if let Some(kept) = &mut kept {
                kept.extend_from_slice(&chunk);
            }
        }
        Ok::<(), axum::Error>(())
    };
    match (timeout(BODY_TIMEOUT.min(app.idle_timeout), reading).await, kept) {
        (_, None) => Err(Refusal::new(StatusCode::PAYLOAD_TOO_LARGE, too_large(app.max_message_bytes))),
        (Ok(Ok(())), Some(body)) => Ok(body),
        (Ok(Err(error)), _) => Err(Refusal::new(StatusCode::BAD_REQUEST, format!("the body is cut short: {error}"))),
        (Err(_), _) => Err(Refusal::new(StatusCode::REQUEST_TIMEOUT, "the body took too long to arrive")),
    }
}
