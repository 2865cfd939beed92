use std::sync::{Arc, OnceLock};

use serde_json::Value;

use super::check::check_members;
use super::schemas::Schemas;
use super::{Field, Object, Session, fields, short_name};
use crate::engine::{About, Agent, Environment, Episode, Error, Player, ShortNames, listed, quoted};

/// What a learned agent is called among the policies.
const AGENT_NAME: &str = "learned";

/// An environment with its types erased, so that a catalog can hold it.
pub struct Definition {
    pub about: About,
    pub has_table: bool,
    short_names: Option<ShortNames>,
    schemas: OnceLock<Schemas>,
    make_schemas: fn() -> Schemas,
    list_policies: fn() -> Vec<PolicyInfo>,
    start: fn(Value, u64) -> Result<Session, Error>,
    #[cfg(feature = "lab")]
    read_action: fn(Value) -> serde_json::Result<()>,
}

#[derive(Clone, Copy)]
pub struct PolicyInfo {
    pub name: &'static str,
    pub summary: &'static str,
}

impl Definition {
    pub const fn of<E: Environment>() -> Self {
        Self {
            about: E::ABOUT,
            has_table: E::TABLE.is_some(),
            short_names: E::SHORT_NAMES,
            schemas: OnceLock::new(),
            make_schemas: Schemas::of::<E>,
            list_policies: || E::POLICIES.iter().map(|p| PolicyInfo { name: p.name, summary: p.summary }).collect(),
            start: |options, seed| {
                let options = serde_json::from_value(options).map_err(|error| Error::new(error.to_string()))?;
                Ok(Session::new(Episode::reset(Arc::new(E::new(options)?), seed)))
            },
            #[cfg(feature = "lab")]
            read_action: |action| serde_json::from_value::<E::Action>(action).map(drop),
        }
    }

    pub fn schemas(&self) -> &Schemas {
        self.schemas.get_or_init(self.make_schemas)
    }

    pub fn policies(&self) -> Vec<PolicyInfo> {
        (self.list_policies)()
    }

    pub fn policy(&self, name: &str) -> Result<Player, Error> {
        let policies = self.policies();
        policies.iter().position(|policy| policy.name == name).map(Player::Policy).ok_or_else(|| {
            let known = listed(policies.iter().map(|policy| policy.name));
            Error::new(format!("unknown policy {}; the policies are {known}", quoted(name)))
        })
    }

    pub fn best_policy(&self) -> Option<Player> {
        self.policies().len().checked_sub(1).map(Player::Policy)
    }

    /// The built-in policies, then `agent`.
    pub fn players(&self, agent: Option<&Agent>) -> Vec<Player> {
        (0..self.policies().len()).map(Player::Policy).chain(agent.cloned().map(Player::Agent)).collect()
    }

    pub fn about_player(&self, player: &Player) -> PolicyInfo {
        match player {
            Player::Policy(position) => self.policies()[*position],
            Player::Agent(_) => PolicyInfo { name: AGENT_NAME, summary: "an agent trained on this world" },
        }
    }

    /// As [`Definition::policy`], but it knows `agent` too.
    pub fn player(&self, name: &str, agent: Option<&Agent>) -> Result<Player, Error> {
        match agent {
            Some(agent) if name == AGENT_NAME => Ok(Player::Agent(agent.clone())),
            _ => self.policy(name),
        }
    }

    pub fn option(&self, name: &str) -> Option<Field<'_>> {
        fields(&self.schemas().options).find(|field| field.name == name)
    }

    /// For a short link.
    pub fn without_defaults(&self, mut options: Object) -> Object {
        options.retain(|name, value| !value.is_null() && self.option(name).and_then(Field::default) != Some(value));
        options
    }

    /// An option that is null counts as left out, as Python callers expect of `None`.
    pub fn reset(&self, seed: u64, options: &Object) -> Result<Session, Error> {
        let mut options = options.clone();
        options.retain(|name, value| !value.is_null() || self.option(name).is_none());
        check_members(&mut options, &self.schemas().options, "option")?;
        (self.start)(options.into(), seed)
    }

    /// Takes a step, and returns the action in its standard spelling. An error changes nothing.
    pub fn step(&self, session: &mut Session, action: &Value) -> Result<Value, Error> {
        let mut members = action.as_object().cloned().ok_or_else(|| {
            let example = self.action_named("…");
            Error::new(format!("an action must be a JSON object such as {example}, not {}", super::shown(action)))
        })?;
        check_members(&mut members, &self.schemas().action, "field")?;
        members.remove("metadata");
        session.step(members.into())
    }

    /// Refuses an action that fits the schema and could still be taken in no episode, such as a guess of two letters.
    #[cfg(feature = "lab")]
    pub fn check_action(&self, action: &Value) -> Result<(), Error> {
        (self.read_action)(action.clone()).map_err(|error| Error::new(error.to_string()))
    }

    pub fn short_name(&self, action: &Value) -> String {
        short_name(self.short_names, action)
    }

    /// The inverse of [`Definition::short_name`].
    pub fn action_named(&self, name: &str) -> Value {
        let own_fields = || fields(&self.schemas().action);
        let whole =
            || serde_json::from_str(name).ok().filter(|action: &Value| action.is_object() && own_fields().count() > 1);
        let only_field = || own_fields().take(1).map(|field| (field.name, field.read(name))).collect();
        self.short_names.and_then(|names| (names.read)(name)).or_else(whole).unwrap_or_else(only_field)
    }
}
