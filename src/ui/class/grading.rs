//! Grades one hand-in of a class. Each gets new sandboxes, for its own code and for a Python environment that it plays,
//! so none can alter another's result. A policy never shares an interpreter with its environment here.

use std::pin::pin;
use std::rc::Rc;

use futures_util::future::{Either, select};

use super::{Grade, Marks, Row};
use crate::backend::Backend;
use crate::backend::python::{Fault, PythonEnvironment};
use crate::backend::remote::{Connection, USUAL_SESSIONS, Usage};
use crate::engine::Error;
use crate::engine::json::Options;
use crate::envs::registry::Handle;
use crate::files::python::Project;
use crate::lab::check;
use crate::lab::check::Request;
use crate::lab::eval::{Entrant, Evaluation, Rollout, Runner, Tally};
use crate::lab::player::{Code, Contents};
use crate::ui::work::{Outside, PolicyFile};

pub const SECONDS_FOR_100_EPISODES: u64 = 60;
/// These two bound the time that one hand-in can take.
const MOST_POLICIES: usize = 10;
const MOST_FILES: usize = 20;
const NO_POLICY: &str = "it has no policy, which is a function such as def policy(obs), or a class with select_action";

pub enum Grading {
    Policies { evaluation: Box<Evaluation>, environment: Whereabouts },
    Environment,
}

/// Where the environment that a class's policies play is run.
#[derive(Clone)]
pub enum Whereabouts {
    BuiltIn,
    Server(Rc<Connection>),
    Python(Project),
}

/// The rows of the hand-in at position `hand_in`. There is at least one.
pub async fn grade(hand_in: usize, project: &Project, grading: &Grading, outside: &dyn Outside) -> Vec<Row> {
    let Grading::Policies { evaluation, environment } = grading else {
        return vec![Row::new(hand_in, findings(project, outside).await.into())];
    };
    let mut paths: Vec<&str> = project.sources().map(|(path, _)| path).collect();
    paths.sort_by_key(|path| path.matches('/').count());
    let (mut rows, mut played) = (Vec::new(), 0);
    for (position, &path) in paths.iter().enumerate() {
        let (file, file_name) =
            (PolicyFile { files: &project.files, path, choice: None }, (paths.len() > 1).then_some(path));
        let loaded = if position < MOST_FILES { load(file, outside).await } else { Err(beyond(MOST_FILES, "files")) };
        let (mut last, Contents { policies, notes }) = match loaded {
            Ok((code, contents)) => (Some(code), contents),
            Err(fault) => {
                rows.push(Row { policy: file_name.map(String::from), ..Row::new(hand_in, Err(fault).into()) });
                continue;
            }
        };
        for name in policies.iter().rev() {
            let grade = if played < MOST_POLICIES {
                let code = last.take().unwrap_or_else(|| outside.hand_in(PolicyFile { choice: Some(name), ..file }));
                scores(code, evaluation, environment, outside).await
            } else {
                Err(beyond(MOST_POLICIES, "policies"))
            };
            played += 1;
            let policy = file_name.map_or_else(|| name.clone(), |file_name| format!("{name} ({file_name})"));
            rows.push(Row { hand_in, policy: Some(policy), notes: notes.clone(), grade: grade.into() });
        }
    }
    if rows.is_empty() {
        rows.push(Row::new(hand_in, Grade::Failure(NO_POLICY.into())));
    }
    rows
}

impl From<Result<Grade, Fault>> for Grade {
    fn from(outcome: Result<Grade, Fault>) -> Self {
        outcome.unwrap_or_else(|fault| Self::Failure(fault.cause()))
    }
}

fn beyond(most: usize, things: &str) -> Fault {
    Error::new(format!("only {most} {things} of a hand-in are run")).into()
}

async fn load(file: PolicyFile<'_>, outside: &dyn Outside) -> Result<(Box<dyn Code>, Contents), Fault> {
    let code = outside.hand_in(file);
    let contents = code.contents().await?;
    Ok((code, contents))
}

