//! A session, and conversations, on an environment that is no game of ours.

use std::collections::HashMap;
use std::path::PathBuf;
use std::rc::Rc;

use pyo3::prelude::*;
use serde_json::{Value, json};

use super::chat::{checked_example, read_reply};
use super::worker::Worker;
use crate::backend::openenv::parse_object;
use crate::backend::remote::{Client, Connection, Continued, RefusalKind, Usage};
use crate::backend::{Backend, Session};
use crate::engine::Error;
use crate::engine::json::{Options, plain_text, read_seed, reward_of};
use crate::envs::built_in;
use crate::files::documents::parse_json;
use crate::lab::eval::Evaluation;
use crate::lab::llm::{Chat, Settings};
use crate::lab::player::{Failure, Outcome, Scoring, floor};
use crate::native::target::{Reach, Target, chosen_tasks};
use crate::record::Record;

/// Each process has a copy of the environment, and of all that it imports.
const MOST_PROCESSES: usize = 64;

/// The way to an environment, as Python gave it.
struct Way {
    target: Target,
    options: Options,
    reach: Reach,
}

impl Way {
    fn new(target: &str, options: &str, python: PathBuf) -> PyResult<Self> {
        let (target, options) = (Target::find(built_in(), target)?, parse_object(options.as_bytes())?.into());
        Ok(Self { target, options, reach: Reach::new(python, None) })
    }

    async fn connect(&self) -> Result<Connection, Error> {
        self.target.connect(&self.options, &self.reach, &|_| {}).await?.ok_or_else(|| Error::new("it is a game"))
    }

    /// The options `task` and `split` mean what the command's flags do, wherever tasks are listed.
    fn evaluation(&self, connection: &Connection, seed: u64, mut options: Options) -> Result<Evaluation, Error> {
        let env = &connection.server.env;
        let mut take = |name| options.take(name).map(|value| plain_text(&value));
        let (task, split) = if env.tasks.is_empty() { (None, None) } else { (take("task"), take("split")) };
        let tasks = chosen_tasks(env, &mut options, task.as_slice(), split.as_deref())?;
        Ok(Evaluation { tasks, ..Evaluation::new(Record::new(env, seed, options), 1, Scoring::default())? })
    }
}

struct Playing {
    way: Way,
    connection: Connection,
    client: Client,
    record: Option<Record>,
}

#[pyclass(module = "openenv_playground._native", frozen)]
pub struct RemoteSession(Worker<Playing>);

/// As OpenEnv's client gives it.
fn as_text(mut result: Value) -> String {
    result["reward"] = reward_of(&result).into();
    result.to_string()
}

#[pymethods]
impl RemoteSession {
    #[new]
    fn new(py: Python<'_>, target: &str, options: &str, python: PathBuf) -> PyResult<Self> {
        let way = Way::new(target, options, python)?;
        let open = async move || {
            let connection = way.connect().await?;
            Ok(Playing { client: connection.fresh_client().await?, connection, way, record: None })
        };
        Ok(Self(Worker::start(py, open)?))
    }

    fn reset(&self, py: Python<'_>, data: &str) -> PyResult<String> {
        let mut data = parse_object(data.as_bytes())?;
        let seed = read_seed(&data.remove("seed").unwrap_or_default())?;
        data.retain(|name, value| name != "episode_id" || !value.is_null());
        self.0.run(py, async move |Playing { way, connection, client, record }: &mut Playing| {
            let given = way.options.with(data.into());
            let (evaluation, server) = (way.evaluation(connection, seed, given.clone())?, &connection.server);
            // With no task named, the environment plays its own choice.
            let task = evaluation
                .tasks
                .first()
                .filter(|_| evaluation.setup.options != given)
                .map(|task| task.options_for(seed));
            let options = evaluation.setup.options.with(task.unwrap_or_default());
            if client.is_closed() {
                *client = connection.fresh_client().await?;
            }
            let result = server.reset(client, seed, &options).await.map_err(|refusal| refusal.of_reset())?;
            *record = Some(Record::new(&server.env, seed, options));
            Ok(as_text(result))
        })
    }

    fn step(&self, py: Python<'_>, action: &str) -> PyResult<String> {
        let action = Value::from(parse_object(action.as_bytes())?);
        self.0.run(py, async move |Playing { connection, client, record, .. }: &mut Playing| {
            let record = record.as_mut().ok_or_else(no_episode)?;
            let result = connection.server.step(client, &action).await?;
            record.actions.push(action);
            Ok(as_text(result))
        })
    }

    fn state(&self, py: Python<'_>) -> PyResult<String> {
        self.0.run(py, async |playing: &mut Playing| Ok(playing.client.state().await?.to_string()))
    }

    fn schema(&self, py: Python<'_>) -> PyResult<String> {
        self.0.run(py, async |playing: &mut Playing| {
            let schemas = playing.connection.server.env.schemas();
            Ok(json!({"action": schemas.action, "observation": schemas.observation, "state": schemas.state, "options": schemas.options}).to_string())
        })
    }

    fn link(&self, py: Python<'_>) -> PyResult<String> {
        self.0.run(py, async |playing: &mut Playing| Ok(playing.record.as_ref().ok_or_else(no_episode)?.to_link()))
    }

    fn close(&self, py: Python<'_>) -> PyResult<()> {
        self.0.close(py)
    }
}

