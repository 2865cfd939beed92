//! The page's handle on a worker.

use gloo::events::EventListener;
use wasm_bindgen::JsCast;
use web_sys::{ErrorEvent, MessageEvent, WorkerOptions, WorkerType};
use yew::Callback;

use super::jobs::{Job, Reply};
use crate::ui::bridge::BUILD_STAMP;

/// Dropping it ends the worker at once, whatever it is doing.
pub struct Worker {
    /// Nothing if the browser refused to start one.
    running: Option<(web_sys::Worker, [EventListener; 2])>,
}

impl Worker {
    pub fn start(on_reply: Callback<Reply>) -> Self {
        let options = WorkerOptions::new();
        options.set_type(WorkerType::Module);
        let Ok(worker) = web_sys::Worker::new_with_options(&format!("lab-worker.js?v={BUILD_STAMP}"), &options) else {
            on_reply.emit(Reply::Failed("this browser does not allow a Web Worker here".into()));
            return Self { running: None };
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
        Self { running: Some((worker, [replies, errors])) }
    }

    pub fn doing(job: &Job, on_reply: Callback<Reply>) -> Self {
        let worker = Self::start(on_reply);
        worker.send(job);
        worker
    }

    pub fn send(&self, job: &Job) {
        if let Some((worker, _)) = &self.running {
            let _ = worker.post_message(&serde_json::to_string(job).unwrap_or_default().into());
        }
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.running.iter().for_each(|(worker, _)| worker.terminate());
    }
}
