//! Keeps slow work off the threads that answer everyone's steps.

use std::num::NonZero;
use std::{panic, thread};

use tokio::sync::{Semaphore, SemaphorePermit};

/// A message up to this size takes well under a millisecond to handle, unless it resets with options.
const SMALL_MESSAGE_BYTES: usize = 4096;
/// Messages above this size wait their turn, since parsing many at once would take too much memory.
const HUGE_MESSAGE_BYTES: usize = 32 * 1024;

pub struct Workshop {
    turns_for_huge_messages: Semaphore,
}

/// The handling of one message.
pub struct Job<'a> {
    is_large: bool,
    _turn: Option<SemaphorePermit<'a>>,
}

impl Default for Workshop {
    fn default() -> Self {
        Self { turns_for_huge_messages: Semaphore::new(thread::available_parallelism().map_or(1, NonZero::get)) }
    }
}

impl Workshop {
    pub async fn admit(&self, message_bytes: usize) -> Job<'_> {
        let turn =
            if message_bytes > HUGE_MESSAGE_BYTES { self.turns_for_huge_messages.acquire().await.ok() } else { None };
        Job { is_large: message_bytes > SMALL_MESSAGE_BYTES, _turn: turn }
    }
}

impl Job<'_> {
    /// Runs work whose cost grows with the message's size: in place if the message is small, or else [`aside`].
    pub async fn run<T: Send + 'static>(&self, work: impl FnOnce() -> T + Send + 'static) -> T {
        if self.is_large { aside(work).await } else { work() }
    }
}

/// Runs `work` on a thread of its own, so that it does not hold up other requests.
pub async fn aside<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> T {
    match tokio::task::spawn_blocking(work).await.map_err(|error| error.try_into_panic()) {
        Ok(outcome) => outcome,
        Err(Ok(cause)) => panic::resume_unwind(cause),
        // The server is exiting.
        Err(Err(_)) => std::future::pending().await,
    }
}
