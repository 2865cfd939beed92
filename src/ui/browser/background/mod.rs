//! Carries out what features ask for: storage, workers, sandboxes and the network.

mod database;
mod frame;
mod outside;
mod sandbox;
mod socket;
pub mod storage;
mod task;
mod transport;
mod worker;

pub use worker::serve_jobs;

use std::collections::HashMap;
use std::rc::Rc;

use gloo::events::{EventListener, EventListenerOptions};
use gloo::file::Blob;
use gloo::utils::{document, window};
use wasm_bindgen_futures::spawn_local;
use web_sys::EventTarget;

use outside::Browser;
use task::Spawned;
use worker::Worker;

use super::{files, services};
use crate::ui::build::BuildMessage;
use crate::ui::model::view::transcript::follow_latest;
use crate::ui::saved::SavedMessage;
use crate::ui::shell::{Dispatch, Event, FeatureEffect, Task};

pub struct FeatureEffects {
    dispatch: Dispatch,
    /// Dropping a worker or a spawned future ends it.
    workers: HashMap<Task, Worker>,
    spawned: HashMap<Task, Spawned>,
    browser: Rc<Browser>,
    after_render: Option<Box<dyn FnOnce()>>,
    unload_guards: HashMap<Task, EventListener>,
    _listeners: [EventListener; 3],
    _other_tabs: Spawned,
}

impl FeatureEffects {
    pub fn new(dispatch: &Dispatch) -> Self {
        let on_leaving = |target: &EventTarget, name| {
            let dispatch = dispatch.clone();
            EventListener::new(target, name, move |_| dispatch.emit(Event::Leaving.into()))
        };
        Self {
            dispatch: dispatch.clone(),
            workers: HashMap::new(),
            spawned: HashMap::new(),
            browser: Browser::new(dispatch.clone()).into(),
            after_render: None,
            unload_guards: HashMap::new(),
            _other_tabs: storage::watch(dispatch.clone()),
            _listeners: [
                frame::install(dispatch.reform(|bytes| BuildMessage::PythonArriving(bytes).into())),
                on_leaving(&window(), "pagehide"),
                // A phone may end a tab that is out of sight without another word.
                on_leaving(&document(), "visibilitychange"),
            ],
        }
    }

    pub fn run(&mut self, effect: FeatureEffect) {
        let dispatch = self.dispatch.clone();
        match effect {
            FeatureEffect::Write { key, text, number } => spawn_local(async move {
                dispatch.emit(SavedMessage::Written(number, storage::write(&key, text.as_deref()).await).into());
            }),
            FeatureEffect::Read(id, on_parts) => spawn_local(async move {
                let parts = database::read(&id, |_| true).await.unwrap_or_default();
                dispatch.emit(SavedMessage::PartsRead(id, parts, on_parts).into());
            }),
            FeatureEffect::SetSlot(slot, id) => storage::set_slot(&slot, id.as_deref()),
            FeatureEffect::ForgetOldEntries(keys) => storage::forget_old(&keys),
            FeatureEffect::GuardUnload(task, false) => drop(self.unload_guards.remove(&task)),
            FeatureEffect::GuardUnload(task, true) => {
                let options = EventListenerOptions::enable_prevent_default();
                let guard = EventListener::new_with_options(&window(), "beforeunload", options, |event| {
                    event.prevent_default()
                });
                self.unload_guards.insert(task, guard);
            }
            FeatureEffect::Spawn(task, work) => {
                let work = work(self.browser.clone());
                self.spawned.insert(task, Spawned::start(async move { dispatch.emit(work.await) }));
            }
            FeatureEffect::AskWorker(task, job, wrap) => {
                self.workers.entry(task).or_insert_with(|| Worker::start(dispatch.reform(wrap))).send(&job);
            }
            FeatureEffect::Cancel(task) => drop((self.workers.remove(&task), self.spawned.remove(&task))),
            FeatureEffect::LoadEditor => frame::load_editor(),
            FeatureEffect::DownloadBytes(name, bytes) => {
                files::save(&name, Blob::new_with_options(&bytes[..], Some("application/zip")))
            }
            FeatureEffect::Focus(id) => self.after_render = Some(Box::new(move || services::focus(id))),
            FeatureEffect::ScrollWithin(ids) => self.after_render = Some(Box::new(move || scroll_within(ids))),
            FeatureEffect::ScrollToTop => window().scroll_to_with_x_and_y(0.0, 0.0),
        }
    }

    pub fn rendered(&mut self) {
        follow_latest();
        if let Some(act) = self.after_render.take() {
            act();
        }
    }
}

fn scroll_within(ids: [&str; 2]) {
    if let [Some(frame), Some(target)] = ids.map(services::element) {
        frame.set_scroll_top(target.offset_top().min(frame.scroll_height() - frame.client_height()));
    }
}
