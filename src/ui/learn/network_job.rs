//! Trains an agent until it stops, and reports on the way. A game is trained on in a worker. An environment that runs
//! elsewhere is trained on from the page's own thread, which holds its connection and mostly waits for it.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::LearnMessage;
use crate::backend::remote::{Connection, Usage, tasks_under};
use crate::engine::Error;
use crate::envs::built_in;
use crate::lab::neural::{Agent, Arena, Run, Stop, USUAL_SECONDS};
use crate::lab::player::Scoring;
use crate::record::Record;
use crate::ui::work::{Clock, Outside, Reply};

const SECONDS_BETWEEN_REPORTS: f64 = 0.2;
/// A file with a long list in its options is sent less often.
const BYTES_IN_A_SECOND: f64 = 2e6;
const SECONDS_FOR_YARDSTICKS: f64 = 1.0;

#[derive(Clone, Serialize, Deserialize)]
pub struct Trained {
    pub file: String,
    /// The returns of GRPO's latest group.
    pub group: Vec<f64>,
    /// An episode that it has just played elsewhere.
    #[serde(skip)]
    pub record: Option<Record>,
    pub stop: Option<Stop>,
}

/// `file` is that of the agent to go on from.
pub async fn train_on_game(file: &str, seed: u64, clock: Clock, send: &dyn Fn(Reply)) -> Reply {
    let work = async {
        let opened = Agent::read(file)?.ok_or_else(|| Error::new("it is no agent's file"))?;
        let setup = Record::new(built_in().find(&opened.env_id)?, seed, opened.options);
        train(setup, None, opened.agent, &|| clock() / 1000.0, send).await
    };
    work.await.unwrap_or_else(|error| Reply::Failed(error.to_string()))
}

pub async fn train_elsewhere(setup: Record, connection: Rc<Connection>, agent: Agent, outside: &dyn Outside) -> Reply {
    let (clock, send) = (outside.transport(), |reply| outside.send(LearnMessage::Trained(reply)));
    let outcome = train(setup, Some(connection), agent, &|| clock.now(), &send).await;
    outcome.unwrap_or_else(|error| Reply::Failed(error.to_string()))
}

async fn train(
    setup: Record,
    connection: Option<Rc<Connection>>,
    agent: Agent,
    now: &dyn Fn() -> f64,
    send: &dyn Fn(Reply),
) -> Result<Reply, Error> {
    let tasks = tasks_under(&setup.env.tasks, &setup.options);
    let arena = Arena { setup: setup.clone(), tasks, scoring: Scoring::default(), connection, usage: Usage::USUAL };
    let (mut run, started) = (Run::begin(arena, agent).await?, now());
    run.measure_yardsticks(&|| now() - started > SECONDS_FOR_YARDSTICKS).await?;
    let mut report_at = 0.0;
    loop {
        run.tick().await?;
        let seconds = now() - started;
        let stop =
            if run.has_levelled_off() { Some(Stop::Plateau) } else { (seconds >= USUAL_SECONDS).then_some(Stop::Time) };
        if seconds < report_at && stop.is_none() {
            continue;
        }
        let file = run.snapshot().to_file(&setup);
        report_at = seconds + SECONDS_BETWEEN_REPORTS.max(file.len() as f64 / BYTES_IN_A_SECOND);
        let reply = Reply::Trained(Trained { file, group: run.group.clone(), record: run.take_record(), stop });
        if stop.is_some() {
            run.close().await;
            return Ok(reply);
        }
        send(reply);
    }
}
