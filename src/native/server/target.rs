//! What a request's address says: which environment it is for, and its query.

use std::collections::HashMap;
use std::sync::Arc;

use axum::extract::{FromRequestParts, OptionalFromRequestParts, Query, RawPathParams};
use axum::http::request::Parts;
use axum::http::{StatusCode, Uri, header};

use super::App;
use super::refusal::Refusal;
use crate::backend::openenv::Offer;
use crate::engine::listed;

/// The environment named under `/envs/`, or else the one at the root.
pub struct Target(pub Arc<Offer>);

impl OptionalFromRequestParts<Arc<App>> for Target {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> Result<Option<Self>, Refusal> {
        let parameters = RawPathParams::from_request_parts(parts, app).await.map_err(Refusal::not_found)?;
        let Some((_, id)) = parameters.iter().find(|(name, _)| *name == "env") else {
            return Ok(app.root.clone().map(Self));
        };
        let (env, named) = app.registry.find_game(&id.to_lowercase()).map_err(|error| unknown_path(parts, error))?;
        let offer = app.offers.iter().find(|offer| offer.env == env);
        let Some(offer) = offer.filter(|_| !named.is_empty()) else { return Ok(offer.cloned().map(Self)) };
        let options = offer.options.with(named.into());
        env.reset(0, &options).map_err(|error| unknown_path(parts, error))?;
        Ok(Some(Self(Arc::new(Offer { options, ..Offer::clone(offer) }))))
    }
}

impl FromRequestParts<Arc<App>> for Target {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> Result<Self, Refusal> {
        <Self as OptionalFromRequestParts<_>>::from_request_parts(parts, app).await?.ok_or_else(|| {
            let (path, known) = (parts.uri.path(), listed(app.registry.ids()));
            let remedy = format!("use /envs/<id>{path}, or start the server with --env <id>");
            unknown_path(parts, format!("no environment is at the root; {remedy}. The environments are {known}"))
        })
    }
}

/// OpenEnv answers a socket at an unknown path with 403.
fn unknown_path(parts: &Parts, cause: impl ToString) -> Refusal {
    Refusal::new(if is_socket(parts) { StatusCode::FORBIDDEN } else { StatusCode::NOT_FOUND }, cause)
}

pub fn is_socket(parts: &Parts) -> bool {
    parts.headers.get(header::UPGRADE).is_some_and(|kind| kind.as_bytes().eq_ignore_ascii_case(b"websocket"))
}

/// The value of a query parameter, or `None` if it is absent or empty.
pub fn query_value(uri: &Uri, name: &str) -> Option<String> {
    Query::<HashMap<String, String>>::try_from_uri(uri).ok()?.0.remove(name).filter(|value| !value.is_empty())
}
