//! The lesson beside the playground: which one is open, and how far the student has come.

mod view;

use futures_util::future::join_all;
use gloo::utils::window;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;
use yew::Callback;

use super::storage;
use super::task::Task;
use crate::engine::Error;
use crate::envs::list::decode;
use crate::lesson::{Index, Lesson, check_id};
use crate::ui::bridge::ToPage;
use crate::ui::{address, browser};

const HEADING_ID: &str = "lesson-heading";
const OUTCOME_ID: &str = "task-outcome";
/// Below this the lesson stands above the playground, and may be out of sight. See static/styles/modes.css.
const BESIDE: &str = "(min-width: 70rem)";

pub struct Lessons {
    /// The name in the address: empty for the list, and nothing while lessons are closed.
    wanted: Option<String>,
    /// Nothing until they have been fetched.
    shelf: Option<Result<Vec<Shelved>, Error>>,
    /// The choice that was just picked, and is not the answer.
    wrong_choice: Option<usize>,
    /// The element to bring into view after the next render.
    to_show: Option<&'static str>,
    /// How many scenes have been asked for.
    scenes: u32,
    fetching: Option<Task>,
    dispatch: Callback<LessonMessage>,
}

#[derive(Clone)]
pub struct Shelved {
    id: String,
    lesson: Result<Lesson, Error>,
    progress: Progress,
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Progress {
    /// Steps by their titles.
    at: String,
    done: Vec<String>,
}

#[derive(Clone)]
pub enum LessonMessage {
    /// From the page.
    Follow(Option<String>),
    Fetched(Result<Vec<Shelved>, Error>),
    Fetch,
    /// A lesson, the list, or nothing.
    Pick(Option<String>),
    GoTo(usize),
    SetUpAgain,
    Choose(usize),
    StartOver,
}

impl Lessons {
    pub fn new(dispatch: Callback<LessonMessage>) -> Self {
        Self { wanted: None, shelf: None, wrong_choice: None, to_show: None, scenes: 0, fetching: None, dispatch }
    }

    pub fn is_open(&self) -> bool {
        self.wanted.is_some()
    }

    pub fn update(&mut self, message: LessonMessage) {
        self.wrong_choice = None;
        match message {
            LessonMessage::Follow(wanted) => {
                self.wanted = wanted;
                if self.is_open() && self.shelf.is_none() && self.fetching.is_none() {
                    self.update(LessonMessage::Fetch);
                }
            }
            LessonMessage::Fetch => {
                let (wanted, dispatch) = (self.wanted.clone().unwrap_or_default(), self.dispatch.clone());
                self.shelf = None;
                self.fetching =
                    Some(Task::start(async move { dispatch.emit(LessonMessage::Fetched(fetch_shelf(wanted).await)) }));
            }
            LessonMessage::Fetched(shelf) => {
                (self.shelf, self.fetching) = (Some(shelf), None);
                // After a reload, the address still has the student's work.
                if address::current_hash().trim_matches(['#', '/']).is_empty() {
                    self.set_scene();
                }
            }
            LessonMessage::Pick(wanted) => {
                ToPage::Lesson(wanted.clone()).send();
                (self.wanted, self.to_show) = (wanted, Some(HEADING_ID));
                self.set_scene();
            }
            LessonMessage::GoTo(step) => {
                let before = self.place().and_then(|(lesson, at)| lesson.scene(at).map(String::from));
                self.change(|lesson, progress| progress.at = lesson.steps[step].title.clone());
                self.to_show = Some(HEADING_ID);
                if self.place().is_some_and(|(lesson, at)| {
                    lesson.steps[at].open.is_some() || lesson.scene(at) != before.as_deref()
                }) {
                    self.set_scene();
                }
            }
            LessonMessage::SetUpAgain => self.set_scene(),
            LessonMessage::Choose(choice)
                if self.place().is_some_and(|(lesson, at)| lesson.steps[at].is_answer(choice)) =>
            {
                self.mark_done()
            }
            LessonMessage::Choose(choice) => self.wrong_choice = Some(choice),
            LessonMessage::StartOver => {
                self.change(|_, progress| *progress = Progress::default());
                self.set_scene();
            }
        }
    }

