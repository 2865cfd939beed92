//! Grades one hand-in of a class. Each gets new sandboxes, for its own code and for a Python environment that it plays,
//! so none can alter another's result. A policy never shares an interpreter with its environment here.

use std::pin::pin;
use std::rc::Rc;

use futures_util::future::{Either, select};

use crate::backend::Backend;
use crate::backend::remote::{Connection, USUAL_SESSIONS, Usage};
use crate::engine::json::Options;
use crate::engine::{Error, counted};
use crate::envs::registry::Handle;
use crate::files::python::Project;
use crate::lab::check;
use crate::lab::check::Budget;
use crate::lab::eval::{Counts, Entrant, Evaluation, PolicyReport, Rollout, Runner, Tally};
use crate::lab::player::{Code, Fault};
use crate::record::Record;
use crate::ui::work::{Outside, PythonEnvironment};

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
    Scores(Box<Marks>),
    Findings(check::Report),
    /// Why it has neither.
    Failure(String),
}

#[derive(Clone)]
pub struct Marks {
    pub figures: PolicyReport,
    pub counts: Counts,
    /// Its best and its worst episode.
    pub records: [Record; 2],
}

impl Marks {
    /// What a teacher should know beside the figures, as sentences.
    pub fn remarks(&self) -> Vec<String> {
        let Counts { failures, gave_up, wasted_turns, first_refusal, .. } = &self.counts;
        let remarks = [
            failures.first().map(|(_, first)| {
                format!("{} scored: {}.", self.counts.scored_share(), first.message.trim_end_matches('.'))
            }),
            (*gave_up > 0).then(|| format!("It gave up {}.", counted(*gave_up as usize, "episode"))),
            first_refusal
                .as_ref()
                .map(|first| format!("It wasted {}, first in {first}.", counted(*wasted_turns as usize, "turn"))),
        ];
        remarks.into_iter().flatten().collect()
    }
}

/// A grade for each policy that the file defines. It comes with the policy's name if there are several.
pub async fn grade(grading: Grading, outside: &dyn Outside) -> Vec<(Option<String>, Grade)> {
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

async fn connection_to(project: &Project, outside: &dyn Outside) -> Result<Connection, Fault> {
    let environment = PythonEnvironment::load(outside.new_python(), project).await?;
    Ok(Connection::open(&Handle::of_editor(), Rc::new(environment)).await?)
}

async fn findings(project: &Project, outside: &dyn Outside) -> Result<Grade, Fault> {
    let connection = connection_to(project, outside).await?;
    Ok(Grade::Findings(
        check::check(&connection, &Options::default(), Budget::USUAL, outside.out_of_time(), &|_| {}).await?,
    ))
}

async fn scores(
    code: Box<dyn Code>,
    evaluation: &Evaluation,
    environment: &Whereabouts,
    outside: &dyn Outside,
) -> Result<Grade, Fault> {
    code.names().await?;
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
