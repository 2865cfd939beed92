//! Which web pages may use the server: one rule for sockets and HTTP.

use std::net::IpAddr;
use std::str::FromStr;
use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::{HeaderMap, HeaderValue, Method, StatusCode, Uri, header};
use axum::middleware::Next;
use axum::response::Response;
use hyper::service::Service;
use hyper_util::service::TowerToHyperService;
use tower_http::cors::{AllowHeaders, AllowOrigin, Cors};

use super::App;
use super::mcp::SESSION_HEADER;
use super::refusal::Refusal;
use crate::engine::{Error, quoted};

#[derive(Clone)]
pub enum Origin {
    Any,
    /// One origin, spelled as a browser sends it.
    Exactly(String),
}

pub struct Origins {
    pub listed: Vec<Origin>,
    pub is_on_loopback: bool,
}

impl FromStr for Origin {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let text = text.trim().to_ascii_lowercase();
        if text == "*" {
            return Ok(Self::Any);
        }
        let uri = text.parse::<Uri>().ok().filter(|uri| uri.path() == "/" && uri.query().is_none());
        let Some((scheme, authority)) = uri.as_ref().and_then(|uri| uri.scheme_str().zip(uri.authority())) else {
            return Err(Error::new("an origin is a scheme and a host, such as https://example.org, or * for any"));
        };
        let has_usual_port = matches!((scheme, authority.port_u16()), ("http", Some(80)) | ("https", Some(443)));
        Ok(Self::Exactly(format!("{scheme}://{}", if has_usual_port { authority.host() } else { authority.as_str() })))
    }
}

impl Origins {
    fn allows(&self, origin: &HeaderValue, headers: &HeaderMap) -> bool {
        let is_listed = |listed: &Origin| match listed {
            Origin::Any => true,
            Origin::Exactly(text) => origin == text,
        };
        self.listed.iter().any(is_listed) || self.is_own(origin, headers)
    }

    fn is_own(&self, origin: &HeaderValue, headers: &HeaderMap) -> bool {
        let uri = Uri::try_from(origin.as_bytes()).unwrap_or_default();
        let Some(authority) = uri.authority() else { return false };
        let host = authority.host().trim_matches(['[', ']']);
        // A server on loopback trusts only local host names, since any site can point its own name at loopback.
        let is_local = host == "localhost" || host.parse::<IpAddr>().is_ok_and(|address| address.is_loopback());
        headers.get(header::HOST).is_some_and(|own| own == authority.as_str()) && (is_local || !self.is_on_loopback)
    }
}

/// Refuses pages of other origins, and adds CORS headers for allowed ones. Requests without an origin pass unchanged.
pub async fn guard(State(app): State<Arc<App>>, request: Request, next: Next) -> Result<Response, Refusal> {
    let Some(origin) = request.headers().get(header::ORIGIN) else { return Ok(next.run(request).await) };
    if !app.origins.allows(origin, request.headers()) {
        let origin = quoted(&String::from_utf8_lossy(origin.as_bytes()));
        let cause = format!("pages of {origin} may not use this server; --allowed-origins lets them");
        return Err(Refusal::new(StatusCode::FORBIDDEN, cause));
    }
    let cors = Cors::new(next)
        .allow_origin(AllowOrigin::mirror_request())
        .allow_headers(AllowHeaders::mirror_request())
        .allow_methods([Method::GET, Method::POST, Method::DELETE])
        .expose_headers([SESSION_HEADER]);
    let Ok(response) = TowerToHyperService::new(cors).call(request).await;
    Ok(response)
}
