//! A training run in a worker. One job is out at a time, so that quick edits never queue up behind each other.

use crate::engine::Error;
use crate::engine::json::{AnyEpisode, Options, World};
use crate::lab::learn::{Algorithm, CurvePoint, Memory, Settings, Snapshot, Yardsticks};
use crate::record::{Link, Record, View};
use crate::ui::shell::{FeatureEffect, Message, Outbox, Task};
use crate::ui::work::{Job, LearningJob, Reply};

/// A run ends here, so that a tab left running comes to rest.
pub const LAST_EPISODE: u64 = 10_000_000;
/// The same for value iteration, whose sweeps cost far more.
const LAST_SWEEP: u64 = 100_000;

pub struct Trainer {
    pub world: World,
    /// An episode of that world.
    pub episode: AnyEpisode,
    /// Why the latest world that it was moved to cannot be learned.
    pub refusal: Option<Error>,
    pub algorithm: Algorithm,
    pub settings: Settings,
    /// It is of the run before until the worker has begun a new one.
    snapshot: Option<Box<Snapshot>>,
    pub state_names: Vec<String>,
    pub yardsticks: Yardsticks,
    /// The latest record that the trainer was moved to.
    pub record: Record,
    task: Task,
    /// Makes a message of each reply.
    wrap: fn(Reply) -> Message,
    is_busy: bool,
    /// Set when the worker fails, so that another is started only at the next request.
    has_failed: bool,
    /// The memory and seed of a run that the worker has yet to receive of.
    beginning: Option<(Memory, u64)>,
    /// Whether `snapshot` is of the present run.
    is_current: bool,
    /// The curve up to the reload, for a run that goes on after one.
    pub earlier_curve: Vec<CurvePoint>,
    catch_up_to: u64,
    updates_wanted: u64,
}

impl Trainer {
    pub fn new(record: &Record, algorithm: Algorithm, task: Task, wrap: fn(Reply) -> Message) -> Option<Self> {
        // If this world is too large, `move_to` will say so.
        let usual = Record::new(&record.env, 0, Options::default());
        let (record, (world, episode)) =
            [record, &usual].into_iter().find_map(|record| Some((record, enter(record).ok()?)))?;
        Some(Self {
            settings: Settings::usual_for(&world),
            world,
            episode,
            refusal: None,
            algorithm,
            snapshot: None,
            state_names: Vec::new(),
            yardsticks: Yardsticks::default(),
            record: record.clone(),
            task,
            wrap,
            is_busy: false,
            has_failed: false,
            beginning: None,
            is_current: false,
            earlier_curve: Vec::new(),
            catch_up_to: 0,
            updates_wanted: 0,
        })
    }

    /// The latest picture. It can be a moment behind an edit, which spares the board a flicker.
    pub fn snapshot(&self) -> Option<&Snapshot> {
        self.snapshot.as_deref().filter(|snapshot| {
            self.refusal.is_none() && snapshot.memory.knowledge.values.len() == self.world.state_count
        })
    }

    pub fn current(&self) -> Option<&Snapshot> {
        self.snapshot().filter(|_| self.is_current)
    }

    /// How far the run has come, or is on its way to.
    pub fn reach(&self) -> u64 {
        self.current().map_or(0, |snapshot| snapshot.memory.episodes).max(self.catch_up_to)
    }

    pub fn last_episode(&self) -> u64 {
        if self.algorithm == Algorithm::ValueIteration { LAST_SWEEP } else { LAST_EPISODE }
    }

    pub fn is_over(&self) -> bool {
        self.refusal.is_some()
            || self
                .current()
                .is_some_and(|snapshot| snapshot.halt.is_some() || snapshot.memory.episodes >= self.last_episode())
    }

    pub fn is_solving_or_over(&self) -> bool {
        self.catch_up_to == self.last_episode() || self.is_over()
    }

    /// Returns whether it is another world. The caller then begins a run on it.
    pub fn move_to(&mut self, record: &Record) -> bool {
        if *record == self.record {
            return false;
        }
        self.record = record.clone();
        let was_refused = self.refusal.take().is_some();
        match enter(record) {
            Ok((world, episode)) => {
                self.episode = episode;
                std::mem::replace(&mut self.world, world) != self.world || was_refused
            }
            Err(error) => {
                self.refusal = Some(error);
                false
            }
        }
    }

