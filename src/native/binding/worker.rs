//! A thread that holds connections, which can be on only one, and does what Python's calls ask of them.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use std::{process, thread};

use futures_util::future::LocalBoxFuture;
use pyo3::prelude::*;
use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};

use crate::engine::Error;
use crate::native::cli::remote::runtime;

/// Python hears Ctrl-C only when it is asked.
pub const TIME_BETWEEN_LOOKS: Duration = Duration::from_millis(50);

type Job<H> = Box<dyn for<'a> FnOnce(&'a mut Option<H>) -> LocalBoxFuture<'a, ()> + Send>;

/// Dropping it drops what it holds.
pub struct Worker<H> {
    jobs: UnboundedSender<Job<H>>,
    process: u32,
}

impl<H: 'static> Worker<H> {
    /// `open` makes what it is to hold.
    pub fn start(py: Python<'_>, open: impl AsyncFnOnce() -> Result<H, Error> + Send + 'static) -> PyResult<Self> {
        let ((jobs, mut waiting), runtime) = (unbounded_channel::<Job<H>>(), runtime()?);
        thread::Builder::new().spawn(move || {
            // Between jobs the runtime goes on answering servers' pings.
            runtime.block_on(async {
                let mut held = None;
                while let Some(job) = waiting.recv().await {
                    job(&mut held).await;
                }
            });
            runtime.shutdown_background();
        })?;
        let worker = Self { jobs, process: process::id() };
        worker.wait_for(py, async |held: &mut Option<H>| open().await.map(|opened| *held = Some(opened)))?;
        Ok(worker)
    }

    pub fn run<T: Send + 'static>(
        &self,
        py: Python<'_>,
        job: impl AsyncFnOnce(&mut H) -> Result<T, Error> + Send + 'static,
    ) -> PyResult<T> {
        self.wait_for(py, async |held: &mut Option<H>| job(held.as_mut().ok_or_else(closed)?).await)
    }

    /// For work whose end nobody waits for.
    pub fn tell(&self, job: impl FnOnce(&mut H) + Send + 'static) {
        if self.process == process::id() {
            let _ = self.jobs.send(Box::new(|held| Box::pin(async { held.as_mut().map_or((), job) })));
        }
    }

    pub fn close(&self, py: Python<'_>) -> PyResult<()> {
        self.wait_for(py, async |held: &mut Option<H>| {
            *held = None;
            Ok(())
        })
    }

    fn wait_for<T: Send + 'static>(
        &self,
        py: Python<'_>,
        job: impl AsyncFnOnce(&mut Option<H>) -> Result<T, Error> + Send + 'static,
    ) -> PyResult<T> {
        if self.process != process::id() {
            return Err(Error::new("it was made in another process; make it again in this one").into());
        }
        let (sender, outcome) = mpsc::channel();
        let _ = self.jobs.send(Box::new(|held| Box::pin(async move { drop(sender.send(job(held).await)) })));
        py.detach(move || {
            loop {
                match outcome.recv_timeout(TIME_BETWEEN_LOOKS) {
                    Ok(outcome) => return Ok(outcome?),
                    Err(RecvTimeoutError::Timeout) => Python::attach(|py| py.check_signals())?,
                    Err(RecvTimeoutError::Disconnected) => return Err(closed().into()),
                }
            }
        })
    }
}

fn closed() -> Error {
    Error::new("it has been closed")
}
