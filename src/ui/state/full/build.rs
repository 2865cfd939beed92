//! The Python environment that the visitor writes. Once it runs, the rest of the page treats it as a server.
//! Its code runs only at the press of a button, and never comes from a link.

use super::server::Waiting;
use super::{CodeMessage, FullEffect, Subject, Task};

use crate::engine::{Error, counted};

use crate::backend::remote::difference;
use crate::files::python::{EXAMPLES, Project};
use crate::lab::player::Fault;
use crate::record::{Link, Record, View};
use crate::ui::state::{Message, Outbox, PlayMessage, PlayerChoice, State};
use crate::ui::work::{Output, ServerJob};

pub struct Build {
    pub project: Project,
    /// The draft that `project` was read from or written to.
    draft: String,
    /// The path of the file in the editor.
    pub file: String,
    /// It changes whenever the editor's text does, except by typing.
    pub edition: u32,
    pub output: Output,
    /// On how the files were opened and loaded, and on what the latest Run changed.
    pub notes: Vec<String>,
    /// The project that runs or is being loaded.
    pub(super) running: Option<Project>,
    /// The episode to play again. It is kept whole while the code fails halfway through it.
    pub(super) replay: Option<Record>,
    pub(super) is_replay_due: bool,
    pub(super) expects_files: bool,
    /// Whether the code has been exported since it was last run.
    pub(super) is_exported: bool,
    /// What was asked for, and waits until the code runs.
    deferred: Option<Message>,
    has_asked_for_editor: bool,
}

#[derive(Clone)]
pub enum BuildMessage {
    Write(String),
    ShowFile(String),
    /// Open the example at this position as a draft.
    Example(usize),
    /// The files that are chosen next are the environment's.
    ExpectFiles,
    /// Return to the editor from another view, or from the panel of a player.
    Edit,
    Run,
    Export,
    /// The code has loaded, with these notes.
    Loaded(Vec<String>),
    Printed(Output),
    Exported(Result<(String, Vec<u8>), Fault>),
}

impl Default for Build {
    fn default() -> Self {
        let project = Project::example(EXAMPLES[0]);
        Self {
            draft: project.to_draft(),
            file: project.main_file().into(),
            project,
            edition: 0,
            output: Output::default(),
            notes: Vec::new(),
            running: None,
            replay: None,
            is_replay_due: false,
            expects_files: false,
            is_exported: false,
            deferred: None,
            has_asked_for_editor: false,
        }
    }
}

impl Build {
    pub fn code(&self) -> &str {
        self.project.files.get(&self.file).map_or("", String::as_str)
    }

    pub fn is_edited(&self) -> bool {
        self.running.as_ref() != Some(&self.project)
    }

    /// The line of the file in the editor at which the code last failed.
    pub fn faulty_line(&self) -> Option<usize> {
        self.output.fault.as_ref().filter(|fault| fault.file.as_ref() == Some(&self.file))?.line
    }

    /// Leaves the code as if it had never been run.
    pub(super) fn forget_run(&mut self) {
        (self.running, self.output, self.notes, self.replay, self.is_exported) = Default::default();
    }

    fn show(&mut self, file: String) {
        if file != self.file && self.project.files.contains_key(&file) {
            (self.file, self.edition) = (file, self.edition + 1);
        }
    }

    /// Says what the new code made of the actions that were played again.
    pub(super) fn note_replay(&mut self, now: &Record) {
        let Some(before) = self.replay.as_ref().filter(|before| !before.actions.is_empty()) else { return };
        let (old, new) = (before.kept_results().unwrap_or_default(), now.kept_results().unwrap_or_default());
        let change = old.iter().zip(new).enumerate().find_map(|(step, (old, new))| Some((step, difference(old, new)?)));
        let replayed = if now.actions.len() == before.actions.len() {
            format!("Played the same {} again.", counted(now.actions.len(), "action"))
        } else {
            format!("Played {} of the {} again.", now.actions.len(), counted(before.actions.len(), "action"))
        };
        self.notes.push(match change {
            Some((0, part)) => format!("{replayed} The reset has changed: {part}."),
            Some((step, part)) => format!("{replayed} The first change is at step {step}: {part}."),
            None if old.len() == new.len() => format!("{replayed} Nothing has changed."),
            None => replayed,
        });
    }
}

