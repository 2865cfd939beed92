//! The Python environment that the visitor writes. Once it runs, the rest of the page treats it as a server.
//! Its code runs only at the press of a button, and never comes from a link.

#[cfg(test)]
mod tests;
#[cfg(feature = "web")]
pub mod view;

use crate::backend::python::{Fault, Output, PythonEnvironment};
use crate::backend::remote::difference;
use crate::engine::json::hash_of;
use crate::engine::{Error, counted};
use crate::envs::registry::Handle;
use crate::files::python::{EXAMPLES, Project, gymnasium_id, pack};
use crate::record::{Link, Record, View};
use crate::ui::code::{CodeMessage, Subject};
use crate::ui::play::{PlayMessage, PlayerChoice};
use crate::ui::saved::{Kind, Whole, Work, report_damaged};
use crate::ui::server::{ServerMessage, Waiting};
use crate::ui::shell::{Command, Event, Feature, FeatureEffect, Message, Outbox, State, Task};

#[derive(Default)]
pub struct Build {
    pub project: Project,
    /// The draft that `project` was read from or written to.
    draft: String,
    /// A hash of that draft.
    pub source: u64,
    /// The path of the file in the editor.
    pub file: String,
    /// It changes whenever the editor's text does, except by typing.
    pub edition: u32,
    pub output: Output,
    /// On how the files were opened and loaded, and on what the latest Run changed.
    pub notes: Vec<String>,
    /// The project that runs or is being loaded.
    running: Option<Project>,

    /// Whether the code has been exported since it was last run.
    pub is_exported: bool,
    /// What was asked for, and waits until the code runs.
    deferred: Option<Box<Message>>,
    /// How many bytes of Python have come, and how many are wanted.
    pub python_progress: [u64; 2],
}

#[derive(Clone)]
pub enum BuildMessage {
    Write(String),
    ShowFile(String),
    /// Download the file in the editor, whether or not it runs.
    DownloadFile,
    /// The project becomes a new draft, with these notes on how it was read.
    Open(Project, Vec<String>),
    /// That draft is now in the editor.
    Opened(Vec<String>),
    /// Return to the editor from another view, or from the panel of a player.
    Edit,
    Run,
    /// Run the code, and then send this.
    RunThen(Box<Message>),
    Export,
    PythonArriving([u64; 2]),
    /// An episode as it was, and as the new code has played it.
    Replayed(Box<[Record; 2]>),
    /// The code has loaded, with these notes.
    Loaded(Vec<String>),
    Printed(Output),
    Exported(Result<(String, Vec<u8>), Fault>),
}

impl Feature for Build {
    type Message = BuildMessage;

    fn update(&mut self, message: BuildMessage, state: &State, out: &mut Outbox) {
        match message {
            BuildMessage::Write(code) => {
                self.project.files.insert(self.file.clone(), code);
                self.set_draft(self.project.to_draft());
                out.send(CodeMessage::Write(Subject::Project, self.draft.clone()));
            }
            BuildMessage::ShowFile(file) => self.show(file),
            BuildMessage::DownloadFile => out.download(base_name(&self.file).into(), self.code().into()),
            BuildMessage::Open(project, notes) => {
                out.send(CodeMessage::OpenFile(Subject::Project, project.to_draft()));
                if !state.place().is_some_and(|(env, view)| env.has_code() && view == View::Play) {
                    out.send(Message::Go("#/build".into()));
                }
                out.send(Command::ClearNotice);
                out.send(BuildMessage::Opened(notes));
            }
            BuildMessage::Opened(notes) => {
                self.follow_draft(state, out);
                self.notes = notes;
            }
            BuildMessage::Run => self.run(state, out),
            BuildMessage::RunThen(request) => {
                self.run(state, out);
                self.deferred = Some(request);
            }
            BuildMessage::Edit => {
                out.send(Message::Switch(View::Play));
                out.send(PlayMessage::SetPlayer(PlayerChoice::Person));
            }
            BuildMessage::Export if self.defers(BuildMessage::Export, state, out) => {}
            BuildMessage::Export => {
                if let Some(environment) =
                    state.features.server.connection.as_deref().and_then(PythonEnvironment::behind).cloned()
                {
                    out.spawn(Task("exporting a package"), async move |_| {
                        BuildMessage::Exported(environment.export().await)
                    });
                }
            }
            BuildMessage::PythonArriving(bytes) => self.python_progress = bytes,
            BuildMessage::Loaded(notes) => self.notes = notes,
            BuildMessage::Replayed(episodes) => self.note_replay(*episodes),
            BuildMessage::Printed(output) => {
                if let Some(file) = output.fault.as_ref().and_then(|fault| fault.file.clone()) {
                    self.show(file);
                }
                self.output.fault = None;
                self.output.add(output);
            }
            BuildMessage::Exported(Ok((name, bytes))) => {
                self.is_exported = true;
                out.send(Message::Inform(format!("Exported {name}. Its README says how to run it.")));
                out.effect(FeatureEffect::DownloadBytes(name, bytes));
            }
            BuildMessage::Exported(Err(fault)) => out.report("Nothing was exported", Error::new(fault.cause())),
        }
    }

