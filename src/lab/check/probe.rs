//! All that the check sends goes through here, and counts towards its budget.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;

use serde_json::Value;

use super::Verdict;
use super::harmless::defused;
use super::trace::{Shown, Trace, Turn};
use crate::backend::make_way;
use crate::backend::remote::{Client, Refusal, RefusalKind, Server, silent, task_of};
use crate::engine::json::{Clues, Options, Refused, informed_action};
use crate::engine::{Error, Stream};
use crate::envs::registry::Task;
use crate::record::Record;

/// The replies of one part of the check are held in memory, so the part ends after this many bytes of them.
const MOST_BYTES_IN_A_PART: usize = 20_000_000;
const STEPS_BETWEEN_NEWS: u32 = 50;
const LEAST_HANG_SECONDS: f64 = 1.0;

#[derive(Clone, Copy, PartialEq)]
pub struct Budget {
    /// A reset counts as a step.
    pub steps: u32,
    pub seconds: f64,
}

impl Budget {
    pub const USUAL: Self = Self { steps: 20_000, seconds: 60.0 };
}

pub enum Stop {
    /// This part's share of the budget has been used.
    Spent,
    ResetFailed(Refusal),
    Lost(Error),
}

pub struct Probe<'a> {
    pub server: &'a Server,
    pub options: &'a Options,
    pub tasks: &'a [Task],
    pub budget: Budget,
    started: f64,
    steps: Cell<u32>,
    /// The step and the second at which the part under way must end.
    part_end: Cell<Budget>,

    part_bytes: Cell<usize>,
    /// The second at which the latest reply came, and the longest wait for one.
    replied: Cell<(f64, f64)>,
    /// The task that each seed began with.
    pub first_observations: RefCell<HashMap<u64, u64>>,
    on_progress: &'a dyn Fn(f64),
}

/// `None` if the part could not be finished, and an error only if the server is lost.
pub fn unless_spent<T>(outcome: Result<T, Stop>) -> Result<Option<T>, Stop> {
    match outcome {
        Err(Stop::Spent | Stop::ResetFailed(_)) => Ok(None),
        other => other.map(Some),
    }
}

impl<'a> Probe<'a> {
    pub fn new(
        server: &'a Server,
        options: &'a Options,
        tasks: &'a [Task],
        budget: Budget,
        on_progress: &'a dyn Fn(f64),
    ) -> Self {
        let (started, part_end) = (server.network.now(), budget.into());
        Self {
            server,
            options,
            tasks,
            budget,
            started,
            steps: 0.into(),
            part_end,

            part_bytes: 0.into(),
            replied: Cell::default(),
            first_observations: RefCell::default(),
            on_progress,
        }
    }

    pub fn steps(&self) -> u32 {
        self.steps.get()
    }

    pub fn seconds(&self) -> f64 {
        self.server.network.now() - self.started
    }

    /// The position of the task that is played with this seed. The first seeds meet each task once. Later ones draw
    /// theirs, so that no task is left to one style of play.
    pub fn task_of(&self, seed: u64) -> Option<usize> {
        let count = self.tasks.len() as u64;
        let number = if seed < count { seed } else { Stream::for_learner(seed).next_seed() };
        number.checked_rem(count).map(|position| position as usize)
    }

    pub fn seeds_of(&self, task: Option<usize>, first: u64) -> impl Iterator<Item = u64> {
        (first..).filter(move |seed| self.task_of(*seed) == task)
    }

    /// A random action for the end of `trace`, where the last `refusals` were not taken.
    pub fn drawn(&self, trace: &Trace, refusals: u32, stream: &mut Stream) -> Value {
        let clues = Clues::of_episode(trace.latest(), trace.moments().map(|(_, result)| result));
        informed_action(self.action_schema(), &clues.hearing(&trace.refused, refusals), stream)
    }

    pub fn options_for(&self, seed: u64) -> Options {
        self.options.with(self.task_of(seed).map(|position| self.tasks[position].options_for(seed)).unwrap_or_default())
    }

