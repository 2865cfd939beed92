//! A results file on disk. It is locked while a run has it, and a kill at any moment loses no finished rollout.

use std::cell::RefCell;
use std::collections::HashSet;
use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::iter;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::columns;
use crate::backend::{Registry, Start};
use crate::cli::files::is_stream;
use crate::cli::lines::Lines;
use crate::cli::tell;
use crate::engine::{Error, counted};
use crate::eval::Runner;
use crate::json::{shown, to_json};
use crate::llm::{Finished, MAX_RESULTS_BYTES, ModelEvaluation, Plan, RolloutResult, Settings, read_results};

const LINE_START: &str = r#"{"format":1,"example":"#;

pub struct ResultsFile {
    path: PathBuf,
    file: File,
}

impl ResultsFile {
    pub fn create(path: PathBuf) -> io::Result<Self> {
        let opened = Self::open(path)?;
        match opened.file.metadata()?.len() {
            0 => Ok(opened),
            _ => Err(opened.fault("already exists; add --resume to go on with it, or name another file")),
        }
    }

    /// Adds the finished rollouts to `scores`, and their numbers to `numbers`. They are copied to a new file, which
    /// takes the old one's place only if all went well.
    pub fn resume(
        registry: &Registry,
        path: PathBuf,
        settings: &Settings,
        column_names: &[String],
        scores: &mut ModelEvaluation,
        numbers: &mut HashSet<u64>,
    ) -> io::Result<Self> {
        if is_stream(&path) {
            return Err(io::Error::other(format!(
                "{} cannot be resumed, since it is not a plain file",
                path.display()
            )));
        }
        let old = Self::open(path)?;
        let real_path = fs::canonicalize(&old.path)?;
        let mut new = Self::open(real_path.with_added_extension("resuming"))?;
        let replaced =
            (new.file.set_len(0).and_then(|()| new.file.set_permissions(old.file.metadata()?.permissions())))
                .and_then(|()| old.copy_finished(registry, &mut new, settings, column_names, scores, numbers))
                .and_then(|()| new.file.sync_all())
                .and_then(|()| fs::rename(&new.path, real_path));
        replaced.inspect_err(|_| drop(fs::remove_file(&new.path)))?;
        tell(&format!("{} has {}.", old.path.display(), counted(numbers.len(), "finished rollout")));
        Ok(Self { path: old.path, file: new.file })
    }

    pub fn append(&mut self, result: &RolloutResult) -> io::Result<()> {
        self.file
            .write_all(result.to_line().as_bytes())
            .map_err(|error| self.fault(&format!("cannot be written: {error}")))
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    fn open(path: PathBuf) -> io::Result<Self> {
        // A pipe that is opened for reading too would swallow the lines when nobody else reads it.
        let file = File::options().read(!is_stream(&path)).append(true).create(true).open(&path);
        let opened = Self {
            file: file.map_err(|error| io::Error::other(format!("cannot write {}: {error}", path.display())))?,
            path,
        };
        match opened.file.try_lock() {
            Err(TryLockError::WouldBlock) => Err(opened.fault("is in use by another run")),
            // Some file systems have no locks.
            _ => Ok(opened),
        }
    }

    fn copy_finished(
        &self,
        registry: &Registry,
        copy: &mut Self,
        settings: &Settings,
        column_names: &[String],
        scores: &mut ModelEvaluation,
        numbers: &mut HashSet<u64>,
    ) -> io::Result<()> {
        let (mut lines, mut read_error, last_line) =
            (Lines::new(&self.file, MAX_RESULTS_BYTES), None, RefCell::default());
        let lines = iter::from_fn(|| lines.next_line().map_err(|error| read_error = Some(error)).ok()?);
        let filled = |line: &String| !line.trim().is_empty();
        let lines = lines.inspect(|line| drop(filled(line).then(|| last_line.replace(line.clone()))));
        let (mut results, mut starts) = (read_results(registry, lines).peekable(), Starts::of(&scores.plan));
        while let Some((line, result)) = results.next() {
            if result.is_err() && results.peek().is_none() && is_torn(&last_line.borrow()) {
                break;
            }
            let refusal = |error: Error| self.fault(&format!("cannot be resumed: line {line}: {error}"));
            let mut result = result.map_err(refusal)?;
            let (number, start) = place_in(&scores.plan, &mut starts, settings, &result).map_err(refusal)?;
            if result.error.is_none() {
                let dialogue = result.to_dialogue().map_err(refusal)?;
                if dialogue.ending().is_none() || !numbers.insert(number) {
                    return Err(refusal(Error::new("its rollout is unfinished, or is in the file twice")));
                }
                scores.add(&Finished { number, start, dialogue, results: None, failure: None }).map_err(refusal)?;
                columns::add(column_names, &mut result).map_err(refusal)?;
                copy.append(&result)?;
            }
        }
        drop(results);
        read_error.map_or(Ok(()), Err)
    }

    fn fault(&self, what: &str) -> io::Error {
        io::Error::other(format!("{} {what}", self.path.display()))
    }
}

/// Whether `line` is a result that was cut short, as when a run is killed while writing it.
fn is_torn(line: &str) -> bool {
    (line.starts_with(LINE_START) || LINE_START.starts_with(line))
        && serde_json::from_str::<Value>(line).is_err_and(|error| error.is_eof())
}

/// Caches the examples' starts, since a file lists them in any order and going back in an episode set is slow.
struct Starts {
    runner: Runner,
    known: Vec<Start>,
}

impl Starts {
    fn of(plan: &Plan) -> Self {
        Self { runner: plan.evaluation.runner(), known: Vec::new() }
    }

    fn get(&mut self, example: u64) -> Start {
        self.known.extend((self.known.len() as u64..=example).map(|example| self.runner.start(example)));
        self.known[example as usize].clone()
    }
}

/// The result's number and start in this run. A result of another run is an error.
fn place_in(
    plan: &Plan,
    starts: &mut Starts,
    settings: &Settings,
    result: &RolloutResult,
) -> Result<(u64, Start), Error> {
    let other = |what: String| Error::new(format!("it was made with other settings: {what}"));
    let (theirs, ours) = (to_json(&result.settings), to_json(settings));
    if let Some((name, value)) = theirs.as_object().into_iter().flatten().find(|(name, value)| ours[name] != **value) {
        return Err(other(format!("{name} was {}, and is now {}", shown(value), shown(&ours[name]))));
    }
    let beyond = || other("it has more examples or rollouts than this run".into());
    let number = plan.number(result.example, result.rollout).ok_or_else(beyond)?;
    let start = starts.get(result.example);
    let (expected, record) = (plan.evaluation.record(start.clone(), Vec::new()), &result.record);
    let without_defaults = |options| expected.env.without_defaults(Clone::clone(options));
    let differences = [
        ("the environment differs", record.env != expected.env),
        ("the seed differs", record.seed != expected.seed),
        ("the options differ", without_defaults(&record.options) != without_defaults(&expected.options)),
    ];
    differences
        .into_iter()
        .find(|(_, differs)| *differs)
        .map_or(Ok((number, start)), |(what, _)| Err(other(what.into())))
}

#[cfg(test)]
#[test]
fn a_line_cut_at_any_byte_is_torn_and_a_whole_one_is_not() {
    let line = include_str!("../../../../tests/fixtures/format-1/results.jsonl").lines().nth(1).unwrap();
    assert!((1..line.len()).all(|length| is_torn(&line[..length])));
    assert!(!is_torn(line) && !is_torn("{\"mine\":"));
}
