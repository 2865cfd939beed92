//! A server's sessions, kept open from one episode to the next.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use futures_util::future::{LocalBoxFuture, join_all};
use serde_json::Value;

use super::{Client, REPLY_SECONDS, Refusal, RefusalKind, Server, difference, refused_by_validator};
use crate::backend::{Backend, Pending, Session, Start};
use crate::engine::json::{AnyEpisode, Observed, Options, StepResult};
use crate::engine::{Error, ErrorKind};
use crate::envs::registry::Handle;
use crate::envs::registry::briefing::USUAL_STEP_LIMIT;

/// More sessions than this seldom make one server faster.
pub const USUAL_SESSIONS: usize = 32;
/// Fewer episodes are played at once where their results together would take more memory than this.
const MOST_KEPT_BYTES: usize = 32_000_000;
/// The length that episodes are taken to have, until a longer one is seen.
const EXPECTED_STEPS: usize = 100;
const SECONDS_BETWEEN_TRIES: f64 = 0.5;

pub struct RemoteBackend {
    pool: Rc<Pool>,
    session_count: usize,
    heeds_seed: bool,
}

/// How a run uses a server.
#[derive(Clone, Copy)]
pub struct Usage {
    pub most_sessions: usize,
    /// The steps after which an episode is cut off here, since a server need never end one.
    pub step_limit: u32,
    /// Whether sessions keep every result, for a record.
    pub keeps_results: bool,
    /// How long a full server is waited for.
    pub wait_seconds: f64,
}

struct Pool {
    server: Rc<Server>,
    options: Options,
    usage: Usage,
    idle: RefCell<Vec<Client>>,
    /// The most steps that an episode has had so far.
    longest_episode: Cell<usize>,
}

struct RemoteSession {
    pool: Rc<Pool>,
    /// It goes back among the idle ones when the session is dropped.
    client: Option<Client>,
    options: Options,
    episode: AnyEpisode,
    actions: Vec<Value>,
    /// It is empty unless the run keeps results.
    results: Vec<StepResult>,
}

impl Usage {
    pub const USUAL: Self = Self {
        most_sessions: USUAL_SESSIONS,
        step_limit: USUAL_STEP_LIMIT.1,
        keeps_results: true,
        wait_seconds: REPLY_SECONDS,
    };
}

impl RemoteBackend {
    /// Opens further sessions beside `first`, until there are enough or the server has no room.
    pub async fn open(server: Rc<Server>, first: Client, options: Options, usage: Usage, heeds_seed: bool) -> Self {
        let mut clients = vec![first];
        while let wanted @ 1.. = clients.len().min(usage.most_sessions.saturating_sub(clients.len())) {
            let opened = join_all((0..wanted).map(|_| Client::open(&*server.network))).await;
            let has_room = opened.iter().all(Result::is_ok);
            clients.extend(opened.into_iter().flatten());
            if !has_room {
                break;
            }
        }
        let session_count = clients.len();
        let longest_episode = EXPECTED_STEPS.min(usage.step_limit as usize).into();
        let pool = Rc::new(Pool { server, options, usage, idle: clients.into(), longest_episode });
        Self { pool, session_count, heeds_seed }
    }

    pub fn session_count(&self) -> usize {
        self.session_count
    }

    async fn start(&self, start: &Start) -> Result<RemoteSession, Error> {
        let Pool { server, options, usage, idle, .. } = &*self.pool;
        let (seed, options) = (start.seed, options.with(start.options.clone()));
        let mut client = self.pool.client().await?;
        let reset = match server.reset(&mut client, seed, &options).await {
            Ok(reset) => StepResult::from(reset),
            Err(refusal) => {
                idle.borrow_mut().extend(Some(client).filter(|client| !client.is_closed()));
                return Err(refusal.of_reset());
            }
        };
        let observed = Observed::new(server.env.shared_schemas(), seed, reset.clone(), usage.step_limit);
        Ok(RemoteSession {
            pool: self.pool.clone(),
            client: Some(client),
            options,
            episode: AnyEpisode::new(server.env.shared_id(), Box::new(observed)),
            actions: Vec::new(),
            results: if usage.keeps_results { vec![reset] } else { Vec::new() },
        })
    }
}

