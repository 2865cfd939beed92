//! The lesson beside the playground: which one is open, and how far the student has come.

mod facts;
mod fetching;
mod flow;
#[cfg(test)]
mod tests;
#[cfg(feature = "web")]
mod view;

pub use facts::facts;

use serde::{Deserialize, Serialize};

use crate::engine::{Error, counted};
use crate::lab::lesson::{Lesson, Step};
use crate::record::{Link, View};
use crate::ui::compare::Setup;
use crate::ui::edit::Edit;
use crate::ui::learn::Learn;
use crate::ui::saved::{Kind, Saved, SavedMessage, Work};
use crate::ui::shell::{Modes, Outbox, Task};

/// The id of a lesson's progress is this, and then the lesson's name.
const ID_PREFIX: &str = "lesson:";
pub const FETCHING: Task = Task("fetching lessons");
const HEADING_ID: &str = "lesson-heading";
const OUTCOME_ID: &str = "task-outcome";
const BODY_ID: &str = "lesson-body";

#[derive(Default)]
pub struct Lessons {
    /// The name in the address: empty for the list, and `None` while lessons are closed.
    wanted: Option<String>,
    /// It is `None` until the lessons have been fetched.
    pub list: Option<Vec<ListedLesson>>,
    /// Why the index could not be read. A lesson that the address names opens all the same.
    pub index_fault: Option<Error>,
    /// The choice that was just picked, and is not the answer.
    pub wrong_choice: Option<usize>,
    /// Whether the task in view has been seen undone. Only then can it be the student who does it.
    is_armed: bool,
    pub height: CardHeight,
    pub offline: Offline,
    /// What the task in view still lacks, if it looks done.
    pub hint: Option<String>,
    /// The progress that starting over has just erased.
    erased: Option<Progress>,
    /// A teacher's lesson from a file. It takes the place of any of the same name.
    preview: Option<(String, String)>,
    is_fetching: bool,
}

/// How much of a narrow screen the lesson covers.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum CardHeight {
    Low,
    #[default]
    Usual,
    Tall,
}

/// How far the visitor's request has come to keep everything for use without a network.
#[derive(Clone, Default, PartialEq)]
pub enum Offline {
    #[default]
    NotAskedFor,
    Fetching,
    Ready,
    Failed(String),
}

pub struct ListedLesson {
    pub id: String,
    pub lesson: Result<Lesson, Error>,
    progress: Progress,
}

/// A lesson's name, with the text of its file or why that could not be fetched.
pub type LessonText = (String, Result<String, Error>);

#[derive(Clone, Default, Serialize, Deserialize)]
struct Progress {
    /// The title of the step in view. Titles, unlike positions, still hold after a teacher adds or moves steps.
    at: String,
    done: Vec<String>,
}

#[derive(Clone)]
pub enum LessonMessage {
    /// The lessons, and why the index could not be read, if it could not.
    Fetched(Vec<LessonText>, Option<Error>),
    FetchAgain,
    /// Open this lesson. An empty name opens the list, and `None` closes the lessons.
    Pick(Option<String>),
    GoTo(usize),
    /// The page has taken in the step that `GoTo` named.
    Arrived {
        is_another_scene: bool,
    },
    SetUpAgain,
    Choose(usize),
    StartOver,
    UndoStartOver,
    /// Leave the lessons for the editor.
    Finish,
    /// Open the lesson with this name and this text.
    Preview(String, String),
    Resize(CardHeight),
    KeepOffline,
    KeptOffline(Result<(), String>),
}

impl Lessons {
    pub fn is_open(&self) -> bool {
        self.wanted.is_some()
    }

    /// Tasks that another tab has done count here too, but the open lesson stays on its step.
    fn load(&mut self, name: &str, saved: &Saved) {
        let progress = Progress::of(name, saved);
        if let Some(listed) = self.list.iter_mut().flatten().find(|listed| listed.id == name) {
            listed.progress.done = progress.done;
            if self.wanted.as_deref() != Some(name) {
                listed.progress.at = progress.at;
            }
        }
    }

    /// Opens the lesson and the step that `modes` names, and writes the step there if it names none. Returns whether
    /// another step has come into view.
    fn follow(&mut self, modes: &mut Modes, out: &mut Outbox) -> bool {
        let before = (std::mem::replace(&mut self.wanted, modes.lesson.clone()), self.place().map(|(_, at)| at));
        self.erased.take_if(|_| before.0 != self.wanted);
        let is_unlisted = |wanted: &String| self.list.is_none() || (!wanted.is_empty() && self.current().is_none());
        if let Some(wanted) = modes.lesson.clone().filter(|wanted| is_unlisted(wanted) && !self.is_fetching) {
            (self.list, self.is_fetching) = (None, true);
            out.spawn(FETCHING, async |outside| fetching::fetch(wanted, outside).await);
        }
        let named = modes.step.as_ref().and_then(|number| number.parse::<usize>().ok()?.checked_sub(1));
        if let Some(step) =
            named.filter(|&step| self.place().is_some_and(|(own, at)| step != at && step < own.steps.len()))
        {
            self.change(out, |lesson, progress| progress.at = lesson.steps[step].title.clone());
        }
        let at = self.place().map(|(_, at)| at);
        if !self.is_fetching {
            modes.step = at.map(|at| (at + 1).to_string());
        }
        modes.needs_panel = self.place().is_some_and(|(lesson, at)| lesson.steps[at].panel);
        before != (self.wanted.clone(), at)
    }

