//! What an entry must satisfy, so that every command and route can use it.

use serde_json::Value;

use super::Handle;
use super::handle::AGENT_NAME;
use crate::engine::json::{Object, Schemas, fields};
use crate::engine::{Error, quoted};

/// Links, and OpenEnv's `reset`, use these names for themselves.
const TAKEN_OPTIONS: [&str; 8] = ["seed", "episode_id", "format", "actions", "hidden", "at", "player", "agent"];

impl Handle {
    pub(super) fn check(&self) -> Result<(), Error> {
        let is_plain = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '_';
        if self.id().is_empty() || !self.id().chars().all(is_plain) {
            return Err(Error::new("an id has only lower-case letters, digits and underscores"));
        }
        check_schemas(self.schemas())?;
        for (position, policy) in self.policies.iter().enumerate() {
            let name = &policy.name;
            if name.is_empty() || name.contains(',') || name == AGENT_NAME {
                return Err(Error::new(format!("a policy cannot be called {}", quoted(name))));
            }
            if self.policies[..position].contains(policy) {
                return Err(Error::new(format!("it has two policies called {}", quoted(name))));
            }
        }
        for preset in &self.presets {
            let options = serde_json::from_str(&preset.options).map_err(|_| Error::new("it is not a JSON object"));
            let checked = options.and_then(|options: Object| self.reset(0, &options.into()).map(drop));
            checked.map_err(|error| error.at(&format!("the preset {}", quoted(&preset.title))))?;
        }
        Ok(())
    }
}

fn check_schemas(Schemas { options, action, observation, state }: &Schemas) -> Result<(), Error> {
    for (name, schema) in [("options", options), ("action", action), ("observation", observation), ("state", state)] {
        let is_choice = ["oneOf", "anyOf"].iter().any(|key| schema.get(key).is_some());
        if schema["type"] != "object" || is_choice {
            return Err(Error::new(format!(
                "its {name} must be a struct with named fields, since OpenEnv sends a JSON object"
            )));
        }
        if has_reference(schema) {
            return Err(Error::new(format!("its {name} has a type that contains itself, which forms cannot show")));
        }
    }
    if fields(action).next().is_none() {
        return Err(Error::new("its action must have at least one field"));
    }
    match fields(options).find(|field| TAKEN_OPTIONS.contains(&field.name)) {
        Some(field) => {
            Err(Error::new(format!("an option cannot be called {}; that name is taken", quoted(field.name))))
        }
        None => Ok(()),
    }
}

fn has_reference(schema: &Value) -> bool {
    match schema {
        Value::Object(members) => schema["$ref"].is_string() || members.values().any(has_reference),
        Value::Array(items) => items.iter().any(has_reference),
        _ => false,
    }
}