impl Pool {
    /// An idle session, or else a new one. A full server is waited for.
    async fn client(&self) -> Result<Client, Refusal> {
        let mut waited = 0.0;
        loop {
            if let Some(client) = self.idle.borrow_mut().pop() {
                return Ok(client);
            }
            match Client::reopen(&*self.server.network).await {
                Err(refusal) if refusal.kind == RefusalKind::Full && waited < self.usage.wait_seconds => {
                    self.server.network.wait(SECONDS_BETWEEN_TRIES).await?;
                    // Each try waits about as long itself.
                    waited += 2.0 * SECONDS_BETWEEN_TRIES;
                }
                outcome => return outcome,
            }
        }
    }
}

impl Backend for RemoteBackend {
    fn reset<'a>(&'a self, start: &'a Start) -> Pending<'a, Box<dyn Session>> {
        Box::pin(async { Ok(Box::new(self.start(start).await?) as _) })
    }

    fn most_sessions(&self) -> usize {
        if !self.pool.usage.keeps_results {
            return self.session_count;
        }
        let episode_bytes = self.pool.server.largest_result().saturating_mul(self.pool.longest_episode.get());
        (MOST_KEPT_BYTES / episode_bytes.max(1)).clamp(1, self.session_count)
    }

    fn heeds_seed(&self) -> bool {
        self.heeds_seed
    }

    fn close(&self) -> LocalBoxFuture<'_, ()> {
        Box::pin(async {
            join_all(self.pool.idle.take().iter_mut().map(Client::close)).await;
        })
    }
}

impl RemoteSession {
    async fn play(&mut self, action: &Value) -> Result<Value, Error> {
        let client =
            self.client.as_mut().ok_or_else(|| Error::of(ErrorKind::Unreachable, "the session has been lost"))?;
        let mut result = match self.pool.server.step(client, action).await {
            Ok(result) => result,
            Err(refusal) if refusal.is_from_validator() && self.recover().await.is_some() => {
                return Err(refused_by_validator());
            }
            Err(refusal) => return Err(refusal.into()),
        };
        self.actions.push(action.clone());
        self.pool.longest_episode.update(|longest| longest.max(self.actions.len()));
        if self.actions.len() >= self.pool.usage.step_limit as usize && result["done"] != true {
            result["cut_off"] = true.into();
        }
        let result = StepResult::from(result);
        if self.pool.usage.keeps_results {
            self.results.push(result.clone());
        }
        self.episode.observe(result);
        Ok(action.clone())
    }

    /// Plays the episode again in a new session. That helps only if it arrives at the same place.
    async fn recover(&mut self) -> Option<()> {
        let client = self.client.insert(self.pool.client().await.ok()?);
        let mut result = self.pool.server.reset(client, self.episode.progress().seed, &self.options).await.ok()?;
        for action in &self.actions {
            result = client.step(action).await.ok()?;
        }
        difference(&StepResult::from(result), self.episode.given_result()?).is_none().then_some(())
    }
}

impl Session for RemoteSession {
    fn env(&self) -> &Handle {
        &self.pool.server.env
    }

    fn episode(&self) -> &AnyEpisode {
        &self.episode
    }

    fn step<'a>(&'a mut self, action: &'a Value) -> Pending<'a, Value> {
        Box::pin(self.play(action))
    }

    fn results(&self) -> Option<Vec<StepResult>> {
        self.pool.usage.keeps_results.then(|| self.results.clone())
    }
}

impl Drop for RemoteSession {
    fn drop(&mut self) {
        self.pool.idle.borrow_mut().extend(self.client.take().filter(|client| !client.is_closed()));
    }
}
