//! Where episodes run. A [`Backend`] starts an environment's episodes, and players speak to each [`Session`] in JSON.

mod local;
#[cfg(feature = "cli")]
pub(crate) mod openenv;
#[cfg(feature = "full")]
pub(crate) mod python;
#[cfg(feature = "full")]
pub(crate) mod remote;
mod session;

#[cfg(feature = "full")]
use std::future::poll_fn;
use std::pin::Pin;
#[cfg(feature = "full")]
use std::task::Poll;

pub(crate) use local::{LocalBackend, LocalSession};
pub(crate) use session::Session;

use crate::engine::Error;
use crate::engine::json::Options;

/// An answer that may be slow to come, and may be a failure.
pub(crate) type Pending<'a, T> = Pin<Box<dyn Future<Output = Result<T, Error>> + 'a>>;

/// Lets other work on this thread go first, which work that never waits would not allow.
#[cfg(feature = "full")]
pub(crate) async fn make_way() {
    let mut has_waited = false;
    poll_fn(|context| {
        if std::mem::replace(&mut has_waited, true) {
            return Poll::Ready(());
        }
        context.waker().wake_by_ref();
        Poll::Pending
    })
    .await
}

/// An environment under one set of options, ready to start episodes.
pub(crate) trait Backend {
    fn reset<'a>(&'a self, start: &'a Start) -> Pending<'a, Box<dyn Session>>;

    /// How many sessions may be open at once. It may change during a run.
    fn most_sessions(&self) -> usize {
        usize::MAX
    }

    /// Whether one seed gives one episode.
    fn heeds_seed(&self) -> bool {
        true
    }

    /// Frees what it holds elsewhere, so that the next client finds room.
    fn close(&self) -> Pin<Box<dyn Future<Output = ()> + '_>> {
        Box::pin(async {})
    }
}

/// What tells one episode of a backend from another.
#[derive(Clone, Default)]
pub(crate) struct Start {
    pub seed: u64,
    /// Options to lay over the backend's own.
    pub options: Options,
}
