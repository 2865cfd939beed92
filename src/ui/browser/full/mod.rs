//! Carries out the effects that only the full build has.

mod code;
mod database;
mod frame;
mod lessons;
mod line;
mod llm;
mod outside;
mod socket;
pub mod storage;
mod task;
mod transport;
mod worker;

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use futures_util::future::join_all;
use gloo::events::{EventListener, EventListenerOptions};
use gloo::file::futures::read_as_bytes;
use gloo::file::{Blob, File};
use gloo::timers::future::TimeoutFuture;
use gloo::utils::{document, window};
use wasm_bindgen_futures::spawn_local;
use web_sys::EventTarget;

use code::CodePlayer;
use outside::Browser;
use task::Spawned;
use worker::Worker;
pub use worker::serve_jobs;

use super::{fetch, files, services};
use crate::backend::Session;
use crate::engine::Error;
use crate::lab::player::{Fault, Scoring, take_turn};
use crate::ui::state::full::server::WatchMessage;
use crate::ui::state::full::{
    CodeAnswer, CompareMessage, EditMessage, FullEffect, FullMessage, LearnMessage, LessonMessage, ReadFile, Task,
};
use crate::ui::state::{Message, Position};
use crate::ui::view::Dispatch;
use crate::ui::view::full::{HEADING_ID, follow_latest, scroll_to_task_outcome};
use crate::ui::work::on_server;

const WATCH_EVERY_MS: u32 = 1000;

pub struct FullEffects {
    dispatch: Dispatch,
    /// Dropping a worker or a spawned future ends it.
    workers: HashMap<Task, Worker>,
    spawned: HashMap<Task, Spawned>,
    /// During a move the future holds it, so that calling the move off ends the code's worker.
    idle_code: Rc<RefCell<Option<IdleCode>>>,
    browser: Rc<Browser>,
    after_render: Option<fn()>,
    unload_guard: Option<EventListener>,
    _listeners: [EventListener; 4],
}

struct IdleCode {
    player: CodePlayer,
    code: String,
    /// The episode and the step for which its variables hold.
    next: (u32, usize),
}

impl FullEffects {
    pub fn new(dispatch: &Dispatch) -> Self {
        let on_leaving = |target: &EventTarget, name| {
            let dispatch = dispatch.clone();
            EventListener::new(target, name, move |_| dispatch.emit(FullMessage::Leaving.into()))
        };
        Self {
            dispatch: dispatch.clone(),
            workers: HashMap::new(),
            spawned: HashMap::new(),
            idle_code: Rc::default(),
            browser: Rc::default(),
            after_render: None,
            unload_guard: None,
            _listeners: [
                frame::install(dispatch.reform(|bytes| FullMessage::PythonArriving(bytes).into())),
                storage::watch(dispatch.reform(|stored| FullMessage::StoredElsewhere(stored).into())),
                on_leaving(&window(), "pagehide"),
                // A phone may end a tab that is out of sight without another word.
                on_leaving(&document(), "visibilitychange"),
            ],
        }
    }

