//! The commands' way to another server: its socket and its HTTP routes. It follows no redirect, so it reaches only the
//! address that it was given, or the proxy for it.

mod wire;

use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};
use std::{env, io};

use futures_util::FutureExt;
use http::Uri;
use hyper::service::Service;
use hyper_util::client::legacy::connect::HttpConnector;
use hyper_util::client::legacy::connect::proxy::Tunnel;
use hyper_util::client::proxy::matcher::{Intercept, Matcher};
use hyper_util::service::TowerToHyperService;
use tokio::sync::OnceCell;
use tokio::time::timeout;
use tokio_tungstenite::tungstenite::client::IntoClientRequest;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::{client_async_tls_with_config, connect_async_with_config, tungstenite};
use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Agent, Proxy};

pub use wire::Wire;

use crate::backend::Pending;
use crate::backend::remote::{
    CONNECT_SECONDS, HttpReply, HttpRequest, MAX_MESSAGE_BYTES, Network, Socket, silent, too_large,
};
use crate::engine::{Error, ErrorKind, decimal};
use crate::envs::registry::Address;

/// The library's default of 128 kB would be cleared at every read.
const READ_BUFFER_BYTES: usize = 8192;
/// uvicorn closes a connection after five seconds, and a request that crossed with that would be lost.
const LONGEST_IDLE_TIME: Duration = Duration::from_secs(3);

#[derive(Clone)]
pub struct Internet {
    address: Address,
    reply_seconds: f64,
    started: Instant,
    proxy: Option<Intercept>,
    /// Each has one connection, which no request is using.
    idle_agents: Arc<Mutex<Vec<Agent>>>,
    authorization: Arc<OnceCell<Option<String>>>,
}

impl Internet {
    pub fn new(address: Address, reply_seconds: f64) -> Self {
        let uri = address.url_of("").parse::<Uri>().ok().filter(|_| !address.is_loopback());
        let proxy = uri.and_then(|uri| Matcher::from_env().intercept(&uri));
        Self {
            address,
            reply_seconds,
            started: Instant::now(),
            proxy,
            idle_agents: Arc::default(),
            authorization: Arc::default(),
        }
    }

    /// Whether nothing listens there yet, or only what stands in front of a server.
    pub async fn may_be_starting(&self) -> bool {
        let is_early = |error: &io::Error| {
            use io::ErrorKind::{ConnectionAborted, ConnectionRefused, ConnectionReset, UnexpectedEof};
            [ConnectionRefused, ConnectionReset, ConnectionAborted, UnexpectedEof].contains(&error.kind())
        };
        match self.exchange(HttpRequest::get("health"), self.authorization().await, self.connect_seconds()).await {
            Ok(reply) => (502..=504).contains(&reply.status),
            Err(ureq::Error::Io(error)) => is_early(&error),
            Err(_) => false,
        }
    }

    /// A Space's own code reads the headers that it is sent. So `HF_TOKEN` goes only to one that is closed without it.
    async fn authorization(&self) -> Option<String> {
        let find = async || {
            let token =
                env::var("HF_TOKEN").ok().filter(|token| !token.trim().is_empty() && self.address.is_space())?;
            for route in ["health", "openapi.json", ""] {
                let reply = self.exchange(HttpRequest::get(route), None, self.connect_seconds()).await.ok()?;
                Some(()).filter(|()| [401, 403, 404].contains(&reply.status))?;
            }
            Some(format!("Bearer {}", token.trim()))
        };
        self.authorization.get_or_init(find).await.clone()
    }

    fn connect_seconds(&self) -> f64 {
        CONNECT_SECONDS.min(self.reply_seconds)
    }

    fn unreachable(&self, cause: &dyn ToString) -> Error {
        let advice = if self.address.is_space() {
            "the Space may be asleep; open its page to wake it"
        } else {
            "check the address, and that the server is running"
        };
        let way = self.proxy.as_ref().map(|proxy| format!(" through the proxy {}", proxy.uri())).unwrap_or_default();
        Error::of(
            ErrorKind::Unreachable,
            format!("{} could not be reached{way} ({}); {advice}", self.address, cause.to_string()),
        )
    }

    pub async fn open(&self) -> Result<Wire, Error> {
        let (authorization, seconds) = (self.authorization().await, self.connect_seconds());
        match timeout(Duration::from_secs_f64(seconds), self.shake_hands(authorization)).await {
            Ok(Ok(wire)) => Ok(wire),
            Ok(Err(tungstenite::Error::Http(response))) => Err(self.address.explain_status(response.status().as_u16())),
            Ok(Err(tungstenite::Error::Io(error))) => Err(self.unreachable(&error)),
            Ok(Err(error)) => Err(self.unreachable(&error)),
            Err(_) => Err(self.unreachable(&format!("no answer came in {} s", decimal(seconds, 3)))),
        }
    }

