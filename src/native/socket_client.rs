//! The commands' way to another server: its socket, with or without TLS, and its JSON routes. It uses no proxy, and
//! follows no redirect, so it reaches only the address that it was given.

use std::time::{Duration, Instant};

use futures_util::{FutureExt, SinkExt, StreamExt};
use serde_json::Value;
use tokio::net::TcpStream;
use tokio::sync::{mpsc, oneshot};
use tokio::time::timeout;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::tungstenite::{self, Message};
use tokio_tungstenite::{MaybeTlsStream, WebSocketStream, connect_async_with_config};
use ureq::Agent;
use ureq::tls::{RootCerts, TlsConfig};

use crate::backend::Pending;
use crate::backend::remote::{CONNECT_SECONDS, MAX_MESSAGE_BYTES, Network, Socket, closed, silent, too_large};
use crate::engine::{Error, ErrorKind, decimal};
use crate::envs::registry::Address;

const LEAVING_TIME: Duration = Duration::from_secs(2);
/// The library's default of 128 kB would be cleared at every read.
const READ_BUFFER_BYTES: usize = 8192;

#[derive(Clone)]
pub struct Internet {
    pub address: Address,
    reply_seconds: f64,
    started: Instant,
}

type Question = (String, oneshot::Sender<Result<String, Error>>);

/// A task holds the socket itself, and answers the server's pings while a player thinks.
pub struct Wire {
    questions: mpsc::UnboundedSender<Question>,
    reply_seconds: f64,
}

impl Internet {
    pub fn new(address: Address, reply_seconds: f64) -> Self {
        Self { address, reply_seconds, started: Instant::now() }
    }

    pub async fn open(&self) -> Result<Wire, Error> {
        let limit = Some(MAX_MESSAGE_BYTES);
        let config = WebSocketConfig::default()
            .read_buffer_size(READ_BUFFER_BYTES)
            .max_message_size(limit)
            .max_frame_size(limit);
        let (address, seconds) = (&self.address, CONNECT_SECONDS.min(self.reply_seconds));
        let unreachable = |cause: String| {
            let advice = if address.is_space() {
                "the Space may be asleep; open its page to wake it"
            } else {
                "check the address, and that the server is running"
            };
            Error::of(ErrorKind::Unreachable, format!("{address} could not be reached ({cause}); {advice}"))
        };
        match timeout(
            Duration::from_secs_f64(seconds),
            connect_async_with_config(address.socket_url(), Some(config), true),
        )
        .await
        {
            Ok(Ok((socket, _))) => {
                let (questions, waiting) = mpsc::unbounded_channel();
                tokio::spawn(converse(socket, waiting));
                Ok(Wire { questions, reply_seconds: self.reply_seconds })
            }
            Ok(Err(tungstenite::Error::Http(response))) => Err(address.explain_status(response.status().as_u16())),
            Ok(Err(tungstenite::Error::Io(error))) => Err(unreachable(error.to_string())),
            Ok(Err(error)) => Err(unreachable(error.to_string())),
            Err(_) => Err(unreachable(format!("no answer came in {} s", decimal(seconds, 3)))),
        }
    }

    pub async fn fetch(&self, route: &str) -> Result<Value, Error> {
        let config = Agent::config_builder()
            .max_redirects(0)
            .proxy(None)
            .timeout_global(Some(Duration::from_secs_f64(CONNECT_SECONDS.min(self.reply_seconds))))
            .tls_config(TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).build());
        let (agent, url) = (Agent::from(config.build()), self.address.url_of(route));
        let read =
            move || agent.get(url).call()?.into_body().into_with_config().limit(MAX_MESSAGE_BYTES as u64).read_to_vec();
        let failure = |cause: &dyn ToString| Error::new(format!("/{route} failed ({})", cause.to_string()));
        let bytes = tokio::task::spawn_blocking(read)
            .await
            .map_err(|error| failure(&error))?
            .map_err(|error| failure(&error))?;
        serde_json::from_slice(&bytes).map_err(|error| failure(&error))
    }
}

async fn converse(
    mut socket: WebSocketStream<MaybeTlsStream<TcpStream>>,
    mut questions: mpsc::UnboundedReceiver<Question>,
) {
    // A full server sends its refusal and closes the socket without waiting for a request.
    let (mut asker, mut early) = (None::<oneshot::Sender<_>>, None);
    let mut is_open = true;
    loop {
        tokio::select! {
            question = questions.recv() => {
                let Some((text, sender)) = question else { break };
                if let Some(reply) = early.take().or_else(|| (!is_open).then(|| Err(closed()))) {
                    let _ = sender.send(reply);
                } else {
                    asker = Some(sender);
                    let _ = socket.send(Message::text(text)).await;
                }
            }
            message = socket.next(), if is_open => {
                let reply = match message {
                    Some(Ok(Message::Text(text))) => Ok(text.as_str().to_owned()),
                    Some(Ok(Message::Binary(_))) => Err(Error::new("the server's reply is a binary frame, and OpenEnv's are text")),
                    Some(Err(tungstenite::Error::Capacity(_))) => Err(too_large()),
                    Some(Ok(Message::Close(_)) | Err(_)) | None => Err(closed()),
                    Some(Ok(_)) => continue,
                };
                is_open = reply.is_ok();
                match asker.take() {
                    Some(asker) => drop(asker.send(reply)),
                    None => early = early.or(Some(reply)),
                }
            }
        }
    }
    let _ = timeout(LEAVING_TIME, socket.close(None)).await;
}

impl Wire {
    pub async fn exchange(&self, text: String) -> Result<String, Error> {
        let (sender, reply) = oneshot::channel();
        self.questions.send((text, sender)).map_err(|_| closed())?;
        let reply = timeout(Duration::from_secs_f64(self.reply_seconds), reply).await;
        reply.map_err(|_| silent(self.reply_seconds))?.map_err(|_| closed())?
    }
}

impl Socket for Wire {
    fn ask(&mut self, text: String) -> Pending<'_, String> {
        Box::pin(self.exchange(text))
    }

    fn leave(self: Box<Self>, text: String) -> Pending<'static, ()> {
        Box::pin(async move {
            let _ = timeout(LEAVING_TIME, self.exchange(text)).await;
            Ok(())
        })
    }
}

impl Network for Internet {
    fn connect(&self) -> Pending<'_, Box<dyn Socket>> {
        Box::pin(async { Ok(Box::new(self.open().await?) as _) })
    }

    fn get<'a>(&'a self, route: &'a str) -> Pending<'a, Value> {
        Box::pin(self.fetch(route))
    }

    fn wait(&self, seconds: f64) -> Pending<'_, ()> {
        Box::pin(tokio::time::sleep(Duration::from_secs_f64(seconds)).map(Ok))
    }

    fn now(&self) -> f64 {
        self.started.elapsed().as_secs_f64()
    }
}
