//! A learned agent, saved with the world it was trained on. The format is in docs/formats.md.

use serde_json::Value;

use super::Memory;
use crate::engine::json::{World, members, object, to_json};
use crate::engine::{Agent, Error};
use crate::envs::registry::{Handle, Registry};
use crate::files::documents::parse_json;
use crate::record::{FORMAT, Record, check_format};

const KIND: &str = "agent";

pub struct AgentFile {
    /// A record without actions that sets up the world the agent was trained on.
    pub home: Record,
    pub agent: Agent,
    world: World,
    document: Value,
}

impl AgentFile {
    pub fn read(registry: &Registry, text: &str) -> Result<Self, Error> {
        let document = parse_json(text)?;
        if document["kind"] != KIND {
            return Err(Error::new("it is not an agent's file"));
        }
        check_format(&document["format"])?;
        let missing = |key| Error::new(format!("its \"{key}\" is missing or damaged"));
        let env = registry.find(document["env"].as_str().ok_or_else(|| missing("env"))?)?;
        let home =
            Record::new(env, 0, document["options"].as_object().cloned().ok_or_else(|| missing("options"))?.into());
        let column = |value: &Value| u8::try_from(value.as_u64()?).ok();
        let columns = document["knowledge"]["policy"]
            .as_array()
            .and_then(|list| list.iter().map(column).collect::<Option<Vec<u8>>>());
        let (agent, world) = (columns.ok_or_else(|| missing("policy"))?.into(), home.world()?);
        world.check_fit(&agent)?;
        Ok(Self { home, agent, world, document })
    }

    /// Refuses any world but the agent's own.
    pub fn check_world(&self, here: &Record) -> Result<(), Error> {
        let [trained_on, asked] = [&self.home, here].map(|record| record.env.title());
        if self.home.env != here.env {
            return Err(Error::new(format!("it was trained on {trained_on}, not on {asked}")));
        }
        here.world()?.admit(&self.world)
    }

    pub fn write(env: &Handle, world: &World, memory: &Memory) -> String {
        let about = object([
            ("format", FORMAT.into()),
            ("kind", KIND.into()),
            ("env", env.id().into()),
            ("options", world.reset_options().to_object().into()),
            ("actions", world.action_names.into()),
        ]);
        let document: Value = [about, to_json(memory)].into_iter().flat_map(members).collect();
        format!("{document}\n")
    }

    /// The state needed to go on learning. Playing needs only [`AgentFile::agent`].
    pub fn memory(&self) -> Result<Memory, Error> {
        let damaged = |error| Error::new(format!("its table is damaged: {error}"));
        let memory: Memory = serde_json::from_value(self.document.clone()).map_err(damaged)?;
        memory.check(&self.world).map(|()| memory)
    }
}