fn no_episode() -> Error {
    Error::new("there is no episode yet, so reset first")
}

struct Conversing {
    way: Way,
    evaluation: Evaluation,
    /// Each conversation under way holds one of these.
    connections: Vec<Rc<Connection>>,
    chats: HashMap<u64, Chat<Continued>>,
    started: u64,
    floor: Option<Result<f64, Failure>>,
}

impl Conversing {
    /// Where there is no room for another session, conversations take turns at one, and are played again from their seeds.
    async fn free_connection(&mut self) -> Result<Rc<Connection>, Error> {
        if let Some(free) = self.connections.iter().find(|connection| Rc::strong_count(connection) == 1) {
            return Ok(free.clone());
        }
        let first = &self.connections[0];
        let connection = match first.another().await {
            Err(refusal) if refusal.kind != RefusalKind::Full => return Err(refusal.into()),
            Err(_) if first.replays() => {
                return Ok(self.connections[self.started as usize % self.connections.len()].clone());
            }
            Err(_) if self.way.target.source.is_some() && self.connections.len() < MOST_PROCESSES => {
                let connection = self.way.connect().await?;
                connection.try_seed(&self.evaluation.setup.options).await.map(|()| connection)?
            }
            Err(_) => {
                let count = self.connections.len();
                return Err(Error::new(format!(
                    "it ignores the seed, and has room for {count} conversations at once; finish one, or give its folder in place of its address"
                )));
            }
            Ok(another) => another,
        };
        self.connections.push(connection.into());
        Ok(self.connections[self.connections.len() - 1].clone())
    }

    async fn outcome(&mut self, number: u64) -> Outcome {
        let chat = &self.chats[&number];
        let mut scored = chat.scored()?;
        if scored.gave_up && self.floor.is_none() {
            let connection = &chat.session.connection;
            let Evaluation { setup, tasks, scoring, .. } = &self.evaluation;
            let backend = connection
                .backend(&setup.options, Usage { most_sessions: 1, keeps_results: false, ..Usage::USUAL })
                .await?;
            self.floor = Some(floor(&setup.env, &backend, tasks, scoring).await);
            backend.close().await;
        }
        if let Some(floor) = self.floor.clone().filter(|_| scored.gave_up) {
            scored.lower_to(floor?);
        }
        Ok(scored)
    }

    /// All that Python shows of a conversation. One that has ended is forgotten here.
    async fn view(&mut self, number: u64) -> String {
        let outcome = self.outcome(number).await;
        let chat = &self.chats[&number];
        let metrics = chat.metrics(&outcome);
        let view = json!({
            "number": number,
            "messages": chat.messages(),
            "tools": chat.tools(),
            "ending": chat.dialogue.ending(),
            "metrics": metrics.as_ref().ok(),
            "no_score": metrics.err().map(|error| error.to_string()),
            "observation": chat.session.episode().own_observation(),
            "link": chat.record.to_link(),
            "replays": self.connections[0].replays(),
        });
        if chat.dialogue.ending().is_some() {
            self.chats.remove(&number);
        }
        view.to_string()
    }
}

#[pyclass(module = "openenv_playground._native", frozen)]
pub struct RemoteExamples(Worker<Conversing>);

#[pymethods]
impl RemoteExamples {
    #[new]
    fn new(py: Python<'_>, target: &str, options: &str, seed: &str, python: PathBuf) -> PyResult<Self> {
        let (way, seed) = (Way::new(target, options, python)?, read_seed(&parse_json(seed)?)?);
        let open = async move || {
            let connection = way.connect().await?;
            let evaluation = way.evaluation(&connection, seed, way.options.clone())?;
            connection.try_seed(&evaluation.setup.options).await?;
            Ok(Conversing {
                way,
                evaluation,
                connections: vec![connection.into()],
                chats: HashMap::new(),
                started: 0,
                floor: None,
            })
        };
        Ok(Self(Worker::start(py, open)?))
    }

    fn start(
        &self,
        py: Python<'_>,
        example: i128,
        accept_text_moves: bool,
        system_prompt: Option<String>,
    ) -> PyResult<String> {
        self.0.run(py, async move |own: &mut Conversing| {
            let mut starts = own.evaluation.starts();
            let setup = own.evaluation.record(starts.start(checked_example(example, &starts)?), Vec::new());
            let session = Continued::start(own.free_connection().await?, &setup, own.evaluation.step_limit).await?;
            let settings = Settings { accept_text_moves, system_prompt, ..Settings::default() };
            own.started += 1;
            own.chats.insert(own.started, Chat::over(session, setup, settings));
            Ok(own.view(own.started).await)
        })
    }

    fn reply(&self, py: Python<'_>, number: u64, message: &str, finish_reason: &str) -> PyResult<String> {
        let reply = read_reply(message, finish_reason)?;
        self.0.run(py, async move |own: &mut Conversing| {
            let over = || Error::new("the conversation is over, so it takes no more replies");
            own.chats.get_mut(&number).ok_or_else(over)?.receive(reply).await?;
            Ok(own.view(number).await)
        })
    }

    /// Frees the session of a conversation that was left unfinished.
    fn forget(&self, number: u64) {
        self.0.tell(move |own| drop(own.chats.remove(&number)));
    }
}
