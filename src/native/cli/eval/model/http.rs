//! The command's transport. ureq blocks, so each request under way has a thread.

use std::time::{Duration, UNIX_EPOCH};

use futures_util::future::LocalBoxFuture;

use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Agent, Proxy, RequestBuilder};

use super::Progress;
use crate::lab::llm::{Endpoint, MAX_REPLY_BYTES, Request, Response, Tokens, Transport};
use crate::lab::player::{Cause, Failure};

pub struct Http<'a> {
    agent: Agent,
    origin: &'a str,
    progress: &'a Progress,
}

impl<'a> Http<'a> {
    pub fn new(endpoint: &'a Endpoint, connections: usize, progress: &'a Progress) -> Self {
        let config = Agent::config_builder()
            .http_status_as_error(false)
            .max_redirects(0)
            .max_idle_connections(connections)
            .max_idle_connections_per_host(connections)
            .proxy(Proxy::try_from_env().filter(|_| !endpoint.is_loopback()))
            .tls_config(TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).build())
            .user_agent(concat!("openenv-playground/", env!("CARGO_PKG_VERSION")));
        Self { agent: config.build().into(), origin: &endpoint.origin, progress }
    }
}

fn exchange(agent: &Agent, request: &Request) -> Result<Response, ureq::Error> {
    let response = match &request.body {
        Some(body) => prepared(agent.post(&request.url), request).content_type("application/json").send(body)?,
        None => prepared(agent.get(&request.url), request).call()?,
    };
    let (head, body) = response.into_parts();
    let header = |name| Some(head.headers.get(name)?.to_str().ok()?.to_owned());
    let bytes = body.into_with_config().limit(MAX_REPLY_BYTES as u64).read_to_vec()?;
    Ok(Response {
        status: head.status.as_u16(),
        retry_after_ms: header("retry-after-ms"),
        retry_after: header("retry-after"),
        body: String::from_utf8_lossy(&bytes).into_owned(),
    })
}

fn prepared<B>(builder: RequestBuilder<B>, request: &Request) -> RequestBuilder<B> {
    let builder = builder.config().timeout_global(Some(Duration::from_secs_f64(request.timeout_seconds))).build();
    request.key.into_iter().fold(builder, |builder, key| builder.header("authorization", format!("Bearer {key}")))
}

impl Http<'_> {
    async fn send_aside(&self, request: Request<'_>) -> Result<Response, Failure> {
        let Request { url, key, body, timeout_seconds } = request;
        let (agent, key) = (self.agent.clone(), key.map(String::from));
        let send = move || exchange(&agent, &Request { url, key: key.as_deref(), body, timeout_seconds });
        let outcome =
            tokio::task::spawn_blocking(send).await.unwrap_or_else(|error| Err(ureq::Error::Io(error.into())));
        outcome.map_err(|error| match error {
            ureq::Error::Timeout(_) => Failure::timed_out(timeout_seconds),
            ureq::Error::BodyExceedsLimit(_) => Failure::too_large(),
            other => Failure::new(Cause::Unreachable, format!("{} could not be reached: {other}", self.origin)),
        })
    }
}

impl Transport for Http<'_> {
    fn send<'a>(&'a self, request: Request<'a>) -> LocalBoxFuture<'a, Result<Response, Failure>> {
        Box::pin(self.send_aside(request))
    }

    fn wait(&self, seconds: f64) -> LocalBoxFuture<'_, ()> {
        Box::pin(tokio::time::sleep(Duration::from_secs_f64(seconds)))
    }

    fn note_retry(&self, after: &Failure) {
        self.progress.note_retry(after);
    }

    fn note_reply(&self, _tokens: Tokens) {
        self.progress.count_turn();
    }

    fn now(&self) -> f64 {
        UNIX_EPOCH.elapsed().unwrap_or_default().as_secs_f64()
    }

    fn jitter(&self) -> f64 {
        rand::random()
    }
}
