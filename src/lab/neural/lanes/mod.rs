//! Many episodes side by side, wherever they run.

mod python;
mod sessions;

use std::rc::Rc;

use serde_json::Value;

use python::PythonLanes;
use sessions::SessionLanes;

use crate::backend::python::PythonEnvironment;
use crate::backend::remote::{Connection, Usage};
use crate::backend::{LocalBackend, Pending, Start};
use crate::engine::json::AnyEpisode;
use crate::engine::{Encoding, Error};
use crate::envs::registry::Task;
use crate::lab::player::Scoring;
use crate::record::Record;

/// What is learned, and how its episodes are judged.
pub struct Arena {
    /// The environment, its options, and the learner's seed.
    pub setup: Record,
    pub tasks: Vec<Task>,
    pub scoring: Scoring,
    /// An environment that runs elsewhere has one, and is used as `usage` says.
    pub connection: Option<Rc<Connection>>,
    pub usage: Usage,
}

pub enum Order {
    Reset(Start),
    /// Take the action at this position among the agent's.
    Act(u16),
}

pub trait Lanes {
    fn count(&self) -> usize;
    /// Gives each of these lanes its order. Returns those whose action was refused, each with the reason.
    fn obey<'a>(&'a mut self, orders: &'a [(usize, Order)], actions: &'a [Value]) -> Pending<'a, Vec<(usize, Error)>>;
    /// The lane must have been reset.
    fn episode(&self, lane: usize) -> &AnyEpisode;
    /// Frees what it holds elsewhere.
    fn close(self: Box<Self>) -> Pending<'static, ()> {
        Box::pin(async { Ok(()) })
    }
}

impl Arena {
    /// `actions` are some that the environment may take.
    pub(super) async fn lanes(&self, most: usize, actions: &[Value]) -> Result<Box<dyn Lanes>, Error> {
        let Record { env, options, .. } = &self.setup;
        let usage = Usage { keeps_results: false, most_sessions: most.min(self.usage.most_sessions), ..self.usage };
        Ok(match (&self.connection, env.encoding) {
            (None, Some(encoding)) => Box::new(GameLanes { encoding, episodes: vec![env.reset(0, options)?; most] }),
            (None, None) => {
                Box::new(SessionLanes::new(Box::new(LocalBackend::new(env, options.clone())?), most, &self.scoring))
            }
            (Some(connection), _) => match PythonEnvironment::behind(connection) {
                Some(python) => {
                    Box::new(PythonLanes::open(python, connection, self, actions, usage.most_sessions).await?)
                }
                None => Box::new(SessionLanes::new(
                    Box::new(connection.backend(options, usage).await?),
                    most,
                    &self.scoring,
                )),
            },
        })
    }
}

/// A game with an encoding, which is stepped in its own types.
struct GameLanes {
    encoding: Encoding,
    episodes: Vec<AnyEpisode>,
}

impl Lanes for GameLanes {
    fn count(&self) -> usize {
        self.episodes.len()
    }

    fn obey<'a>(&'a mut self, orders: &'a [(usize, Order)], _: &'a [Value]) -> Pending<'a, Vec<(usize, Error)>> {
        Box::pin(async move {
            for (lane, order) in orders {
                match order {
                    Order::Reset(start) => self.episodes[*lane].restart(start.seed),
                    Order::Act(id) => (self.encoding.step)(&mut self.episodes[*lane], usize::from(*id))?,
                }
            }
            Ok(Vec::new())
        })
    }

    fn episode(&self, lane: usize) -> &AnyEpisode {
        &self.episodes[lane]
    }
}
