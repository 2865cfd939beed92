//! Moves between a lesson's steps, sets the scene for each, and ticks a task once the student has done it.

use super::{BODY_ID, CardHeight, HEADING_ID, ID_PREFIX, LessonMessage, Lessons, OUTCOME_ID, Offline, facts};
use crate::envs::registry::Handle;
use crate::files::python::Project;
use crate::lab::lesson::Step;
use crate::record::View;
use crate::ui::code::{CodeMessage, Subject};
use crate::ui::saved::{Kind, Whole};
use crate::ui::shell::{Command, Effect, Event, Feature, FeatureEffect, Message, Modes, Notice, Outbox, State, Task};

/// How a step's scene is come to.
#[derive(Clone, Copy, PartialEq)]
enum Entering {
    /// By the lesson's link.
    AtStart,
    Onward,
    /// The student has started the lesson over, so its code is as it was at first.
    Afresh,
}

impl Feature for Lessons {
    type Message = LessonMessage;

    fn update(&mut self, message: LessonMessage, state: &State, out: &mut Outbox) {
        self.wrong_choice = None;
        let modes = state.modes.clone();
        match message {
            LessonMessage::FetchAgain => self.list = None,
            LessonMessage::Fetched(texts, index_fault) => {
                self.receive(texts, index_fault, &state.features.saved, out);
                self.move_to(modes, state, out);
                // After a reload, the address still has the student's work.
                if state.is_address_empty() {
                    self.set_scene(Entering::AtStart, out);
                }
            }
            LessonMessage::Preview(name, text) => {
                (self.preview, self.list) = (Some((name.clone(), text)), None);
                out.send(Message::Go("#/".into()));
                out.send(LessonMessage::Pick(Some(name)));
            }
            LessonMessage::Finish => {
                self.move_to(Modes { lesson: None, step: None, ..modes }, state, out);
                out.send(Message::Go("#/build".into()));
            }
            LessonMessage::UndoStartOver => {
                if let Some(erased) = self.erased.take() {
                    self.change(out, |_, progress| progress.done = erased.done);
                }
            }
            LessonMessage::Pick(lesson) => {
                self.move_to(Modes { lesson, step: None, ..modes }, state, out);
                out.effect(FeatureEffect::Focus(HEADING_ID));
                self.set_scene(Entering::Onward, out);
            }
            LessonMessage::GoTo(step) => {
                let Some((lesson, at)) = self.place().filter(|(_, at)| *at != step) else { return };
                let is_another_scene = lesson.scene(step) == Some(step) || lesson.scene(step) != lesson.scene(at);
                self.move_to(Modes { step: Some((step + 1).to_string()), ..modes }, state, out);
                out.effect(FeatureEffect::Focus(HEADING_ID));
                // An error that the last task asked for would pass for a remark on this one.
                if matches!(state.notice, Some(Notice::Problem(_))) {
                    out.send(Message::DismissNotice);
                }
                out.send(LessonMessage::Arrived { is_another_scene });
            }
            LessonMessage::Arrived { is_another_scene } => {
                // What the step before has left may meet this task already, and would leave the student nothing to do.
                let is_met = self.open_task().is_some_and(|step| step.is_met(&facts(state)));
                // Each step is an entry of the history, so Back and Forward move between them.
                if !((is_another_scene || is_met) && self.set_scene(Entering::Onward, out)) {
                    out.effect(Effect::PushAddress(state.hash.clone()));
                }
            }
            LessonMessage::SetUpAgain => _ = self.set_scene(Entering::Onward, out),
            LessonMessage::Choose(choice) if self.place().is_some_and(|(own, at)| own.steps[at].is_answer(choice)) => {
                self.mark_done(out);
                out.effect(FeatureEffect::ScrollWithin([BODY_ID, OUTCOME_ID]));
            }
            LessonMessage::Choose(choice) => self.wrong_choice = Some(choice),
            LessonMessage::StartOver => {
                self.forget_progress(out);
                self.move_to(Modes { step: None, ..modes }, state, out);
                self.set_scene(Entering::Afresh, out);
            }
            LessonMessage::Resize(height) => self.height = height,
            LessonMessage::KeepOffline => {
                self.offline = Offline::Fetching;
                out.spawn(Task("keeping the page offline"), async |outside| {
                    LessonMessage::KeptOffline(outside.keep_offline().await)
                });
            }
            LessonMessage::KeptOffline(outcome) => {
                self.offline = outcome.map_or_else(Offline::Failed, |()| Offline::Ready)
            }
        }
    }