impl State {
    pub(super) fn update_build(&mut self, message: BuildMessage, out: &mut Outbox) {
        if matches!(message, BuildMessage::Export) && self.must_run_first(BuildMessage::Export, out) {
            return;
        }
        let build = &mut self.full.build;
        match message {
            BuildMessage::Write(code) => {
                build.project.files.insert(build.file.clone(), code);
                build.draft = build.project.to_draft();
                self.full.editor.update(CodeMessage::Write(Subject::Project, build.draft.clone()), out);
            }
            BuildMessage::ShowFile(file) => build.show(file),
            BuildMessage::Example(position) => self.open_project(Project::example(EXAMPLES[position]), Vec::new(), out),
            BuildMessage::ExpectFiles => build.expects_files = true,
            BuildMessage::Run => self.run_build(out),
            BuildMessage::Edit => {
                out.send(Message::Switch(View::Play));
                out.send(PlayMessage::SetPlayer(PlayerChoice::Person));
            }
            BuildMessage::Export => {
                let job = self.full.server.connection.clone().map(ServerJob::Export);
                job.into_iter().for_each(|job| out.effect(FullEffect::OnServer(Task::PackageExport, Box::new(job))));
            }
            BuildMessage::Loaded(notes) => build.notes = notes,
            BuildMessage::Printed(output) => {
                let file = output.fault.as_ref().and_then(|fault| fault.file.clone());
                file.into_iter().for_each(|file| build.show(file));
                build.output.fault = None;
                build.output.add(output);
            }
            BuildMessage::Exported(Ok((name, bytes))) => {
                build.is_exported = true;
                out.send(Message::Inform(format!("Exported {name}. Its README says how to run it.")));
                out.effect(FullEffect::DownloadBytes(name, bytes));
            }
            BuildMessage::Exported(Err(fault)) => out.report("Nothing was exported", Error::new(fault.cause())),
        }
    }

    /// The project becomes a new draft, in the editor.
    pub(super) fn open_project(&mut self, project: Project, notes: Vec<String>, out: &mut Outbox) {
        self.full.editor.open_file(&Subject::Project, project.to_draft(), out);
        if !self.place().is_some_and(|(env, view)| env.has_code() && view == View::Play) {
            self.go("#/build".into(), out);
        }
        self.follow_draft(out);
        self.show(None);
        self.full.build.notes = notes;
    }

    /// If the code in the editor is not what runs, this runs it, and sends `request` again afterwards.
    pub(super) fn must_run_first(&mut self, request: impl Into<Message>, out: &mut Outbox) -> bool {
        let is_stale = self.full.build.is_edited() || self.full.server.connection.is_none();
        let must_run = is_stale && self.place().is_some_and(|(env, _)| env.has_code());
        if must_run {
            self.run_build(out);
            self.full.build.deferred = Some(request.into());
        }
        must_run
    }

    fn run_build(&mut self, out: &mut Outbox) {
        let Some(Link { record, .. }) = self.link().filter(|link| link.record.env.has_code()) else { return };
        let build = &mut self.full.build;
        // A report on the code as it was would pass for one on the code as it is.
        if build.is_edited() {
            (self.full.server.check.outcome, build.is_exported) = (None, false);
            self.full.compare.forget_run(out);
        }
        let is_part_of = |whole: &Record| {
            record.has_same_start(whole)
                && whole.actions.len() > record.actions.len()
                && whole.actions.starts_with(&record.actions)
        };
        build.replay = build.replay.take().filter(is_part_of).or(Some(record));
        (build.output, build.notes, build.is_replay_due) = (Output::default(), Vec::new(), self.setup.is_none());
        self.play.iter_mut().for_each(|play| {
            play.halt();
            play.requests.clear();
        });
        self.full.server.disconnect(None, out);
        self.wants_server = true;
        self.show(None);
    }

    /// Takes in a draft that was opened here, or that another tab wrote. It is another environment, so the episode of
    /// the one before makes way.
    fn follow_draft(&mut self, out: &mut Outbox) {
        let (draft, build) = (self.full.editor.code(&Subject::Project), &mut self.full.build);
        if draft == build.draft {
            return;
        }
        build.draft = draft.into();
        let Some(project) = Project::from_draft(draft) else {
            return out.report("This draft cannot be opened", Error::new("it is damaged, or from a later release"));
        };
        let is_another = project.name != build.project.name;
        (build.file, build.edition, build.project) = (project.main_file().into(), build.edition + 1, project);
        if is_another && build.running.is_some() {
            build.forget_run();
            self.full.server.forget_environment(out);
            self.full.compare.forget_run(out);
            if let Some(mut link) = self.link().filter(|link| link.record.env.has_code()) {
                link.record = Record::new(&link.record.env, link.record.seed, Default::default());
                self.note_leaving(out);
                self.push_address(Link::to(link.view, link.record.clone()).write(), out);
                (self.play, self.setup) = (None, Some(Link::to(link.view, link.record)));
            }
        }
    }

    pub(super) fn settle_build(&mut self, out: &mut Outbox) {
        if !self.place().is_some_and(|(env, _)| env.has_code()) {
            self.full.build.deferred = None;
            return;
        }
        self.follow_draft(out);
        let (build, server) = (&mut self.full.build, &self.full.server);
        if !std::mem::replace(&mut build.has_asked_for_editor, true) {
            out.effect(FullEffect::LoadEditor);
        }
        let is_loading = self.wants_server || server.waiting == Some(Waiting::Connection);
        out.messages.extend(build.deferred.take_if(|_| !is_loading).filter(|_| server.connection.is_some()));
    }
}
