//! Moves between a lesson's steps, sets the scene for each, and ticks a task once the student has done it.

use super::{CardHeight, FullEffect, LessonMessage, Offline, Run, Subject, Task, Workspace};
use crate::envs::registry::Handle;
use crate::files::python::Project;
use crate::record::View;
use crate::ui::state::{Effect, Outbox, State};

impl State {
    pub(super) fn update_lesson(&mut self, message: LessonMessage, out: &mut Outbox) {
        let lessons = &mut self.full.lessons;
        lessons.wrong_choice = None;
        match message {
            LessonMessage::FetchAgain => lessons.list = None,
            LessonMessage::Fetched(texts, index_fault) => {
                lessons.receive(texts, index_fault);
                self.settle_lesson(out);
                // After a reload, the address still has the student's work.
                if self.is_address_empty() {
                    self.set_scene(Effect::ReplaceAddress, out);
                }
            }
            LessonMessage::Pick(wanted) => {
                (self.modes.lesson, self.modes.step) = (wanted, None);
                self.settle_lesson(out);
                out.effect(FullEffect::FocusLessonHeading);
                self.set_scene(Effect::PushAddress, out);
            }
            LessonMessage::GoTo(step) => self.go_to_step(step, out),
            LessonMessage::SetUpAgain => _ = self.set_scene(Effect::PushAddress, out),
            LessonMessage::Choose(choice)
                if lessons.place().is_some_and(|(own, at)| own.steps[at].is_answer(choice)) =>
            {
                lessons.mark_done(out);
                out.effect(FullEffect::ShowTaskDone);
            }
            LessonMessage::Choose(choice) => lessons.wrong_choice = Some(choice),
            LessonMessage::StartOver => {
                lessons.forget_progress(out);
                self.modes.step = None;
                self.settle_lesson(out);
                self.set_scene(Effect::PushAddress, out);
            }
            LessonMessage::Resize(height) => lessons.height = height,
            LessonMessage::KeepOffline => {
                lessons.offline = Offline::Fetching;
                out.effect(FullEffect::KeepOffline);
            }
            LessonMessage::KeptOffline(outcome) => {
                lessons.offline = outcome.map_or_else(Offline::Failed, |()| Offline::Ready)
            }
        }
    }

    /// Each step is an entry of the history, so Back and Forward move between them.
    fn go_to_step(&mut self, step: usize, out: &mut Outbox) {
        let Some((lesson, at)) = self.full.lessons.place().filter(|(_, at)| *at != step) else { return };
        let is_another_scene = lesson.scene(step) == Some(step) || lesson.scene(step) != lesson.scene(at);
        self.modes.step = Some((step + 1).to_string());
        self.settle_lesson(out);
        out.effect(FullEffect::FocusLessonHeading);
        // What the step before has left may meet this task already, and would leave the student nothing to do.
        let is_met = self.full.lessons.open_task().is_some_and(|step| step.is_met(&self.facts()));
        if !((is_another_scene || is_met) && self.set_scene(Effect::PushAddress, out)) {
            out.effect(Effect::PushAddress(self.hash.clone()));
        }
    }

    /// Opens the step's link as a new visitor would find it. Returns whether the step has one.
    fn set_scene(&mut self, write_address: fn(String) -> Effect, out: &mut Outbox) -> bool {
        let Some(step) = self.full.lessons.place().and_then(|(own, at)| Some(own.steps[own.scene(at)?].clone())) else {
            return false;
        };
        let link = step.open.clone().unwrap_or_default();
        self.note_leaving(out);
        (self.play, self.setup, self.full.lessons.is_armed) = (None, None, false);
        if let Ok(Some(env)) = step.env() {
            self.clear_results(&env, out);
            if !step.code.is_empty() {
                self.open_lesson_code(&env, step.code.join("\n") + "\n", out);
            }
        }
        out.effect(write_address(link.clone()));
        self.follow(link, out);
        true
    }

    /// Drafts, lists and the rollouts of models stay, since they are the student's own work.
    fn clear_results(&mut self, env: &Handle, out: &mut Outbox) {
        let full = &mut self.full;
        if !env.has_rules() {
            full.server.forget_environment(out);
            full.build.forget_run();
        }
        full.trainings.remove(env.id());
        full.compare.clear(out);
        if let Some(workspace) = full.workspace.as_mut().filter(|open| open.draft.record.env == *env) {
            (workspace.learn, workspace.tactics) = (None, None);
            out.effect(FullEffect::Cancel(Task::Learner));
        }
    }

    /// The code becomes a new draft, so the one that was open stays in the menu.
    fn open_lesson_code(&mut self, env: &Handle, code: String, out: &mut Outbox) {
        let name = self.modes.lesson.as_deref().unwrap_or_default();
        if env.has_code() {
            self.full.editor.open_file(&Subject::Project, Project::of_lesson(name, &code).to_draft(), out);
        } else {
            self.full.editor.open_file(&Subject::Policy(env.clone()), code, out);
        }
    }

    pub(super) fn settle_lesson(&mut self, out: &mut Outbox) {
        let (lessons, workspace) = (&mut self.full.lessons, &mut self.full.workspace);
        if lessons.follow(&mut self.modes, out) {
            (lessons.wrong_choice, lessons.is_armed) = (None, false);
            lessons.height = lessons.height.max(CardHeight::Usual);
            if let Some(workspace) = workspace.as_mut().filter(|_| lessons.open_task().is_some()) {
                workspace.pause();
                workspace.learn.iter_mut().for_each(|learn| learn.was_trained = false);
                workspace.tactics.iter_mut().for_each(|tactics| tactics.was_trained = false);
            }
        }
        let learn = workspace.iter_mut().flat_map(|workspace| &mut workspace.learn);
        learn.for_each(|learn| learn.retrains = lessons.open_task().is_none());
    }

    pub(super) fn check_lesson_task(&mut self, out: &mut Outbox) {
        let Some(is_met) = self.full.lessons.open_task().map(|step| step.is_met(&self.facts())) else { return };
        let is_arriving = self.is_scene_arriving();
        let lessons = &mut self.full.lessons;
        lessons.is_armed |= !is_met && !is_arriving;
        if is_met && lessons.is_armed {
            lessons.mark_done(out);
            lessons.height = lessons.height.max(CardHeight::Usual);
            out.effect(FullEffect::ShowTaskDone);
            // The learner pauses, so that what the lesson now says stays true of the screen.
            self.full.workspace.iter_mut().for_each(Workspace::pause);
        }
    }

    /// Whether the page is still working out what a link shows, which is none of the student's doing.
    fn is_scene_arriving(&self) -> bool {
        let is_compared =
            self.setup.as_ref().is_some_and(|link| link.view == View::Compare && link.record.env.has_rules());
        let compare = &self.full.compare;
        let is_first_run = compare.runs == 1 && compare.run.as_ref().is_some_and(Run::is_running);
        self.is_fetching_data || (is_compared && is_first_run)
    }
}
