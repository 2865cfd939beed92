//! What background work may reach: servers, models, files, and the sandboxes in which users' code runs.

use std::collections::BTreeMap;
use std::rc::Rc;

use futures_util::future::LocalBoxFuture;
use serde::Serialize;

use crate::backend::Pending;
use crate::backend::python::Sandbox;
use crate::backend::remote::Network;
use crate::engine::Error;
use crate::envs::registry::Address;
use crate::files::documents::MAX_RECORD_BYTES;
use crate::files::text;
use crate::lab::check::{Budget, Cutoff};
use crate::lab::llm::{MAX_RESULTS_BYTES, Transport};
use crate::lab::player::{Code, PrintingPlayer};
use crate::record::FileKind;
use crate::ui::shell::Message;

/// All that a job reaches outside the page's state. The tests hand in stand-ins.
pub trait Outside {
    /// Prefer `send`.
    fn deliver(&self, message: Message);

    fn network(&self, route: Address) -> Rc<dyn Network>;
    /// The way to models' endpoints.
    fn transport(&self) -> Box<dyn Transport>;

    /// The policy that `code` defines, in a sandbox of its own.
    fn code(&self, code: &str) -> Box<dyn Code>;
    /// As `code`, for a student's file.
    fn hand_in(&self, file: PolicyFile) -> Box<dyn Code>;

    /// The visitor's own policy, for Play.
    fn own_player(&self, code: &str) -> Box<dyn PrintingPlayer>;
    /// The interpreter that is kept for the visitor's own environment.
    fn kept_python(&self) -> Rc<dyn Sandbox>;
    /// An interpreter that no other code has touched.
    fn new_python(&self) -> Rc<dyn Sandbox>;
    fn wait(&self, seconds: f64) -> LocalBoxFuture<'static, ()>;

    /// A file of the site, or of the server behind it.
    fn fetch<'a>(&self, url: &'a str) -> Pending<'a, Vec<u8>>;

    /// The files that the visitor has just picked or dropped.
    fn chosen_files(&self) -> LocalBoxFuture<'static, Vec<ReadFile>>;

    /// Fetches all that the page could need later, Python included, and keeps it in the browser.
    fn keep_offline(&self) -> LocalBoxFuture<'static, Result<(), String>>;
}

impl dyn Outside + '_ {
    /// Tells the page of something on the way.
    pub fn send(&self, message: impl Into<Message>) {
        self.deliver(message.into());
    }

    /// It ends when a check's usual budget of time does.
    pub async fn out_of_time(&self) -> Cutoff {
        self.wait(Budget::USUAL.seconds).await;
        Cutoff::Time
    }
}

/// One file of a hand-in, which may import or read the others.
#[derive(Clone, Copy, Serialize)]
pub struct PolicyFile<'a> {
    pub files: &'a BTreeMap<String, String>,
    pub path: &'a str,
    /// The name of the policy to play, if it is not the last.
    pub choice: Option<&'a str>,
}

#[derive(Clone)]
pub struct ReadFile {
    pub name: String,
    pub size: u64,
    /// The first [`ReadFile::bytes_wanted`] of them, or why they could not be read.
    pub bytes: Result<Rc<[u8]>, Error>,
}

impl ReadFile {
    /// Of a file that is beyond every limit, this is enough to tell its kind, and so which limit to name.
    pub fn bytes_wanted(size: u64) -> u64 {
        if size > MAX_RESULTS_BYTES as u64 { MAX_RECORD_BYTES as u64 } else { size }
    }

    pub fn holds_results(&self) -> bool {
        let kind = |bytes: &[u8]| FileKind::of(&text::unicode(&bytes[..bytes.len().min(MAX_RECORD_BYTES)]));
        self.bytes.as_ref().is_ok_and(|bytes| kind(bytes) == FileKind::Results)
    }
}
