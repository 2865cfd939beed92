//! Runs the visitor's code in a worker of its own, as a [`Player`]. The other end is static/policy-worker.js.

use std::cell::RefCell;
use std::rc::Rc;

use futures_channel::mpsc::{UnboundedReceiver, UnboundedSender, unbounded};
use futures_channel::oneshot;
use futures_util::StreamExt;
use futures_util::future::{Either, select};
use gloo::events::EventListener;
use gloo::timers::future::TimeoutFuture;
use serde::Deserialize;
use serde_json::{Value, json};
use wasm_bindgen::JsCast;
use web_sys::js_sys::encode_uri_component;
use web_sys::{MessageEvent, Worker};

use super::task::Spawned;
use crate::backend::Session;
use crate::engine::{Error, Stream};
use crate::json::{plain_text, shown};
use crate::player::{Move, Player};
use crate::ui::work::{CODE_LANES, Fault};

const SCRIPT: &str = include_str!("../../../../static/policy-worker.js");
const TIME_LIMIT_SECONDS: u32 = 3;

/// What one call returned, and what the calls of its batch printed.
type Answer = Result<(Value, Rc<[String]>), Fault>;

/// Dropping it, and its players, ends the worker whatever it is doing.
pub struct Sandbox {
    calls: UnboundedSender<(Value, oneshot::Sender<Answer>)>,
    /// Episodes that are played side by side each have a lane, with its own copy of the code's variables.
    is_lane_taken: RefCell<Vec<bool>>,
    _serving: Spawned,
}

pub struct CodePlayer {
    sandbox: Rc<Sandbox>,
    lane: usize,
    /// What the latest call returned and printed. Before the first, the lane's variables start afresh.
    latest: Option<(Value, Rc<[String]>)>,
}

struct CodeWorker {
    worker: Worker,
    messages: UnboundedReceiver<String>,
    _listener: EventListener,
}

#[derive(Deserialize)]
struct Returned {
    /// There is one for each call.
    values: Vec<Value>,
    log: Vec<String>,
}

impl Sandbox {
    /// The calls that are waiting when the worker is free travel to it in one message.
    pub fn start(code: &str) -> Result<Rc<Self>, Fault> {
        let (mut worker, (calls, waiting)) =
            (CodeWorker::start(code)?, unbounded::<(Value, oneshot::Sender<Answer>)>());
        let serve = async move {
            let mut batches = waiting.ready_chunks(CODE_LANES);
            while let Some(batch) = batches.next().await {
                let (calls, askers): (Vec<Value>, Vec<_>) = batch.into_iter().unzip();
                let mut returned =
                    worker.ask(calls).await.map(|Returned { values, log }| (values.into_iter(), Rc::from(log)));
                for asker in askers {
                    let answer =
                        returned.as_mut().map(|(values, log)| (values.next().unwrap_or_default(), Rc::clone(log)));
                    let _ = asker.send(answer.map_err(|fault| fault.clone()));
                }
            }
        };
        Ok(Rc::new(Self { calls, is_lane_taken: RefCell::default(), _serving: Spawned::start(serve) }))
    }

    /// A player for one episode.
    pub fn player(self: &Rc<Self>) -> CodePlayer {
        let mut is_taken = self.is_lane_taken.borrow_mut();
        let lane = is_taken.iter().position(|is_taken| !is_taken).unwrap_or(is_taken.len());
        let lanes = is_taken.len().max(lane + 1);
        is_taken.resize(lanes, true);
        is_taken[lane] = true;
        CodePlayer { sandbox: Rc::clone(self), lane, latest: None }
    }
}

impl CodePlayer {
    /// What the code printed during its latest move.
    pub fn log(&self) -> Vec<String> {
        self.latest.as_ref().map(|(_, log)| log.to_vec()).unwrap_or_default()
    }

    fn refusal(&self, error: Error) -> Fault {
        Fault { log: self.log(), is_refusal: true, ..error.into() }
    }
}

impl Player for CodePlayer {
    type Failure = Fault;

    /// The code may return an action, its short name, or the word for its id.
    async fn choose(&mut self, session: &dyn Session) -> Result<Move, Fault> {
        let (progress, env) = (session.progress(), session.description());
        let seed = Stream::for_policy(progress.seed, progress.step_count).next_seed() as u32;
        let call = json!([self.lane, self.latest.is_none(), seed, session.observation(), session.legal_actions()]);
        let (asker, answer) = oneshot::channel();
        let _ = self.sandbox.calls.unbounded_send((call, asker));
        let (returned, _) = self.latest.insert(answer.await.map_err(|_| Error::new("its worker has ended"))??);
        Ok(Move::Act(match &*returned {
            Value::Null => return Err(self.refusal(Error::new("it returned nothing; return one of legalActions"))),
            Value::Object(_) => returned.clone(),
            other => {
                let id = env.action_words.iter().position(|word| other == word);
                env.action_named(&id.map_or_else(|| plain_text(other), |id| id.to_string()))
            }
        }))
    }

    fn hear(&mut self, outcome: Result<&Value, Error>, _session: &dyn Session) -> Result<(), Fault> {
        outcome.map(drop).map_err(|error| {
            let returned = self.latest.as_ref().map(|(returned, _)| shown(returned)).unwrap_or_default();
            self.refusal(error.at(&format!("it returned {returned}, which was refused")))
        })
    }
}

impl Drop for CodePlayer {
    fn drop(&mut self) {
        self.sandbox.is_lane_taken.borrow_mut()[self.lane] = false;
    }
}

impl CodeWorker {
    /// It starts from a `data:` address, which gives it an origin of its own: it cannot reach the page's storage or caches.
    fn start(code: &str) -> Result<Self, Fault> {
        let worker = Worker::new(&format!("data:text/javascript;charset=utf-8,{}", encode_uri_component(SCRIPT)))
            .map_err(|_| Error::new("this browser does not allow a Web Worker here"))?;
        let (sender, messages) = unbounded();
        let _listener = EventListener::new(&worker, "message", move |event| {
            drop(sender.unbounded_send(event.unchecked_ref::<MessageEvent>().data().as_string().unwrap_or_default()));
        });
        let _ = worker.post_message(&code.into());
        Ok(Self { worker, messages, _listener })
    }

    async fn ask(&mut self, calls: Vec<Value>) -> Result<Returned, Fault> {
        let _ = self.worker.post_message(&Value::from(calls).to_string().into());
        loop {
            match select(self.messages.next(), TimeoutFuture::new(1000 * TIME_LIMIT_SECONDS)).await {
                // The worker is between two calls, so the clock starts again.
                Either::Left((Some(text), _)) if text.is_empty() => {}
                Either::Left((Some(text), _)) => {
                    let unreadable = |_| Error::new("it returned something that cannot be read").into();
                    return serde_json::from_str(&text)
                        .map_err(|_| serde_json::from_str(&text).unwrap_or_else(unreadable));
                }
                _ => {
                    let cause = format!(
                        "it took over {TIME_LIMIT_SECONDS} seconds for one move, so it may be in an endless loop"
                    );
                    return Err(Error::new(cause).into());
                }
            }
        }
    }
}

impl Drop for CodeWorker {
    fn drop(&mut self) {
        self.worker.terminate();
    }
}
