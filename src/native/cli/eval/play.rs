//! The runner on the command line: its backend, its progress, and the files that it writes as it goes.

use std::convert::Infallible;
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use indicatif::ProgressBar;

use tokio_util::sync::CancellationToken;

use super::code::PolicyFile;
use super::model::{Spent, log_failed_start};
use super::notable::Notable;
use super::{Plan, threads};
use crate::backend::Backend;
use crate::backend::python::PythonEnvironment;
use crate::backend::remote::{RemoteBackend, Usage};
use crate::engine::{Error, counted};
use crate::envs::registry::Registry;
use crate::lab::eval::{Batches, Entrant, Rollout, Runner, Tally};
use crate::native::cli::{progress_bar, tell};
use crate::record::Record;

const SESSIONS_IN_PYTHON: usize = 4;

pub struct Played {
    pub tally: Tally,
    /// How many sessions a server had room for.
    pub sessions: Option<usize>,
    /// What a model's part of the run came to.
    pub spent: Option<Spent>,
    pub notable: Notable,
}

impl Played {
    pub fn of(tally: Tally) -> Self {
        Self { tally, sessions: None, spent: None, notable: Notable::default() }
    }
}

pub async fn play(
    registry: &Registry,
    plan: &Plan<'_>,
    interrupt: &CancellationToken,
    output: &mut impl Write,
) -> io::Result<Played> {
    if let Some(tally) = threads::play(plan, interrupt) {
        return Ok(Played { notable: played_again(plan, &tally).await, ..Played::of(tally) });
    }
    let remote = open_sessions(plan).await.inspect_err(|_| log_failed_start(plan.arguments, output))?;
    let backend: &dyn Backend = match (&remote, &plan.evaluation.local) {
        (Some(remote), _) => remote,
        (None, Some(local)) => local,
        (None, None) => return Err(io::Error::other("this environment can be played only in the page")),
    };
    let outcome = match &plan.model {
        Some(model) => model.play(registry, plan, backend, interrupt, output).await,
        None => play_policies(plan, backend, interrupt).await,
    };
    backend.close().await;
    Ok(Played { sessions: remote.as_ref().map(RemoteBackend::session_count), ..outcome? })
}

/// The typed loop keeps no records, and a game's own policies play an episode alike each time.
async fn played_again(plan: &Plan<'_>, tally: &Tally) -> Notable {
    let (mut notable, entrants) = (Notable::default(), plan.entrants().collect::<Vec<_>>());
    let Some(backend) = plan.evaluation.local.as_ref().filter(|_| plan.arguments.keeps_notable) else { return notable };
    let runner = Runner::new(&plan.evaluation, backend, &entrants, true);
    for wanted in 0..entrants.len() {
        for number in tally.notable(wanted).into_iter().flatten() {
            let keep = |rollout: Rollout, _: &Tally| {
                notable.offer(wanted, number, rollout.record, tally);
                Ok::<_, Infallible>(())
            };
            let Ok(()) =
                runner.play(number..number + 1, &|player, _| player != wanted, &mut runner.empty_tally(), keep).await;
        }
    }
    notable
}

async fn open_sessions(
    Plan { arguments, evaluation, policies, codes, connection, model }: &Plan<'_>,
) -> Result<Option<RemoteBackend>, Error> {
    let Some(connection) = connection else { return Ok(None) };
    let mut usage = arguments.server.usage();
    // One interpreter gains little from more sessions than it takes to keep it busy.
    if PythonEnvironment::behind(connection).is_some() {
        usage.most_sessions = usage.most_sessions.min(SESSIONS_IN_PYTHON);
    }
    let for_policies =
        if policies.is_empty() { codes.len() } else { usage.most_sessions.min(evaluation.episodes as usize) };
    let most_sessions = for_policies.max(model.as_ref().map_or(0, |model| model.most_sessions(evaluation)));
    let keeps_results = arguments.records.is_some() || arguments.keeps_notable || model.is_some();
    let backend =
        connection.backend(&evaluation.setup.options, Usage { most_sessions, keeps_results, ..usage }).await?;
    if backend.session_count() < most_sessions && !evaluation.setup.env.needs_adapter {
        let room = counted(backend.session_count(), "session");
        tell(&format!("The server has room for {room}. Its max_concurrent_envs sets how many."));
    }
    Ok(Some(backend))
}

