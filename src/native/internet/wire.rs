//! An open WebSocket to another server.

use std::time::Duration;

use futures_util::{SinkExt, StreamExt};
use tokio::net::TcpStream;
use tokio::sync::{mpsc, oneshot};
use tokio::time::timeout;
use tokio_tungstenite::tungstenite::{self, Message};
use tokio_tungstenite::{MaybeTlsStream, WebSocketStream};

use crate::backend::Pending;
use crate::backend::remote::{Socket, closed, silent, too_large};
use crate::engine::Error;

const LEAVING_TIME: Duration = Duration::from_secs(2);

type Question = (String, oneshot::Sender<Result<String, Error>>);

/// A task holds the socket itself, and answers the server's pings while a player thinks.
pub struct Wire {
    questions: mpsc::UnboundedSender<Question>,
    reply_seconds: f64,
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
    pub fn over(socket: WebSocketStream<MaybeTlsStream<TcpStream>>, reply_seconds: f64) -> Self {
        let (questions, waiting) = mpsc::unbounded_channel();
        tokio::spawn(converse(socket, waiting));
        Self { questions, reply_seconds }
    }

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
