//! The honest player that `check --reference` measures lazy ones against.

use std::convert::Infallible;
use std::path::Path;
use std::rc::Rc;

use serde_json::json;

use super::eval::code::{PolicyFile, is_code};
use super::files;
use crate::backend::Backend;
use crate::backend::remote::{Connection, Usage};
use crate::engine::Error;
use crate::envs::built_in;
use crate::envs::registry::Handle;
use crate::lab::check::Request;
use crate::lab::eval::{Entrant, Evaluation, Rollout, Runner, Tally};
use crate::lab::player::{Scoring, UsersCode};
use crate::native::python::Caller;
use crate::native::target::Reach;
use crate::record::{Record, read_records};

const EPISODES_OF_A_TASK: u64 = 12;
const MOST_EPISODES: u64 = 120;

#[derive(Clone)]
pub enum Honest {
    /// A built-in policy, a Python file or a file of records.
    Named(String),
    /// The first function of the program that has called the Python package.
    Function(Caller),
}

impl Honest {
    pub fn path(&self) -> Option<&Path> {
        if let Self::Named(name) = self { Some(Path::new(name)) } else { None }
    }

    /// `connection` is `None` for a game.
    pub async fn records(
        &self,
        env: &Handle,
        request: &Request,
        connection: Option<&Connection>,
        reach: &Reach,
    ) -> Result<Vec<Record>, Error> {
        let records = match self {
            Self::Function(caller) => {
                let code = UsersCode::new(
                    json!({"do": "load_function", "position": 0}),
                    true,
                    Rc::new(caller.for_function(0)),
                );
                play(Entrant::Code(&code), env, request, connection).await
            }
            Self::Named(name) if is_code(name) => {
                play(Entrant::Code(&PolicyFile::read(name, reach)?.code), env, request, connection).await
            }
            Self::Named(name) => match env.policy(name, None) {
                Ok(policy) => play(Entrant::Policy(&policy), env, request, connection).await,
                Err(_) => read(Path::new(name), env),
            },
        };
        records.map_err(|error| error.at("the reference cannot be used"))
    }
}

/// A server's records may have been made at another address.
fn read(path: &Path, env: &Handle) -> Result<Vec<Record>, Error> {
    let text = files::read_text(path).map_err(|error| Error::new(error.to_string()))?;
    let own = |(line, record): (usize, Result<Record, Error>)| {
        let record = record.map_err(|error| error.at(&format!("line {line}")))?;
        if record.env != *env && (env.has_rules() || record.env.has_rules()) {
            return Err(Error::new(format!("line {line} is an episode of {}", record.env.id())));
        }
        record.session().map(|_| Record { env: env.clone(), ..record })
    };
    let records: Vec<Record> =
        read_records(built_in(), text.lines().map(String::from)).map(own).collect::<Result<_, _>>()?;
    Some(records).filter(|records| !records.is_empty()).ok_or_else(|| Error::new("it holds no records"))
}

async fn play(
    entrant: Entrant<'_>,
    env: &Handle,
    request: &Request,
    connection: Option<&Connection>,
) -> Result<Vec<Record>, Error> {
    let tasks = request.tasks.len().max(1) as u64;
    let episodes = (EPISODES_OF_A_TASK * tasks).min(MOST_EPISODES.max(tasks));
    let evaluation = Evaluation {
        tasks: request.tasks.clone(),
        ..Evaluation::new(Record::new(env, 0, request.options.clone()), episodes, Scoring::default())?
    };
    let remote = match connection {
        Some(connection) => {
            Some(connection.backend(&request.options, Usage { most_sessions: 1, ..Usage::USUAL }).await?)
        }
        None => None,
    };
    let local = evaluation.local.as_ref().map(|local| local as &dyn Backend);
    let backend = remote
        .as_ref()
        .map(|remote| remote as &dyn Backend)
        .or(local)
        .ok_or_else(|| Error::new("it is not connected"))?;
    let (runner, mut records, mut failure) = (Runner::new(&evaluation, backend, &[entrant], true), Vec::new(), None);
    let keep = |Rollout { record, outcome, .. }, _: &Tally| {
        match outcome {
            Ok(scored) if !scored.gave_up => records.push(record),
            Ok(scored) => failure = scored.first_refusal,
            Err(own) => failure = Some(own.message),
        }
        Ok::<_, Infallible>(())
    };
    let Ok(()) = runner.play(0..episodes, &|_, _| false, &mut runner.empty_tally(), keep).await;
    backend.close().await;
    failure.filter(|_| records.is_empty()).map_or(Ok(records), |cause| Err(Error::new(cause)))
}
