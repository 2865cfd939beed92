//! The lesson beside the playground: which one is open, and how far the student has come.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use super::{FullEffect, Stored};
use crate::engine::Error;
use crate::lesson::{Lesson, Step};
use crate::ui::state::{Message, Outbox};

const STORED_KIND: &str = "lesson";

#[derive(Default)]
pub struct Lessons {
    /// The name in the address: empty for the list, and `None` while lessons are closed.
    wanted: Option<String>,
    /// It is `None` until the lessons have been fetched.
    pub list: Option<Result<Vec<ListedLesson>, Error>>,
    /// The choice that was just picked, and is not the answer.
    pub wrong_choice: Option<usize>,
    /// The progress in the browser's storage, by lesson.
    stored: HashMap<String, Progress>,
    is_fetching: bool,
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
    Fetched(Result<Vec<LessonText>, Error>),
    FetchAgain,
    /// Open this lesson. An empty name opens the list, and `None` closes the lessons.
    Pick(Option<String>),
    GoTo(usize),
    SetUpAgain,
    Choose(usize),
    StartOver,
}

impl Lessons {
    pub fn is_open(&self) -> bool {
        self.wanted.is_some()
    }

    /// Tasks that another tab has done count here too, but the open lesson stays on its step.
    pub fn load(&mut self, stored: &Stored) {
        let Some(Ok(progress)) = (stored.kind == STORED_KIND).then(|| serde_json::from_str::<Progress>(&stored.text))
        else {
            return;
        };
        for listed in self.list.iter_mut().flatten().flatten().filter(|listed| listed.id == stored.name) {
            listed.progress.done = progress.done.clone();
            if self.wanted.as_ref() != Some(&listed.id) {
                listed.progress.at = progress.at.clone();
            }
        }
        self.stored.insert(stored.name.clone(), progress);
    }

    /// `wanted` is the lesson that the address names.
    pub fn follow(&mut self, wanted: Option<&String>, out: &mut Outbox) {
        if self.wanted.as_ref() != wanted {
            (self.wanted, self.wrong_choice) = (wanted.cloned(), None);
        }
        if let Some(wanted) = wanted.filter(|_| self.list.is_none() && !self.is_fetching) {
            self.is_fetching = true;
            out.effect(FullEffect::FetchLessons(wanted.clone()));
        }
    }

    pub fn update(&mut self, message: LessonMessage, is_address_empty: bool, out: &mut Outbox) {
        self.wrong_choice = None;
        match message {
            LessonMessage::FetchAgain => self.list = None,
            LessonMessage::Fetched(texts) => {
                let listed = |(id, text): LessonText| ListedLesson {
                    lesson: text.and_then(|text| Lesson::read(&text)),
                    progress: self.stored.get(&id).cloned().unwrap_or_default(),
                    id,
                };
                self.list = Some(texts.map(|texts| texts.into_iter().map(listed).collect()));
                self.is_fetching = false;
                // After a reload, the address still has the student's work.
                if is_address_empty {
                    self.set_scene(out);
                }
            }
            LessonMessage::Pick(wanted) => {
                self.wanted = wanted;
                out.effect(FullEffect::FocusLessonHeading);
                self.set_scene(out);
            }
            LessonMessage::GoTo(step) => {
                let before = self.place().and_then(|(lesson, at)| lesson.scene(at).map(String::from));
                self.change(out, |lesson, progress| progress.at = lesson.steps[step].title.clone());
                out.effect(FullEffect::FocusLessonHeading);
                if self.place().is_some_and(|(lesson, at)| {
                    lesson.steps[at].open.is_some() || lesson.scene(at) != before.as_deref()
                }) {
                    self.set_scene(out);
                }
            }
            LessonMessage::SetUpAgain => self.set_scene(out),
            LessonMessage::Choose(choice)
                if self.place().is_some_and(|(lesson, at)| lesson.steps[at].is_answer(choice)) =>
            {
                self.mark_done(out);
                out.effect(FullEffect::ShowTaskDone { was_done_in_playground: false });
            }
            LessonMessage::Choose(choice) => self.wrong_choice = Some(choice),
            LessonMessage::StartOver => {
                self.change(out, |_, progress| *progress = Progress::default());
                self.set_scene(out);
            }
        }
    }

    /// The step in view, if its task is still to be done.
    pub fn open_task(&self) -> Option<&Step> {
        let (lesson, at) = self.place()?;
        (lesson.steps[at].task.is_some() && !self.current()?.is_done(at)).then(|| &lesson.steps[at])
    }

    pub fn current(&self) -> Option<&ListedLesson> {
        self.list.iter().flatten().flatten().find(|listed| Some(&listed.id) == self.wanted.as_ref())
    }

    /// The open lesson, and its step in view.
    pub fn place(&self) -> Option<(&Lesson, usize)> {
        let ListedLesson { lesson, progress, .. } = self.current()?;
        let lesson = lesson.as_ref().ok()?;
        Some((lesson, lesson.steps.iter().position(|step| step.title == progress.at).unwrap_or(0)))
    }

    fn set_scene(&self, out: &mut Outbox) {
        if let Some(link) = self.place().and_then(|(lesson, at)| lesson.scene(at)) {
            out.send(Message::Go(link.into()));
        }
    }

    pub fn mark_done(&mut self, out: &mut Outbox) {
        let Some(title) = self.place().map(|(lesson, at)| lesson.steps[at].title.clone()) else { return };
        self.change(out, |_, progress| progress.done.extend((!progress.done.contains(&title)).then_some(title)));
    }

    fn change(&mut self, out: &mut Outbox, change: impl FnOnce(&Lesson, &mut Progress)) {
        let open = self.list.iter_mut().flatten().flatten().find(|listed| Some(&listed.id) == self.wanted.as_ref());
        if let Some(ListedLesson { id, lesson: Ok(lesson), progress }) = open {
            change(lesson, progress);
            let text = serde_json::to_string(progress).unwrap_or_default();
            out.effect(FullEffect::Store(Stored { kind: STORED_KIND.into(), name: id.clone(), text }));
        }
    }
}

impl ListedLesson {
    pub fn is_done(&self, step: usize) -> bool {
        self.lesson.iter().any(|lesson| self.progress.done.contains(&lesson.steps[step].title))
    }
}