    pub fn run(&mut self, effect: FullEffect) {
        let dispatch = self.dispatch.clone();
        match effect {
            FullEffect::ReadFile => {
                let reading = files::take().into_iter().map(|file| read(web_sys::File::from(file).into()));
                self.spawn(Task::FileReading, async move { FullMessage::FilesRead(join_all(reading).await).into() });
            }
            FullEffect::Store(stored) if stored.is_for_tab() => _ = storage::save(&stored),
            FullEffect::Store(stored) => dispatch.emit(FullMessage::Kept(storage::save(&stored)).into()),
            FullEffect::Shelve(key, text) => spawn_local(async move {
                if database::put(&key, &text).await.is_err() {
                    dispatch.emit(FullMessage::NotShelved(key).into());
                }
            }),
            FullEffect::Unshelve(prefix) => spawn_local(async move { drop(database::delete(&prefix).await) }),
            FullEffect::Recall(prefix) => spawn_local(async move {
                let entries = database::get(&prefix).await.unwrap_or_default();
                dispatch.emit(FullMessage::Recalled(prefix, entries).into());
            }),
            FullEffect::GuardUnload(is_guarded) => {
                let options = EventListenerOptions::enable_prevent_default();
                let guard = || {
                    EventListener::new_with_options(&window(), "beforeunload", options, |event| event.prevent_default())
                };
                self.unload_guard = is_guarded.then(guard);
            }
            FullEffect::Work(task, job) => {
                let on_reply = dispatch.reform(move |reply| match task {
                    Task::Learner => LearnMessage::Heard(reply).into(),
                    Task::Solver => EditMessage::Heard(reply).into(),
                    _ => CompareMessage::Heard(reply).into(),
                });
                self.workers.entry(task).or_insert_with(|| Worker::start(on_reply)).send(&job);
            }
            FullEffect::Cancel(Task::IdleCode) => drop(self.idle_code.take()),
            FullEffect::Cancel(task) => drop((self.workers.remove(&task), self.spawned.remove(&task))),
            FullEffect::AskCode { question, code, session, position } => {
                let answer = ask_code(self.browser.clone(), self.idle_code.clone(), code, session, position);
                self.spawn(Task::Move, async move { FullMessage::CodeAnswered(question, answer.await).into() });
            }
            FullEffect::AskModel { question, client, session, dialogue } => {
                self.spawn(Task::Move, llm::ask(question, client, session, *dialogue, dispatch));
            }
            FullEffect::TestModel { client, session } => self.spawn(Task::ModelTest, llm::test(client, session)),

            FullEffect::OnServer(task, job) => {
                let browser = self.browser.clone();
                self.spawn(task, async move { on_server(*job, &*browser, &|message| dispatch.emit(message)).await });
            }
            FullEffect::LoadEditor => frame::load_editor(),
            FullEffect::DownloadBytes(name, bytes) => {
                files::save(&name, Blob::new_with_options(&bytes[..], Some("application/zip")))
            }
            FullEffect::Watch(url) => self.spawn(Task::Watch, async move {
                loop {
                    let read =
                        |bytes: Vec<u8>| serde_json::from_slice(&bytes).map_err(|error| Error::new(error.to_string()));
                    dispatch.emit(WatchMessage::Listed(fetch::bytes(&url).await.and_then(read)).into());
                    TimeoutFuture::new(WATCH_EVERY_MS).await;
                }
            }),
            FullEffect::FetchFile { url, name } => self.spawn(Task::FileReading, async move {
                let bytes = fetch::bytes(&url).await.map(Rc::<[u8]>::from);
                let size = bytes.as_ref().map_or(0, |bytes| bytes.len() as u64);
                FullMessage::FilesRead(vec![ReadFile { name, size, bytes }]).into()
            }),
            FullEffect::FetchLessons(wanted) => {
                self.spawn(Task::Lessons, async { lessons::fetch(wanted).await.into() });
            }
            FullEffect::FocusLessonHeading => self.after_render = Some(|| services::focus(HEADING_ID)),
            FullEffect::ShowTaskDone => self.after_render = Some(scroll_to_task_outcome),
            FullEffect::KeepOffline => {
                self.spawn(Task::Offline, async { LessonMessage::KeptOffline(frame::keep_offline().await).into() });
            }
        }
    }

    pub fn rendered(&mut self) {
        follow_latest();
        self.after_render.take().into_iter().for_each(|act| act());
    }

    /// Runs `work` in place of whatever the task was doing, and dispatches its outcome.
    fn spawn(&mut self, task: Task, work: impl Future<Output = Message> + 'static) {
        let dispatch = self.dispatch.clone();
        self.spawned.insert(task, Spawned::start(async move { dispatch.emit(work.await) }));
    }
}

async fn read(file: File) -> ReadFile {
    let start = Blob::slice(&file, 0, ReadFile::bytes_wanted(file.size()));
    let bytes = read_as_bytes(&start).await.map(Rc::from).map_err(|error| Error::new(error.to_string()));
    ReadFile { name: file.name(), size: file.size(), bytes }
}

async fn ask_code(
    browser: Rc<Browser>,
    idle: Rc<RefCell<Option<IdleCode>>>,
    code: String,
    mut session: Box<dyn Session>,
    position: Position,
) -> CodeAnswer {
    let kept = idle.take().filter(|kept| kept.code == code && kept.next == (position.episode, position.cursor));
    let mut player = match kept {
        Some(kept) => kept.player,
        None => browser.own_code(&code).new_player(),
    };
    let (turn, log) = (take_turn(&mut *session, &mut player, 0, &Scoring::default()).await?, player.log());
    let action = turn.map_err(|refusal| Fault { log: log.clone(), ..refusal.into() })?;
    idle.replace(Some(IdleCode { player, code, next: (position.episode, position.cursor + 1) }));
    Ok((Some(action), log))
}