    fn on_event(&mut self, event: &Event, state: &State, out: &mut Outbox) {
        match event {
            Event::Started => self.take_project(Project::example(EXAMPLES[0])),
            Event::ServerNamed => open_gymnasium(state, out),
            Event::DownloadWork(Whole { work, .. }) if work.kind == Kind::Project => download(work, out),
            Event::Afresh(env) if !env.has_rules() => self.forget_run(),
            _ => {}
        }
    }

    fn settle(&mut self, state: &State, out: &mut Outbox) {
        if !state.place().is_some_and(|(env, _)| env.has_code()) {
            self.deferred = None;
            return;
        }
        self.follow_draft(state, out);

        let server = &state.features.server;
        let request = self.deferred.take_if(|_| server.waiting != Some(Waiting::Connection));
        if let Some(request) = request.filter(|_| server.connection.is_some()) {
            out.send(*request);
        }
    }
}

impl Build {
    /// If the code in the editor is not what runs, this runs it, and sends `request` again afterwards.
    pub fn defers(&self, request: impl Into<Message>, state: &State, out: &mut Outbox) -> bool {
        let is_stale = self.is_edited() || state.features.server.connection.is_none();
        let must_run = is_stale && state.place().is_some_and(|(env, _)| env.has_code());
        if must_run {
            out.send(BuildMessage::RunThen(Box::new(request.into())));
        }
        must_run
    }

    fn run(&mut self, state: &State, out: &mut Outbox) {
        if !state.place().is_some_and(|(env, _)| env.has_code()) {
            return;
        }
        if self.is_edited() {
            self.is_exported = false;
            out.announce(Event::CodeChanged);
        }
        (self.output, self.notes, self.running) = (Output::default(), Vec::new(), Some(self.project.clone()));
        out.send(ServerMessage::Run(self.project.clone()));
        out.send(Command::ClearNotice);
    }

    /// Takes in a draft that was opened here, or that another tab wrote. It is another environment, so the episode of
    /// the one before makes way.
    fn follow_draft(&mut self, state: &State, out: &mut Outbox) {
        let draft = state.features.drafts().code(&Subject::Project);
        if draft == self.draft {
            return;
        }
        self.set_draft(draft.into());
        let Some(project) = Project::from_draft(draft) else {
            return out.report("This draft cannot be opened", Error::new("it is damaged, or from a later release"));
        };
        if project.name != self.project.name && self.running.is_some() {
            self.forget_run();
            out.announce(Event::CodeReplaced);
            if let Some(Link { view, record, .. }) = state.link().filter(|link| link.record.env.has_code()) {
                out.send(Command::LeaveFor(
                    Link::to(view, Record::new(&record.env, record.seed, Default::default())).into(),
                ));
            }
        }
        self.take_project(project);
    }

    fn set_draft(&mut self, draft: String) {
        (self.source, self.draft) = (hash_of(&draft), draft);
    }

    fn take_project(&mut self, project: Project) {
        (self.file, self.edition, self.project) = (project.main_file().into(), self.edition + 1, project);
    }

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
    fn forget_run(&mut self) {
        (self.running, self.output, self.notes, self.is_exported) = Default::default();
    }

    fn show(&mut self, file: String) {
        if file != self.file && self.project.files.contains_key(&file) {
            (self.file, self.edition) = (file, self.edition + 1);
        }
    }

    /// Says what the new code made of the actions that were played again.
    fn note_replay(&mut self, [before, now]: [Record; 2]) {
        if before.actions.is_empty() {
            return;
        }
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

/// Opens and runs `gymnasium:ID`, if that is what was typed for an address. The small build takes it for any other
/// address, and so needs no code for it. A link with such an address runs nothing.
fn open_gymnasium(state: &State, out: &mut Outbox) {
    let Some(id) = gymnasium_id(&state.typed_address) else { return };
    match Project::of_gymnasium(id) {
        Ok(project) => {
            let seed = state.link().map_or(0, |link| link.record.seed);
            let record = Record::new(&Handle::of_editor(), seed, Default::default());
            out.send(Command::Arrive(Ok(Link::to(View::Play, record).into())));
            out.send(BuildMessage::Open(project, Vec::new()));
            out.send(BuildMessage::Run);
        }
        Err(error) => {
            out.send(Message::Go("#/".into()));
            out.report("This environment cannot be opened", error);
        }
    }
}

fn base_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// One file comes as it is, and several as a zip.
fn download(work: &Work, out: &mut Outbox) {
    let Some(project) = Project::from_draft(&work.body) else { return report_damaged(work, out) };
    if project.files.len() == 1 {
        return out.download(base_name(project.main_file()).into(), project.main_code().into());
    }
    match pack(&project.name, &project.files) {
        Ok(bytes) => out.effect(FeatureEffect::DownloadBytes(format!("{}.zip", project.name), bytes)),
        Err(error) => out.report("Nothing was downloaded", error),
    }
}
