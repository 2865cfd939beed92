use std::cell::LazyCell;
use std::rc::Rc;

use super::curve::{Curve, Judge};
use super::grpo::Grpo;
use super::learner::{Learner, Run};
use super::temporal_difference::TemporalDifference;
use super::value_iteration::ValueIteration;
use super::{Algorithm, Halt, Memory, Settings, Snapshot};
use crate::engine::json::World;
use crate::engine::{Error, Stream, rounded, with_commas};
use crate::engine::{Mdp, TabularEnv};
use crate::record::Record;

pub const MAX_EPISODES: u64 = 1_000_000_000;
/// The most outcomes that `solve` weighs before it gives up, which takes some seconds.
const SOLVING_BUDGET: u64 = 2_000_000_000;
const PROBING_SWEEPS: u64 = 512;

/// One learner at work on one world.
pub struct Training {
    algorithm: Algorithm,
    learner: Box<dyn Learner>,
    run: Run,
    /// `None` if the world is too large to enumerate.
    mdp: Option<Rc<Mdp>>,
    curve: Curve,
    best_return: Option<f64>,
    /// Whether the world pays for ever. It is computed lazily, since it takes many sweeps and matters only at gamma 1.
    pays_for_ever: LazyCell<bool, Box<dyn FnOnce() -> bool>>,
}

impl Record {
    /// Starts a learner on the record's world. `seed` is the learner's; the record's own seed only picks the world.
    pub(crate) fn training(&self, memory: Memory, seed: u64) -> Result<Training, Error> {
        let world = self.world()?;
        let episode = self.env.reset(0, &world.reset_options())?;
        let new_env = || {
            self.env.tabular_env.and_then(|new| new(&episode)).ok_or_else(|| Error::new("there is no table to learn"))
        };
        Training::new(&new_env, &world, memory, seed)
    }
}

impl Training {
    /// Goes on from `memory`. `new_env` starts an episode of `world`.
    pub fn new(
        new_env: &dyn Fn() -> Result<Box<dyn TabularEnv>, Error>,
        world: &World,
        memory: Memory,
        seed: u64,
    ) -> Result<Self, Error> {
        memory.check(world)?;
        let Memory { algorithm, settings, episodes, steps, knowledge } = memory;
        let mdp = new_env()?.mdp().map(Rc::new);
        let learner: Box<dyn Learner> = match (algorithm, mdp.clone()) {
            (Algorithm::ValueIteration, Some(mdp)) => Box::new(ValueIteration::new(knowledge, mdp)),
            (Algorithm::ValueIteration, None) => {
                return Err(Error::new(
                    "value iteration needs the exact MDP, and this game has too many deals to list",
                ));
            }
            (Algorithm::QLearning, _) => Box::new(TemporalDifference::new(knowledge, false)),
            (Algorithm::Sarsa, _) => Box::new(TemporalDifference::new(knowledge, true)),
            (Algorithm::Grpo, _) => Box::new(Grpo::new(knowledge)),
            (Algorithm::Ppo | Algorithm::NetworkGrpo, _) => return Err(Error::new("that algorithm learns no table")),
        };

        let mut probe = Run::new(new_env()?, Settings { gamma: 1.0, ..settings }, Stream::for_learner(seed));
        let (probed, blank) = (mdp.clone(), Memory::blank(world, algorithm, settings).knowledge);
        let pays_for_ever = move || {
            if let Some(mdp) = probed {
                ValueIteration::new(blank, mdp).advance(&mut probe, PROBING_SWEEPS, u64::MAX);
            }
            probe.halt == Some(Halt::Unbounded)
        };
        Ok(Self {
            algorithm,
            learner,
            pays_for_ever: LazyCell::new(Box::new(pays_for_ever)),
            run: Run { episodes, steps, ..Run::new(new_env()?, settings, Stream::for_learner(seed)) },
            curve: Curve::new(mdp.clone().map_or(Judge::Sampled(new_env()?), Judge::Exact)),
            best_return: mdp.as_ref().map(|mdp| rounded(mdp.best_return())),
            mdp,
        })
    }

    pub fn episodes(&self) -> u64 {
        self.run.episodes
    }

    pub fn steps(&self) -> u64 {
        self.run.steps
    }

    pub fn halt(&self) -> Option<Halt> {
        self.run.halt
    }

    /// The settings apply from the next update. A halted value iteration resumes if the discount has changed.
    pub fn set_settings(&mut self, settings: Settings) {
        if self.algorithm == Algorithm::ValueIteration && settings.gamma != self.run.settings.gamma {
            self.run.halt = None;
        }
        self.run.settings = settings;
    }

    /// Stops after `updates`, at `until_episode` or at a halt. Splitting a run into several calls does not change it.
    pub fn advance(&mut self, mut updates: u64, until_episode: u64) {
        while updates > 0 && self.run.episodes < until_episode && self.run.halt.is_none() {
            updates = self.learner.advance(&mut self.run, updates, until_episode.min(self.curve.due()));
            if self.run.episodes >= self.curve.due() {
                let point = self.curve.measure(&self.run, &self.learner.knowledge().policy);
                self.curve.points.push(point);
            }
        }
    }

    /// Learns as [`Training::advance`] does, but adds no points to the curve.
    pub fn advance_unwatched(&mut self, until_episode: u64) {
        self.learner.advance(&mut self.run, u64::MAX, until_episode);
    }

    /// Runs value iteration to its end, and returns the value of the start.
    pub fn solve(&mut self) -> Result<f64, Error> {
        let sweeps = SOLVING_BUDGET / self.mdp.as_ref().map_or(0, |mdp| mdp.outcome_count()).max(200) as u64;
        self.advance_unwatched(sweeps);
        match (self.run.halt, &self.mdp) {
            (Some(Halt::Converged), Some(mdp)) => {
                let values: Vec<f64> =
                    self.learner.knowledge().values.iter().map(|value| value.unwrap_or(0.0)).collect();
                Ok(mdp.value_at_start(&values))
            }
            (Some(halt), _) => Err(Error::new(halt.explanation())),
            (None, _) => {
                Err(Error::new(format!("the values had not settled after {} sweeps; lower gamma", with_commas(sweeps))))
            }
        }
    }

    /// Whether the values grow without limit under the present discount. Value iteration decides this, since a sampling
    /// learner would take very long to show it.
    pub fn is_unbounded(&self) -> bool {
        self.run.settings.gamma == 1.0 && self.algorithm != Algorithm::Grpo && *self.pays_for_ever
    }

    pub fn state_names(&self) -> Vec<String> {
        self.run.env.state_names()
    }

    pub fn snapshot(&mut self) -> Snapshot {
        let Run { settings, episodes, steps, halt, .. } = self.run;
        let knowledge = self.learner.knowledge();
        let now = self.curve.measure(&self.run, &knowledge.policy);
        let earlier = self.curve.points.iter().copied().filter(|point| point.episodes < episodes);
        let route = self.mdp.as_ref().map(|mdp| mdp.route(&knowledge.policy)).unwrap_or_default();
        let can_slip = |mdp: &Mdp, state: usize| mdp.outcomes(state, knowledge.policy[state].into()).len() > 1;
        Snapshot {
            can_route_slip: self.mdp.iter().any(|mdp| route.iter().any(|&state| can_slip(mdp, state))),
            halt,
            is_unbounded: self.is_unbounded(),
            working: self.learner.working(),
            curve: earlier.chain((episodes > 0).then_some(now)).collect(),
            greedy_return: now.greedy_return,
            best_return: self.best_return,
            route,
            memory: Memory { algorithm: self.algorithm, settings, episodes, steps, knowledge },
        }
    }
}
