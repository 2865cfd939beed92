//! Grades one hand-in of a class. Each gets new sandboxes, for its own code and for a Python environment that it plays,
//! so none can alter another's result. A policy never shares an interpreter with its environment here.

use std::pin::pin;
use std::rc::Rc;

use futures_util::TryStreamExt;
use futures_util::future::{Either, select};

use super::evaluating::{Played, play};
use super::python::PythonEnvironment;
use super::{Code, Fault, Outside};
use crate::backend::briefing::USUAL_STEP_LIMIT;
use crate::backend::{Backend, Session};
use crate::check::{self, Budget};
use crate::engine::Error;
use crate::eval::{Evaluation, PolicyReport, ServerRun, USUAL_SESSIONS, check_finite};
use crate::json::Options;
use crate::python::Project;
use crate::record::Record;
use crate::record::outside::BUILD_ID;
use crate::remote::{Connection, Usage};

pub const SECONDS_FOR_100_EPISODES: u64 = 60;
const MOST_POLICIES_IN_A_FILE: usize = 10;

pub enum Grading {
    Policy { code: String, evaluation: Box<Evaluation>, environment: Whereabouts },
    Environment(Project),
}

/// Where the environment that a class's policies play is run.
#[derive(Clone)]
pub enum Whereabouts {
    BuiltIn,
    Server(Rc<Connection>),
    Python(Project),
}

#[derive(Clone)]
pub enum Grade {
    /// With the records of its best and its worst episode.
    Scores(Box<PolicyReport>, Box<[Record; 2]>),
    Findings(check::Report),
    /// Why it has neither.
    Failure(String),
}

/// A grade for each policy that the file defines. It comes with the policy's name if there are several.
pub async fn grade(grading: Grading, outside: &impl Outside) -> Vec<(Option<String>, Grade)> {
    let settled = |outcome: Result<Grade, Fault>| outcome.unwrap_or_else(|fault| Grade::Failure(fault.cause()));
    let (code, evaluation, environment) = match grading {
        Grading::Environment(project) => return vec![(None, settled(findings(&project, outside).await))],
        Grading::Policy { code, evaluation, environment } => (code, evaluation, environment),
    };
    let whole = outside.code(&code);
    let names = match whole.names().await {
        Ok(names) if names.len() > 1 => names,
        _ => return vec![(None, settled(scores(whole, &evaluation, &environment, outside).await))],
    };
    drop(whole);
    let mut grades = Vec::new();
    for name in names.into_iter().rev().take(MOST_POLICIES_IN_A_FILE).rev() {
        // In a notebook the choice needs a cell of its own, since the last one may fail.
        let mark = if code.contains("# %%") { "# %%\n" } else { "" };
        let chosen = outside.code(&format!("{code}\n{mark}policy = {name}\n"));
        grades.push((Some(name), settled(scores(chosen, &evaluation, &environment, outside).await)));
    }
    grades
}

async fn connection_to(project: &Project, outside: &impl Outside) -> Result<Connection, Fault> {
    let environment = PythonEnvironment::load(outside.new_python(), project).await?;
    Ok(Connection::open(BUILD_ID, Rc::new(environment)).await?)
}

async fn findings(project: &Project, outside: &impl Outside) -> Result<Grade, Fault> {
    let connection = connection_to(project, outside).await?;
    Ok(Grade::Findings(check::check(&connection, &Options::default(), Budget::USUAL, &|_| {}).await?))
}

async fn scores(
    code: impl Code,
    evaluation: &Evaluation,
    environment: &Whereabouts,
    outside: &impl Outside,
) -> Result<Grade, Fault> {
    code.names().await?;
    let (connection, most_sessions) = match environment {
        Whereabouts::BuiltIn => return within_time(&code, evaluation, &evaluation.backend, outside).await,
        Whereabouts::Server(connection) => (connection.clone(), USUAL_SESSIONS.min(code.lanes())),
        Whereabouts::Python(project) => (Rc::new(connection_to(project, outside).await?), 1),
    };
    let usage = Usage { most_sessions, step_limit: USUAL_STEP_LIMIT.1, keeps_results: true };
    let backend = connection.backend(&evaluation.setup.options, usage).await?;
    let grade = within_time(&code, evaluation, &backend, outside).await;
    backend.close().await;
    grade
}

async fn within_time(
    code: &impl Code,
    evaluation: &Evaluation,
    backend: &dyn Backend,
    outside: &impl Outside,
) -> Result<Grade, Fault> {
    let seconds = SECONDS_FOR_100_EPISODES * evaluation.episodes.div_ceil(100);
    match select(pin!(play_all(code, evaluation, backend)), pin!(outside.wait(seconds as f64))).await {
        Either::Left((grade, _)) => grade,
        Either::Right(_) => {
            Err(Error::new(format!("it took over {seconds} seconds for {} episodes", evaluation.episodes)).into())
        }
    }
}

async fn play_all(code: &impl Code, evaluation: &Evaluation, backend: &dyn Backend) -> Result<Grade, Fault> {
    let (mut run, mut kept) = (ServerRun::new(vec![String::new()]), Vec::new());
    let new_player = |_: &dyn Session| code.player();
    let mut all = play(backend, evaluation.runner().starts(0..evaluation.episodes, 1), code.lanes(), &new_player);
    let mut report = PolicyReport::default();
    while let Some(Played { episode, start, actions, results, score }) = all.try_next().await? {
        check_finite(&score)?;
        run.add(0, episode, score);
        report = run.report().policies.remove(0);
        kept.push((episode, Record { results, ..evaluation.record(start, actions) }));
        kept.retain(|(episode, _)| [report.best_episode, report.worst_episode].contains(episode));
    }
    let record_of = |wanted| kept.iter().find(|(episode, _)| *episode == wanted).map(|(_, record)| record.clone());
    let records = record_of(report.best_episode).zip(record_of(report.worst_episode));
    Ok(Grade::Scores(report.into(), Box::new(records.ok_or_else(|| Error::new("no episode was played"))?.into())))
}
