//! The page's work on a server. It mostly waits, so it runs on the page's own thread.

use std::rc::Rc;

use super::Fault;
use crate::backend::briefing::USUAL_STEP_LIMIT;
use crate::backend::{Backend, Session};
use crate::check::{Budget, check};
use crate::engine::{Error, ErrorKind};
use crate::eval::{Evaluation, USUAL_SESSIONS, play_on_server};
use crate::json::Options;
use crate::player::{Player, take_turn};
use crate::record::Record;
use crate::record::outside::Address;
use crate::remote::{Connection, Continued, Network, RandomPlayer, Usage};
use crate::ui::state::full::ServerMessage;
use crate::ui::state::full::server::{CheckMessage, ServerCompareMessage};
use crate::ui::state::{Message, Request};

pub enum ServerJob {
    /// `route` is the server's own address, or that of a relay for it.
    Connect {
        setup: Record,
        route: Address,
    },
    /// Play a link's seed and actions.
    Open(Rc<Connection>, Record),
    /// The record ends at the step in view.
    Move(Rc<Connection>, Record, Request),
    Compare {
        connection: Rc<Connection>,
        evaluation: Evaluation,
        code: Option<String>,
    },
    Check(Rc<Connection>, Options),
}

/// `new_code` makes, of the visitor's code, what makes its players. News on the way go to `send`.
pub async fn on_server<P: Player<Failure = Fault>, New: Fn(&dyn Session) -> P>(
    job: ServerJob,
    network_to: impl FnOnce(Address) -> Rc<dyn Network>,
    new_code: impl FnOnce(String) -> Result<New, Fault>,
    send: &dyn Fn(Message),
) -> Message {
    match job {
        ServerJob::Connect { setup, route } => {
            ServerMessage::Connected(connect(&setup, network_to(route)).await).into()
        }
        ServerJob::Open(connection, record) => ServerMessage::Opened(open(&connection, &record).await).into(),
        ServerJob::Move(connection, from, request) => {
            ServerMessage::Moved(make_move(connection, from, request).await).into()
        }
        ServerJob::Compare { connection, evaluation, code } => match code.map(new_code).transpose() {
            Ok(code) => compare(&connection, &evaluation, code, send).await.into(),
            Err(fault) => ServerCompareMessage::CodeFailed(fault).into(),
        },
        ServerJob::Check(connection, options) => {
            let on_progress = |share| send(CheckMessage::Progress(share).into());
            CheckMessage::Finished(check(&connection, &options, Budget::USUAL, &on_progress).await).into()
        }
    }
}

async fn connect(setup: &Record, network: Rc<dyn Network>) -> Result<(Rc<Connection>, bool), Error> {
    let connection = Connection::open(setup.env.id(), network).await?;
    connection.try_seed(&setup.options).await?;
    let has_one_session = connection.has_one_session().await;
    Ok((connection.into(), has_one_session))
}

async fn open(connection: &Connection, linked: &Record) -> Result<(Record, Option<Error>), Error> {
    let mut record = connection.start(linked).await?;
    for (number, action) in (1..).zip(&linked.actions) {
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
async fn compare<P: Player<Failure = Fault>>(
    connection: &Connection,
    evaluation: &Evaluation,
    code: Option<impl Fn(&dyn Session) -> P>,
    send: &dyn Fn(Message),
) -> ServerCompareMessage {
    let most_sessions = USUAL_SESSIONS.min(evaluation.episodes as usize);
    let backend = match connection
        .backend(
            &evaluation.setup.options,
            Usage { most_sessions, step_limit: USUAL_STEP_LIMIT.1, keeps_results: true },
        )
        .await
    {
        Ok(backend) => backend,
        Err(error) => return ServerCompareMessage::Ended(Err(error)),
    };
    send(ServerCompareMessage::Started(backend.most_sessions()).into());
    let tell = |player, episode, outcome| send(ServerCompareMessage::Played { player, episode, outcome }.into());
    let playing = async {
        let batch = 4 * backend.most_sessions().max(3);
        for first in (0..evaluation.episodes).step_by(batch) {
            let episodes = first..evaluation.episodes.min(first + batch as u64);
            let on_random = |episode, _: &_, outcome| {
                tell(0, episode, outcome);
                Ok(())
            };
            let by_random =
                play_on_server(evaluation, &backend, episodes.clone(), &|_| RandomPlayer::default(), on_random).await;
            by_random.map_err(|error| ServerCompareMessage::Ended(Err(error)))?;
            if let Some(code) = &code {
                let on_code =
                    |episode, _: &P, outcome: Result<_, Fault>| outcome.map(|played| tell(1, episode, Ok(played)));
                play_on_server(evaluation, &backend, episodes, code, on_code)
                    .await
                    .map_err(ServerCompareMessage::CodeFailed)?;
            }
        }
        Ok(())
    };
    let ending = playing.await.err().unwrap_or(ServerCompareMessage::Ended(Ok(())));
    backend.close().await;
    ending
}