async fn connection_to(project: &Project, outside: &dyn Outside) -> Result<Connection, Fault> {
    let environment = PythonEnvironment::load(outside.new_python(), project).await?;
    Ok(Connection::open(&Handle::of_editor(), Rc::new(environment), &Options::default()).await.map_err(Error::from)?)
}

async fn findings(project: &Project, outside: &dyn Outside) -> Result<Grade, Fault> {
    let connection = connection_to(project, outside).await?;
    let request = Request::new(Options::default(), connection.server.env.tasks.clone());
    Ok(Grade::Findings(check::check(&connection, &request, outside.out_of_time(), &|_| {}).await?))
}

async fn scores(
    code: Box<dyn Code>,
    evaluation: &Evaluation,
    environment: &Whereabouts,
    outside: &dyn Outside,
) -> Result<Grade, Fault> {
    code.contents().await?;
    let (connection, most_sessions) = match environment {
        Whereabouts::BuiltIn => {
            let local = evaluation.local.as_ref().ok_or_else(|| Error::new("its rules are not at hand"))?;
            return within_time(&*code, evaluation, local, outside).await;
        }
        Whereabouts::Server(connection) => (connection.clone(), USUAL_SESSIONS.min(code.lanes())),
        Whereabouts::Python(project) => (Rc::new(connection_to(project, outside).await?), 1),
    };
    let usage = Usage { most_sessions, ..Usage::USUAL };
    let backend = connection.backend(&evaluation.setup.options, usage).await?;
    let grade = within_time(&*code, evaluation, &backend, outside).await;
    backend.close().await;
    grade
}

async fn within_time(
    code: &dyn Code,
    evaluation: &Evaluation,
    backend: &dyn Backend,
    outside: &dyn Outside,
) -> Result<Grade, Fault> {
    let seconds = SECONDS_FOR_100_EPISODES * evaluation.episodes.div_ceil(100);
    match select(pin!(play_all(code, evaluation, backend)), pin!(outside.wait(seconds as f64))).await {
        Either::Left((grade, _)) => grade,
        Either::Right(_) => {
            Err(Error::new(format!("it took over {seconds} seconds for {} episodes", evaluation.episodes)).into())
        }
    }
}

async fn play_all(code: &dyn Code, evaluation: &Evaluation, backend: &dyn Backend) -> Result<Grade, Fault> {
    let runner = Runner::new(evaluation, backend, &[Entrant::Code(code)], true);
    let (mut tally, mut kept) = (runner.empty_tally(), Vec::new());
    let on_rollout = |Rollout { number, record, .. }, tally: &Tally| {
        kept.push((number, record));
        kept.retain(|(number, _)| tally.notable(0).contains(&Some(*number)));
        Ok::<_, Fault>(())
    };
    runner.play(0..evaluation.episodes, &|_, _| false, &mut tally, on_rollout).await?;
    let mut report = evaluation.report(&tally);
    let counts = report.counts.remove(0);
    let first_failure = || counts.failures.first().map(|(_, first)| first.clone());
    if let Some(failure) = counts.stop.clone().or_else(|| first_failure().filter(|_| counts.scored == 0)) {
        return Err(failure.into());
    }
    // A teacher learns more from the reason than from the floor.
    if let Some(refusal) = counts.first_refusal.as_ref().filter(|_| counts.gave_up == counts.scored) {
        return Err(Error::new(format!("it gave up every episode; in {refusal}")).into());
    }
    let figures = report.policies.remove(0);
    let record_of = |wanted| kept.iter().find(|(number, _)| *number == wanted).map(|(_, record)| record.clone());
    let records = record_of(figures.best_episode).zip(record_of(figures.worst_episode));
    let records = records.ok_or_else(|| Error::new("no episode was played"))?.into();
    Ok(Grade::Scores(Marks { figures, counts, records }.into()))
}
