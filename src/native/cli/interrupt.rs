//! Ctrl-C, for the commands that have something to show for the work that they have done.

use std::{io, process, thread};

use futures_util::FutureExt;
use tokio::signal::ctrl_c;
use tokio_util::sync::CancellationToken;

use super::{INTERRUPTED, remote};

/// The token is cancelled by the first Ctrl-C from now on, and a second ends the program. A thread of its own listens,
/// since a run in this process never waits, and so would never hear it.
pub fn watch() -> io::Result<CancellationToken> {
    let (runtime, token) = (remote::runtime()?, CancellationToken::new());
    let mut first = Box::pin(ctrl_c());
    // The handler is in place once this has been polled.
    let early = {
        let _inside = runtime.enter();
        (&mut first).now_or_never()
    };
    let own = token.clone();
    thread::Builder::new().spawn(move || {
        if early.unwrap_or_else(|| runtime.block_on(first)).is_ok() {
            own.cancel();
            if runtime.block_on(ctrl_c()).is_ok() {
                process::exit(INTERRUPTED.into());
            }
        }
    })?;
    Ok(token)
}

/// The error with which an interrupted command ends.
pub fn error(message: String) -> io::Error {
    io::Error::new(io::ErrorKind::Interrupted, message)
}
