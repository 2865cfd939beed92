//! Python plays all the lanes' steps for one message. The other end is python/page/playground/lanes.py.

use serde_json::{Value, json};

use super::{Arena, Lanes, Order};
use crate::backend::python::{Fault, PythonEnvironment};
use crate::backend::remote::{Connection, result_of};
use crate::backend::{Pending, Start};
use crate::engine::Error;
use crate::engine::json::{AnyEpisode, Observed, Options, plain_text};
use crate::envs::registry::Handle;

pub struct PythonLanes {
    python: PythonEnvironment,
    env: Handle,
    options: Options,
    step_limit: u32,
    episodes: Vec<AnyEpisode>,
    /// How many of the agent's actions Python has been sent.
    sent_actions: usize,
}

fn stopped(fault: Fault) -> Error {
    Error::new(format!("the environment raised an error: {}", fault.cause()))
}

impl PythonLanes {
    pub async fn open(
        python: &PythonEnvironment,
        connection: &Connection,
        arena: &Arena,
        actions: &[Value],
        most: usize,
    ) -> Result<Self, Error> {
        // Play's session makes way, since instances may share their state.
        connection.fresh_client().await?.close().await;
        let (env, options) = (arena.setup.env.clone(), arena.setup.options.clone());
        let request = json!({
            "do": "open_lanes", "most": most, "options": connection.server.with_first_task(&options).to_object(),
            "actions": actions, "exceptions_refuse": arena.scoring.exceptions_waste_turns,
        });
        let count: usize = python.ask(request).await.map_err(stopped)?;
        let mut lanes = Self {
            python: python.clone(),
            env,
            options,
            step_limit: arena.usage.step_limit,
            episodes: Vec::new(),
            sent_actions: 0,
        };
        lanes.episodes = vec![lanes.episode_from(0, Value::Null); count.clamp(1, most)];
        Ok(lanes)
    }

    fn episode_from(&self, seed: u64, reset: Value) -> AnyEpisode {
        AnyEpisode::new(
            self.env.shared_id(),
            Box::new(Observed::new(self.env.shared_schemas(), seed, reset.into(), self.step_limit)),
        )
    }
}

impl Lanes for PythonLanes {
    fn count(&self) -> usize {
        self.episodes.len()
    }

    fn obey<'a>(&'a mut self, orders: &'a [(usize, Order)], actions: &'a [Value]) -> Pending<'a, Vec<(usize, Error)>> {
        let sent = |(lane, order): &(usize, Order)| match order {
            Order::Reset(Start { seed, options }) => {
                let mut options = self.options.with(options.clone()).to_object();
                options.insert("seed".into(), (*seed).into());
                json!([lane, options])
            }
            Order::Act(id) => json!([lane, id]),
        };
        // A test plays with a copy of the agent, which may have come to know other actions.
        let known = if orders.iter().any(|(_, order)| matches!(order, Order::Act(_))) {
            self.sent_actions.min(actions.len())
        } else {
            0
        };
        let request = json!({"do": "step_lanes", "orders": orders.iter().map(sent).collect::<Value>(), "known": known, "actions": actions[known..]});
        self.sent_actions = actions.len();
        Box::pin(async move {
            let text: String = self.python.ask(request).await.map_err(stopped)?;
            let results: Vec<Value> = serde_json::from_str(&text)
                .map_err(|error| Error::new(format!("Python's answer cannot be read: {error}")))?;
            let mut refused = Vec::new();
            for ((lane, order), result) in orders.iter().zip(results) {
                match order {
                    Order::Act(_) if result.is_string() => refused.push((*lane, Error::new(plain_text(&result)))),
                    Order::Act(_) => self.episodes[*lane].observe(result_of(result)?.into()),
                    Order::Reset(start) => self.episodes[*lane] = self.episode_from(start.seed, result_of(result)?),
                }
            }
            Ok(refused)
        })
    }

    fn episode(&self, lane: usize) -> &AnyEpisode {
        &self.episodes[lane]
    }
}
