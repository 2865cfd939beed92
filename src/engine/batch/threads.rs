//! The threads that share a batch's step. A forked child has none of its parent's, so it starts its own.

use std::sync::atomic::{AtomicU32, Ordering};

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::engine::Error;

/// How many forks lie between the first process and this one. Reading it costs far less than asking for the process id.
static FORKS: AtomicU32 = AtomicU32::new(0);

/// Must be called in the child of every fork.
pub fn note_fork() {
    FORKS.fetch_add(1, Ordering::Relaxed);
}

pub struct Threads {
    /// `None` if the caller's thread is the only one.
    pool: Option<ThreadPool>,
    count: usize,
    forks: u32,
}

impl Threads {
    pub fn start(count: usize) -> Result<Self, Error> {
        let pool = (count > 1).then(|| ThreadPoolBuilder::new().num_threads(count).build()).transpose();
        let pool = pool.map_err(|error| Error::new(format!("the threads cannot be started: {error}")))?;
        Ok(Self { pool, count, forks: FORKS.load(Ordering::Relaxed) })
    }

    /// As many threads again.
    pub fn renewed(&self) -> Result<Self, Error> {
        Self::start(self.count)
    }

    /// Whether they were started before a fork that made this process.
    #[inline]
    pub fn are_inherited(&self) -> bool {
        self.forks != FORKS.load(Ordering::Relaxed)
    }

    pub fn pool(&self) -> Option<&ThreadPool> {
        self.pool.as_ref()
    }
}

impl Drop for Threads {
    fn drop(&mut self) {
        // Stopping a pool takes locks, and the parent's threads may have held them at the fork.
        if self.are_inherited() {
            std::mem::forget(self.pool.take());
        }
    }
}
