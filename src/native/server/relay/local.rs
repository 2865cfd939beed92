//! A path that is served to the page. Its process is replaced whenever one of its files is saved.

use std::path::PathBuf;
use std::sync::atomic::{AtomicU32, AtomicU64, Ordering};
use std::sync::{Arc, Weak};
use std::time::Duration;

use tokio::sync::watch;
use tracing::{info, warn};

use crate::backend::python::{CLOSE, http_reply, http_request, socket_reply, socket_request};
use crate::backend::remote::{HttpReply, HttpRequest, REPLY_SECONDS};
use crate::engine::Error;
use crate::native::python::{Child, Source, load_failure};
use crate::native::server::work::aside;

const TIME_BETWEEN_LOOKS: Duration = Duration::from_millis(300);

pub struct Local {
    name: String,
    source: Source,
    python: PathBuf,
    version: AtomicU64,
    /// It is `None` while the environment loads. Only [`Local::run`] keeps the process alive.
    loaded: watch::Sender<Option<Result<Weak<Child>, Error>>>,
    sockets_opened: AtomicU32,
}

pub struct LocalSocket {
    child: Weak<Child>,
    number: u32,
}

impl Local {
    pub fn new(name: &str, source: Source, python: PathBuf) -> Self {
        Self {
            name: name.into(),
            version: source.version().into(),
            source,
            python,
            loaded: watch::Sender::new(None),
            sockets_opened: 0.into(),
        }
    }

    /// A page connects again when this changes.
    pub fn version(&self) -> u64 {
        self.version.load(Ordering::Relaxed)
    }

    /// Keeps the latest code running. A save also ends a load that hangs.
    pub async fn run(self: Arc<Self>) {
        loop {
            let version = tokio::select! {
                version = self.next_version() => version,
                () = self.keep_loaded() => self.version(),
            };
            self.loaded.send_replace(None);
            self.version.store(version, Ordering::Relaxed);
        }
    }

    async fn next_version(&self) -> u64 {
        loop {
            tokio::time::sleep(TIME_BETWEEN_LOOKS).await;
            let source = self.source.clone();
            let version = aside(move || source.version()).await;
            if version != self.version() {
                return version;
            }
        }
    }

    /// Ends when the process has, so that another is started. Code that does not load waits for a save.
    async fn keep_loaded(&self) {
        let child = self.load().await;
        self.loaded.send_replace(Some(child.as_ref().map(Arc::downgrade).map_err(Error::clone)));
        while !child.as_ref().is_ok_and(|child| child.has_ended()) {
            tokio::time::sleep(TIME_BETWEEN_LOOKS).await;
        }
    }

    async fn load(&self) -> Result<Arc<Child>, Error> {
        let started = self
            .source
            .request()
            .map_err(|error| error.at(&self.name))
            .and_then(|request| Ok((Child::start(&self.python, REPLY_SECONDS, None)?, request)));
        let (child, request) = started.inspect_err(|error| warn!("{error}"))?;
        match child.request(&request).await.fault {
            Some(fault) => {
                warn!("{}", load_failure(&self.name, &fault));
                Err(Error::new(fault.cause()))
            }
            None => {
                info!("{} is loaded", self.name);
                Ok(child.into())
            }
        }
    }

    async fn child(&self) -> Result<Weak<Child>, Error> {
        let mut loaded = self.loaded.subscribe();
        let outcome = loaded.wait_for(Option::is_some).await.ok().and_then(|outcome| outcome.clone());
        outcome.unwrap_or_else(|| Err(replaced()))
    }

    pub async fn request(&self, request: HttpRequest) -> Result<HttpReply, Error> {
        let asked = self.child().await?.upgrade().ok_or_else(replaced)?.request(&http_request(request));
        http_reply(asked.await)
    }

    pub async fn open(&self) -> Result<LocalSocket, Error> {
        Ok(LocalSocket { child: self.child().await?, number: self.sockets_opened.fetch_add(1, Ordering::Relaxed) })
    }
}

fn replaced() -> Error {
    Error::new("its code has been loaded again")
}

impl LocalSocket {
    pub async fn exchange(&self, text: &str) -> Result<String, Error> {
        let asked = self.child.upgrade().ok_or_else(replaced)?.request(&socket_request(self.number, text));
        socket_reply(asked.await)
    }
}

impl Drop for LocalSocket {
    fn drop(&mut self) {
        drop(self.child.upgrade().map(|child| child.request(&socket_request(self.number, CLOSE))));
    }
}
