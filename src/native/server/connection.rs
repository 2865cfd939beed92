//! One HTTP connection, which is closed when its client does nothing with it.

use std::net::SocketAddr;
use std::pin::pin;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use axum::Router;
use futures_util::FutureExt;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::TcpStream;
use tokio::time::{Instant, sleep_until};
use tracing::debug;

use super::{App, locked};

/// The time allowed for a request's headers, which also limits idle connections. It outlasts proxies' idle limits.
const HEADER_TIMEOUT: Duration = Duration::from_secs(75);
const MOST_HEADER_BYTES: usize = 64 * 1024;

/// When the connection was opened or last answered. It is `None` while a request is being handled.
type IdleSince = Arc<Mutex<Option<Instant>>>;

pub async fn serve(stream: TcpStream, peer: SocketAddr, router: Router, app: Arc<App>) {
    let _ = stream.set_nodelay(true);
    let (router, idle_since) = (TowerToHyperService::new(router), IdleSince::new(Some(Instant::now()).into()));
    let service = service_fn(|mut request: hyper::Request<_>| {
        debug!(%peer, method = %request.method(), path = request.uri().path(), "request");
        request.extensions_mut().insert(peer.ip());
        let idle_since = idle_since.clone();
        *locked(&idle_since) = None;
        router.call(request).inspect(move |_| *locked(&idle_since) = Some(Instant::now()))
    });
    let mut builder = http1::Builder::new();
    builder.timer(TokioTimer::new()).header_read_timeout(HEADER_TIMEOUT).max_buf_size(MOST_HEADER_BYTES);
    let mut serving = pin!(builder.serve_connection(TokioIo::new(stream), service).with_upgrades());
    let outcome = tokio::select! {
        outcome = serving.as_mut() => outcome,
        () = falling_idle(&app, &idle_since) => return debug!(%peer, "closed an idle connection"),
        () = app.stopping.cancelled() => {
            serving.as_mut().graceful_shutdown();
            serving.await
        }
    };
    if let Err(error) = outcome {
        debug!(%peer, "connection ended: {error}");
    }
}

/// This covers a client that sends nothing, one that stops in its headers, and one that never reads its answer.
async fn falling_idle(app: &App, idle_since: &IdleSince) {
    loop {
        let before = *locked(idle_since);
        let since = before.unwrap_or_else(Instant::now);
        tokio::select! {
            () = sleep_until(since + app.idle_timeout) => {}
            () = app.crowded_out(since) => {}
        }
        if before.is_some() && *locked(idle_since) == before {
            return;
        }
    }
}
