//! The router, and the handlers that take only a few lines.

use std::sync::Arc;

use axum::body::Body;
use axum::extract::{Path, Request, State};
use axum::http::request::Parts;
use axum::http::{Method, StatusCode, header};
use axum::middleware::{Next, from_fn, from_fn_with_state};
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use serde::Deserialize;
use serde_json::{Value, json};

use super::refusal::Refusal;
use super::target::{Target, is_socket};
use super::{App, http, mcp, origins, page, relay, socket};
use crate::backend::openenv::{Watch, openapi};
use crate::engine::quoted;
use crate::envs::registry::Handle;

pub fn router(app: &Arc<App>) -> Router {
    let guarded = environment().layer(from_fn_with_state(app.clone(), origins::guard));
    let for_page = Router::new()
        .route("/remote/{position}/ws", get(relay::socket))
        .route("/remote/{position}/", get(relay::route))
        .route("/remote/{position}/{*path}", get(relay::route).post(relay::route))
        .route("/watch", get(async |app: State<Arc<App>>| watch(&app).map(|watch| Json(watch.list()))))
        .route("/watch/{number}", get(watched_record))
        .layer(from_fn_with_state(app.clone(), origins::guard));
    Router::new()
        .route("/", get(to_page))
        .route("/web", get(to_page))
        .route("/web/", get(page::file))
        .route("/web/{*path}", get(page::file))
        .route("/envs/{env}", get(to_own_page))
        .route("/envs/{env}/", get(to_own_page))
        .route("/envs/{env}/web", get(to_own_page))
        .route("/envs/{env}/web/", get(to_own_page))
        .fallback(unknown)
        .layer(from_fn(refuse_socket))
        .method_not_allowed_fallback(async |method: Method| wrong_method(&method))
        .merge(for_page)
        .merge(guarded.clone())
        .nest("/envs/{env}", guarded)
        .with_state(app.clone())
}

/// The routes that each environment has, and that the root has too.
fn environment() -> Router<Arc<App>> {
    let episodes = Router::new()
        .route("/reset", post(http::reset))
        .route("/step", post(http::step))
        .route("/state", get(http::state))
        .route("/metadata", get(async |Target(offer)| Json(offer.metadata())));
    let with_tasks = ["tasks", "num_tasks", "task", "task_range"]
        .iter()
        .fold(Router::new(), |router, route| router.route(&format!("/{{name}}/{route}"), post(tasks)));
    with_tasks
        .route("/{name}/splits", get(tasks))
        .merge(episodes.clone())
        .nest("/web", episodes)
        .route("/schema", get(async |Target(offer)| Json(offer.schema())))
        .route("/health", get(async |_: Option<Target>| Json(json!({"status": "healthy"}))))
        .route("/list_environments", get(list_environments))
        .route("/openapi.json", get(describe_routes))
        .route("/docs", get(async |_: Option<Target>| page::docs()))
        .route("/redoc", get(async |_: Option<Target>| page::docs()))
        .route_layer(from_fn(refuse_socket))
        .route("/ws", get(socket::openenv))
        .route("/mcp", post(mcp::post).delete(mcp::delete).get(mcp_socket))
        .method_not_allowed_fallback(async |method: Method| wrong_method(&method))
}

async fn refuse_socket(parts: Parts, request: Request, next: Next) -> Result<Response, Refusal> {
    if is_socket(&parts) {
        Err(Refusal::new(StatusCode::FORBIDDEN, "only /ws and /mcp take a socket"))
    } else {
        Ok(next.run(request).await)
    }
}

fn wrong_method(method: &Method) -> Refusal {
    Refusal::new(StatusCode::METHOD_NOT_ALLOWED, format!("this route does not take {method}; see the Allow header"))
}

/// A standard MCP client asks here for a stream of events, and takes 405 to mean that there is none.
async fn mcp_socket(app: State<Arc<App>>, target: Target, parts: Parts) -> Response {
    if is_socket(&parts) {
        return socket::bare_rpc(app, target, Request::from_parts(parts, Body::empty())).await.into_response();
    }
    ([(header::ALLOW, "POST,DELETE")], wrong_method(&parts.method)).into_response()
}

async fn describe_routes(app: State<Arc<App>>, target: Option<Target>) -> Json<Value> {
    Json(openapi(&app.registry, target.as_ref().map(|Target(offer)| &**offer)))
}

async fn list_environments(app: State<Arc<App>>, target: Option<Target>) -> Json<Value> {
    let is_here = |env: &&Handle| target.as_ref().is_none_or(|Target(offer)| offer.env == **env);
    Json(app.registry.iter().filter(is_here).map(|env| env.id()).collect())
}

fn watch(app: &App) -> Result<&Watch, Refusal> {
    app.watch.as_deref().ok_or_else(|| Refusal::not_found("this server keeps no episodes; start it with --watch"))
}

async fn watched_record(app: State<Arc<App>>, Path(number): Path<String>) -> Result<impl IntoResponse, Refusal> {
    let watch = watch(&app)?;
    let record = number.parse().ok().and_then(|number| watch.record(number));
    let missing =
        || Refusal::not_found(format!("episode {} is not kept; it may have made room for newer ones", quoted(&number)));
    Ok(([(header::CONTENT_TYPE, "application/json")], record.ok_or_else(missing)?))
}

#[derive(Deserialize)]
struct TaskPath {
    name: String,
}

async fn tasks(app: State<Arc<App>>, _: Option<Target>, Path(TaskPath { name }): Path<TaskPath>) -> Refusal {
    match app.registry.find(&name.to_lowercase()) {
        Ok(env) => {
            Refusal::new(StatusCode::NOT_IMPLEMENTED, format!("{} has no tasks; a seed picks the episode", env.id()))
        }
        Err(error) => Refusal::not_found(error),
    }
}

async fn to_page(parts: Parts) -> Redirect {
    redirect(&parts, &format!("web/{}", query_of(&parts)))
}

async fn to_own_page(Target(offer): Target, parts: Parts) -> Redirect {
    if page::has_game(&offer.env) {
        redirect(&parts, &format!("web/{}#/{}", query_of(&parts), offer.env.id()))
    } else {
        redirect(&parts, &format!("envs/{}/docs", offer.env.id()))
    }
}

async fn unknown(parts: Parts) -> Result<Redirect, Refusal> {
    let (path, query) = (parts.uri.path(), query_of(&parts));
    match path.trim_matches('/') {
        bare if path.ends_with('/') && !bare.is_empty() => Ok(redirect(&parts, &format!("{bare}{query}"))),
        _ => Err(Refusal::not_found(format!("there is no route {}; /docs lists them", quoted(path)))),
    }
}

/// The request's query with its leading `?`, or an empty string.
fn query_of(parts: &Parts) -> String {
    parts.uri.query().map_or(String::new(), |query| format!("?{query}"))
}

/// `path` is from the server's root. The redirect is relative, so that it holds behind a proxy's prefix.
fn redirect(parts: &Parts, path: &str) -> Redirect {
    let depth = parts.uri.path().matches('/').count().saturating_sub(1);
    Redirect::temporary(&format!("./{}{path}", "../".repeat(depth)))
}
