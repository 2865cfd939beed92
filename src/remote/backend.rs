//! A server's sessions, kept open from one episode to the next.

use std::cell::RefCell;
use std::rc::Rc;

use futures_util::future::join_all;
use serde_json::Value;

use super::{Client, Refusal, RefusalKind, Server, difference};
use crate::backend::briefing::Terms;
use crate::backend::{Backend, Pending, Session, Start};
use crate::engine::{Error, ErrorKind, Score};
use crate::json::{Description, ErasedEpisode, Observed, Options, Outcome, Progress};

pub struct RemoteBackend {
    pool: Rc<Pool>,
    session_count: usize,
}

/// How a run uses a server.
#[derive(Clone)]
pub struct Usage {
    pub most_sessions: usize,
    /// The steps after which an episode is cut off here, since a server need never end one.
    pub step_limit: u32,
    /// Whether sessions keep every result, for a record.
    pub keeps_results: bool,
}

struct Pool {
    server: Rc<Server>,
    options: Options,
    usage: Usage,
    idle: RefCell<Vec<Client>>,
}

struct RemoteSession {
    pool: Rc<Pool>,
    /// It goes back among the idle ones when the session is dropped.
    client: Option<Client>,
    now: Observed,
    actions: Vec<Value>,
    /// All of them, or only the latest.
    results: Vec<Outcome>,
}

impl RemoteBackend {
    /// Opens further sessions beside `first`, until there are enough or the server has no room.
    pub async fn open(server: Rc<Server>, first: Client, options: Options, usage: Usage) -> Self {
        let mut clients = vec![first];
        while let wanted @ 1.. = clients.len().min(usage.most_sessions.saturating_sub(clients.len())) {
            let opened = join_all((0..wanted).map(|_| Client::open(&*server.network))).await;
            let has_room = opened.iter().all(Result::is_ok);
            clients.extend(opened.into_iter().flatten());
            if !has_room {
                break;
            }
        }
        Self { session_count: clients.len(), pool: Rc::new(Pool { server, options, usage, idle: clients.into() }) }
    }

    /// Frees the server's places before it returns, so that the next client finds room.
    pub async fn close(self) {
        join_all(self.pool.idle.take().iter_mut().map(Client::close)).await;
    }

    async fn start(&self, seed: u64) -> Result<RemoteSession, Error> {
        let Pool { server, options, usage, idle } = &*self.pool;
        let spare = idle.borrow_mut().pop();
        let mut client = match spare {
            Some(client) => client,
            None => Client::reopen(&*server.network).await?,
        };
        let reset = Outcome::new(client.reset(seed, options).await.map_err(Refusal::of_reset)?);
        let now = Observed::new(&server.env.schemas().action, seed, reset.clone(), usage.step_limit);
        Ok(RemoteSession {
            pool: self.pool.clone(),
            client: Some(client),
            now,
            actions: Vec::new(),
            results: vec![reset],
        })
    }
}

impl Backend for RemoteBackend {
    fn reset<'a>(&'a self, start: &'a Start) -> Pending<'a, Box<dyn Session>> {
        Box::pin(async { Ok(Box::new(self.start(start.seed).await?) as _) })
    }

    fn most_sessions(&self) -> usize {
        self.session_count
    }
}

impl RemoteSession {
    async fn play(&mut self, action: &Value) -> Result<Value, Error> {
        let client =
            self.client.as_mut().ok_or_else(|| Error::of(ErrorKind::Unreachable, "the session has been lost"))?;
        let mut result = match client.step(action).await {
            Ok(result) => result,
            Err(refusal) if refusal.kind == RefusalKind::SessionEnded && self.recover().await.is_some() => {
                return Err(Error::of(ErrorKind::InvalidAction, refusal.message));
            }
            Err(refusal) => return Err(refusal.into()),
        };
        self.actions.push(action.clone());
        if self.actions.len() >= self.pool.usage.step_limit as usize && result["done"] != true {
            result["cut_off"] = true.into();
        }
        let outcome = Outcome::new(result);
        if !self.pool.usage.keeps_results {
            self.results.clear();
        }
        self.results.push(outcome.clone());
        self.now.observe(outcome);
        Ok(action.clone())
    }

    /// Plays the episode again in a new session. That helps only if it arrives at the same place.
    async fn recover(&mut self) -> Option<()> {
        let client = self.client.insert(Client::reopen(&*self.pool.server.network).await.ok()?);
        let mut result = client.reset(self.now.progress().seed, &self.pool.options).await.ok()?;
        for action in &self.actions {
            result = client.step(action).await.ok()?;
        }
        difference(&result, self.results.last()?).is_none().then_some(())
    }
}

impl Session for RemoteSession {
    fn description(&self) -> &Description {
        self.pool.server.env
    }

    fn step<'a>(&'a mut self, action: &'a Value) -> Pending<'a, Value> {
        Box::pin(self.play(action))
    }

    fn progress(&self) -> Progress {
        self.now.progress()
    }

    fn score(&self) -> Score {
        self.now.score()
    }

    fn observation(&self) -> Value {
        self.now.own_observation()
    }

    fn legal_actions(&self) -> Vec<Value> {
        self.now.legal_actions()
    }

    fn message(&self) -> String {
        self.now.message()
    }

    fn terms(&self) -> Terms {
        Terms::plain(self.description(), self.now.step_limit())
    }

    fn results(&self) -> Option<Vec<Outcome>> {
        self.pool.usage.keeps_results.then(|| self.results.clone())
    }
}

impl Drop for RemoteSession {
    fn drop(&mut self) {
        self.pool.idle.borrow_mut().extend(self.client.take().filter(|client| !client.is_closed()));
    }
}