    async fn shake_hands(&self, authorization: Option<String>) -> Result<Wire, tungstenite::Error> {
        let limit = Some(MAX_MESSAGE_BYTES);
        let config = Some(
            WebSocketConfig::default()
                .read_buffer_size(READ_BUFFER_BYTES)
                .max_message_size(limit)
                .max_frame_size(limit),
        );
        let mut request = self.address.socket_url().into_client_request()?;
        if let Some(authorization) = authorization {
            request.headers_mut().insert(http::header::AUTHORIZATION, authorization.parse()?);
        }
        let Some(proxy) = &self.proxy else {
            return Ok(Wire::over(connect_async_with_config(request, config, true).await?.0, self.reply_seconds));
        };
        let mut tunnel = Tunnel::new(proxy.uri().clone(), HttpConnector::new());
        if let Some(credentials) = proxy.basic_auth() {
            tunnel = tunnel.with_auth(credentials.clone());
        }
        // The tunnel takes a missing port for 443, whatever the scheme.
        let (uri, usual_port) = (request.uri(), if self.address.is_secure() { 443 } else { 80 });
        let end = format!("{}:{}", uri.host().unwrap_or_default(), uri.port_u16().unwrap_or(usual_port)).parse()?;
        let stream = TowerToHyperService::new(tunnel).call(end).await.map_err(io::Error::other)?.into_inner();
        Ok(Wire::over(client_async_tls_with_config(request, stream, config, None).await?.0, self.reply_seconds))
    }

    pub async fn request(&self, request: HttpRequest) -> Result<HttpReply, Error> {
        let seconds = if request.is_for_episode() { self.reply_seconds } else { self.connect_seconds() };
        self.exchange(request, self.authorization().await, seconds).await.map_err(|error| match error {
            ureq::Error::Timeout(_) => silent(seconds),
            ureq::Error::BodyExceedsLimit(_) => too_large(),
            other => self.unreachable(&other),
        })
    }

    /// ureq blocks, so each request under way has a thread.
    async fn exchange(
        &self,
        request: HttpRequest,
        authorization: Option<String>,
        seconds: f64,
    ) -> Result<HttpReply, ureq::Error> {
        let idle = || self.idle_agents.lock().unwrap_or_else(PoisonError::into_inner);
        let kept = idle().pop();
        let agent = kept.map_or_else(|| self.new_agent(), Ok)?;
        let mut built = http::Request::builder().uri(self.address.url_of(&request.route));
        for (name, value) in request.headers.into_iter().chain(authorization.map(|own| ("authorization".into(), own))) {
            built = built.header(name, value);
        }
        let send = move || {
            let limit = Some(Duration::from_secs_f64(seconds));
            let response = match request.body {
                Some(body) => {
                    let post =
                        built.method("POST").header("content-type", "application/json").body(body.to_string())?;
                    agent.run(agent.configure_request(post).timeout_global(limit).build())?
                }
                None => agent.run(agent.configure_request(built.body(())?).timeout_global(limit).build())?,
            };
            let (head, body) = response.into_parts();
            let headers =
                head.headers.iter().filter_map(|(name, value)| Some((name.to_string(), value.to_str().ok()?.into())));
            let text = body.into_with_config().limit(MAX_MESSAGE_BYTES as u64).lossy_utf8(true).read_to_string()?;
            Ok::<_, ureq::Error>((HttpReply::new(head.status.as_u16(), headers.collect(), &text), agent))
        };
        let (reply, agent) =
            tokio::task::spawn_blocking(send).await.map_err(|error| ureq::Error::Io(error.into()))??;
        // After an exception, uvicorn closes the connection without saying so.
        idle().extend((reply.status < 500).then_some(agent));
        Ok(reply)
    }

    fn new_agent(&self) -> Result<Agent, ureq::Error> {
        let config = Agent::config_builder()
            .http_status_as_error(false)
            .max_redirects(0)
            .max_idle_age(LONGEST_IDLE_TIME)
            .proxy(self.proxy.as_ref().map(as_ureq_proxy).transpose()?)
            .tls_config(TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).build());
        Ok(config.build().into())
    }
}

/// The matcher gives a proxy's password only as a header.
fn as_ureq_proxy(proxy: &Intercept) -> Result<Proxy, ureq::Error> {
    use base64::Engine;
    let encoded = proxy.basic_auth().and_then(|header| header.as_bytes().strip_prefix(b"Basic "));
    let credentials =
        encoded.and_then(|own| String::from_utf8(base64::prelude::BASE64_STANDARD.decode(own).ok()?).ok());
    let uri = proxy.uri();
    let mut builder = Proxy::builder(ureq::ProxyProtocol::Http)
        .host(uri.host().unwrap_or_default())
        .port(uri.port_u16().unwrap_or(80));
    if let Some((name, password)) = credentials.as_deref().and_then(|both| both.split_once(':')) {
        builder = builder.username(name).password(password);
    }
    builder.build()
}

impl Network for Internet {
    fn connect(&self) -> Pending<'_, Box<dyn Socket>> {
        Box::pin(async { Ok(Box::new(self.open().await?) as _) })
    }

    fn send(&self, request: HttpRequest) -> Pending<'_, HttpReply> {
        Box::pin(self.request(request))
    }

    fn wait(&self, seconds: f64) -> Pending<'_, ()> {
        Box::pin(tokio::time::sleep(Duration::from_secs_f64(seconds)).map(Ok))
    }

    fn now(&self) -> f64 {
        self.started.elapsed().as_secs_f64()
    }
}
