use super::curve::Curve;
use super::grpo::Grpo;
use super::learner::{Learner, Run};
use super::temporal_difference::TemporalDifference;
use super::value_iteration::ValueIteration;
use super::{Algorithm, Halt, Memory, Settings, Snapshot};
use crate::engine::{Error, Stream, rounded};
use crate::lab::{Lab, with_commas};
use crate::protocol::Session;

pub const MAX_EPISODES: u64 = 1_000_000_000;
/// Outcomes that `solve` weighs before it gives up: some seconds' worth.
const SOLVING_BUDGET: u64 = 2_000_000_000;
const PROBING_SWEEPS: u64 = 512;

/// One learner at work on one world.
pub struct Training {
    algorithm: Algorithm,
    learner: Box<dyn Learner>,
    run: Run,
    curve: Curve,
    best_return: f64,
    pays_for_ever: bool,
}

impl Training {
    /// Goes on from `memory`. `session` must have been reset with its world's own options.
    pub fn new(lab: &Lab, session: &Session, memory: Memory, seed: u64) -> Result<Self, Error> {
        let (arena, world) =
            (lab.arena)(session).zip(session.world()).ok_or_else(|| Error::new("there is no table to learn"))?;
        memory.check(&world)?;
        let Memory { algorithm, settings, episodes, steps, knowledge } = memory;
        let learner: Box<dyn Learner> = match algorithm {
            Algorithm::ValueIteration => Box::new(ValueIteration::new(knowledge)),
            Algorithm::QLearning => Box::new(TemporalDifference::new(knowledge, false)),
            Algorithm::Sarsa => Box::new(TemporalDifference::new(knowledge, true)),
            Algorithm::Grpo => Box::new(Grpo::new(knowledge)),
        };
        let (model, stream) = (arena.model(), Stream::for_learner(seed));
        let best_return = rounded(model.best_return());
        let undiscounted = Settings { gamma: 1.0, ..settings };
        let mut probe = Run {
            arena,
            model,
            settings: undiscounted,
            stream,
            episodes: 0,
            steps: 0,
            recent_return: None,
            halt: None,
        };
        ValueIteration::new(Memory::blank(&world, algorithm, settings).knowledge).advance(
            &mut probe,
            PROBING_SWEEPS,
            u64::MAX,
        );
        let pays_for_ever = probe.halt == Some(Halt::Unbounded);
        let run = Run { settings, episodes, steps, halt: None, ..probe };
        Ok(Self { algorithm, learner, run, curve: Curve::default(), best_return, pays_for_ever })
    }

    pub fn episodes(&self) -> u64 {
        self.run.episodes
    }

    pub fn halt(&self) -> Option<Halt> {
        self.run.halt
    }

    /// The next update uses them. Value iteration takes up its work again if the discount is new.
    pub fn set_settings(&mut self, settings: Settings) {
        if self.algorithm == Algorithm::ValueIteration && settings.gamma != self.run.settings.gamma {
            self.run.halt = None;
        }
        self.run.settings = settings;
    }

    /// Stops after `updates`, at `until_episode` or at a halt. How a run is divided up does not change it.
    pub fn advance(&mut self, mut updates: u64, until_episode: u64) {
        while updates > 0 && self.run.episodes < until_episode && self.run.halt.is_none() {
            updates = self.learner.advance(&mut self.run, updates, until_episode.min(self.curve.due()));
            if self.run.episodes >= self.curve.due() {
                let point = self.curve.measure(&self.run, &self.learner.knowledge().policy);
                self.curve.points.push(point);
            }
        }
    }

    /// Runs value iteration to its end, and returns the value of the start.
    pub fn solve(&mut self) -> Result<f64, Error> {
        let sweeps = SOLVING_BUDGET / self.run.model.outcome_count().max(200) as u64;
        self.learner.advance(&mut self.run, sweeps, u64::MAX);
        match self.run.halt {
            Some(Halt::Converged) => {
                let values: Vec<f64> =
                    self.learner.knowledge().values.iter().map(|value| value.unwrap_or(0.0)).collect();
                Ok(self.run.model.value_at_start(&values))
            }
            Some(halt) => Err(Error::new(halt.explanation())),
            None => {
                Err(Error::new(format!("the values had not settled after {} sweeps; lower gamma", with_commas(sweeps))))
            }
        }
    }

    /// Whether the values have no limit to settle at under the present discount. A learner that samples would take
    /// very long to show it, so value iteration is asked.
    pub fn is_unbounded(&self) -> bool {
        self.run.settings.gamma == 1.0 && self.algorithm != Algorithm::Grpo && self.pays_for_ever
    }

    pub fn state_names(&self) -> Vec<String> {
        (0..self.run.model.state_count).map(|state| self.run.arena.state_name(state)).collect()
    }

    pub fn snapshot(&mut self) -> Snapshot {
        let Run { settings, episodes, steps, halt, .. } = self.run;
        let knowledge = self.learner.knowledge();
        let now = self.curve.measure(&self.run, &knowledge.policy);
        let earlier = self.curve.points.iter().copied().filter(|point| point.episodes < episodes);
        Snapshot {
            halt,
            is_unbounded: self.is_unbounded(),
            working: self.learner.working(&self.run),
            curve: earlier.chain((episodes > 0).then_some(now)).collect(),
            greedy_return: now.greedy_return,
            best_return: self.best_return,
            route: self.run.model.route(&knowledge.policy),
            memory: Memory { algorithm: self.algorithm, settings, episodes, steps, knowledge },
        }
    }
}
