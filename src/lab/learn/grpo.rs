//! Group relative policy optimisation (Shao et al., 2024), with a softmax table in place of the language model.
//! The reference policy of its KL penalty is the one it starts from, which is uniform.

use serde::{Deserialize, Serialize};

use super::learner::{Learner, Run, greedy_policy, highest};
use super::{Knowledge, Working};
use crate::engine::Chance;
use crate::engine::json::AnyEpisode;
use crate::engine::{ILLEGAL, TabularEnv};

/// Gradient steps on each group. The clip matters from the second on.
pub const PASSES: usize = 4;
/// The most steps of a rollout that are kept for drawing.
const MOST_SHOWN_STEPS: usize = 2000;
/// How fast the displayed values follow the rollouts.
const VALUE_RATE: f64 = 0.1;

pub struct Grpo {
    action_count: usize,
    preferences: Vec<f64>,
    probabilities: Vec<f64>,
    /// Moving means of the return from each state. They are only for display: GRPO has no critic.
    values: Vec<Option<f64>>,
    group: Vec<Rollout>,
    /// For each state and action, the weighted sums of the positive and the negative advantages of its rollouts.
    pulls: Vec<[f64; 2]>,
    /// For each state, its share of the group's steps.
    visits: Vec<f64>,
    latest: Option<GroupUpdate>,
}

#[derive(Default)]
struct Rollout {
    /// Each step's state, action and reward.
    steps: Vec<(usize, usize, f64)>,
    /// The seeds of its start and of its luck.
    seeds: [u64; 2],
    discounted_return: f64,
    advantage: f64,
}

#[derive(Clone, Default, PartialEq, Debug, Serialize, Deserialize)]
pub struct GroupUpdate {
    pub rollouts: Vec<RolloutSummary>,
    pub mean: f64,
    pub deviation: f64,
    pub gamma: f64,
    pub clip: f64,
    /// The group's first state. `before` and `after` hold each action's probability there.
    pub state: usize,
    pub before: Vec<f64>,
    pub after: Vec<f64>,
    /// How many pairs of state and action the update moved. `clipped` counts those that the clip held back.
    pub pushed: usize,
    pub clipped: usize,
}

#[derive(Clone, PartialEq, Debug, Serialize, Deserialize)]
pub struct RolloutSummary {
    pub length: usize,
    /// The seeds of its start and of its luck.
    seeds: [u64; 2],
    /// They are cut short if the rollout is very long.
    pub actions: Vec<usize>,
    pub discounted_return: f64,
    pub advantage: f64,
}

impl RolloutSummary {
    /// Plays it again on `env`, and returns its positions from the start on.
    pub fn positions(&self, env: &mut dyn TabularEnv, env_id: &str) -> Vec<AnyEpisode> {
        env.start(self.seeds[0], self.seeds[1]);
        let mut positions = vec![env.episode(env_id)];
        for &action in &self.actions {
            env.step(action);
            positions.push(env.episode(env_id));
        }
        positions
    }
}

/// Uses `libm`, since the platforms' own exponentials differ in the last bit.
pub fn softmax(preferences: &[f64], probabilities: &mut [f64]) {
    let top = highest(preferences);
    for (weight, preference) in probabilities.iter_mut().zip(preferences) {
        *weight = libm::exp(preference - top);
    }
    let total: f64 = probabilities.iter().sum();
    for weight in probabilities.iter_mut() {
        *weight /= total;
    }
}

impl Grpo {
    pub fn new(Knowledge { table: preferences, values, .. }: Knowledge) -> Self {
        let (action_count, mut probabilities) = (preferences.len() / values.len(), preferences.clone());
        for (row, out) in preferences.chunks(action_count).zip(probabilities.chunks_mut(action_count)) {
            softmax(row, out);
        }
        let (pulls, visits) = (vec![[0.0; 2]; preferences.len()], vec![0.0; values.len()]);
        Self { action_count, preferences, probabilities, values, group: Vec::new(), pulls, visits, latest: None }
    }

    fn columns(&self, state: usize) -> std::ops::Range<usize> {
        state * self.action_count..(state + 1) * self.action_count
    }

    fn roll_out(&mut self, start_seed: u64, run: &mut Run) -> Rollout {
        let luck_seed = run.stream.next_seed();
        let (mut steps, mut state) = (Vec::new(), run.env.start(start_seed, luck_seed));
        let is_solved = loop {
            let action = run.stream.weighted(&self.probabilities[self.columns(state)]);
            let stepped = run.env.step(action);
            steps.push((state, action, stepped.reward));
            state = stepped.state;
            if stepped.is_over {
                break stepped.is_solved;
            }
        };
        run.steps += steps.len() as u64;
        run.finish_episode(steps.iter().map(|&(.., reward)| reward).sum(), is_solved);

        let mut ahead = 0.0;
        for &(state, _, reward) in steps.iter().rev() {
            ahead = reward + run.settings.gamma * ahead;
            let value = self.values[state].get_or_insert(ahead);
            *value += VALUE_RATE * (ahead - *value);
        }
        Rollout { steps, seeds: [start_seed, luck_seed], discounted_return: ahead, advantage: 0.0 }
    }

