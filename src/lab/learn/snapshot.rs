//! A training run as it stands.

use serde::{Deserialize, Serialize};

use super::grpo::softmax;
use super::learner::{DIVERGED_VALUE, greedy_policy};
use super::{Algorithm, CurvePoint, Halt, Knowledge, Settings, Working};
use crate::engine::Error;
use crate::engine::ILLEGAL;
use crate::engine::json::World;

/// All that is needed to go on learning, and so what an agent's file holds.
#[derive(Clone, PartialEq, Debug, Serialize, Deserialize)]
pub struct Memory {
    pub algorithm: Algorithm,
    pub settings: Settings,
    pub episodes: u64,
    pub steps: u64,
    pub knowledge: Knowledge,
}

#[derive(Clone, PartialEq, Debug, Serialize, Deserialize)]
pub struct Snapshot {
    pub memory: Memory,
    pub halt: Option<Halt>,
    /// A warning: the learner goes on, but its values will never settle.
    pub is_unbounded: bool,
    pub working: Option<Working>,
    /// The learning curve. Its last point is the current policy's.
    pub curve: Vec<CurvePoint>,
    pub greedy_return: f64,
    /// The most that any policy can expect within the step limit. `None` without an exact MDP.
    pub best_return: Option<f64>,
    /// The states that the greedy policy passes.
    pub route: Vec<usize>,
    /// Whether chance can take one of its moves elsewhere.
    pub can_route_slip: bool,
}

impl Memory {
    pub fn blank(world: &World, algorithm: Algorithm, settings: Settings) -> Self {
        let (states, actions) = (world.state_count, world.action_names.len());
        let table: Vec<f64> = (0..states * actions)
            .map(|entry| if world.is_legal(entry / actions, entry % actions) { 0.0 } else { ILLEGAL })
            .collect();
        let knowledge = Knowledge { policy: greedy_policy(&table, actions), table, values: vec![None; states] };
        Self { algorithm, settings, episodes: 0, steps: 0, knowledge }
    }

    /// Checks that the memory is valid and fits `world`, since it may come from a file.
    pub fn check(&self, world: &World) -> Result<(), Error> {
        let Knowledge { table, values, policy } = &self.knowledge;
        self.settings.checked()?;
        world.check_fit(&policy.as_slice().into())?;
        if values.len() != policy.len() || table.len() != policy.len() * world.action_names.len() {
            return Err(Error::new("its table does not have a row for each state and a column for each action"));
        }
        let (is_learned, actions) = (|value: &f64| value.abs() <= 10.0 * DIVERGED_VALUE, world.action_names.len());
        let is_sound = |(entry, value): (usize, &f64)| {
            if world.is_legal(entry / actions, entry % actions) { is_learned(value) } else { *value == ILLEGAL }
        };
        if !table.iter().enumerate().all(is_sound)
            || !values.iter().flatten().all(is_learned)
            || self.episodes.max(self.steps) > 1 << 62
        {
            return Err(Error::new("it holds a number that cannot have been learned"));
        }
        Ok(())
    }

    pub fn row(&self, state: usize) -> &[f64] {
        let action_count = self.knowledge.table.len() / self.knowledge.values.len();
        &self.knowledge.table[state * action_count..][..action_count]
    }

    /// Each action's probability in `state`. `None` except for GRPO, whose policy is stochastic.
    pub fn probabilities(&self, state: usize) -> Option<Vec<f64>> {
        (self.algorithm == Algorithm::Grpo).then(|| {
            let mut probabilities = self.row(state).to_vec();
            softmax(self.row(state), &mut probabilities);
            probabilities
        })
    }
}
