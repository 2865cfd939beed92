//! Stand-ins for servers and sandboxes. No JavaScript or Python runs here.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::future::ready;
use std::rc::Rc;
use std::task::Poll;

use futures_util::FutureExt;
use futures_util::future::LocalBoxFuture;
use serde_json::{Value, json};

use crate::backend::openenv::InProcess;
use crate::backend::python::{Answer, Fault, Sandbox};
use crate::backend::remote::testing::{StandIn, at_once};
use crate::backend::remote::{HttpRequest, Network, Socket};
use crate::backend::{Pending, Session};
use crate::engine::Error;
use crate::engine::json::{Options, members};
use crate::envs::built_in;
use crate::envs::registry::Address;
use crate::lab::llm::Transport;
use crate::lab::llm::testing::StandInModel;
use crate::lab::player::{Code, Contents, Failure, Move, Player, PrintingPlayer};
use crate::testing::find;
use crate::ui::shell::Message;
use crate::ui::work::{Outside, PolicyFile, ReadFile};

#[derive(Default)]
pub struct StandIns {
    /// What answers at any server's address.
    pub server: Option<StandIn>,
    pub model_says: &'static str,
    pub model_requests: Rc<Cell<usize>>,
    /// The text of the lesson called `own`.
    pub own_lesson: String,
    /// Whether the next wait ends at once. Any other never ends.
    pub is_time_up: Rc<Cell<bool>>,
    pub files: Vec<ReadFile>,
    pub messages: RefCell<Vec<Message>>,
}

impl Outside for StandIns {
    fn deliver(&self, message: Message) {
        self.messages.borrow_mut().push(message);
    }

    fn network(&self, _route: Address) -> Rc<dyn Network> {
        Rc::new(self.server.clone().expect("no server may be contacted"))
    }

    fn transport(&self) -> Box<dyn Transport> {
        let (requests, says) = (self.model_requests.clone(), self.model_says);
        Box::new(StandInModel(move |_: &str| {
            requests.update(|count| count + 1);
            says.into()
        }))
    }

    fn code(&self, code: &str) -> Box<dyn Code> {
        Box::new(StandInCode(code.into()))
    }

    fn hand_in(&self, PolicyFile { files, path, choice }: PolicyFile) -> Box<dyn Code> {
        Box::new(StandInCode(choice.unwrap_or(&files[path]).into()))
    }

    fn own_player(&self, code: &str) -> Box<dyn PrintingPlayer> {
        Box::new(StandInCode(code.into()))
    }

    fn kept_python(&self) -> Rc<dyn Sandbox> {
        self.new_python()
    }

    fn new_python(&self) -> Rc<dyn Sandbox> {
        Rc::new(StandInPython::default())
    }

    fn wait(&self, _seconds: f64) -> LocalBoxFuture<'static, ()> {
        let is_time_up = self.is_time_up.clone();
        std::future::poll_fn(move |_| if is_time_up.take() { Poll::Ready(()) } else { Poll::Pending }).boxed_local()
    }

    fn fetch<'a>(&self, url: &'a str) -> Pending<'a, Vec<u8>> {
        let own = (url == "lessons/own.json").then(|| self.own_lesson.clone().into_bytes());
        let stored = || std::fs::read(format!("static/{url}")).map_err(|error| Error::new(error.to_string()));
        ready(own.map_or_else(stored, Ok)).boxed_local()
    }

    fn chosen_files(&self) -> LocalBoxFuture<'static, Vec<ReadFile>> {
        ready(self.files.clone()).boxed_local()
    }

    fn keep_offline(&self) -> LocalBoxFuture<'static, Result<(), String>> {
        ready(Ok(())).boxed_local()
    }
}

/// The "code" is the name of a built-in policy, or else the short name of one action. A hand-in may have one on each
/// line, and there a line that starts with `Cell` is a note.
pub struct StandInCode(pub String);

impl Code for StandInCode {
    fn contents(&self) -> LocalBoxFuture<'_, Result<Contents, Fault>> {
        let (notes, policies) = self.0.lines().map(String::from).partition(|line| line.starts_with("Cell"));
        ready(Ok(Contents { policies, notes })).boxed_local()
    }

    fn player(&self) -> Box<dyn Player> {
        Box::new(Self(self.0.trim().lines().last().unwrap_or_default().into()))
    }

    fn lanes(&self) -> usize {
        50
    }
}

impl PrintingPlayer for StandInCode {
    fn log(&self) -> Vec<String> {
        Vec::new()
    }
}

impl Player for StandInCode {
    fn choose<'a>(&'a mut self, session: &'a dyn Session, _refusals: u32) -> LocalBoxFuture<'a, Result<Move, Failure>> {
        let env = session.env();
        let policy = built_in().find(env.id()).and_then(|own| own.policy(&self.0, None)).ok();
        let choice = policy.and_then(|policy| session.episode().choice(&policy));
        ready(Ok(Move::Act(choice.unwrap_or_else(|| env.action_named(&self.0))))).boxed_local()
    }
}

/// Its "Python" is the options of grid_world, as JSON. Any other text fails to load, at line 1. With the option
/// `fails`, every step raises an error.
#[derive(Default)]
struct StandInPython {
    game: RefCell<Option<(InProcess, bool)>>,
    sockets: RefCell<HashMap<u64, Box<dyn Socket>>>,
}

impl StandInPython {
    fn answer(&self, request: &Value) -> Result<Value, Error> {
        match request["do"].as_str().unwrap() {
            "load_environment" => {
                let code = request["files"].as_object().unwrap().values().next().unwrap().as_str().unwrap();
                let mut options = members(serde_json::from_str(code).map_err(|_| Error::new("SyntaxError"))?);
                let fails = options.remove("fails").is_some();
                let game = InProcess::new(find("grid_world"), Options::from(options), Box::new(|| 0.0));

                self.game.replace(Some((game, fails)));
                Ok(json!({"notes": []}))
            }
            "http" if request["route"] == "metadata" => Ok(json!({"status": 200, "body": {"name": "Grid"}})),
            "http" => {
                let sent = HttpRequest::get(request["route"].as_str().unwrap());
                let reply = at_once(self.game.borrow().as_ref().unwrap().0.send(sent))?;
                Ok(json!({"status": reply.status, "body": reply.body}))
            }
            "socket" => {
                let (game, mut sockets) = (self.game.borrow(), self.sockets.borrow_mut());
                let ((game, fails), text) = (game.as_ref().unwrap(), request["text"].as_str().unwrap());
                let socket = sockets
                    .entry(request["number"].as_u64().unwrap())
                    .or_insert_with(|| at_once(game.connect()).unwrap());
                match text {
                    _ if text.contains("close") => Ok("".into()),
                    _ if *fails && text.contains("step") => Err(Error::new("ZeroDivisionError")),
                    _ => at_once(socket.ask(text.into())).map(Value::from),
                }
            }
            "export" => Ok(json!({"name": "grid", "files": {"README.md": ""}})),
            _ => Ok(Value::Null),
        }
    }
}

impl Sandbox for StandInPython {
    fn ask(&self, request: Value) -> LocalBoxFuture<'static, Answer> {
        let answer = match self.answer(&request) {
            Ok(value) => Answer { value, ..Answer::default() },
            Err(error) => Answer { fault: Some(Fault { line: Some(1), ..error.into() }), ..Answer::default() },
        };
        ready(answer).boxed_local()
    }

    fn now(&self) -> f64 {
        0.0
    }
}
