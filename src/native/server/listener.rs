//! Accepts connections, and stops cleanly.

use std::io;
use std::net::{Ipv4Addr, SocketAddr};
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use tokio::net::{TcpListener, TcpSocket, lookup_host};
use tokio::time::{sleep, timeout};
use tracing::{info, warn};

use super::{App, Settings, connection, routes};

/// The backlog is large because a training job opens its sockets all at once.
const BACKLOG: u32 = 4096;
const STOP_TIMEOUT: Duration = Duration::from_secs(3);

pub async fn serve(settings: Settings) -> io::Result<()> {
    let (host, port) = (&settings.host, settings.port);
    let listener = listen(host, port).await.map_err(|error| {
        io::Error::other(format!("cannot listen on {host}, port {port}: {error}. See --host and --port"))
    })?;
    let address = listener.local_addr()?;
    let mut stop = pin!(stop_signal()?);
    raise_file_limit(settings.max_sessions);
    let app = Arc::new(App::new(settings, address.ip().is_loopback()));
    let router = routes::router(&app);
    tokio::spawn(app.clone().expire_idle());
    for local in app.relays.locals() {
        tokio::spawn(local.run());
    }
    announce(&app, address);

    loop {
        tokio::select! {
            () = &mut stop => break,
            accepted = listener.accept() => match accepted {
                Ok((stream, peer)) => drop(app.connections.spawn(connection::serve(stream, peer, router.clone(), app.clone()))),
                Err(error) => {
                    warn!("cannot accept a connection: {error}");
                    app.crowded.notify_waiters();
                    sleep(Duration::from_millis(200)).await;
                }
            },
        }
    }
    drop(listener);
    info!(sessions = app.sessions.count(), "stopping");
    app.stopping.cancel();
    app.connections.close();
    let _ = timeout(STOP_TIMEOUT, app.connections.wait()).await;
    Ok(())
}

async fn listen(host: &str, port: u16) -> io::Result<TcpListener> {
    // `localhost` may resolve to both IPv4 and IPv6. IPv4 is preferred, since every client tries it.
    let addresses = lookup_host((host.trim_matches(['[', ']']), port)).await?;
    let address = addresses.min_by_key(SocketAddr::is_ipv6).ok_or(io::ErrorKind::AddrNotAvailable)?;
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    // On Windows, reusing the address would let two servers share a port.
    socket.set_reuseaddr(cfg!(unix))?;
    socket.bind(address)?;
    socket.listen(BACKLOG)
}

/// Each socket is a file, and the usual limit of 1,024 is far below the session cap.
fn raise_file_limit(max_sessions: usize) {
    match rlimit::increase_nofile_limit(u64::MAX) {
        Ok(limit) if limit > max_sessions as u64 => {}
        Ok(limit) => warn!("this process may open {limit} files, too few for {max_sessions} sessions; see ulimit -n"),
        Err(error) => warn!("cannot raise the limit on open files: {error}"),
    }
}

fn announce(app: &App, address: SocketAddr) {
    info!("listening on http://{address}");
    let local = if address.ip().is_unspecified() { (Ipv4Addr::LOCALHOST, address.port()).into() } else { address };
    info!("environments: http://{local}/envs/<id>, with their routes at http://{local}/docs");
    if let Some(offer) = &app.root {
        info!("{} is also at http://{local}", offer.env.id());
    }
    if app.page.is_missing() {
        warn!("this build has no page; http://{local}/web/ says how to get it")
    } else {
        info!("the playground: http://{local}/web/")
    }
}

/// The handlers are in place once this returns, before anyone is told that the server is up.
#[cfg(unix)]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut terminate, mut interrupt) = (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    })
}

#[cfg(not(unix))]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    Ok(async move {
        interrupt.recv().await;
    })
}
