use std::rc::Rc;

use super::curve::{Curve, Judge};
use super::grpo::Grpo;
use super::learner::{Learner, Run};
use super::model::Model;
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
    /// Nothing if the world is too large to enumerate.
    model: Option<Rc<Model>>,
    curve: Curve,
    best_return: Option<f64>,
    pays_for_ever: bool,
}

impl Training {
    /// Goes on from `memory`. `session` must have been reset with its world's own options.
    pub fn new(lab: &Lab, session: &Session, memory: Memory, seed: u64) -> Result<Self, Error> {
        let no_table = || Error::new("there is no table to learn");
        let (new_arena, world) = (|| (lab.arena)(session).ok_or_else(no_table), session.world().ok_or_else(no_table)?);
        memory.check(&world)?;
        let Memory { algorithm, settings, episodes, steps, knowledge } = memory;
        let model = new_arena()?.model().map(Rc::new);
        let learner: Box<dyn Learner> = match (algorithm, model.clone()) {
            (Algorithm::ValueIteration, Some(model)) => Box::new(ValueIteration::new(knowledge, model)),
            (Algorithm::ValueIteration, None) => {
                return Err(Error::new(
                    "value iteration needs the exact model, and this game has too many deals to list",
                ));
            }
            (Algorithm::QLearning, _) => Box::new(TemporalDifference::new(knowledge, false)),
            (Algorithm::Sarsa, _) => Box::new(TemporalDifference::new(knowledge, true)),
            (Algorithm::Grpo, _) => Box::new(Grpo::new(knowledge)),
        };

        let mut probe = Run::new(new_arena()?, Settings { gamma: 1.0, ..settings }, Stream::for_learner(seed));
        if let Some(model) = model.clone() {
            let blank = Memory::blank(&world, algorithm, settings).knowledge;
            ValueIteration::new(blank, model).advance(&mut probe, PROBING_SWEEPS, u64::MAX);
        }
        Ok(Self {
            algorithm,
            learner,
            pays_for_ever: probe.halt == Some(Halt::Unbounded),
            run: Run { settings, episodes, steps, halt: None, ..probe },
            curve: Curve::new(model.clone().map_or(Judge::Sampled(new_arena()?), Judge::Exact)),
            best_return: model.as_ref().map(|model| rounded(model.best_return())),
            model,
        })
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

    /// Learns the same, but measures no curve on the way.
    pub fn advance_unwatched(&mut self, until_episode: u64) {
        self.learner.advance(&mut self.run, u64::MAX, until_episode);
    }

    /// Runs value iteration to its end, and returns the value of the start.
    pub fn solve(&mut self) -> Result<f64, Error> {
        let sweeps = SOLVING_BUDGET / self.model.as_ref().map_or(0, |model| model.outcome_count()).max(200) as u64;
        self.advance_unwatched(sweeps);
        match (self.run.halt, &self.model) {
            (Some(Halt::Converged), Some(model)) => {
                let values: Vec<f64> =
                    self.learner.knowledge().values.iter().map(|value| value.unwrap_or(0.0)).collect();
                Ok(model.value_at_start(&values))
            }
            (Some(halt), _) => Err(Error::new(halt.explanation())),
            (None, _) => {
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
        self.run.arena.state_names()
    }

    pub fn snapshot(&mut self) -> Snapshot {
        let Run { settings, episodes, steps, halt, .. } = self.run;
        let knowledge = self.learner.knowledge();
        let now = self.curve.measure(&self.run, &knowledge.policy);
        let earlier = self.curve.points.iter().copied().filter(|point| point.episodes < episodes);
        Snapshot {
            halt,
            is_unbounded: self.is_unbounded(),
            working: self.learner.working(),
            curve: earlier.chain((episodes > 0).then_some(now)).collect(),
            greedy_return: now.greedy_return,
            best_return: self.best_return,
            route: self.model.as_ref().map(|model| model.route(&knowledge.policy)).unwrap_or_default(),
            memory: Memory { algorithm: self.algorithm, settings, episodes, steps, knowledge },
        }
    }
}