    fn on_event(&mut self, event: &Event, state: &State, out: &mut Outbox) {
        match event {
            Event::WorkChanged(id) => {
                if let Some(name) = id.strip_prefix(ID_PREFIX) {
                    self.load(name, &state.features.saved);
                }
            }
            Event::OpenWork(Whole { id, work, .. }) if work.kind == Kind::Lesson => {
                out.send(Message::Go("#/".into()));
                out.send(LessonMessage::Pick(id.strip_prefix(ID_PREFIX).map(String::from)));
            }
            Event::Settled => self.check_task(state, out),
            _ => {}
        }
    }

    fn settle(&mut self, state: &State, out: &mut Outbox) {
        self.move_to(state.modes.clone(), state, out);
    }
}

impl Lessons {
    fn move_to(&mut self, mut modes: Modes, state: &State, out: &mut Outbox) {
        if self.follow(&mut modes, out) {
            (self.wrong_choice, self.is_armed) = (None, false);
            self.height = self.height.max(CardHeight::Usual);
            if self.open_task().is_some() {
                out.announce(Event::TaskOpened);
            }
        }
        if modes != state.modes {
            out.send(Command::SetModes(modes));
        }
    }

    /// Opens the step's link as a new visitor would find it. Returns whether the step has one.
    fn set_scene(&mut self, entering: Entering, out: &mut Outbox) -> bool {
        let Some(step) = self.place().and_then(|(own, at)| Some(own.steps[own.scene(at)?].clone())) else {
            return false;
        };
        self.is_armed = false;
        if let Some(env) = step.env() {
            out.announce(Event::Afresh(env.clone()));
            if let Some(coded) = self.place().and_then(|(own, at)| own.coded_step(at)) {
                out.send(self.opening_of(env, coded, entering == Entering::Afresh));
            }
        }
        out.effect(FeatureEffect::ScrollToTop);
        out.send(Command::SetScene {
            hash: step.open.unwrap_or_default(),
            is_new_entry: entering != Entering::AtStart,
        });
        true
    }

    fn opening_of(&self, env: Handle, step: &Step, is_afresh: bool) -> CodeMessage {
        let (name, code) = (self.wanted.as_deref().unwrap_or_default(), step.code.join("\n") + "\n");
        let (subject, code) = if env.has_code() {
            (Subject::Project, Project::of_lesson(name, &code).to_draft())
        } else {
            (Subject::Policy(env), code)
        };
        CodeMessage::OpenForLesson { subject, origin: format!("{name}: {}", step.title), code, is_afresh }
    }

    fn check_task(&mut self, state: &State, out: &mut Outbox) {
        let verdict = self.open_task().map(|step| {
            let facts = facts(state);
            (step.is_met(&facts), step.hint(&facts).map(String::from))
        });
        let Some((is_met, hint)) = verdict else { return self.hint = None };
        self.hint = hint;
        self.is_armed |= !is_met && !is_scene_arriving(state);
        if is_met && self.is_armed {
            self.mark_done(out);
            self.height = self.height.max(CardHeight::Usual);
            out.effect(FeatureEffect::ScrollWithin([BODY_ID, OUTCOME_ID]));
            out.announce(Event::TaskDone);
        }
    }
}

/// Whether the page is still working out what a link shows, which is none of the student's doing.
fn is_scene_arriving(state: &State) -> bool {
    let is_compared = state.setup_of(View::Compare).is_some_and(|link| link.record.env.has_rules());
    state.is_fetching_data || (is_compared && state.features.compare.is_on_first_run())
}
