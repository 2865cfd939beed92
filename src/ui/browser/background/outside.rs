//! The real servers and sandboxes, for the page's jobs.

use std::rc::Rc;

use futures_util::future::{LocalBoxFuture, join_all};
use gloo::file::futures::read_as_bytes;
use gloo::file::{Blob, File};
use gloo::timers::future::TimeoutFuture;

use super::frame::Language;
use super::sandbox::{KeptPython, SandboxPort};
use super::socket::Web;
use super::transport::Fetch;
use crate::backend::Pending;
use crate::backend::python::Sandbox;
use crate::backend::remote::Network;
use crate::engine::Error;
use crate::envs::registry::Address;
use crate::files::python::has_ending;
use crate::lab::llm::Transport;
use crate::lab::player::{Code, PrintingPlayer, UsersCode};
use crate::ui::browser::{fetch, files};
use crate::ui::shell::{Dispatch, Message};
use crate::ui::work::{Outside, PolicyFile, ReadFile};
use serde_json::json;

pub struct Browser {
    dispatch: Dispatch,
    for_environment: KeptPython,
    for_policy: KeptPython,
}

impl Browser {
    pub fn new(dispatch: Dispatch) -> Self {
        Self { dispatch, for_environment: KeptPython::default(), for_policy: KeptPython::default() }
    }
}

impl Outside for Browser {
    fn deliver(&self, message: Message) {
        self.dispatch.emit(message);
    }

    fn network(&self, route: Address) -> Rc<dyn Network> {
        Rc::new(Web(route))
    }

    fn transport(&self) -> Box<dyn Transport> {
        Box::new(Fetch)
    }

    fn code(&self, code: &str) -> Box<dyn Code> {
        Box::new(SandboxPort::open(Language::of(code)).run(code))
    }

    /// It gets a new sandbox, so it shares no object with an environment or with another hand-in.
    fn hand_in(&self, file: PolicyFile) -> Box<dyn Code> {
        let language = if has_ending(file.path, &["py"]) { Language::Python } else { Language::JavaScript };
        let request = json!({"do": "load_policy", "code": file.files[file.path], "hand_in": file});
        Box::new(UsersCode::new(request, language == Language::Python, SandboxPort::open(language)))
    }

    /// Python takes seconds to start, so an edit does not start it again.
    fn own_player(&self, code: &str) -> Box<dyn PrintingPlayer> {
        let sandbox = match Language::of(code) {
            Language::Python => self.for_policy.sandbox(),
            Language::JavaScript => SandboxPort::open(Language::JavaScript),
        };
        Box::new(sandbox.run(code).new_player())
    }

    fn kept_python(&self) -> Rc<dyn Sandbox> {
        self.for_environment.sandbox()
    }

    fn new_python(&self) -> Rc<dyn Sandbox> {
        SandboxPort::open(Language::Python)
    }

    fn wait(&self, seconds: f64) -> LocalBoxFuture<'static, ()> {
        Box::pin(TimeoutFuture::new((1000.0 * seconds) as u32))
    }

    fn fetch<'a>(&self, url: &'a str) -> Pending<'a, Vec<u8>> {
        Box::pin(fetch::bytes(url))
    }

    fn chosen_files(&self) -> LocalBoxFuture<'static, Vec<ReadFile>> {
        Box::pin(join_all(files::take().into_iter().map(|file| read(web_sys::File::from(file).into()))))
    }

    fn keep_offline(&self) -> LocalBoxFuture<'static, Result<(), String>> {
        Box::pin(super::frame::keep_offline())
    }
}

async fn read(file: File) -> ReadFile {
    let start = Blob::slice(&file, 0, ReadFile::bytes_wanted(file.size()));
    let bytes = read_as_bytes(&start).await.map(Rc::from).map_err(|error| Error::new(error.to_string()));
    ReadFile { name: file.name(), size: file.size(), bytes }
}
