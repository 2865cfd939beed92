//! Value iteration: each sweep gives every state the value of its best action, by the values of the sweep before.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::learner::{Learner, Run, highest};
use super::{Halt, Knowledge, Working};
use crate::engine::Mdp;

/// Values have converged when no sweep changes one by more than this share of the largest value.
const TOLERANCE: f64 = 1e-12;

pub struct ValueIteration {
    mdp: Rc<Mdp>,
    knowledge: Knowledge,
    values: Vec<f64>,
    previous: Vec<f64>,
    /// The state that the latest sweep changed most, and the discount that it used.
    latest: Option<(usize, f64)>,
}

#[derive(Clone, PartialEq, Debug, Serialize, Deserialize)]
pub struct SweepUpdate {
    pub state: usize,
    pub action: usize,
    pub gamma: f64,
    /// For each outcome of the action: its probability, its reward, and the value of where it leads.
    pub outcomes: Vec<[f64; 3]>,
    pub before: f64,
    pub after: f64,
}

impl ValueIteration {
    pub fn new(knowledge: Knowledge, mdp: Rc<Mdp>) -> Self {
        let values: Vec<f64> = knowledge.values.iter().map(|value| value.unwrap_or(0.0)).collect();
        Self { mdp, knowledge, previous: values.clone(), values, latest: None }
    }

    /// Whether there are states that the policy never leaves and that all gained in the latest sweep.
    /// Undiscounted, they will then gain as much in every sweep to come.
    fn gains_for_ever(&self, mdp: &Mdp, least_gain: f64) -> bool {
        let mut is_gaining: Vec<bool> =
            self.values.iter().zip(&self.previous).map(|(new, old)| new - old > least_gain).collect();
        loop {
            let can_leave = |&&state: &&usize| {
                let outcomes = mdp.outcomes(state, self.knowledge.policy[state].into());
                is_gaining[state] && outcomes.iter().any(|outcome| outcome.is_terminal || !is_gaining[outcome.state])
            };
            let leaky: Vec<usize> = mdp.reachable.iter().filter(can_leave).copied().collect();
            if leaky.is_empty() {
                return is_gaining.contains(&true);
            }
            for state in leaky {
                is_gaining[state] = false;
            }
        }
    }
}

impl Learner for ValueIteration {
    fn update(&mut self, run: &mut Run) {
        let (mdp, gamma) = (&Rc::clone(&self.mdp), run.settings.gamma);
        std::mem::swap(&mut self.values, &mut self.previous);
        let (mut largest_change, mut largest_value) = (-1.0, 0.0f64);
        for &state in &mdp.reachable {
            let row = &mut self.knowledge.table[state * mdp.action_count..][..mdp.action_count];
            for (action, worth) in row.iter_mut().enumerate() {
                *worth = mdp.action_value(state, action, &self.previous, gamma);
            }
            let (value, chosen) = (highest(row), &mut self.knowledge.policy[state]);
            // A tie keeps the earlier choice, since without a discount a detour is worth as much as the direct way.
            if value - row[usize::from(*chosen)] > TOLERANCE * value.abs() {
                *chosen = row.iter().position(|&worth| worth == value).unwrap_or(0) as u8;
            }
            (self.values[state], self.knowledge.values[state]) = (value, Some(value));
            largest_value = largest_value.max(value.abs());
            let change = (value - self.previous[state]).abs();
            if change > largest_change {
                (largest_change, self.latest) = (change, Some((state, gamma)));
            }
        }

        run.episodes += 1;
        run.steps += mdp.reachable.len() as u64;
        if largest_change <= TOLERANCE * largest_value {
            run.halt = Some(Halt::Converged);
        } else if gamma == 1.0
            && run.episodes.is_power_of_two()
            && self.gains_for_ever(mdp, 1e3 * TOLERANCE * largest_value)
        {
            run.halt = Some(Halt::Unbounded);
        }
    }

    fn knowledge(&self) -> Knowledge {
        self.knowledge.clone()
    }

    fn working(&self) -> Option<Working> {
        let (state, gamma) = self.latest?;
        let action = usize::from(self.knowledge.policy[state]);
        let outcomes = self.mdp.outcomes(state, action).iter().map(|outcome| {
            [outcome.probability, outcome.reward, if outcome.is_terminal { 0.0 } else { self.previous[outcome.state] }]
        });
        let (before, after) = (self.previous[state], self.values[state]);
        Some(Working::Sweep(SweepUpdate { state, action, gamma, outcomes: outcomes.collect(), before, after }))
    }
}