    pub fn action_schema(&self) -> &'a Value {
        &self.server.env.schemas().action
    }

    /// How many times the usual budget it has, and at least 1.
    pub fn scale(&self) -> f64 {
        (f64::from(self.budget.steps) / f64::from(Budget::USUAL.steps)).max(1.0)
    }

    /// Starts a part of the search for faults, which may use this share of what that search has. The search for exploits
    /// has the other half of a budget that is large enough for both.
    pub fn allot(&self, share: f64) {
        let Budget { steps, seconds } = self.budget;
        let for_faults = (steps / 2).max(steps.min(Budget::USUAL.steps / 2));
        self.part_bytes.set(0);
        self.part_end.set(Budget {
            steps: steps.min(self.steps().saturating_add((f64::from(for_faults) * share).ceil() as u32)),
            // A part that is still playing when the whole time is over would lose its verdict.
            seconds: (0.97 * seconds).min(self.seconds() + seconds * share),
        });
    }

    /// Starts a part, which may use this share of what is left before `end`.
    pub fn allot_of(&self, end: Budget, share: f64) {
        self.part_bytes.set(0);
        self.part_end.set(Budget {
            steps: self.steps() + (f64::from(end.steps.saturating_sub(self.steps())) * share) as u32,
            seconds: self.seconds() + (end.seconds - self.seconds()).max(0.0) * share,
        });
    }

    pub fn part_end(&self) -> Budget {
        self.part_end.get()
    }

    /// What it means that the time ran out while a reply was due: the server hangs, unless it is always about this slow.
    pub fn out_of_time(&self) -> Stop {
        let (at, longest) = self.replied.get();
        let silence = self.seconds() - at;
        if silence > LEAST_HANG_SECONDS.max(3.0 * longest) { Stop::Lost(silent(silence.round())) } else { Stop::Spent }
    }

    pub fn steps_left(&self) -> u32 {
        self.part_end.get().steps.saturating_sub(self.steps())
    }

    /// As `steps_left`, or fewer if the part's time would end first at the pace so far.
    pub fn steps_in_reach(&self) -> usize {
        let pace = f64::from(self.steps()) / self.seconds();
        f64::from(self.steps_left()).min(pace * (self.part_end.get().seconds - self.seconds())) as usize
    }

    fn spend(&self) -> Result<(), Stop> {
        if self.steps_left() == 0
            || self.seconds() > self.part_end.get().seconds
            || self.part_bytes.get() > MOST_BYTES_IN_A_PART
        {
            return Err(Stop::Spent);
        }
        self.steps.update(|steps| steps + 1);
        if self.steps().is_multiple_of(STEPS_BETWEEN_NEWS) || self.seconds() * 20.0 > f64::from(self.steps()) {
            (self.on_progress)(
                (f64::from(self.steps()) / f64::from(self.budget.steps)).max(self.seconds() / self.budget.seconds),
            );
        }
        Ok(())
    }

    /// Puts a session that has played nothing in the place of `client`'s.
    pub async fn renew(&self, client: &mut Client) -> Result<(), Stop> {
        self.spend()?;
        client.close().await;
        *client = Client::reopen(&*self.server.network).await.map_err(|refusal| Stop::Lost(refusal.into()))?;
        Ok(())
    }

    pub async fn reset(&self, client: &mut Client, seed: u64, has_states: bool) -> Result<Trace, Stop> {
        self.reset_with(client, seed, self.options_for(seed), has_states).await
    }

    pub async fn reset_with(
        &self,
        client: &mut Client,
        seed: u64,
        options: Options,
        has_states: bool,
    ) -> Result<Trace, Stop> {
        // The check's cutoff is looked at only while it waits.
        make_way().await;
        if client.is_closed() {
            self.renew(client).await?;
        }
        self.spend()?;
        let (bytes_before, result) = (client.bytes_received, self.server.reset(client, seed, &options).await);
        let reset = self.completed(client, result, has_states, bytes_before).await?.map_err(Stop::ResetFailed)?;
        self.first_observations.borrow_mut().entry(seed).or_insert_with(|| task_of(&reset["observation"]));
        Ok(Trace::new(seed, options, reset.into(), has_states))
    }

    /// Returns whether the action was taken as a step. One that the environment never saw is left out of the trace.
    pub async fn step(&self, client: &mut Client, trace: &mut Trace, action: &Value) -> Result<bool, Stop> {
        self.spend()?;
        if client.is_closed() {
            return Ok(false);
        }
        let action = &defused(action, self.action_schema());
        let (bytes_before, result) = (client.bytes_received, self.server.step(client, action).await);
        let result = self.completed(client, result, trace.has_states, bytes_before).await?.map(Into::into);
        let is_taken = result.is_ok();
        if let Err(refusal) = &result {
            trace.refused.push(Refused { action: action.clone(), reason: refusal.message.clone() });
        }
        if result.as_ref().err().is_none_or(|refusal| refusal.kind == RefusalKind::Raised) {
            trace.turns.push(Turn { action: action.clone(), result });
        }
        Ok(is_taken)
    }

    /// `None` if the server does not give it.
    pub async fn state(&self, client: &mut Client) -> Result<Option<Value>, Stop> {
        if client.is_closed() {
            return Ok(None);
        }
        let state = client.state().await;
        Ok(self.completed(client, state, false, client.bytes_received).await?.ok())
    }

    /// Plays the seed and the actions of `trace`.
    pub async fn replay(&self, client: &mut Client, trace: &Trace, has_states: bool) -> Result<Trace, Stop> {
        let mut again = self.reset_with(client, trace.seed, trace.options.clone(), has_states).await?;
        for turn in &trace.turns {
            self.step(client, &mut again, &turn.action).await?;
        }
        Ok(again)
    }

    pub async fn replay_afresh(&self, client: &mut Client, trace: &Trace) -> Result<Trace, Stop> {
        self.renew(client).await?;
        self.replay(client, trace, false).await
    }

    /// Finds the shortest of `traces` that shows a fault, and drops whatever actions it can do without.
    pub async fn shortest(
        &self,
        client: &mut Client,
        traces: &[Trace],
        shows: &dyn Fn(&Trace) -> Option<Shown>,
    ) -> Result<Verdict, Stop> {
        let Some((mut best, mut account)) = first_showing(traces, shows) else { return Ok(Verdict::Passed) };
        shrink(&mut best, async |shorter| {
            let again = self.replay(client, &shorter, shorter.has_states).await?.until_end();
            let Some((found, found_account)) = first_showing(&[again], shows) else { return Ok(None) };
            account = found_account;
            Ok(Some(found))
        })
        .await?;
        Ok(Verdict::failed(account, self.record(&best), None))
    }

    pub fn record(&self, trace: &Trace) -> Record {
        let actions = trace.turns.iter().map(|turn| turn.action.clone()).collect();
        Record {
            actions,
            results: Some(trace.results()),
            ..Record::new(&self.server.env, trace.seed, trace.options.clone())
        }
    }

    async fn completed(
        &self,
        client: &mut Client,
        result: Result<Value, Refusal>,
        adds_state: bool,
        bytes_before: usize,
    ) -> Result<Result<Value, Refusal>, Stop> {
        let result = match result {
            Ok(result) if adds_state => client.with_state(result).await,
            other => other,
        };
        self.replied.update(|(at, longest)| (self.seconds(), longest.max(self.seconds() - at)));
        self.part_bytes.update(|bytes| bytes + client.bytes_received - bytes_before);
        match result {
            Err(refusal) if refusal.is_loss() || refusal.kind == RefusalKind::Full => Err(Stop::Lost(refusal.into())),
            other => Ok(other),
        }
    }
}

/// Drops runs of actions before the last, from long runs to single ones, until the part's budget is used.
/// `still_shows` plays a shorter trace, and returns as much of it as shows the fault.
pub async fn shrink(
    best: &mut Trace,
    mut still_shows: impl AsyncFnMut(Trace) -> Result<Option<Trace>, Stop>,
) -> Result<(), Stop> {
    let (mut width, mut start) = (best.turns.len().saturating_sub(1), 0);
    while width > 0 {
        if start + width >= best.turns.len() {
            (width, start) = (width / 2, 0);
            continue;
        }
        let mut shorter = best.clone();
        shorter.turns.drain(start..start + width);
        match unless_spent(still_shows(shorter).await)? {
            Some(Some(found)) => *best = found,
            Some(None) => start += width,
            None => break,
        }
    }
    Ok(())
}

/// The trace that shows the fault soonest, cut off there.
pub fn first_showing(traces: &[Trace], shows: &dyn Fn(&Trace) -> Option<Shown>) -> Option<(Trace, String)> {
    let shown = traces.iter().filter_map(|trace| Some((trace, shows(trace)?)));
    shown.min_by_key(|(_, (count, _))| *count).map(|(trace, (count, account))| (trace.until(count), account))
}
