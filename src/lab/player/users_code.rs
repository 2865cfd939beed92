//! A policy that a user wrote, as a [`Player`]. The other end is static/policy-worker.js for JavaScript, and
//! python/page/playground/policy.py for Python.

use std::cell::RefCell;
use std::rc::Rc;

use futures_channel::oneshot;
use futures_util::FutureExt;
use futures_util::future::{LocalBoxFuture, Shared};
use serde_json::{Value, json};

use super::{CODE_NAME, Code, Contents, Failure, Move, Player, PrintingPlayer};
use crate::backend::python::{Fault, Sandbox, prepare};
use crate::backend::{Session, make_way};
use crate::engine::json::{plain_text, shown};
use crate::engine::{Error, Stream};

/// JavaScript plays this many episodes side by side, since a message to its worker costs far more than a step.
const JAVASCRIPT_LANES: usize = 50;

/// What one call returned, and what the calls of its batch printed.
type Answer = Result<(Value, Rc<[String]>), Fault>;

/// Dropping it, and its players, ends a sandbox that nothing else holds.
#[derive(Clone)]
pub struct UsersCode {
    running: Rc<Running>,
    pub name: String,
}

struct Running {
    sandbox: Rc<dyn Sandbox>,
    is_python: bool,
    loaded: Shared<LocalBoxFuture<'static, Result<Contents, Fault>>>,
    /// What the code printed while it loaded, until its first move.
    printed: Rc<RefCell<Vec<String>>>,
    /// The calls that have not been sent yet.
    calls: RefCell<Vec<(Value, oneshot::Sender<Answer>)>>,
    /// Episodes that are played side by side each have a lane, with its own copy of the code's variables.
    is_lane_taken: RefCell<Vec<bool>>,
}

pub struct CodePlayer {
    running: Rc<Running>,
    lane: usize,
    /// What the latest call returned and printed. Before the first, the episode starts afresh.
    latest: Option<(Value, Rc<[String]>)>,
}

impl UsersCode {
    /// `request` is the one that loads it, and has its `code`. It is sent when the code is first needed.
    pub fn new(request: Value, is_python: bool, sandbox: Rc<dyn Sandbox>) -> Self {
        let printed = Rc::<RefCell<_>>::default();
        let (own_sandbox, own_printed) = (sandbox.clone(), printed.clone());
        let load = async move {
            if is_python {
                let files = request["hand_in"]["files"].as_object().into_iter().flat_map(|files| files.values());
                prepare(&*own_sandbox, Vec::new(), files.chain([&request["code"]]).filter_map(Value::as_str)).await?;
            }
            let (contents, log) = own_sandbox.ask(request).await.into_result()?;
            own_printed.replace(log);
            Ok(serde_json::from_value(contents).unwrap_or_default())
        };
        let (loaded, calls, is_lane_taken) = (load.boxed_local().shared(), RefCell::default(), RefCell::default());
        Self {
            running: Rc::new(Running { sandbox, is_python, loaded, printed, calls, is_lane_taken }),
            name: CODE_NAME.into(),
        }
    }

    pub fn new_player(&self) -> CodePlayer {
        let mut is_taken = self.running.is_lane_taken.borrow_mut();
        let lane = is_taken.iter().position(|is_taken| !is_taken).unwrap_or(is_taken.len());
        let lanes = is_taken.len().max(lane + 1);
        is_taken.resize(lanes, true);
        is_taken[lane] = true;
        CodePlayer { running: Rc::clone(&self.running), lane, latest: None }
    }
}

impl Running {
    /// The calls that the lanes make at one moment travel in one message, which the first of them sends.
    async fn call(&self, call: Value) -> Answer {
        self.loaded.clone().await?;
        let (asker, answer) = oneshot::channel();
        self.calls.borrow_mut().push((call, asker));
        if !self.is_python {
            make_way().await;
        }
        let (calls, askers): (Vec<Value>, Vec<_>) = self.calls.take().into_iter().unzip();
        if !calls.is_empty() {
            let mut answer = self.sandbox.ask(json!({"do": "choose", "calls": calls})).await;
            answer.log.splice(..0, self.printed.take());
            let returned = answer.into_result().map(|(values, log)| (values, Rc::from(log)));
            for (position, asker) in askers.into_iter().enumerate() {
                let answer = returned.as_ref().map(|(values, log)| (values[position].clone(), Rc::clone(log)));
                let _ = asker.send(answer.map_err(Fault::clone));
            }
        }
        answer.await.map_err(|_| Error::new("its sandbox has ended"))?
    }
}

impl Code for UsersCode {
    fn name(&self) -> &str {
        &self.name
    }

    fn contents(&self) -> LocalBoxFuture<'_, Result<Contents, Fault>> {
        self.running.loaded.clone().boxed_local()
    }

    fn player(&self) -> Box<dyn Player> {
        Box::new(self.new_player())
    }

    /// One instance of a Python policy plays the whole run, as in the OpenEnv course.
    fn lanes(&self) -> usize {
        if self.running.is_python { 1 } else { JAVASCRIPT_LANES }
    }
}

impl PrintingPlayer for CodePlayer {
    fn log(&self) -> Vec<String> {
        self.latest.as_ref().map(|(_, log)| log.to_vec()).unwrap_or_default()
    }
}

impl CodePlayer {
    /// The code may return an action, its short name, or the word for its id.
    async fn call(&mut self, session: &dyn Session, refusals: u32) -> Result<Move, Fault> {
        let (progress, env, episode) = (session.progress(), session.env(), session.episode());
        let mut stream = Stream::for_policy(progress.seed, progress.step_count);
        // Code that draws at random gets other numbers after each refusal.
        let seed = (0..=refusals).fold(0, |_, _| stream.next_seed() as u32);
        let call = json!([
            self.lane,
            self.latest.is_none(),
            seed,
            episode.own_observation(),
            episode.legal_actions(),
            progress.reward
        ]);
        let (returned, _) = self.latest.insert(self.running.call(call).await?);
        Ok(Move::Act(match &*returned {
            Value::Null => {
                return Err(Fault { log: self.log(), ..Error::new("it returned nothing; return an action").into() });
            }
            Value::Object(_) => returned.clone(),
            other => {
                let id = env.action_words.iter().position(|word| other == word);
                env.action_named(&id.map_or_else(|| plain_text(other), |id| id.to_string()))
            }
        }))
    }
}

impl Player for CodePlayer {
    fn choose<'a>(&'a mut self, session: &'a dyn Session, refusals: u32) -> LocalBoxFuture<'a, Result<Move, Failure>> {
        Box::pin(async move { Ok(self.call(session, refusals).await?) })
    }

    fn explain(&self, refusal: Error) -> Error {
        let returned = self.latest.as_ref().map(|(returned, _)| shown(returned)).unwrap_or_default();
        refusal.at(&format!("it returned {returned}, which was refused"))
    }
}

impl Drop for CodePlayer {
    fn drop(&mut self) {
        self.running.is_lane_taken.borrow_mut()[self.lane] = false;
    }
}
