//! Requests to a sandbox, one at a time and within a time limit. A sandbox that falls silent is ended.

use std::cell::RefCell;
use std::rc::Rc;

use crate::files::python::is_python;
use crate::lab::player::UsersCode;
use futures_channel::mpsc::{UnboundedReceiver, UnboundedSender, unbounded};
use futures_channel::oneshot;
use futures_util::future::LocalBoxFuture;
use futures_util::{FutureExt, StreamExt};
use gloo::events::EventListener;
use serde_json::{Value, json};
use wasm_bindgen::JsCast;
use web_sys::js_sys::{Date, JsString};
use web_sys::{MessageEvent, MessagePort};

use super::frame::{Frame, Language};
use super::task::{Spawned, within};
use crate::backend::python::{Answer, Fault, Sandbox};
use crate::backend::remote::MAX_MESSAGE_BYTES;

const JAVASCRIPT_SECONDS: f64 = 3.0;
/// Python keeps shorter limits itself, and can then name the sandbox. This one is for code that gets round them.
const PYTHON_SECONDS: f64 = 10.0;
/// The limit for one request, however many signs of life it gives.
const REQUEST_SECONDS: f64 = 180.0;
/// The limit for fetching and starting Python.
const PREPARING_SECONDS: f64 = 900.0;

pub struct SandboxPort {
    requests: UnboundedSender<(Value, oneshot::Sender<Answer>)>,
    /// Why the sandbox has ended, if it has.
    ending: Rc<RefCell<Option<Fault>>>,
    _serving: Spawned,
}

/// An interpreter that is started when it is first wanted, and again after it has ended.
#[derive(Default)]
pub struct KeptPython(RefCell<Option<Rc<SandboxPort>>>);

impl KeptPython {
    pub fn sandbox(&self) -> Rc<SandboxPort> {
        let mut kept = self.0.borrow_mut();
        kept.take_if(|sandbox| sandbox.ending.borrow().is_some());
        kept.get_or_insert_with(|| SandboxPort::open(Language::Python)).clone()
    }
}

impl SandboxPort {
    pub fn open(language: Language) -> Rc<Self> {
        let (frame, port) = Frame::open(language).unzip();
        Self::over(port, language, frame)
    }

    pub fn run(self: Rc<Self>, code: &str) -> UsersCode {
        UsersCode::new(json!({"do": "load_policy", "code": code}), is_python(code), self)
    }

    /// `port` is `None` if the browser refused a sandbox. In a worker, the page holds the frame.
    pub fn over(port: Option<MessagePort>, language: Language, frame: Option<Frame>) -> Rc<Self> {
        let ((requests, waiting), ending) = (unbounded(), Rc::new(RefCell::new(None)));
        let own_ending = ending.clone();
        let serving = async move {
            let mut waiting = waiting;
            let fault = match port {
                Some(port) => serve(&port, language, &mut waiting).await,
                None => fatal("this browser does not allow a sandbox here".into()),
            };
            own_ending.replace(Some(fault));
            drop(frame);
        };
        Rc::new(Self { requests, ending, _serving: Spawned::start(serving) })
    }
}

impl Sandbox for SandboxPort {
    fn ask(&self, request: Value) -> LocalBoxFuture<'static, Answer> {
        let ((asker, answer), ending) = (oneshot::channel(), self.ending.clone());
        let _ = self.requests.unbounded_send((request, asker));
        let ended = move |_| {
            let fault = ending.borrow().clone().unwrap_or_else(|| fatal("its sandbox has ended".into()));
            Answer { fault: Some(fault), ..Answer::default() }
        };
        answer.map(|answer| answer.unwrap_or_else(ended)).boxed_local()
    }

    fn now(&self) -> f64 {
        Date::now() / 1000.0
    }
}

/// Returns why the sandbox is of no further use.
async fn serve(
    port: &MessagePort,
    language: Language,
    waiting: &mut UnboundedReceiver<(Value, oneshot::Sender<Answer>)>,
) -> Fault {
    let (sender, mut messages) = unbounded();
    let _listener = EventListener::new(port, "message", move |event| {
        let text = event.unchecked_ref::<MessageEvent>().data().dyn_into::<JsString>().ok();
        let _ = sender
            .unbounded_send(text.filter(|text| text.length() as usize <= 2 * MAX_MESSAGE_BYTES).map(String::from));
    });
    port.start();
    while let Some((request, asker)) = waiting.next().await {
        let _ = port.post_message(&request.to_string().into());
        let answer = match (request["do"].as_str(), language) {
            (Some("prepare"), _) => answer_within(PREPARING_SECONDS, &mut messages).await,
            // Starting a sandbox takes time, and JavaScript's runs no code before the first move.
            (Some("load_policy"), _) | (_, Language::Python) => answer_within(PYTHON_SECONDS, &mut messages).await,
            (_, Language::JavaScript) => answer_within(JAVASCRIPT_SECONDS, &mut messages).await,
        };
        let answer = answer.unwrap_or_else(|cause| Answer { fault: Some(fatal(cause)), ..Answer::default() });
        let ending = answer.fault.clone().filter(|fault| fault.is_fatal);
        let _ = asker.send(answer);
        if let Some(fault) = ending {
            return fault;
        }
    }
    Fault::default()
}

/// An empty message is a sign of life between two moves, and starts the clock again.
async fn answer_within(seconds: f64, messages: &mut UnboundedReceiver<Option<String>>) -> Result<Answer, String> {
    let started = Date::now();
    loop {
        match within(seconds, messages.next()).await.flatten() {
            Some(Some(text)) if text.is_empty() && Date::now() - started < 1000.0 * REQUEST_SECONDS => {}
            Some(Some(text)) if !text.is_empty() => {
                return serde_json::from_str(&text).map_err(|_| "it returned something that cannot be read".into());
            }
            Some(None) => return Err("it returned something too large to read".into()),
            _ => {
                return Err(format!(
                    "it gave no answer for {seconds} seconds, so it may be in an endless loop, or out of memory"
                ));
            }
        }
    }
}

fn fatal(message: String) -> Fault {
    Fault { message, is_fatal: true, ..Fault::default() }
}