    /// Takes gradient steps on the clipped objective in one state, which is independent of the other states.
    fn improve(&mut self, state: usize, run: &Run, update: &mut GroupUpdate) {
        let columns = self.columns(state);
        let (preferences, probabilities) =
            (&mut self.preferences[columns.clone()], &mut self.probabilities[columns.clone()]);
        let (pulls, old) = (&mut self.pulls[columns], probabilities.to_vec());
        let (penalty, uniform) = (
            run.settings.beta * std::mem::take(&mut self.visits[state]),
            1.0 / preferences.iter().filter(|&&preference| preference != ILLEGAL).count() as f64,
        );
        let (mut forces, mut clipped) = (vec![0.0; old.len()], 0u32);
        for _ in 0..PASSES {
            for (action, &[up, down]) in pulls.iter().enumerate().filter(|(_, pull)| **pull != [0.0; 2]) {
                let ratio = probabilities[action] / old[action];
                let up_left = if ratio < 1.0 + run.settings.clip { up } else { 0.0 };
                let down_left = if ratio > 1.0 - run.settings.clip { down } else { 0.0 };
                clipped |= u32::from([up_left, down_left] != [up, down]) << action;
                forces[action] = ratio * (up_left + down_left);
            }
            let total: f64 = forces.iter().sum();
            for (action, preference) in
                preferences.iter_mut().enumerate().filter(|(_, preference)| **preference != ILLEGAL)
            {
                let probability = probabilities[action];
                *preference +=
                    run.settings.step_size * (forces[action] - total * probability + penalty * (uniform - probability));
            }
            softmax(preferences, probabilities);
        }
        update.pushed += pulls.iter().filter(|pull| **pull != [0.0; 2]).count();
        update.clipped += clipped.count_ones() as usize;
        pulls.fill([0.0; 2]);
    }
}

impl Learner for Grpo {
    fn update(&mut self, run: &mut Run) {
        let (start_seed, size) = (run.stream.next_seed(), run.settings.group_size);
        let mut group: Vec<Rollout> = (0..size as usize).map(|_| self.roll_out(start_seed, run)).collect();
        let mean = group.iter().map(|rollout| rollout.discounted_return).sum::<f64>() / size;
        let squares =
            group.iter().map(|rollout| (rollout.discounted_return - mean) * (rollout.discounted_return - mean));
        let deviation = (squares.sum::<f64>() / size).sqrt();

        let mut visited = Vec::new();
        for rollout in &mut group {
            // Returns that differ only by rounding are equal, and teach nothing.
            if deviation > 1e-12 * mean.abs() {
                rollout.advantage = (rollout.discounted_return - mean) / deviation;
            }
            let (share, advantage) = (1.0 / (size * rollout.steps.len() as f64), rollout.advantage);
            for &(state, action, _) in &rollout.steps {
                visited.extend((self.visits[state] == 0.0).then_some(state));
                self.visits[state] += share;
                self.pulls[state * self.action_count + action][usize::from(advantage < 0.0)] += share * advantage;
            }
        }

        let (state, gamma, clip) = (group[0].steps[0].0, run.settings.gamma, run.settings.clip);
        let before = self.probabilities[self.columns(state)].to_vec();
        let mut update = GroupUpdate { mean, deviation, gamma, clip, state, before, ..GroupUpdate::default() };
        for state in visited {
            self.improve(state, run, &mut update);
        }
        (self.group, self.latest) = (group, Some(update));
    }

    fn knowledge(&self) -> Knowledge {
        let policy = greedy_policy(&self.preferences, self.action_count);
        Knowledge { table: self.preferences.clone(), values: self.values.clone(), policy }
    }

    fn working(&self) -> Option<Working> {
        let summary = |rollout: &Rollout| RolloutSummary {
            length: rollout.steps.len(),
            seeds: rollout.seeds,
            actions: rollout.steps.iter().map(|&(_, action, _)| action).take(MOST_SHOWN_STEPS).collect(),
            discounted_return: rollout.discounted_return,
            advantage: rollout.advantage,
        };
        let update = self.latest.clone()?;
        let after = self.probabilities[self.columns(update.state)].to_vec();
        Some(Working::Group(GroupUpdate { rollouts: self.group.iter().map(summary).collect(), after, ..update }))
    }
}
