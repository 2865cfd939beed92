//! An episode that runs elsewhere, as far as its results show it.

use std::sync::Arc;

use serde_json::Value;

use super::random::OPENING_RESULTS;
use super::{Clues, ErasedEpisode, Progress, Rewards, Schemas, StepResult, members, offered_actions, reward_of};
use crate::engine::{Ending, Error, ErrorKind, Score};

/// The flags with which environments say that an episode was won. A bare `success` often means only that a command ran.
pub const WIN_FLAGS: [&str; 4] = ["is_success", "solved", "won", "is_correct"];
const STEP_LIMIT_NAME: &str = "max_steps";

#[derive(Clone)]
pub struct Observed {
    latest: StepResult,
    /// The first few results, which random play learns from.
    opening: Vec<StepResult>,
    schemas: Arc<Schemas>,
    seed: u64,
    step_limit: u32,
    rewards: Rewards,
}

/// The field with this name, or this dotted path, in a result's observation or in its info.
pub fn told<'a>(result: &'a Value, path: &str) -> Option<&'a Value> {
    let observation = &result["observation"];
    let places = [observation, &observation["info"], &observation["metadata"], &result["info"]];
    places.into_iter().map(|place| path.split('.').fold(place, |value, name| &value[name])).find(|own| !own.is_null())
}

impl Observed {
    pub fn new(schemas: Arc<Schemas>, seed: u64, reset: StepResult, step_limit: u32) -> Self {
        Self { opening: vec![reset.clone()], latest: reset, schemas, seed, step_limit, rewards: Rewards::default() }
    }

    /// An episode of which only the rewards and the last result are known.
    pub fn summed_up(schemas: Arc<Schemas>, rewards: &[Value], last: StepResult, step_limit: u32) -> Self {
        let mut episode = Self::new(schemas, 0, last, step_limit);
        for reward in rewards {
            episode.rewards.add(reward);
        }
        episode
    }

    pub fn action_schema(&self) -> &Value {
        &self.schemas.action
    }

    pub fn clues(&self) -> Clues<'_> {
        Clues::of_episode(&self.latest, &self.opening)
    }

    fn step_count(&self) -> u32 {
        self.rewards.numbers + self.rewards.nulls
    }

    fn flag(&self, name: &str) -> Option<bool> {
        let value = told(&self.latest, name)?;
        value.as_bool().or(value.as_f64().filter(|number| [0.0, 1.0].contains(number)).map(|number| number == 1.0))
    }

    fn is_won(&self) -> Option<bool> {
        WIN_FLAGS.into_iter().find_map(|name| self.flag(name))
    }

    fn ending(&self) -> Option<Ending> {
        if self.latest["done"] != true {
            let is_cut_off = self.step_count() >= self.step_limit || self.latest["cut_off"] == true;
            is_cut_off.then_some(Ending::Truncated(STEP_LIMIT_NAME))
        } else if self.is_won() == Some(true) {
            Some(Ending::Solved)
        } else if self.flag("truncated") == Some(true) {
            Some(Ending::Truncated("truncated"))
        } else {
            Some(Ending::Failed("done"))
        }
    }
}

impl ErasedEpisode for Observed {
    fn progress(&self) -> Progress {
        Progress {
            seed: self.seed,
            step_count: self.step_count(),
            reward: reward_of(&self.latest),
            total_reward: self.rewards.total(),
            ending: self.ending(),
        }
    }

    fn score(&self) -> Score {
        Score {
            total_reward: self.rewards.total(),
            is_solved: self.is_won(),
            is_cut_off: matches!(self.ending(), Some(Ending::Truncated(_))),
            steps: self.step_count(),
            metrics: Vec::new(),
        }
    }

    fn step_limit(&self) -> (&'static str, u32) {
        (STEP_LIMIT_NAME, self.step_limit)
    }

    fn message(&self) -> String {
        self.latest["observation"]["message"].as_str().unwrap_or_default().into()
    }

    fn legal_actions(&self) -> Vec<Value> {
        offered_actions(self.action_schema(), &self.latest["observation"])
    }

    /// Tool environments put the task in `metadata`, so that is left out only if it is empty.
    fn own_observation(&self) -> Value {
        let mut observation = members(self.latest.whole().into_owned()["observation"].take());
        observation.retain(|name, value| name != "metadata" || value.as_object().is_some_and(|own| !own.is_empty()));
        observation.into()
    }

    fn own_state(&self) -> Value {
        self.latest.whole()["state"].clone()
    }

    fn given_result(&self) -> Option<&StepResult> {
        Some(&self.latest)
    }

    fn given_rewards(&self) -> Option<&Rewards> {
        Some(&self.rewards)
    }

    fn step(&mut self, _action: Value) -> Result<Value, Error> {
        Err(Error::of(ErrorKind::InvalidAction, "only the episode's server can play an action"))
    }

    fn observe(&mut self, result: StepResult) {
        self.rewards.add(&result["reward"]);
        if self.opening.len() < OPENING_RESULTS {
            self.opening.push(result.clone());
        }
        self.latest = result;
    }

    fn restart(&mut self, seed: u64) {
        *self = Self::new(self.schemas.clone(), seed, Value::Null.into(), self.step_limit);
    }

    fn boxed_clone(&self) -> Box<dyn ErasedEpisode> {
        Box::new(self.clone())
    }
}