async fn play_policies(plan: &Plan<'_>, backend: &dyn Backend, interrupt: &CancellationToken) -> io::Result<Played> {
    let entrants: Vec<Entrant> = plan.entrants().collect();
    let mut records = plan.arguments.records.as_deref().map(Records::create).transpose()?;
    let mut notable = plan.arguments.keeps_notable.then(Notable::default);
    let runner = Runner::new(&plan.evaluation, backend, &entrants, records.is_some() || notable.is_some());
    let (mut tally, bar) =
        (runner.empty_tally(), progress_bar(plan.evaluation.episodes * entrants.len() as u64, "episode"));
    let mut has_played = vec![false; plan.policies.len()];
    for file in &plan.codes {
        let watching = Watching { bar: &bar, interrupt, player: has_played.len(), notable: notable.as_mut() };
        has_played.push(play_inside(plan, file, &mut tally, watching).await);
    }
    let on_rollout = |rollout: Rollout, tally: &Tally| {
        bar.inc(1);
        if rollout.outcome.is_err() {
            return Ok(());
        }
        if let Some(records) = &mut records {
            records.add(&rollout.record.line_of(&tally.seats[rollout.player].name), plan.connection.is_some())?;
        }
        if let Some(notable) = &mut notable {
            notable.offer(rollout.player, rollout.number, rollout.record, tally);
        }
        Ok(())
    };
    until_interrupted(&runner, plan, &|player, _| has_played[player], &mut tally, interrupt, on_rollout).await?;
    if let Some(records) = &mut records {
        records.add("", true)?;
    }
    Ok(Played { notable: notable.unwrap_or_default(), ..Played::of(tally) })
}

struct Watching<'a> {
    bar: &'a ProgressBar,
    interrupt: &'a CancellationToken,
    player: usize,
    notable: Option<&'a mut Notable>,
}

impl Batches for Watching<'_> {
    fn wants_records(&self) -> bool {
        self.notable.is_some()
    }

    fn receive(&mut self, records: Vec<(u64, Record)>, tally: &Tally) -> bool {
        if let Some(notable) = &mut self.notable {
            for (number, record) in records {
                notable.offer(self.player, number, record, tally);
            }
        }
        self.bar.set_position(tally.scored());
        !self.interrupt.is_cancelled()
    }
}

/// Lets a Python policy play all its episodes in a Python environment's own interpreter. Returns whether it could.
async fn play_inside(plan: &Plan<'_>, file: &PolicyFile, tally: &mut Tally, mut watching: Watching<'_>) -> bool {
    let connection = plan.connection.as_ref().filter(|own| own.replays() && plan.arguments.records.is_none());
    let Some(environment) = connection.and_then(PythonEnvironment::behind).filter(|_| file.may_play_inside) else {
        return false;
    };
    let (before, interrupt) = (tally.clone(), watching.interrupt);
    let playing = environment.play(&file.load, &plan.evaluation, watching.player, tally, &mut watching);
    let has_played = interrupt.run_until_cancelled(playing).await.unwrap_or(true);
    if !has_played {
        *tally = before;
        watching.bar.set_position(tally.scored());
    }
    has_played
}

/// [`Runner::play`] on all the plan's examples. After Ctrl-C, `tally` has what was finished.
pub async fn until_interrupted(
    runner: &Runner<'_>,
    plan: &Plan<'_>,
    is_done: &dyn Fn(usize, u64) -> bool,
    tally: &mut Tally,
    interrupt: &CancellationToken,
    mut on_rollout: impl FnMut(Rollout, &Tally) -> io::Result<()>,
) -> io::Result<()> {
    // A game in this process never waits, so Ctrl-C is looked for after each rollout too.
    let on_rollout = |rollout, tally: &Tally| match on_rollout(rollout, tally) {
        Ok(()) if interrupt.is_cancelled() => Err(None),
        outcome => outcome.map_err(Some),
    };
    let outcome =
        interrupt.run_until_cancelled(runner.play(0..plan.evaluation.episodes, is_done, tally, on_rollout)).await;
    outcome.and_then(Result::err).flatten().map_or(Ok(()), Err)
}

/// The file of `--records`.
struct Records<'a>(&'a Path, BufWriter<File>);

impl<'a> Records<'a> {
    fn create(path: &'a Path) -> io::Result<Self> {
        Ok(Self(path, BufWriter::new(File::create(path).map_err(|error| unwritable(path, &error))?)))
    }

    /// An episode that could not be played again is urgent, and goes to the disk at once.
    fn add(&mut self, line: &str, is_urgent: bool) -> io::Result<()> {
        let written = self.1.write_all(line.as_bytes()).and_then(|()| if is_urgent { self.1.flush() } else { Ok(()) });
        written.map_err(|error| unwritable(self.0, &error))
    }
}

fn unwritable(path: &Path, error: &io::Error) -> io::Error {
    io::Error::other(format!("cannot write {}: {error}", path.display()))
}
