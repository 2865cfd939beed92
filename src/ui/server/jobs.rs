//! What is asked of a server, or of Python in a sandbox. It mostly waits, so it runs on the page's own thread.

use std::rc::Rc;

use super::is_path;
use crate::backend::python::{Output, PythonEnvironment};
use crate::backend::remote::{Connection, Continued, Network};
use crate::engine::json::Refused;
use crate::engine::{Error, ErrorKind};
use crate::files::python::Project;
use crate::lab::player::{MOST_WASTED_TURNS, Scoring, take_turn_knowing};
use crate::record::Record;
use crate::ui::build::BuildMessage;
use crate::ui::play::Request;
use crate::ui::work::Outside;

pub async fn connect(setup: &Record, network: Rc<dyn Network>) -> Result<(Rc<Connection>, bool), Error> {
    let connection = Connection::open(&setup.env, network, &setup.options).await?;
    connection.try_seed(&setup.options).await?;
    let has_one_session = connection.has_one_session().await;
    Ok((connection.into(), has_one_session))
}

pub async fn run(setup: &Record, project: &Project, outside: &dyn Outside) -> Result<(Rc<Connection>, bool), Error> {
    let environment = PythonEnvironment::load(outside.kept_python(), project).await.map_err(|fault| {
        outside.send(BuildMessage::Printed(Output { lines: fault.log.clone(), fault: Some(fault.clone()) }));
        Error::new(fault.cause())
    })?;
    outside.send(BuildMessage::Loaded(environment.notes()));
    outside.send(BuildMessage::Printed(environment.take_output()));
    let outcome = connect(setup, Rc::new(environment.clone())).await;
    // Connecting resets several times, and what that prints matters only if it fails.
    let output = environment.take_output();
    outcome.inspect_err(|_| outside.send(BuildMessage::Printed(output)))
}

pub async fn with_output<T>(connection: &Connection, work: impl Future<Output = T>, outside: &dyn Outside) -> T {
    let outcome = work.await;
    if let Some(environment) = PythonEnvironment::behind(connection) {
        outside.send(BuildMessage::Printed(environment.take_output()));
    }
    outcome
}

pub async fn open(connection: &Connection, linked: &Record) -> Result<(Record, Option<Error>), Error> {
    let mut record = connection.start(linked).await?;
    for (number, action) in (1..).zip(&linked.actions) {
        // The rules may have changed since the link was made.
        if record.kept_results().and_then(<[_]>::last).is_some_and(|result| result["done"] == true)
            && (record.env.has_code() || is_path(&record.env))
        {
            break;
        }
        match connection.extend(&record, action).await {
            Ok(longer) => record = longer,
            Err(error) => return Ok((record, Some(error.at(&format!("action {number}"))))),
        }
    }
    Ok((record, None))
}

pub async fn make_move(connection: Rc<Connection>, from: Record, request: Request) -> Result<Record, Error> {
    match request {
        Request::Reset(seed, options) => connection.start(&Record::new(&from.env, seed, options)).await,
        Request::Step { action, is_drawn } => match connection.extend(&from, &action).await {
            Err(error) if is_drawn && error.kind() == ErrorKind::InvalidAction => {
                let mut heard = vec![Refused { action, reason: error.to_string() }];
                let (random, mut refusal) = (from.env.policy("random", None)?, error);
                let mut session = Continued::new(connection, from)?;
                for refusals in 1..MOST_WASTED_TURNS {
                    match take_turn_knowing(&mut session, &mut &random, refusals, &mut heard, &Scoring::default()).await
                    {
                        Ok(Ok(_)) => return Ok(session.record),
                        Ok(Err(error)) => refusal = error,
                        Err(failure) => return Err(Error::new(failure.message)),
                    }
                }
                Err(refusal.at(&format!("{MOST_WASTED_TURNS} random actions in a row were refused. The last")))
            }
            outcome => outcome,
        },
    }
}
