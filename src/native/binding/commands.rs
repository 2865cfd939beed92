//! `evaluate`, `check` and `train`, which are the commands with another way in and out.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::{io, thread};

use clap::{Args, FromArgMatches};
use pyo3::prelude::*;
use serde_json::{Value, json};
use tokio_util::sync::CancellationToken;

use super::worker::TIME_BETWEEN_LOOKS;
use crate::engine::Error;
use crate::envs::built_in;
use crate::envs::registry::{Address, Handle};
use crate::native::cli::reference::Honest;
use crate::native::cli::remote::runtime;
use crate::native::cli::summary::{Paragraph, Summary, as_text};
use crate::native::cli::{check, eval, learn};
use crate::native::python::{Caller, Errand, Source};
use crate::native::target::Target;
use crate::record::Record;

/// Stands in a command line for the environment, which is put in afterwards.
const ANY_TARGET: &str = "localhost";

/// `target` is an object's name if `is_object`. `answer` is the `answer` method of python/page/playground/objects.py.
#[pyfunction]
pub fn evaluate(
    py: Python<'_>,
    target: &str,
    is_object: bool,
    flags: Vec<String>,
    functions: Vec<String>,
    answer: Py<PyAny>,
) -> PyResult<String> {
    let arguments = parsed::<eval::Arguments>(flags)?;
    run(py, target, is_object, &answer, async move |target, caller, interrupt| {
        eval::called::evaluate(arguments, target, &functions, caller, interrupt).await
    })
}

#[pyfunction(name = "check")]
pub fn examine(
    py: Python<'_>,
    target: &str,
    is_object: bool,
    flags: Vec<String>,
    has_function: bool,
    answer: Py<PyAny>,
) -> PyResult<String> {
    let mut arguments = parsed::<check::Arguments>(flags)?;
    run(py, target, is_object, &answer, async move |target, caller, interrupt| {
        arguments.target = target;
        if has_function {
            arguments.reference = Some(Honest::Function(caller.clone()));
        }
        let (report, env) = (check::examine(&arguments, interrupt, &|_| {}).await?, &arguments.target.env);
        let mut paragraphs = check::paragraphs(&report, env);
        paragraphs
            .extend(report.inconclusive().map(|cause| Paragraph::Text(format!("It is inconclusive, since {cause}."))));
        let found = report.findings().flat_map(|(check, finding)| {
            [check.advice().id]
                .into_iter()
                .chain(finding.tactic.map(|tactic| tactic.entry().name))
                .map(|name| (name, &finding.record))
        });
        let all = found.chain(report.ladder.iter().map(|rung| (rung.name.as_str(), &rung.record)));
        let episodes = all.map(|(name, record)| (["".into(), name.into()], record.clone()));
        Ok(Summary {
            figures: serde_json::from_str(&report.to_json(env.id()))?,
            paragraphs,
            episodes: episodes.collect(),
        })
    })
}

/// The agent's file is among the figures.
#[pyfunction]
pub fn train(py: Python<'_>, target: &str, is_object: bool, flags: Vec<String>, answer: Py<PyAny>) -> PyResult<String> {
    let mut arguments = parsed::<learn::TrainArguments>(flags)?;
    run(py, target, is_object, &answer, async move |target, _, interrupt| {
        arguments.setup.target = target;
        let (mut summary, file) = learn::trained(&arguments, interrupt).await?;
        summary.figures["file"] = file.into();
        Ok(summary)
    })
}

fn parsed<A: Args + FromArgMatches>(flags: Vec<String>) -> Result<A, Error> {
    let words = ["openenv-playground".into(), ANY_TARGET.into()].into_iter().chain(flags);
    let matches = A::augment_args(clap::Command::new("")).try_get_matches_from(words);
    let first_line = |error: clap::Error| {
        Error::new(error.to_string().lines().next().unwrap_or_default().trim_start_matches("error: "))
    };
    matches.and_then(|matches| A::from_arg_matches(&matches)).map_err(first_line)
}

/// The work has a thread of its own, while this one answers for the caller's objects and listens for Ctrl-C.
fn run(
    py: Python<'_>,
    name: &str,
    is_object: bool,
    answer: &Py<PyAny>,
    work: impl AsyncFnOnce(Target, &Caller, &CancellationToken) -> io::Result<Summary> + Send + 'static,
) -> PyResult<String> {
    let ((errands, waiting), interrupt, runtime) = (mpsc::channel(), CancellationToken::new(), runtime()?);
    let (caller, _on_leaving) = (Caller::new(errands), interrupt.clone().drop_guard());
    let of_object = || Target {
        env: Handle::of_server(Address::of_file(name)),
        named: Default::default(),
        source: Some(Source::Object(caller.clone())),
    };
    let target = if is_object { of_object() } else { Target::find(built_in(), name)? };
    let worker = thread::Builder::new().spawn(move || {
        let outcome = runtime.block_on(async {
            // The work looks at the token first, and so can close its sessions.
            tokio::select! {
                biased;
                outcome = work(target, &caller, &interrupt) => outcome.and_then(written),
                () = interrupt.cancelled() => Err(io::ErrorKind::Interrupted.into()),
            }
        });
        runtime.shutdown_background();
        let _ = caller.errands.send(Errand::Return);
        outcome
    })?;
    py.detach(move || {
        loop {
            match waiting.recv_timeout(TIME_BETWEEN_LOOKS) {
                Ok(Errand::Answer(function, request, asker)) => {
                    let _ = asker.send(Python::attach(|py| answer.call1(py, (function, request))?.extract(py))?);
                }
                Err(RecvTimeoutError::Timeout) => Python::attach(|py| py.check_signals())?,
                Ok(Errand::Return) | Err(RecvTimeoutError::Disconnected) => break,
            }
        }
        let outcome = worker.join().map_err(|_| Error::new("the run ended unexpectedly"))?;
        Ok(outcome.map_err(|error| Error::new(error.to_string()))?)
    })
}

fn written(Summary { figures, paragraphs, episodes }: Summary) -> io::Result<String> {
    let episode = |(names, record): ([String; 2], Record)| {
        let mut results = Vec::new();
        record.play(|_, episode| {
            results.push(episode.given_result().map_or_else(|| episode.result(), |own| own.whole().into_owned()))
        })?;
        Ok::<_, Error>(
            json!({"names": names, "actions": record.actions, "results": results, "link": record.to_link(), "record": record.to_json()}),
        )
    };
    let episodes = episodes.into_iter().map(episode).collect::<Result<Vec<Value>, _>>()?;
    Ok(json!({"figures": figures, "text": as_text(&paragraphs), "paragraphs": paragraphs, "episodes": episodes})
        .to_string())
}
