//! The page's work on a server, or on Python in a sandbox. It mostly waits, so it runs on the page's own thread.

use std::rc::Rc;

use super::grading::{Grading, grade};
use super::python::{Output, PythonEnvironment};
use super::{Code, Fault, Outside};
use crate::backend::briefing::USUAL_STEP_LIMIT;
use crate::backend::{Backend, Session};
use crate::check::{Budget, check};
use crate::engine::{Error, ErrorKind};
use crate::eval::{Evaluation, USUAL_SESSIONS, play_on_server};
use crate::json::Options;
use crate::player::take_turn;
use crate::python::{Project, is_python};
use crate::record::Record;
use crate::record::outside::Address;
use crate::remote::{Connection, Continued, Network, RandomPlayer, Usage};
use crate::ui::state::full::server::{CheckMessage, ServerCompareMessage};
use crate::ui::state::full::{BuildMessage, ClassMessage, ServerMessage};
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
    Compare {
        connection: Rc<Connection>,
        evaluation: Evaluation,
        has_random: bool,
        code: Option<String>,
    },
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
        ServerJob::Compare { connection, evaluation, has_random, code } => {
            let ending = compare(&connection, &evaluation, has_random, code.as_deref(), outside, send).await;
            discard_output(&connection);
            ending.err().unwrap_or(ServerCompareMessage::Ended(Ok(()))).into()
        }
        ServerJob::Check(connection, options) => {
            let on_progress = |share| send(CheckMessage::Progress(share).into());
            let outcome = check(&connection, &options, Budget::USUAL, &on_progress).await;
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

async fn connect(setup: &Record, network: Rc<dyn Network>) -> Result<(Rc<Connection>, bool), Error> {
    let connection = Connection::open(setup.env.id(), network).await?;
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
            && record.env.is_built()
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
        Request::Reset(seed, options) => connection.start(&Record::new(from.env, seed, options)).await,
        Request::Step { action, is_drawn } => match connection.extend(&from, &action).await {
            Err(error) if is_drawn && error.kind() == ErrorKind::InvalidAction => {
                let (mut session, mut player) = (Continued::new(connection, from)?, RandomPlayer::default());
                while take_turn(&mut session, &mut player).await?.is_none() {}
                Ok(session.record)
            }
            outcome => outcome,
        },
    }
}

/// The players take turns at a batch of episodes, so that a run that is cancelled has some that both have played.
/// The error is the message that ends the run.
async fn compare(
    connection: &Connection,
    evaluation: &Evaluation,
    has_random: bool,
    code: Option<&str>,
    outside: &impl Outside,
    send: &dyn Fn(Message),
) -> Result<(), ServerCompareMessage> {
    let (python, codes_place) = (PythonEnvironment::behind(connection), usize::from(has_random));
    let tell = |player, played| send(ServerCompareMessage::Played(player, played).into());
    let mut code = code;
    if let Some((environment, own)) = python.zip(code.filter(|code| is_python(code))) {
        send(ServerCompareMessage::Started(1).into());
        let has_played = environment.play(own, evaluation, &|played| tell(codes_place, played)).await;
        code = code.filter(|_| !matches!(has_played, Ok(true)));
        has_played.map_err(ServerCompareMessage::CodeFailed)?;
    }
    let code = code.map(|code| outside.code(code));
    // One interpreter gains nothing from more sessions.
    let most_sessions = if python.is_some() { 1 } else { USUAL_SESSIONS.min(evaluation.episodes as usize) };
    let most_sessions = code.iter().map(Code::lanes).fold(most_sessions, usize::min);
    let usage = Usage { most_sessions, step_limit: USUAL_STEP_LIMIT.1, keeps_results: true };
    let stopped = |error| ServerCompareMessage::Ended(Err(error));
    let backend = connection.backend(&evaluation.setup.options, usage).await.map_err(stopped)?;
    send(ServerCompareMessage::Started(backend.most_sessions()).into());
    let playing = async {
        let batch = 4 * backend.most_sessions().max(3);
        for first in (0..evaluation.episodes).step_by(batch) {
            let episodes = first..evaluation.episodes.min(first + batch as u64);
            let on_random = |episode, _: &_, outcome| {
                match outcome {
                    Ok((score, record)) => tell(0, vec![(episode, score, Some(record))]),
                    Err(error) => send(ServerCompareMessage::Failed(error).into()),
                }
                Ok(())
            };
            if has_random {
                let new_player = |_: &dyn Session| RandomPlayer::default();
                play_on_server(evaluation, &backend, episodes.clone(), &new_player, on_random)
                    .await
                    .map_err(stopped)?;
            }
            if let Some(code) = &code {
                let on_code = |episode, _: &_, outcome: Result<_, Fault>| {
                    outcome.map(|(score, record)| tell(codes_place, vec![(episode, score, Some(record))]))
                };
                let by_code = play_on_server(evaluation, &backend, episodes, &|_| code.player(), on_code).await;
                by_code.map_err(ServerCompareMessage::CodeFailed)?;
            }
        }
        Ok(())
    };
    let ending = playing.await;
    backend.close().await;
    ending
}
