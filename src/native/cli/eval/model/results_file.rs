//! A results file on disk. It is locked while a run has it, and a kill at any moment loses no finished rollout.

use std::cell::RefCell;

use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::iter;
use std::path::PathBuf;

use serde_json::Value;

use super::{FIRST, columns};
use crate::backend::Start;
use crate::engine::json::{shown, to_json};
use crate::engine::{Error, counted};
use crate::envs::registry::Registry;
use crate::lab::eval::{Evaluation, Model, Runner, Starts, Tally};
use crate::lab::llm::{MAX_RESULTS_BYTES, RolloutResult, read_results};
use crate::native::cli::files::is_stream;
use crate::native::cli::lines::Lines;
use crate::native::cli::tell;

const LINE_START: &str = r#"{"format":1,"example":"#;

pub struct ResultsFile {
    path: PathBuf,
    file: File,
}

/// Where a run's results go.
pub struct Destination {
    pub path: PathBuf,
    pub is_resumed: bool,
    /// Whether a flag asked for the file. If none did, the run goes on without one that cannot be written.
    pub is_asked_for: bool,
}

/// The run that a file is resumed into.
pub struct Resumed<'a> {
    pub registry: &'a Registry,
    pub evaluation: &'a Evaluation,
    pub model: Model<'a>,
    pub runner: &'a Runner<'a>,
    pub columns: &'a [String],
}

/// It hears of each finished rollout in a file, by its number, and says whether that is new.
type OnKept<'a> = &'a mut dyn FnMut(u64, &RolloutResult) -> bool;

impl ResultsFile {
    /// The finished rollouts of a file that is resumed are added to `tally`.
    pub async fn of(
        destination: Option<&Destination>,
        run: &Resumed<'_>,
        tally: &mut Tally,
        on_kept: OnKept<'_>,
    ) -> io::Result<Option<Self>> {
        let Some(Destination { path, is_resumed, is_asked_for }) = destination else { return Ok(None) };
        if *is_resumed {
            return Self::resume(path.clone(), run, tally, on_kept).await.map(Some);
        }
        match Self::create(path.clone()) {
            Err(error) if !is_asked_for => {
                tell(&format!("The rollouts are not saved: {error}. Name another file with --save-results."));
                Ok(None)
            }
            created => created.map(Some),
        }
    }

    /// Returns the file's path, unless nothing was written to it. An empty file is not left behind.
    pub fn finish(self) -> Option<PathBuf> {
        let is_empty = fs::symlink_metadata(&self.path).is_ok_and(|about| about.is_file() && about.len() == 0);
        (!is_empty || fs::remove_file(&self.path).is_err()).then_some(self.path)
    }

    fn create(path: PathBuf) -> io::Result<Self> {
        let opened = Self::open(path)?;
        match opened.file.metadata()?.len() {
            0 => Ok(opened),
            _ => Err(opened.fault("already exists; add --resume to go on with it, or name another file")),
        }
    }

    /// The finished rollouts are copied to a new file, which takes the old one's place only if all went well.
    async fn resume(path: PathBuf, run: &Resumed<'_>, tally: &mut Tally, on_kept: OnKept<'_>) -> io::Result<Self> {
        if is_stream(&path) {
            return Err(io::Error::other(format!(
                "{} cannot be resumed, since it is not a plain file",
                path.display()
            )));
        }
        let old = Self::open(path)?;
        let real_path = fs::canonicalize(&old.path)?;
        let mut new = Self::open(real_path.with_added_extension("resuming"))?;
        let replace = async {
            new.file.set_len(0)?;
            new.file.set_permissions(old.file.metadata()?.permissions())?;
            let count = old.copy_finished(&mut new, run, tally, on_kept).await?;
            new.file.sync_all()?;
            fs::rename(&new.path, real_path).map(|()| count)
        };
        let count = replace.await.inspect_err(|_| drop(fs::remove_file(&new.path)))?;
        tell(&format!("{} has {}.", old.path.display(), counted(count, "finished rollout")));
        Ok(Self { path: old.path, file: new.file })
    }

