//! An episode that runs elsewhere, as far as its results show it.

use std::sync::Arc;

use serde_json::Value;

use super::{ErasedEpisode, Progress, object, offered_actions};
use crate::engine::{Ending, Error, ErrorKind, Score, rounded};

/// The flags with which environments say that an episode was won.
pub const WIN_FLAGS: [&str; 5] = ["success", "is_success", "solved", "won", "is_correct"];
const STEP_LIMIT_NAME: &str = "max_steps";

/// What a server gave for a reset or a step: `observation`, `reward` and `done`. A record may keep more beside them,
/// which docs/formats.md lists.
pub type Outcome = Arc<Value>;

#[derive(Clone)]
pub struct Observed {
    outcome: Outcome,
    action_schema: &'static Value,
    seed: u64,
    step_count: u32,
    step_limit: u32,
    total_reward: f64,
}

/// A result's reward. True and false count as 1 and 0.
pub fn reward_of(result: &Value) -> Option<f64> {
    result["reward"].as_f64().or(result["reward"].as_bool().map(f64::from))
}

impl Observed {
    pub fn new(action_schema: &'static Value, seed: u64, reset: Outcome, step_limit: u32) -> Self {
        Self { outcome: reset, action_schema, seed, step_count: 0, step_limit, total_reward: 0.0 }
    }

    /// OpenEnv has no word for a win. Without a flag that says so, an episode is won if its last step pays.
    fn ending(&self) -> Option<Ending> {
        let observation = &self.outcome["observation"];
        let flag = |name: &str| observation[name].as_bool().or(observation["metadata"][name].as_bool());
        let is_won = || WIN_FLAGS.into_iter().find_map(flag).unwrap_or(reward_of(&self.outcome) > Some(0.0));
        let is_cut_off = self.step_count >= self.step_limit || self.outcome["cut_off"] == true;
        match self.outcome["done"] == true {
            true if flag("truncated") == Some(true) => Some(Ending::Truncated("truncated")),
            true => Some(if is_won() { Ending::Solved } else { Ending::Failed("done") }),
            false => is_cut_off.then_some(Ending::Truncated(STEP_LIMIT_NAME)),
        }
    }
}

impl ErasedEpisode for Observed {
    fn progress(&self) -> Progress {
        let Self { seed, step_count, total_reward, .. } = *self;
        let (reward, total_reward) = (reward_of(&self.outcome), rounded(total_reward));
        Progress { seed, step_count, reward, total_reward, ending: self.ending() }
    }

    fn score(&self) -> Score {
        let is_solved = self.ending() == Some(Ending::Solved);
        Score { total_reward: rounded(self.total_reward), is_solved, steps: self.step_count, metrics: Vec::new() }
    }

    fn step_limit(&self) -> (&'static str, u32) {
        (STEP_LIMIT_NAME, self.step_limit)
    }

    fn message(&self) -> String {
        self.outcome["observation"]["message"].as_str().unwrap_or_default().into()
    }

    fn legal_actions(&self) -> Vec<Value> {
        offered_actions(self.action_schema, &self.outcome["observation"])
    }

    fn own_observation(&self) -> Value {
        let members = self.outcome["observation"].as_object().into_iter().flatten();
        members.filter(|(name, _)| *name != "metadata").map(|(name, value)| (name, value.clone())).collect()
    }

    fn own_state(&self) -> Value {
        self.outcome["state"].clone()
    }

    fn given_result(&self) -> Option<Value> {
        Some(object(["observation", "reward", "done"].map(|key| (key, self.outcome[key].clone()))))
    }

    fn step(&mut self, _action: Value) -> Result<Value, Error> {
        Err(Error::of(ErrorKind::InvalidAction, "only the episode's server can play an action"))
    }

    fn observe(&mut self, outcome: Outcome) {
        self.total_reward += reward_of(&outcome).unwrap_or(0.0);
        (self.outcome, self.step_count) = (outcome, self.step_count + 1);
    }

    fn restart(&mut self, seed: u64) {
        *self = Self::new(self.action_schema, seed, Outcome::default(), self.step_limit);
    }

    fn boxed_clone(&self) -> Box<dyn ErasedEpisode> {
        Box::new(self.clone())
    }
}
