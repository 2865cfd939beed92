//! The real servers and sandboxes, for the page's jobs.

use std::rc::Rc;

use gloo::timers::future::TimeoutFuture;

use super::code::UsersCode;
use super::frame::Language;
use super::line::{KeptPython, Line};
use super::socket::Web;
use super::transport::Fetch;
use crate::backend::remote::Network;
use crate::envs::registry::Address;
use crate::lab::llm::Transport;
use crate::ui::work::{Outside, Sandbox};

#[derive(Default)]
pub struct Browser {
    for_environment: KeptPython,
    for_policy: KeptPython,
}

impl Browser {
    /// For the visitor's own policy in Play. Python takes seconds to start, so an edit does not start it again.
    pub fn own_code(&self, code: &str) -> UsersCode {
        match Language::of(code) {
            Language::Python => UsersCode::start(code, self.for_policy.line()),
            Language::JavaScript => self.code(code),
        }
    }
}

impl Outside for Browser {
    type Code = UsersCode;

    fn network(&self, route: Address) -> Rc<dyn Network> {
        Rc::new(Web(route))
    }

    fn transport(&self) -> impl Transport {
        Fetch::default()
    }

    fn code(&self, code: &str) -> UsersCode {
        UsersCode::start(code, Line::open(Language::of(code)))
    }

    fn kept_python(&self) -> Rc<dyn Sandbox> {
        self.for_environment.line()
    }

    fn new_python(&self) -> Rc<dyn Sandbox> {
        Line::open(Language::Python)
    }

    async fn wait(&self, seconds: f64) {
        TimeoutFuture::new((1000.0 * seconds) as u32).await;
    }
}
