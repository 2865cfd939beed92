//! The page's work with a server, a model or Python in a sandbox. It mostly waits, so it runs on the page's own thread.

use std::rc::Rc;

use super::grading::{Grading, grade};
use super::python::{Output, PythonEnvironment};
use super::{Comparing, News, Outside};
use crate::backend::remote::{Connection, Continued, Network};
use crate::engine::json::Options;
use crate::engine::{Error, ErrorKind};
use crate::envs::registry::Address;
use crate::files::python::Project;
use crate::lab::check::{Budget, Cutoff, check};
use crate::lab::player::{MOST_WASTED_TURNS, Scoring, take_turn};
use crate::record::Record;
use crate::ui::state::full::server::CheckMessage;
use crate::ui::state::full::{BuildMessage, ClassMessage, CompareMessage, ServerMessage};
use crate::ui::state::{Message, Request};

pub enum ServerJob {
    /// `route` is the server's own address, or that of a relay for it.
    Connect {
        setup: Record,
        route: Address,
    },
    /// Load a Python environment, and connect to it.
    Run {
        setup: Record,
        project: Project,
    },
    /// Play a link's seed and actions.
    Open(Rc<Connection>, Record),
    /// The record ends at the step in view.
    Move(Rc<Connection>, Record, Request),
    /// The run with this number.
    Compare(u64, Comparing),
    Check(Rc<Connection>, Options),
    Export(Rc<Connection>),
    Grade(Grading),
}

/// News on the way go to `send`.
pub async fn on_server(job: ServerJob, outside: &impl Outside, send: &dyn Fn(Message)) -> Message {
    match job {
        ServerJob::Connect { setup, route } => {
            ServerMessage::Connected(connect(&setup, outside.network(route)).await).into()
        }
        ServerJob::Run { setup, project } => {
            ServerMessage::Connected(run(&setup, &project, outside, send).await).into()
        }
        ServerJob::Open(connection, record) => {
            ServerMessage::Opened(with_output(&connection, open(&connection, &record), send).await).into()
        }
        ServerJob::Move(connection, from, request) => {
            ServerMessage::Moved(with_output(&connection, make_move(connection.clone(), from, request), send).await)
                .into()
        }
        ServerJob::Compare(run, job) => {
            let ending = job.run(outside, &|news| send(CompareMessage::News(run, news).into())).await;
            job.connection.iter().for_each(|connection| discard_output(connection));
            CompareMessage::News(run, News::Ended(ending)).into()
        }
        ServerJob::Check(connection, options) => {
            let on_progress = |share| send(CheckMessage::Progress(share).into());
            let outcome = check(&connection, &options, Budget::USUAL, out_of_time(outside), &on_progress).await;
            discard_output(&connection);
            CheckMessage::Finished(outcome).into()
        }
        ServerJob::Export(connection) => BuildMessage::Exported(match PythonEnvironment::behind(&connection) {
            Some(environment) => environment.export().await,
            None => Err(Error::new("only an environment that runs in the page can be exported").into()),
        })
        .into(),
        ServerJob::Grade(grading) => ClassMessage::Graded(grade(grading, outside).await).into(),
    }
}

/// It ends when a check's usual budget of time does.
pub async fn out_of_time(outside: &impl Outside) -> Cutoff {
    outside.wait(Budget::USUAL.seconds).await;
    Cutoff::Time
}

async fn connect(setup: &Record, network: Rc<dyn Network>) -> Result<(Rc<Connection>, bool), Error> {
    let connection = Connection::open(&setup.env, network).await?;
    connection.try_seed(&setup.options).await?;
    let has_one_session = connection.has_one_session().await;
    Ok((connection.into(), has_one_session))
}

async fn run(
    setup: &Record,
    project: &Project,
    outside: &impl Outside,
    send: &dyn Fn(Message),
) -> Result<(Rc<Connection>, bool), Error> {
    let environment = PythonEnvironment::load(outside.kept_python(), project).await.map_err(|fault| {
        send(BuildMessage::Printed(Output { lines: fault.log.clone(), fault: Some(fault.clone()) }).into());
        Error::new(fault.cause())
    })?;
    send(BuildMessage::Loaded(environment.notes()).into());
    send(BuildMessage::Printed(environment.take_output()).into());
    let outcome = connect(setup, Rc::new(environment.clone())).await;
    // Connecting resets several times, and what that prints matters only if it fails.
    let output = environment.take_output();
    outcome.inspect_err(|_| send(BuildMessage::Printed(output).into()))
}

async fn with_output<T>(connection: &Connection, work: impl Future<Output = T>, send: &dyn Fn(Message)) -> T {
    let outcome = work.await;
    if let Some(environment) = PythonEnvironment::behind(connection) {
        send(BuildMessage::Printed(environment.take_output()).into());
    }
    outcome
}

fn discard_output(connection: &Connection) {
    PythonEnvironment::behind(connection).map(PythonEnvironment::take_output);
}

async fn open(connection: &Connection, linked: &Record) -> Result<(Record, Option<Error>), Error> {
    let mut record = connection.start(linked).await?;
    for (number, action) in (1..).zip(&linked.actions) {
        // The rules may have changed since the link was made.
        if record.kept_results().and_then(<[_]>::last).is_some_and(|result| result["done"] == true)
            && record.env.has_code()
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

async fn make_move(connection: Rc<Connection>, from: Record, request: Request) -> Result<Record, Error> {
    match request {
        Request::Reset(seed, options) => connection.start(&Record::new(&from.env, seed, options)).await,
        Request::Step { action, is_drawn } => match connection.extend(&from, &action).await {
            Err(error) if is_drawn && error.kind() == ErrorKind::InvalidAction => {
                let (random, mut refusal) = (from.env.policy("random", None)?, error);
                let mut session = Continued::new(connection, from)?;
                for refusals in 1..MOST_WASTED_TURNS {
                    match take_turn(&mut session, &mut &random, refusals, &Scoring::default()).await {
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
