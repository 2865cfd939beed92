use std::any::Any;
use std::ops::Deref;

use serde::Serialize;
use serde_json::Value;

use super::schemas::CommonState;
use super::{Object, World, members, object, plain_text};
use crate::engine::{Ending, Environment, Episode, Error, Metric, Player, ShortNames};

/// An episode of any environment, spoken to in JSON.
pub struct Session(Box<dyn AnyEpisode>);

/// The numbers that every episode has.
#[derive(Clone, Copy)]
pub struct Progress {
    pub step_count: u32,
    pub reward: Option<f64>,
    pub total_reward: f64,
    pub ending: Option<Ending>,
}

pub trait AnyEpisode: Any + Send + Sync {
    fn progress(&self) -> Progress;
    fn message(&self) -> String;
    fn legal_actions(&self) -> Vec<Value>;
    fn choice(&self, player: &Player) -> Option<Value>;
    #[cfg(feature = "lab")]
    fn policy_seed(&self) -> u32;
    /// Nothing if the environment has no table.
    fn world(&self) -> Option<World>;
    fn episode_id(&self) -> String;
    fn own_observation(&self) -> Value;
    fn own_state(&self) -> Value;
    fn metric_list(&self) -> Vec<Metric>;
    fn take_action(&mut self, action: Value) -> Result<Value, Error>;
    fn boxed_clone(&self) -> Box<dyn AnyEpisode>;
}

impl Session {
    pub fn new<E: Environment>(episode: Episode<E>) -> Self {
        Self(Box::new(episode))
    }

    /// For an action that has passed its schema, without its `metadata`.
    pub fn step(&mut self, checked_action: Value) -> Result<Value, Error> {
        self.0.take_action(checked_action)
    }

    pub fn is_done(&self) -> bool {
        self.progress().ending.is_some()
    }

    /// What the latest `reset` or `step` returned.
    pub fn result(&self) -> Value {
        let Progress { reward, ending, .. } = self.progress();
        let mut observation = self.own_observation();
        observation["metadata"] = match ending {
            Some(Ending::Truncated(_)) => object([("truncated", true.into())]),
            _ => Object::new().into(),
        };
        object([("observation", observation), ("reward", reward.into()), ("done", ending.is_some().into())])
    }

    pub fn state(&self) -> Value {
        let Progress { step_count, ending, .. } = self.progress();
        let termination_reason = ending.map(Ending::reason);
        let common = to_json(&CommonState { episode_id: self.episode_id(), step_count, termination_reason });
        [common, self.own_state()].into_iter().flat_map(members).collect()
    }

    pub fn metrics(&self) -> Value {
        metrics_json(self.metric_list()).into()
    }

    /// The typed episode, for code that knows which environment this is.
    pub fn episode<E: Environment>(&self) -> Option<&Episode<E>> {
        (&*self.0 as &dyn Any).downcast_ref()
    }
}

impl Deref for Session {
    type Target = dyn AnyEpisode;

    fn deref(&self) -> &Self::Target {
        &*self.0
    }
}

impl Clone for Session {
    fn clone(&self) -> Self {
        Self(self.0.boxed_clone())
    }
}

impl<E: Environment> AnyEpisode for Episode<E> {
    fn progress(&self) -> Progress {
        Progress {
            step_count: self.step_count(),
            reward: self.last_reward(),
            total_reward: self.total_reward(),
            ending: self.ending(),
        }
    }

    fn message(&self) -> String {
        E::message(self)
    }

    fn legal_actions(&self) -> Vec<Value> {
        Episode::legal_actions(self).iter().map(to_json).collect()
    }

    fn choice(&self, player: &Player) -> Option<Value> {
        Episode::choice(self, player).as_ref().map(to_json)
    }

    #[cfg(feature = "lab")]
    fn policy_seed(&self) -> u32 {
        Episode::policy_seed(self)
    }

    fn world(&self) -> Option<World> {
        let table = E::TABLE?;
        let Value::Object(options) = (table.world)(self) else { return None };
        let sight = self.rules().sight(self.game());
        let state_count = (table.state_count)(&sight);
        Some(World {
            options,
            step_limit: (E::STEP_LIMIT_OPTION, self.rules().step_limit()),
            state_count,
            has_hidden_state: table.has_hidden_state,
            action_names: table.action_names,
            legal: table.legal.map(|legal| (0..state_count).map(|state| legal(&sight, state)).collect()),
        })
    }

    fn episode_id(&self) -> String {
        self.id()
    }

    fn own_observation(&self) -> Value {
        to_json(&E::observation(self))
    }

    fn own_state(&self) -> Value {
        to_json(&E::state(self))
    }

    fn metric_list(&self) -> Vec<Metric> {
        self.metrics()
    }

    fn take_action(&mut self, action: Value) -> Result<Value, Error> {
        let action = serde_json::from_value(action).map_err(|error| Error::new(error.to_string()))?;
        self.step(&action)?;
        Ok(to_json(&action))
    }

    fn boxed_clone(&self) -> Box<dyn AnyEpisode> {
        Box::new(self.clone())
    }
}

/// Counts are written as integers, and the return always as a float.
pub fn metrics_json(metrics: impl IntoIterator<Item = Metric>) -> Object {
    let number = |name, value: f64| match value.fract() == 0.0 && name != "reward" {
        true => Value::from(value as i64),
        false => Value::from(value),
    };
    metrics.into_iter().map(|(name, value)| (name.to_owned(), number(name, value))).collect()
}

/// Serializing fails only on a map whose keys are not strings, which no environment has.
pub fn to_json(value: &impl Serialize) -> Value {
    serde_json::to_value(value).unwrap_or_default()
}

/// What an action goes by in links and on buttons: the environment's own name for it, the value of its only field,
/// or else its JSON.
pub fn short_name(own_names: Option<ShortNames>, action: &Value) -> String {
    let own =
        own_names.and_then(|names| (names.write)(action).filter(|name| (names.read)(name).as_ref() == Some(action)));
    own.unwrap_or_else(|| {
        match action.as_object().filter(|members| members.len() == 1).and_then(|members| members.values().next()) {
            Some(value) => plain_text(value),
            None => action.to_string(),
        }
    })
}
