//! The WebSocket itself: its handshake, frames and closing. It does not use axum's, which hides the stream. That is
//! needed to free the buffers that a large message has grown, and to close cleanly after one that is too large.

use std::borrow::Cow;
use std::time::Duration;

use axum::body::{Body, Bytes};
use axum::extract::Request;
use axum::http::StatusCode;
use axum::response::Response;
use futures_util::{SinkExt, StreamExt};
use hyper_util::rt::TokioIo;
use serde_json::Value;
use tokio::io::{self, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::time::timeout;
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::error::CapacityError;
use tokio_tungstenite::tungstenite::handshake::server::create_response_with_body;
use tokio_tungstenite::tungstenite::protocol::frame::coding::CloseCode;
use tokio_tungstenite::tungstenite::protocol::{CloseFrame, Role, WebSocketConfig};
use tokio_tungstenite::tungstenite::{Error, Message};

use super::counted::Counted;
use crate::native::server::refusal::Refusal;
use crate::native::server::too_large;

/// The library's default of 128 kB would be most of a session's memory. Larger messages grow the buffer.
const READ_BUFFER_BYTES: usize = 1024;
const LARGE_MESSAGE_BYTES: usize = 4096;
const CLOSE_TIMEOUT: Duration = Duration::from_secs(2);

pub struct Socket {
    frames: WebSocketStream<Counted>,
    /// The bytes of the frames that have been received, if each message came as one frame.
    bytes_received: usize,
    /// Whether a large message has grown the library's buffers, which never shrink.
    has_grown: bool,
}

pub enum Received {
    Text(Bytes),
    Binary,
    /// A ping or a pong. The server sends no pings: a client that is busy generating could not answer them.
    SignOfLife,
}

pub struct Close(CloseCode, Cow<'static, str>);

impl Close {
    pub const NORMAL: Self = Self(CloseCode::Normal, Cow::Borrowed(""));

    pub fn going_away(reason: &'static str) -> Self {
        Self(CloseCode::Away, reason.into())
    }
}

/// The response that completes the handshake, and a future that gives the socket once the response is sent.
pub fn accept(
    mut request: Request,
    max_message_bytes: usize,
) -> Result<(Response, impl Future<Output = Option<Socket>> + use<>), Refusal> {
    let response = create_response_with_body(&request, Body::empty)
        .map_err(|error| Refusal::new(StatusCode::BAD_REQUEST, format!("this route takes a WebSocket. {error}")))?;
    let upgrade = hyper::upgrade::on(&mut request);
    let config = WebSocketConfig::default()
        .read_buffer_size(READ_BUFFER_BYTES)
        .max_message_size(Some(max_message_bytes))
        .max_frame_size(Some(max_message_bytes));
    let opening = async move {
        let parts = upgrade.await.ok()?.downcast::<TokioIo<TcpStream>>().ok()?;
        Some(Socket::over(Some(parts.io.into_inner()), parts.read_buf.to_vec(), config).await)
    };
    Ok((response, opening))
}

impl Socket {
    /// `early` has been read from the stream already.
    async fn over(stream: Option<TcpStream>, early: Vec<u8>, config: WebSocketConfig) -> Self {
        let stream = Counted { stream, bytes_read: early.len() };
        let frames = WebSocketStream::from_partially_read(stream, early, Role::Server, Some(config)).await;
        Self { frames, bytes_received: 0, has_grown: false }
    }

    pub async fn receive(&mut self) -> Result<Received, Close> {
        // A session that was once sent a word list would keep a buffer of that size. So the socket is made anew, at a
        // moment when the old one holds no bytes that have not been received.
        if self.has_grown && self.bytes_received == self.frames.get_ref().bytes_read {
            let (config, stream) = (*self.frames.get_config(), self.frames.get_mut().stream.take());
            *self = Box::pin(Self::over(stream, Vec::new(), config)).await;
        }
        let message = self.frames.next().await;
        if let Some(Ok(message)) = &message {
            self.bytes_received += frame_bytes(message.len());
            self.has_grown |= message.len() > LARGE_MESSAGE_BYTES;
        }
        match message {
            Some(Ok(Message::Text(text))) => Ok(Received::Text(text.into())),
            Some(Ok(Message::Binary(_))) => Ok(Received::Binary),
            Some(Ok(Message::Close(_))) | None => Err(Close::NORMAL),
            // Flushing the pong before reading on keeps pongs from piling up.
            Some(Ok(_)) => self.frames.flush().await.map(|()| Received::SignOfLife).map_err(|_| Close::NORMAL),
            Some(Err(Error::Capacity(CapacityError::MessageTooLong { max_size, .. }))) => {
                Err(Close(CloseCode::Size, too_large(max_size).into()))
            }
            Some(Err(Error::Utf8(_))) => Err(Close(CloseCode::Invalid, "a text frame must be UTF-8".into())),
            Some(Err(_)) => Err(Close(CloseCode::Protocol, "that is not a valid frame".into())),
        }
    }

    pub async fn send(&mut self, reply: Value) -> Result<(), Close> {
        // `serde_json::to_string` is several times as fast as `Display`.
        let text = serde_json::to_string(&reply).unwrap_or_default();
        drop(reply);
        self.send_text(text).await
    }

    pub async fn send_text(&mut self, text: String) -> Result<(), Close> {
        self.has_grown |= text.len() > LARGE_MESSAGE_BYTES;
        self.frames.send(Message::text(text)).await.map_err(|_| Close::NORMAL)
    }

    /// Closes the socket, then discards what the client is still sending. Otherwise the system would reset the
    /// connection, and the client would never see the reason.
    pub async fn close(mut self, Close(code, reason): Close) {
        let closing = async {
            let _ = self.frames.close(Some(CloseFrame { code, reason: reason.into_owned().into() })).await;
            let _ = self.frames.flush().await;
            let stream = self.frames.get_mut();
            stream.shutdown().await?;
            io::copy(stream, &mut io::sink()).await
        };
        let _ = timeout(CLOSE_TIMEOUT, closing).await;
    }
}

/// The size of a client's frame, by section 5.2 of RFC 6455. Sending a message in pieces only ever takes more.
fn frame_bytes(payload_bytes: usize) -> usize {
    const FLAGS_AND_MASK: usize = 6;
    let length_bytes = match payload_bytes {
        0..=125 => 0,
        126..=0xffff => 2,
        _ => 8,
    };
    FLAGS_AND_MASK + length_bytes + payload_bytes
}
