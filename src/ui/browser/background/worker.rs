//! Both ends of a worker: the page's handle on it, and the service that runs inside it.

use gloo::events::EventListener;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::spawn_local;
use web_sys::js_sys::{Array, Date};
use web_sys::{DedicatedWorkerGlobalScope, ErrorEvent, MessageEvent, WorkerOptions, WorkerType};
use yew::Callback;

use super::frame::{Frame, Language};
use super::sandbox::SandboxPort;
use crate::ui::browser::boot::BUILD_STAMP;
use crate::ui::compare::evaluate;
use crate::ui::learn::{learn, train_on_game};
use crate::ui::work::{Job, Reply};

/// Dropping it ends the worker at once, whatever it is doing.
pub struct Worker {
    /// It is `None` if the browser refused to start one.
    running: Option<(web_sys::Worker, [EventListener; 2])>,
    /// The sandbox of the code that its job plays.
    frame: Option<Frame>,
}

impl Worker {
    pub fn start(on_reply: Callback<Reply>) -> Self {
        let options = WorkerOptions::new();
        options.set_type(WorkerType::Module);
        let Ok(worker) = web_sys::Worker::new_with_options(&format!("worker.js?v={BUILD_STAMP}"), &options) else {
            on_reply.emit(Reply::Failed("this browser does not allow a Web Worker here".into()));
            return Self { running: None, frame: None };
        };
        let on_error = on_reply.clone();
        let replies = EventListener::new(&worker, "message", move |event| {
            let text = event.unchecked_ref::<MessageEvent>().data().as_string().unwrap_or_default();
            on_reply.emit(serde_json::from_str(&text).unwrap_or_else(|error| Reply::Failed(error.to_string())));
        });
        let errors = EventListener::new(&worker, "error", move |event| {
            let cause = event.dyn_ref().map(ErrorEvent::message);
            on_error.emit(Reply::Failed(
                cause.unwrap_or_else(|| "its script could not be fetched; check the connection".into()),
            ));
        });
        let _ = worker.post_message(&wasm_bindgen::module());
        Self { running: Some((worker, [replies, errors])), frame: None }
    }

    pub fn send(&mut self, job: &Job) {
        let Some((worker, _)) = &self.running else { return };
        let code = if let Job::Evaluate { code, .. } = job { code.as_deref() } else { None };
        let (frame, port) = code.and_then(|code| Frame::open(Language::of(code))).unzip();
        self.frame = frame;
        let text = serde_json::to_string(job).unwrap_or_default();
        let _ = worker.post_message_with_transfer(&text.into(), &port.into_iter().collect::<Array>());
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        if let Some((worker, _)) = &self.running {
            worker.terminate();
        }
    }
}

pub fn serve_jobs(scope: DedicatedWorkerGlobalScope) {
    let (mut training, target) = (None, scope.clone());
    let receive = move |event: &web_sys::Event| {
        let scope = scope.clone();
        let send =
            move |reply: Reply| drop(scope.post_message(&serde_json::to_string(&reply).unwrap_or_default().into()));
        let event: &MessageEvent = event.unchecked_ref();
        match serde_json::from_str(&event.data().as_string().unwrap_or_default()) {
            Ok(Job::Learn(job)) => send(learn(job, &mut training, Date::now)),
            Ok(Job::Train { agent, seed }) => {
                spawn_local(async move { send(train_on_game(&agent, seed, Date::now, &send).await) })
            }
            Ok(Job::Evaluate { link, list, agent, code, goal }) => {
                let port = event.ports().get(0).dyn_into().ok();
                let code = code.map(|code| SandboxPort::over(port, Language::of(&code), None).run(&code));
                spawn_local(async move {
                    send(
                        evaluate(
                            &link,
                            list.as_deref(),
                            agent.as_deref(),
                            code.as_ref().map(|code| code as _),
                            goal,
                            Date::now,
                            &send,
                        )
                        .await,
                    );
                });
            }
            Err(error) => send(Reply::Failed(error.to_string())),
        }
    };
    EventListener::new(&target, "message", receive).forget();
}