    fn receive(&mut self, texts: Vec<LessonText>, index_fault: Option<Error>, saved: &Saved, out: &mut Outbox) {
        let listed = |(id, text): LessonText| ListedLesson {
            lesson: (self.preview.as_ref().filter(|(own, _)| *own == id).map_or(text, |(_, text)| Ok(text.clone())))
                .and_then(|text| Lesson::read(&id, &text, check_link)),
            progress: Progress::of(&id, saved),
            id,
        };
        let list = texts.into_iter().map(listed).collect();
        move_tick(self.list.insert(list), out);
        (self.index_fault, self.is_fetching) = (index_fault, false);
    }

    fn forget_progress(&mut self, out: &mut Outbox) {
        self.erased = self.current().map(|listed| listed.progress.clone()).filter(|own| !own.done.is_empty());
        self.change(out, |_, progress| *progress = Progress::default());
    }

    /// The step in view, if its task is still to be done.
    pub fn open_task(&self) -> Option<&Step> {
        let (lesson, at) = self.place()?;
        (lesson.steps[at].task.is_some() && !self.current()?.is_done(at)).then(|| &lesson.steps[at])
    }

    pub fn current(&self) -> Option<&ListedLesson> {
        self.list.iter().flatten().find(|listed| Some(&listed.id) == self.wanted.as_ref())
    }

    /// The open lesson, and its step in view.
    pub fn place(&self) -> Option<(&Lesson, usize)> {
        let ListedLesson { lesson, progress, .. } = self.current()?;
        let lesson = lesson.as_ref().ok()?;
        Some((lesson, lesson.steps.iter().position(|step| step.title == progress.at).unwrap_or(0)))
    }

    pub fn mark_done(&mut self, out: &mut Outbox) {
        self.erased = None;
        let Some(title) = self.place().map(|(lesson, at)| lesson.steps[at].title.clone()) else { return };
        self.change(out, |_, progress| progress.done.extend((!progress.done.contains(&title)).then_some(title)));
    }

    fn change(&mut self, out: &mut Outbox, change: impl FnOnce(&Lesson, &mut Progress)) {
        let open = self.list.iter_mut().flatten().find(|listed| Some(&listed.id) == self.wanted.as_ref());
        if let Some(open) = open {
            if let Ok(lesson) = &open.lesson {
                change(lesson, &mut open.progress);
            }
            open.save(out);
        }
    }
}

/// What the link's own view would refuse in it.
fn check_link(link: &Link) -> Result<(), Error> {
    match link.view {
        View::Compare => Setup::read(link).map(drop),
        View::Learn => Learn::check_link(link),
        View::Edit => Edit::default().follow(link),
        View::Play | View::Check => Ok(()),
    }
}

/// The id and the work for the progress in the lesson with this name. `body` is that progress, as JSON.
pub fn work_of(name: &str, title: &str, body: String) -> (String, Work) {
    let done = serde_json::from_str::<Progress>(&body).map_or(0, |progress| progress.done.len());
    (
        format!("{ID_PREFIX}{name}"),
        Work::new(Kind::Lesson, "", title.into(), format!("{} done", counted(done, "task")), body),
    )
}

/// Takes a tick along with its step, which stood in `loop` when format 1 was released and now stands in `policies`.
fn move_tick(list: &mut [ListedLesson], out: &mut Outbox) {
    const TITLE: &str = "Write one";
    let has_step =
        |listed: &ListedLesson| listed.lesson.iter().flat_map(|own| &own.steps).any(|step| step.title == TITLE);
    let is_left =
        |own: &ListedLesson| own.id == "loop" && !has_step(own) && own.progress.done.iter().any(|done| done == TITLE);
    let places = list.iter().position(is_left).zip(list.iter().position(|own| own.id == "policies" && has_step(own)));
    let Some((from, to)) = places else { return };
    list[from].progress.done.retain(|done| done != TITLE);
    list[to].progress.done.push(TITLE.into());
    for place in [to, from] {
        list[place].save(out);
    }
}

impl Progress {
    fn of(name: &str, saved: &Saved) -> Self {
        saved
            .get(&format!("{ID_PREFIX}{name}"))
            .and_then(|work| serde_json::from_str(&work.body).ok())
            .unwrap_or_default()
    }
}

impl ListedLesson {
    fn save(&self, out: &mut Outbox) {
        if let Ok(lesson) = &self.lesson {
            let (id, work) =
                work_of(&self.id, &lesson.title, serde_json::to_string(&self.progress).unwrap_or_default());
            out.send(SavedMessage::Put(id, work));
        }
    }

    pub fn is_done(&self, step: usize) -> bool {
        self.lesson.iter().any(|lesson| self.progress.done.contains(&lesson.steps[step].title))
    }
}