    /// `facts` is asked for only while a task is open, and once `scene`, which the page shows, is the step's own.
    /// Returns whether the task has just been done.
    pub fn check(&mut self, scene: u32, facts: impl FnOnce() -> Value) -> bool {
        let Some((lesson, at)) = self.place().filter(|(_, at)| self.current().is_some_and(|open| !open.is_done(*at)))
        else {
            return false;
        };
        let is_met = scene == self.scenes && lesson.steps[at].is_met(&facts());
        if is_met {
            self.mark_done();
            if !browser::matches_media(BESIDE) {
                ToPage::Inform("Task done. The lesson goes on at the top of the page.".into()).send();
            }
        }
        is_met
    }

    pub fn rendered(&mut self) {
        if let Some(id) = self.to_show.take() {
            match id {
                HEADING_ID => browser::focus(id),
                _ => browser::element(id).iter().for_each(|element| element.scroll_into_view_with_bool(false)),
            }
        }
    }

    fn current(&self) -> Option<&Shelved> {
        self.shelf.iter().flatten().flatten().find(|shelved| Some(&shelved.id) == self.wanted.as_ref())
    }

    /// The open lesson, and its step in view.
    fn place(&self) -> Option<(&Lesson, usize)> {
        let Shelved { lesson, progress, .. } = self.current()?;
        let lesson = lesson.as_ref().ok()?;
        Some((lesson, lesson.steps.iter().position(|step| step.title == progress.at).unwrap_or(0)))
    }

    fn set_scene(&mut self) {
        if let Some(link) = self.place().and_then(|(lesson, at)| lesson.scene(at)) {
            ToPage::Scene(self.scenes + 1, link.into()).send();
            self.scenes += 1;
        }
    }

    fn mark_done(&mut self) {
        let Some(title) = self.place().map(|(lesson, at)| lesson.steps[at].title.clone()) else { return };
        self.to_show = browser::matches_media(BESIDE).then_some(OUTCOME_ID);
        self.change(|_, progress| progress.done.extend((!progress.done.contains(&title)).then_some(title)));
    }

    fn change(&mut self, change: impl FnOnce(&Lesson, &mut Progress)) {
        let open = self.shelf.iter_mut().flatten().flatten().find(|shelved| Some(&shelved.id) == self.wanted.as_ref());
        if let Some(Shelved { id, lesson: Ok(lesson), progress }) = open {
            change(lesson, progress);
            storage::save("lesson", id, &serde_json::to_string(progress).unwrap_or_default());
        }
    }
}

impl Shelved {
    fn is_done(&self, step: usize) -> bool {
        self.lesson.iter().any(|lesson| self.progress.done.contains(&lesson.steps[step].title))
    }
}

/// Those of the index, and `wanted`, which need not be in it.
async fn fetch_shelf(wanted: String) -> Result<Vec<Shelved>, Error> {
    let mut ids = fetch_text("index")
        .await
        .and_then(|text| Index::read(&text))
        .map_err(|error| error.at("lessons/index.json"))?
        .lessons;
    ids.extend((!wanted.is_empty() && !ids.contains(&wanted)).then_some(wanted));
    let shelve = async |id: String| {
        let lesson = fetch_text(&id).await.and_then(|text| Lesson::read(&text));
        let progress = storage::load("lesson", &id).and_then(|text| serde_json::from_str(&text).ok());
        Shelved { id, lesson, progress: progress.unwrap_or_default() }
    };
    Ok(join_all(ids.into_iter().map(shelve)).await)
}

async fn fetch_text(id: &str) -> Result<String, Error> {
    check_id(id)?;
    let unreachable = |_| Error::new("it could not be fetched; check the connection");
    let response = JsFuture::from(window().fetch_with_str(&format!("lessons/{id}.json"))).await.map_err(unreachable)?;
    let response: web_sys::Response = response.unchecked_into();
    if !response.ok() {
        return Err(Error::new(format!("the host has no such file (it answered {})", response.status())));
    }
    let bytes = JsFuture::from(response.array_buffer().map_err(unreachable)?).await.map_err(unreachable)?;
    Ok(decode(&web_sys::js_sys::Uint8Array::new(&bytes).to_vec())?.0)
}
