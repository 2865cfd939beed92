//! Check in the page. It sends generated actions, so it runs only when asked.

#[cfg(test)]
mod tests;
#[cfg(feature = "web")]
pub mod view;

use std::cell::Cell;
use std::rc::Rc;

use crate::backend::python::PythonEnvironment;
use crate::backend::remote::{Connection, GameServer, Pacing, tasks_under};
use crate::engine::Error;
use crate::engine::json::Options;
use crate::envs::registry::Handle;
use crate::lab::check::{Check, Finding, News, Reference, Report, Request, check};
use crate::lab::llm::Transport;
use crate::record::{Link, Record, View};
use crate::ui::compare::has_changed;
use crate::ui::play::PlayerChoice;
use crate::ui::server::ServerMessage;
use crate::ui::shell::{Event, Feature, Features, Outbox, State, Task};
use crate::ui::work::Outside;

const CHECKING: Task = Task("checking");
/// A game never waits, so it is made to, for the page to draw.
const SECONDS_BETWEEN_PAUSES: f64 = 0.03;

#[derive(Default)]
pub struct Checking {
    /// The share of the budget that has been used, while it runs.
    pub progress: Option<f64>,
    /// What it has found so far, while it runs.
    pub found: Vec<(Check, Finding)>,
    pub outcome: Option<Result<Report, Error>>,
    /// The environment that the outcome is about.
    env: Option<Handle>,
    /// Its reset options and its source, as they were.
    setup: (Options, Option<u64>),
    /// The visitor's best finished episode, with its return and the source that it was played on.
    own_best: Option<(Record, f64, Option<u64>)>,
    /// Whether Play was waiting for the visitor's own move.
    is_moving: bool,
}

#[derive(Clone)]
pub enum CheckMessage {
    Run,
    Cancel,
    Progress(f64),
    Found(Check, Box<Finding>),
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
            CheckMessage::Found(check, finding) => self.found.push((check, *finding)),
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
            Event::Afresh(_) => (self.outcome, self.own_best) = (None, None),
            _ => {}
        }
    }

    fn settle(&mut self, state: &State, out: &mut Outbox) {
        let can_go_on = |link: &Link| link.record.env.has_rules() || state.features.server.connection.is_some();
        if self.progress.is_some() && !state.setup_of(View::Check).is_some_and(can_go_on) {
            self.stop(out);
        }
        if let Some(env) = state.place().map(|(env, _)| env).filter(|env| Some(env) != self.env.as_ref()) {
            (self.env, self.outcome, self.own_best) = (Some(env), None, None);
        }
        self.note_own_episode(state);
    }
}

impl Checking {
    pub fn is_out_of_date(&self, record: &Record, features: &Features) -> bool {
        let (options, source) = &self.setup;
        self.outcome.is_some() && (*options != record.options || has_changed(*source, features.source_of(&record.env)))
    }

    /// An episode counts if it ended while the visitor was the player, and so not if it was opened as it is.
    fn note_own_episode(&mut self, state: &State) {
        let Some(play) = state.play_in_view() else { return self.is_moving = false };
        let (progress, record) = (play.timeline.now().progress(), play.timeline.record());
        let is_open =
            progress.ending.is_none() && play.player == PlayerChoice::Person && play.timeline.next_action().is_none();
        if std::mem::replace(&mut self.is_moving, is_open) && progress.ending.is_some() {
            let source = state.features.source_of(&record.env);
            let is_beaten = |(best, total, then): &(Record, f64, _)| {
                *total < progress.total_reward || *then != source || best.options != record.options
            };
            if self.own_best.as_ref().is_none_or(is_beaten) {
                self.own_best = Some((record.clone(), progress.total_reward, source));
            }
        }
    }

    fn start(&mut self, record: &Record, state: &State, out: &mut Outbox) -> Result<(), Error> {
        let (env, server, source) = (record.env.clone(), &state.features.server, state.features.source_of(&record.env));
        let options = if env.has_rules() { record.options.clone() } else { server.typed_options(&record.options)? };
        let connection = server.connection.clone().filter(|_| !env.has_rules());
        if !env.has_rules() {
            out.send(ServerMessage::ApplyOptions);
            if connection.is_none() {
                return Ok(());
            }
        }
        let tasks = connection.iter().flat_map(|own| tasks_under(&own.server.env.tasks, &options)).collect();
        let mut request = Request::new(options.clone(), tasks);
        let is_of_these = |best: &Record| {
            best.options == options
                || request.tasks.iter().any(|task| best.options == options.with(task.options.clone()))
        };
        let own_best = self.own_best.iter().filter(|(best, _, then)| *then == source && is_of_these(best));
        request.reference.records = own_best.map(|(best, ..)| best.clone()).collect();
        (self.progress, self.outcome, self.found, self.setup) = (Some(0.0), None, Vec::new(), (options, source));
        out.spawn(CHECKING, async move |outside| CheckMessage::Finished(run(&env, connection, request, outside).await));
        Ok(())
    }

    fn stop(&mut self, out: &mut Outbox) {
        self.progress = None;
        out.cancel(CHECKING);
    }
}

async fn run(
    env: &Handle,
    connection: Option<Rc<Connection>>,
    mut request: Request,
    outside: &dyn Outside,
) -> Result<Report, Error> {
    let connection = match connection {
        Some(connection) => connection,
        None => {
            if request.reference.records.is_empty() {
                request.reference = Reference::of_game(env, &request.options);
            }
            GameServer::connect(env, &request.options, pacing(outside)).await?.into()
        }
    };
    let tell = |news: News| match news {
        News::Progress(share) => outside.send(CheckMessage::Progress(share)),
        News::Found(check, finding) => outside.send(CheckMessage::Found(check, finding.clone().into())),
    };
    let outcome = check(&connection, &request, outside.out_of_time(), &tell).await;
    PythonEnvironment::discard_output(&connection);
    outcome
}

fn pacing(outside: &dyn Outside) -> Pacing {
    let (transport, clock) = (Rc::<dyn Transport>::from(outside.transport()), outside.transport());
    let paused_at = Rc::new(Cell::new(transport.now()));
    let pause = move || {
        let (transport, paused_at) = (transport.clone(), paused_at.clone());
        Box::pin(async move {
            if transport.now() > paused_at.get() + SECONDS_BETWEEN_PAUSES {
                transport.wait(0.0).await;
                paused_at.set(transport.now());
            }
        }) as _
    };
    Pacing { now: Box::new(move || clock.now()), pause: Box::new(pause) }
}