    pub fn begin(&mut self, seed: u64, catch_up_to: u64) {
        self.resume(Memory::blank(&self.world, self.algorithm, self.settings), seed, catch_up_to);
    }

    pub fn resume(&mut self, memory: Memory, seed: u64, catch_up_to: u64) {
        (self.algorithm, self.settings) = (memory.algorithm, memory.settings);
        (self.beginning, self.is_current, self.has_failed) = (Some((memory, seed)), false, false);
        (self.catch_up_to, self.updates_wanted) = (catch_up_to.min(self.last_episode()), 0);
        self.earlier_curve.clear();
    }

    /// A click is never lost, but a timer's updates are dropped while the worker is behind.
    pub fn advance(&mut self, updates: u64, is_click: bool) {
        self.has_failed = false;
        self.updates_wanted = if is_click { self.updates_wanted.saturating_add(updates) } else { updates };
    }

    pub fn is_idle(&self) -> bool {
        !self.is_busy && self.updates_wanted == 0
    }

    pub fn pause(&mut self) {
        self.updates_wanted = 0;
    }

    /// Ends its worker.
    pub fn end(&self, out: &mut Outbox) {
        out.cancel(self.task);
    }

    pub fn set_settings(&mut self, settings: Settings) {
        (self.settings, self.has_failed) = (settings, false);
    }

    /// Returns false if the worker failed. The next request then starts another, from the latest snapshot.
    pub fn receive(&mut self, reply: Reply, out: &mut Outbox) -> bool {
        self.is_busy = false;
        match reply {
            Reply::Learned { mut snapshot, about_world } => {
                // A run that has just been resumed has not explored yet, so what it earned before still stands.
                if let Some((now, before)) = snapshot.curve.last_mut().zip(self.earlier_curve.last()) {
                    now.recent_return = now.recent_return.or(before.recent_return);
                    now.recent_success = now.recent_success.or(before.recent_success);
                }
                let first = snapshot.curve.first().map_or(0, |point| point.episodes);
                snapshot.curve.splice(..0, self.earlier_curve.iter().copied().filter(|point| point.episodes < first));
                self.is_current |= about_world.is_some() && self.beginning.is_none();
                if let Some(about) = about_world {
                    (self.state_names, self.yardsticks) = about;
                }
                self.snapshot = Some(snapshot);
                if self.is_over() {
                    (self.catch_up_to, self.updates_wanted) = (0, 0);
                }
                true
            }
            Reply::Failed(cause) => {
                out.report("The learner stopped", Error::new(cause));
                self.end(out);
                let blank = || Memory::blank(&self.world, self.algorithm, self.settings);
                self.beginning = Some((self.current().map_or_else(blank, |snapshot| snapshot.memory.clone()), 0));
                (self.has_failed, self.updates_wanted) = (true, 0);
                false
            }
            _ => true,
        }
    }

    /// Gives the worker its next job, if it is free and there is one.
    pub fn send_next(&mut self, out: &mut Outbox) {
        if self.is_busy || self.has_failed || self.refusal.is_some() {
            return;
        }
        let (settings, known) =
            (self.settings, self.current().map(|snapshot| (snapshot.memory.episodes, snapshot.memory.settings)));
        let job = match (self.beginning.take(), known) {
            (Some((memory, seed)), _) => {
                let link = Link::to(View::Learn, self.record.clone()).write();
                LearningJob::Begin { link, memory, seed, until: self.catch_up_to }
            }
            (None, Some((episodes, _))) if episodes < self.catch_up_to => {
                LearningJob::Advance { settings, updates: u64::MAX, until: self.catch_up_to }
            }
            (None, Some((_, used))) if used != settings || self.updates_wanted > 0 => LearningJob::Advance {
                settings,
                updates: std::mem::take(&mut self.updates_wanted),
                until: self.last_episode(),
            },
            _ => return,
        };
        self.is_busy = true;
        out.effect(FeatureEffect::AskWorker(self.task, Box::new(Job::Learn(job)), self.wrap));
    }
}

fn enter(record: &Record) -> Result<(World, AnyEpisode), Error> {
    let episode = record.env.reset(record.seed, &record.options)?;
    Ok((record.world_of(&episode)?, episode))
}