    pub fn append(&mut self, result: &RolloutResult) -> io::Result<()> {
        self.file
            .write_all(result.to_line().as_bytes())
            .map_err(|error| self.fault(&format!("cannot be written: {error}")))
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

    /// Returns how many there are.
    async fn copy_finished(
        &self,
        copy: &mut Self,
        run: &Resumed<'_>,
        tally: &mut Tally,
        on_kept: OnKept<'_>,
    ) -> io::Result<usize> {
        let (mut lines, mut read_error, last_line) =
            (Lines::new(&self.file, MAX_RESULTS_BYTES), None, RefCell::default());
        let lines = iter::from_fn(|| lines.next_line().map_err(|error| read_error = Some(error)).ok()?);
        let filled = |line: &String| !line.trim().is_empty();
        let lines = lines.inspect(|line| drop(filled(line).then(|| last_line.replace(line.clone()))));
        let (mut results, mut starts) = (
            read_results(run.registry, lines).peekable(),
            KnownStarts { starts: run.evaluation.starts(), known: Vec::new() },
        );
        let (scoring, mut count) = (&run.evaluation.scoring, 0);
        while let Some((line, result)) = results.next() {
            if result.is_err() && results.peek().is_none() && is_torn(&last_line.borrow()) {
                break;
            }
            let refusal = |error: Error| self.fault(&format!("cannot be resumed: line {line}: {error}"));
            let mut result = result.map_err(refusal)?;
            let number = number_in(run, &mut starts, &result).map_err(refusal)?;
            let Some(scored) = result.scored(Some(&scoring.success)).map_err(refusal)? else { continue };
            let scored = if scored.floor.is_some() {
                scored
            } else {
                run.runner.settled(scored).await.map_err(|failure| refusal(Error::new(failure.message)))?
            };
            if !on_kept(number, &result) {
                return Err(refusal(Error::new("its rollout is in the file twice")));
            }
            result.rescore(&scored, scoring).and_then(|()| columns::add(run.columns, &mut result)).map_err(refusal)?;
            copy.append(&result)?;
            tally.add(FIRST, number, &Ok(scored));
            count += 1;
        }
        drop(results);
        read_error.map_or(Ok(count), Err)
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
struct KnownStarts {
    starts: Starts,
    known: Vec<Start>,
}

impl KnownStarts {
    fn get(&mut self, example: u64) -> Start {
        self.known.extend((self.known.len() as u64..=example).map(|example| self.starts.start(example)));
        self.known[example as usize].clone()
    }
}

/// The result's number in this run. A result of another run is an error.
fn number_in(
    Resumed { evaluation, model, .. }: &Resumed,
    starts: &mut KnownStarts,
    result: &RolloutResult,
) -> Result<u64, Error> {
    let other = |what: String| Error::new(format!("it was made with other settings: {what}"));
    let (theirs, ours) = (to_json(&result.settings), to_json(&model.client.settings));
    if let Some((name, value)) = theirs.as_object().into_iter().flatten().find(|(name, value)| ours[name] != **value) {
        return Err(other(format!("{name} was {}, and is now {}", shown(value), shown(&ours[name]))));
    }
    if result.example >= evaluation.episodes || result.rollout >= model.rollouts_per_example {
        return Err(other("it has more examples or rollouts than this run".into()));
    }
    let (expected, record) = (evaluation.record(starts.get(result.example), Vec::new()), &result.record);
    // A server's stored record may have all 64 bits of its seed.
    let seed = if record.env.has_rules() { record.seed } else { record.seed % (1 << 32) };
    let without_defaults = |options| expected.env.without_defaults(Clone::clone(options));
    let differences = [
        ("the environment differs", record.env != expected.env),
        ("the seed differs", seed != expected.seed),
        ("the options differ", without_defaults(&record.options) != without_defaults(&expected.options)),
    ];
    differences
        .into_iter()
        .find(|(_, differs)| *differs)
        .map_or(Ok(result.example * model.rollouts_per_example + result.rollout), |(what, _)| Err(other(what.into())))
}

#[cfg(test)]
#[test]
fn a_line_cut_at_any_byte_is_torn_and_a_whole_one_is_not() {
    let line = include_str!("../../../../../tests/fixtures/format-1/results.jsonl").lines().nth(1).unwrap();
    assert!((1..line.len()).all(|length| is_torn(&line[..length])));
    assert!(!is_torn(line) && !is_torn("{\"mine\":"));
}
