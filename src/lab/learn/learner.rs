//! What the four learners have in common.

use serde::{Deserialize, Serialize};

use super::{GroupUpdate, Settings, StepUpdate, SweepUpdate};
use crate::engine::Stream;
use crate::engine::TabularEnv;

/// A value this large has diverged: rewards are at most a million a step, so no true value comes near it.
pub const DIVERGED_VALUE: f64 = 1e13;

pub trait Learner {
    /// Learns from one step, one sweep or one group of rollouts.
    fn update(&mut self, run: &mut Run);
    fn knowledge(&self) -> Knowledge;
    /// The latest update, with its numbers.
    fn working(&self) -> Option<Working>;

    /// Returns how many of `updates` are left over. Provided here so that the loop is compiled for each learner.
    fn advance(&mut self, run: &mut Run, mut updates: u64, until_episode: u64) -> u64 {
        while updates > 0 && run.episodes < until_episode && run.halt.is_none() {
            self.update(run);
            updates -= 1;
        }
        updates
    }
}

/// All that a learner works with.
pub struct Run {
    pub env: Box<dyn TabularEnv>,
    pub settings: Settings,
    pub stream: Stream,
    /// Episodes finished so far, or sweeps for value iteration.
    pub episodes: u64,
    pub steps: u64,
    /// A moving mean of the returns earned while exploring.
    pub recent_return: Option<f64>,
    pub recent_success: Option<f64>,
    pub halt: Option<Halt>,
}

impl Run {
    pub fn new(env: Box<dyn TabularEnv>, settings: Settings, stream: Stream) -> Self {
        Self { env, settings, stream, episodes: 0, steps: 0, recent_return: None, recent_success: None, halt: None }
    }

    pub fn finish_episode(&mut self, total_reward: f64, is_solved: bool) {
        // The window grows with the run, as the curve's axis is logarithmic. At first it takes in every episode.
        let weight = 1.0 / (1 + self.episodes.min(8 + self.episodes / 4)) as f64;
        let moved = |mean: Option<f64>, value: f64| Some(mean.map_or(value, |mean| mean + weight * (value - mean)));
        self.recent_return = moved(self.recent_return, total_reward);
        self.recent_success = moved(self.recent_success, is_solved.into());
        self.episodes += 1;
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Debug, Serialize, Deserialize)]
pub enum Halt {
    Converged,
    /// The values grow without limit, since the world pays for ever and there is no discount.
    Unbounded,
    Diverged,
}

impl Halt {
    pub fn explanation(self) -> &'static str {
        match self {
            Self::Converged => "the values have stopped changing, so this policy is optimal for this gamma",
            Self::Unbounded => {
                "the values grow without limit, since an agent can collect reward for ever; set gamma below 1"
            }
            Self::Diverged => "the values diverged, since each update overshoots its target; set alpha to 1 or less",
        }
    }
}

#[derive(Clone, Default, PartialEq, Debug, Serialize, Deserialize)]
pub struct Knowledge {
    /// The action values, or GRPO's preferences, with a row for each state.
    pub table: Vec<f64>,
    /// Each state's value, or `None` for a state that has not been seen.
    pub values: Vec<Option<f64>>,
    /// The column of each row's best action.
    pub policy: Vec<u8>,
}

#[derive(Clone, PartialEq, Debug, Serialize, Deserialize)]
pub enum Working {
    Sweep(SweepUpdate),
    Step(StepUpdate),
    Group(GroupUpdate),
}

#[inline]
pub fn highest(row: &[f64]) -> f64 {
    row.iter().fold(f64::MIN, |highest, &value| if value > highest { value } else { highest })
}

/// The first highest column of each row.
pub fn greedy_policy(table: &[f64], action_count: usize) -> Vec<u8> {
    let best = |row: &[f64]| row.iter().position(|&value| value == highest(row)).unwrap_or(0) as u8;
    table.chunks(action_count).map(best).collect()
}
