//! Check in the page. It sends generated actions, so it runs only when asked.

#[cfg(feature = "web")]
pub mod view;

use crate::backend::python::PythonEnvironment;
use crate::backend::remote::tasks_under;
use crate::engine::Error;
use crate::engine::json::Options;
use crate::envs::registry::Handle;
use crate::lab::check::{Budget, Report, check};
use crate::record::{Link, Record, View};
use crate::ui::compare::has_changed;
use crate::ui::server::ServerMessage;
use crate::ui::shell::{Event, Feature, Features, Outbox, State, Task};

const CHECKING: Task = Task("checking");

#[derive(Default)]
pub struct Checking {
    /// The share of the budget that has been used, while it runs.
    pub progress: Option<f64>,
    pub outcome: Option<Result<Report, Error>>,
    /// The environment that the outcome is about.
    env: Option<Handle>,
    /// Its reset options and its source, as they were.
    setup: (Options, Option<u64>),
}

#[derive(Clone)]
pub enum CheckMessage {
    Run,
    Cancel,
    Progress(f64),
    Finished(Result<Report, Error>),
    Download,
}

impl Feature for Checking {
    type Message = CheckMessage;

    fn update(&mut self, message: CheckMessage, state: &State, out: &mut Outbox) {
        let Some(Link { record, .. }) = &state.setup else { return };
        match message {
            CheckMessage::Run if state.features.build.defers(CheckMessage::Run, state, out) => {}
            CheckMessage::Run => {
                self.start(record, state, out).unwrap_or_else(|error| out.report("The options were refused", error))
            }
            CheckMessage::Cancel => self.stop(out),
            CheckMessage::Progress(share) => self.progress = self.progress.map(|_| share),
            CheckMessage::Finished(outcome) => (self.progress, self.outcome) = (None, Some(outcome)),
            CheckMessage::Download => {
                if let Some(Ok(report)) = &self.outcome {
                    out.download(
                        format!("{}-check.json", record.env.file_name()),
                        format!("{}\n", report.to_json(record.env.id())),
                    );
                }
            }
        }
    }

    /// A report on the code as it was would pass for one on the code as it is.
    fn on_event(&mut self, event: &Event, _state: &State, _out: &mut Outbox) {
        match event {
            Event::CodeChanged | Event::CodeReplaced => self.outcome = None,
            Event::Afresh(env) if !env.has_rules() => self.outcome = None,
            _ => {}
        }
    }

    fn settle(&mut self, state: &State, out: &mut Outbox) {
        if self.progress.is_some()
            && (state.setup_of(View::Check).is_none() || state.features.server.connection.is_none())
        {
            self.stop(out);
        }
        let env = state.place().map(|(env, _)| env).filter(|env| !env.has_rules());
        if env.is_some() && env != self.env {
            (self.env, self.outcome) = (env, None);
        }
    }
}

impl Checking {
    pub fn is_out_of_date(&self, record: &Record, features: &Features) -> bool {
        let (options, source) = &self.setup;
        self.outcome.is_some() && (*options != record.options || has_changed(*source, features.source_of(&record.env)))
    }

    fn start(&mut self, record: &Record, state: &State, out: &mut Outbox) -> Result<(), Error> {
        let server = &state.features.server;
        let options = server.typed_options(&record.options)?;
        out.send(ServerMessage::ApplyOptions);
        let Some(connection) = server.connection.clone() else { return Ok(()) };
        (self.progress, self.outcome, self.setup) =
            (Some(0.0), None, (options.clone(), state.features.source_of(&record.env)));
        out.spawn(CHECKING, async move |outside| {
            let tasks = tasks_under(&connection.server.env.tasks, &options);
            let on_progress = |share| outside.send(CheckMessage::Progress(share));
            let outcome =
                check(&connection, &options, &tasks, Budget::USUAL, outside.out_of_time(), &on_progress).await;
            PythonEnvironment::discard_output(&connection);
            CheckMessage::Finished(outcome)
        });
        Ok(())
    }

    fn stop(&mut self, out: &mut Outbox) {
        self.progress = None;
        out.cancel(CHECKING);
    }
}
