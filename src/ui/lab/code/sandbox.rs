//! Runs the student's code in a worker of its own. The other end is static/policy-worker.js.

use futures_channel::mpsc::{UnboundedReceiver, unbounded};
use futures_util::StreamExt;
use futures_util::future::{Either, select};
use gloo::events::EventListener;
use gloo::timers::future::TimeoutFuture;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use wasm_bindgen::JsCast;
use web_sys::js_sys::encode_uri_component;
use web_sys::{MessageEvent, Worker};

use crate::engine::Error;
use crate::envs::Entry;
use crate::protocol::{Session, plain_text, shown};

const SCRIPT: &str = include_str!("../../../../static/policy-worker.js");
const TIME_LIMIT_SECONDS: u32 = 3;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Fault {
    pub message: String,
    pub line: Option<usize>,
    /// What it printed before.
    #[serde(default)]
    pub log: Vec<String>,
}

/// Dropping it ends the worker at once, whatever it is doing.
pub struct Sandbox {
    worker: Worker,
    messages: UnboundedReceiver<String>,
    _listener: EventListener,
}

pub struct Call<'a> {
    /// Episodes that are played side by side each have their own copy of the code's variables.
    pub lane: usize,
    /// Whether those start afresh.
    pub is_first: bool,
    pub session: &'a Session,
}

#[derive(Deserialize)]
pub struct Returned {
    /// One for each call.
    pub values: Vec<Value>,
    pub log: Vec<String>,
}

impl Sandbox {
    /// From a `data:` address, which gives it an origin of its own: it cannot reach the page's storage or caches.
    pub fn start(code: &str) -> Result<Self, Fault> {
        let worker = Worker::new(&format!("data:text/javascript;charset=utf-8,{}", encode_uri_component(SCRIPT)))
            .map_err(|_| Error::new("this browser does not allow a Web Worker here"))?;
        let (sender, messages) = unbounded();
        let _listener = EventListener::new(&worker, "message", move |event| {
            drop(sender.unbounded_send(event.unchecked_ref::<MessageEvent>().data().as_string().unwrap_or_default()));
        });
        let _ = worker.post_message(&code.into());
        Ok(Self { worker, messages, _listener })
    }

    pub async fn ask(&mut self, calls: impl Iterator<Item = Call<'_>>) -> Result<Returned, Fault> {
        let calls = calls.map(|Call { lane, is_first, session }| {
            json!([lane, is_first, session.policy_seed(), session.own_observation(), session.legal_actions()])
        });
        let _ = self.worker.post_message(&calls.collect::<Value>().to_string().into());
        loop {
            match select(self.messages.next(), TimeoutFuture::new(1000 * TIME_LIMIT_SECONDS)).await {
                // It is between two calls, so the clock starts again.
                Either::Left((Some(text), _)) if text.is_empty() => {}
                Either::Left((Some(text), _)) => {
                    let fault = || {
                        serde_json::from_str(&text)
                            .unwrap_or_else(|_| Error::new("it returned something that cannot be read").into())
                    };
                    return serde_json::from_str(&text).map_err(|_| fault());
                }
                _ => {
                    return Err(Error::new(format!(
                        "it took over {TIME_LIMIT_SECONDS} seconds for one move, so it may be in an endless loop"
                    ))
                    .into());
                }
            }
        }
    }
}

impl Drop for Sandbox {
    fn drop(&mut self) {
        self.worker.terminate();
    }
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Self { message: error.to_string(), ..Self::default() }
    }
}

/// Plays what the code returned: an action, its short name, or the word for its id. Returns the action in its standard spelling.
pub fn play(env: &Entry, session: &mut Session, value: &Value) -> Result<Value, Error> {
    let action = match value {
        Value::Null => return Err(Error::new("it returned nothing; return one of legalActions")),
        Value::Object(_) => value.clone(),
        other => {
            let id = env.briefing().action_words.iter().position(|word| other == word);
            env.action_named(&id.map_or_else(|| plain_text(other), |id| id.to_string()))
        }
    };
    env.step(session, &action).map_err(|error| error.at(&format!("it returned {}, which was refused", shown(value))))
}
