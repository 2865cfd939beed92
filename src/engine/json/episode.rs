use std::any::Any;
use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use serde_json::Value;

use super::schemas::CommonState;
use super::{Object, Policy, Rewards, StepResult, members, object, to_json};
use crate::engine::{Ending, Environment, Episode, Error, ErrorKind, Metric, Score};

/// An episode of any registered environment, spoken to in JSON.
pub struct AnyEpisode {
    env_id: Arc<str>,
    erased: Box<dyn ErasedEpisode>,
}

/// The numbers that every episode has.
#[derive(Clone, Copy, Default)]
pub struct Progress {
    pub seed: u64,
    pub step_count: u32,
    pub reward: Option<f64>,
    pub total_reward: f64,
    pub ending: Option<Ending>,
}

pub trait ErasedEpisode: Any + Send + Sync {
    fn progress(&self) -> Progress;
    fn score(&self) -> Score;
    /// The option's name and its value.
    fn step_limit(&self) -> (&'static str, u32);
    fn message(&self) -> String;
    fn legal_actions(&self) -> Vec<Value>;
    /// The observation as the rules give it, before anything is added to its `metadata`.
    fn own_observation(&self) -> Value;
    /// The state without the fields that every state has.
    fn own_state(&self) -> Value;
    /// The result as it came, if the episode runs elsewhere.
    fn given_result(&self) -> Option<&StepResult> {
        None
    }

    /// What its steps have paid, if it runs elsewhere.
    fn given_rewards(&self) -> Option<&Rewards> {
        None
    }
    /// Plays an action that has passed its schema, and returns it in its standard spelling.
    fn step(&mut self, checked_action: Value) -> Result<Value, Error>;
    /// Takes in what a step gave, if the episode runs elsewhere.
    fn observe(&mut self, _result: StepResult) {}
    /// Starts a new episode under the same options.
    fn restart(&mut self, seed: u64);
    fn boxed_clone(&self) -> Box<dyn ErasedEpisode>;
}

impl AnyEpisode {
    pub fn new(env_id: Arc<str>, erased: Box<dyn ErasedEpisode>) -> Self {
        Self { env_id, erased }
    }

    pub fn id(&self) -> String {
        format!("{}-{}", self.env_id, self.progress().seed)
    }

    pub fn is_done(&self) -> bool {
        self.progress().ending.is_some()
    }

    /// What the latest `reset` or `step` returned.
    pub fn result(&self) -> Value {
        if cfg!(feature = "full")
            && let Some(result) = self.given_result()
        {
            let whole = result.whole();
            return object(["observation", "reward", "done"].map(|key| (key, whole[key].clone())));
        }
        let Progress { reward, ending, .. } = self.progress();
        let mut observation = members(self.own_observation());
        let mut metadata = observation.get("metadata").and_then(Value::as_object).cloned().unwrap_or_default();
        if matches!(ending, Some(Ending::Truncated(_))) {
            metadata.insert("truncated".into(), true.into());
        }
        observation.insert("metadata".into(), metadata.into());
        object([("observation", observation.into()), ("reward", reward.into()), ("done", ending.is_some().into())])
    }

    pub fn state(&self) -> Value {
        let Progress { step_count, ending, .. } = self.progress();
        let termination_reason = ending.map(Ending::reason);
        let common = to_json(&CommonState { episode_id: self.id(), step_count, termination_reason });
        [common, self.own_state()].into_iter().flat_map(members).collect()
    }

    /// `reward`, `solved` if that is known, and then the environment's own.
    pub fn metric_list(&self) -> Vec<Metric> {
        let Score { total_reward, is_solved, metrics, .. } = self.score();
        let mut all = vec![("reward", total_reward)];
        if let Some(is_solved) = is_solved {
            all.push(("solved", is_solved.into()));
        }
        all.extend(metrics);
        all
    }

    pub fn metrics(&self) -> Value {
        metrics_json(self.metric_list()).into()
    }

    /// What `policy` would do now, or `None` once the episode is over.
    pub fn choice(&self, policy: &Policy) -> Option<Value> {
        policy.choice(self, 0)
    }

    /// Tells a failure from a refusal: rules that refuse an action which they list as legal have failed.
    pub fn blame(&self, action: &Value, error: Error) -> Error {
        if self.legal_actions().contains(action) {
            Error::of(ErrorKind::EnvironmentFailed, error.to_string())
        } else {
            error
        }
    }

    /// The typed episode, for code that knows which environment this is.
    pub fn typed<E: Environment>(&self) -> Option<&Episode<E>> {
        (&*self.erased as &dyn Any).downcast_ref()
    }

    #[inline]
    pub fn typed_mut<E: Environment>(&mut self) -> Option<&mut Episode<E>> {
        (&mut *self.erased as &mut dyn Any).downcast_mut()
    }
}

impl Deref for AnyEpisode {
    type Target = dyn ErasedEpisode;

    fn deref(&self) -> &Self::Target {
        &*self.erased
    }
}

impl DerefMut for AnyEpisode {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut *self.erased
    }
}

impl Clone for AnyEpisode {
    fn clone(&self) -> Self {
        Self::new(self.env_id.clone(), self.erased.boxed_clone())
    }
}

impl<E: Environment> ErasedEpisode for Episode<E> {
    fn progress(&self) -> Progress {
        Progress {
            seed: self.seed(),
            step_count: self.step_count(),
            reward: self.last_reward(),
            total_reward: self.total_reward(),
            ending: self.ending(),
        }
    }

    fn score(&self) -> Score {
        Episode::score(self)
    }

    fn step_limit(&self) -> (&'static str, u32) {
        (E::STEP_LIMIT_OPTION, Episode::step_limit(self))
    }

    fn message(&self) -> String {
        E::message(self)
    }

    fn legal_actions(&self) -> Vec<Value> {
        Episode::legal_actions(self).iter().map(to_json).collect()
    }

    fn own_observation(&self) -> Value {
        to_json(&E::observation(self))
    }

    fn own_state(&self) -> Value {
        to_json(&E::state(self))
    }

    fn step(&mut self, checked_action: Value) -> Result<Value, Error> {
        let action = serde_json::from_value(checked_action).map_err(unreadable_action)?;
        Episode::step(self, &action)?;
        Ok(to_json(&action))
    }

    fn restart(&mut self, seed: u64) {
        Episode::restart(self, seed, None);
    }

    fn boxed_clone(&self) -> Box<dyn ErasedEpisode> {
        Box::new(self.clone())
    }
}

fn unreadable_action(error: serde_json::Error) -> Error {
    Error::of(ErrorKind::InvalidAction, error.to_string())
}

/// Counts are written as integers, and the return always as a float.
pub fn metrics_json(metrics: impl IntoIterator<Item = Metric>) -> Object {
    let number = |name, value: f64| {
        if value.fract() == 0.0 && name != "reward" { Value::from(value as i64) } else { Value::from(value) }
    };
    metrics.into_iter().map(|(name, value)| (name.to_owned(), number(name, value))).collect()
}
