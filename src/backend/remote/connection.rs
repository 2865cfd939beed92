//! A server that has been reached: what it can do, and the one session that follows an episode played move by move.

use std::cell::Cell;
use std::rc::Rc;

use futures_util::lock::Mutex;
use serde_json::Value;

use super::plain::Plain;
use super::{
    Client, Network, Refusal, RefusalKind, RemoteBackend, Server, Usage, difference, differing_part,
    refused_by_validator,
};
use crate::backend::{Pending, Session};
use crate::engine::json::{AnyEpisode, Observed, Options, StepResult};
use crate::engine::{Error, ErrorKind, MAX_STEPS, listed};
use crate::envs::registry::Handle;
use crate::record::Record;

pub const IGNORES_SEED: &str = "This server ignores the seed, so each run and each player meets other episodes.";

const MOST_GAMES: usize = 100;
const SEED_TRIES: usize = 6;
/// Some environments take seconds to reset, and are not kept waiting for more tries.
const SEED_TRIES_SECONDS: f64 = 1.0;

pub struct Connection {
    pub server: Rc<Server>,
    /// Whether one seed has given the same results so far.
    replays: Cell<bool>,
    live: Mutex<Live>,
}

#[derive(Default)]
struct Live {
    client: Option<Client>,
    /// The episode that the client's session is at the end of.
    record: Option<Record>,
}

/// The ids of the games that one of our own servers has under `/envs`.
pub async fn games_of(network: &dyn Network) -> Vec<String> {
    let ids: Vec<String> =
        serde_json::from_value(network.get("list_environments").await.unwrap_or_default()).unwrap_or_default();
    let is_id = |id: &String| id.len() <= 64 && id.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c));
    ids.into_iter().filter(is_id).take(MOST_GAMES).collect()
}

impl Connection {
    /// A server whose socket does not open is played through its HTTP routes. `options` are those of its resets.
    pub async fn open(env: &Handle, mut network: Rc<dyn Network>, options: &Options) -> Result<Self, Refusal> {
        let mut client = match Client::reopen(&*network).await {
            Err(refusal) if refusal.is_loss() => {
                if let games @ [first, _, ..] = &games_of(&*network).await[..] {
                    let (all, address) = (listed(games.iter().map(String::as_str)), env.id());
                    return Err(Error::new(format!(
                        "{address} has several environments: {all}. Name one, as in {address}/envs/{first}"
                    ))
                    .into());
                }
                network = Rc::new(Plain::learn(network, options, refusal.into()).await?);
                Client::open(&*network).await?
            }
            opened => opened?,
        };
        let server = Rc::new(Server::describe(env, network, &mut client, options).await?);
        Ok(Self { server, replays: true.into(), live: Live { client: Some(client), record: None }.into() })
    }

    /// A second connection to the same server, with a session of its own.
    pub async fn another(&self) -> Result<Self, Refusal> {
        let live = Live { client: Some(Client::open(&*self.server.network).await?), record: None }.into();
        Ok(Self { server: self.server.clone(), replays: self.replays.clone(), live })
    }

    /// What bears on every score from this server, as sentences.
    pub fn caveats(&self) -> Vec<String> {
        let schema =
            self.server.published.as_ref().err().map(|error| {
                format!("{error}, so the action's required fields were learned from the server's errors.")
            });
        schema
            .into_iter()
            .chain(self.server.task_caveat.map(String::from))
            .chain((!self.replays()).then(|| IGNORES_SEED.into()))
            .collect()
    }

    pub fn replays(&self) -> bool {
        self.replays.get()
    }

    /// Resets a few times with one seed, to see whether the server heeds it.
    pub async fn try_seed(&self, options: &Options) -> Result<(), Error> {
        let started = self.server.network.now();
        let (setup, first) = self.first_reset(&self.server.with_first_task(options)).await?;
        for _ in 1..SEED_TRIES {
            let again = match self.start(&setup).await {
                Ok(record) => record.results.unwrap_or_default(),
                Err(error) if error.kind() == ErrorKind::InvalidOptions => continue,
                Err(error) => return Err(error),
            };
            // A secret that is drawn anew may show only in the state. Counts of resets may differ there harmlessly.
            let is_drawn = |(name, value): (&String, &Value)| {
                !name.contains("count")
                    && !name.contains("episode")
                    && differing_part(value, &again[0]["state"][name], name).is_some()
            };
            let state_differs = first[0]["state"].as_object().into_iter().flatten().any(is_drawn);
            self.replays.set(difference(&first[0], &again[0]).is_none() && !state_differs);
            if !self.replays() || self.server.network.now() - started > SEED_TRIES_SECONDS {
                break;
            }
        }
        Ok(())
    }

    /// A reset that fails now and then is the run's to count. One that fails with every seed is an error.
    async fn first_reset(&self, options: &Options) -> Result<(Record, Vec<StepResult>), Error> {
        let mut setup = Record::new(&self.server.env, 1, options.clone());
        loop {
            match self.start(&setup).await {
                Ok(record) => return Ok((setup, record.results.unwrap_or_default())),
                Err(error) if error.kind() == ErrorKind::InvalidOptions && setup.seed < SEED_TRIES as u64 => {
                    setup.seed += 1
                }
                Err(error) => return Err(error),
            }
        }
    }

    pub async fn has_one_session(&self) -> bool {
        match Client::open(&*self.server.network).await {
            Ok(mut second) => {
                second.close().await;
                false
            }
            Err(refusal) => refusal.kind == RefusalKind::Full,
        }
    }

    /// Fails if the server has gone, or has come back as another. While the session is open, this sends nothing.
    pub async fn confirm(&self) -> Result<(), Error> {
        self.server.network.confirm().await?;
        let Some(mut live) = self.live.try_lock().filter(|live| !live.client.as_ref().is_some_and(Client::is_open))
        else {
            return Ok(());
        };
        let has_dropped = live.client.take().is_some_and(|client| !client.is_closed());
        live.record = None;
        let client = match Client::reopen(&*self.server.network).await {
            Ok(client) => client,
            // Someone else has the session for now.
            Err(refusal) if refusal.kind == RefusalKind::Full => return Ok(()),
            Err(_) => return Err(super::closed()),
        };
        match &self.server.published {
            Ok(schemas) if self.server.network.get("schema").await.is_ok_and(|now| now != *schemas) => {
                return Err(Error::new("the server has restarted with other schemas"));
            }
            // Without them, nothing shows that it is the same environment.
            Err(_) if has_dropped => return Err(super::closed()),
            _ => live.client = Some(client),
        }
        Ok(())
    }

    /// Resets with the seed and the options of `setup`.
    pub async fn start(&self, setup: &Record) -> Result<Record, Error> {
        self.reset(&mut *self.live.lock().await, setup).await
    }

    /// `from` with one more step. If the session is elsewhere, `from` is first played again.
    pub async fn extend(&self, from: &Record, action: &Value) -> Result<Record, Error> {
        let live = &mut *self.live.lock().await;
        if from.actions.len() >= MAX_STEPS as usize {
            return Err(Error::of(ErrorKind::TooLarge, format!("an episode has at most {MAX_STEPS} steps")));
        }
        let here = live.record.as_ref().filter(|here| from.is_beginning_of(here));
        match here.map(|here| (here, &here.actions[from.actions.len()..])) {
            Some((_, [])) => {}
            // A player has already taken this step, to hear what came of it.
            Some((here, [taken])) if taken == action => return Ok(here.clone()),
            _ => self.return_to(live, from).await?,
        }
        let outcome = live.step(&self.server, action).await;
        // An exception may have changed the state, so the next step starts from the seed again, if it can.
        if self.replays() && outcome.as_ref().is_err_and(|error| error.kind() == ErrorKind::EnvironmentFailed) {
            live.record = None;
        }
        outcome
    }

    /// A session of its own for a run. The live one makes way, unless its episode could not be played again.
    pub async fn fresh_client(&self) -> Result<Client, Error> {
        let live = &mut *self.live.lock().await;
        if !self.replays()
            && live.record.as_ref().is_some_and(|record| !record.actions.is_empty())
            && let Ok(second) = Client::open(&*self.server.network).await
        {
            return Ok(second);
        }
        live.close().await;
        Ok(Client::reopen(&*self.server.network).await?)
    }

    pub async fn backend(&self, options: &Options, usage: Usage) -> Result<RemoteBackend, Error> {
        let first = self.fresh_client().await?;
        Ok(RemoteBackend::open(self.server.clone(), first, options.clone(), usage, self.replays()).await)
    }

    async fn reset(&self, live: &mut Live, setup: &Record) -> Result<Record, Error> {
        let client = match live.client.take().filter(|client| !client.is_closed()) {
            Some(client) => live.client.insert(client),
            None => live.client.insert(Client::reopen(&*self.server.network).await?),
        };
        // A reset that fails may have changed the episode all the same.
        live.record = None;
        let result = self.server.reset(client, setup.seed, &setup.options).await;
        let result = result.map_err(Refusal::of_reset)?;
        let results = Some(vec![StepResult::from(self.server.completed(client, result).await?)]);
        Ok(live
            .record
            .insert(Record { results, ..Record::new(&self.server.env, setup.seed, setup.options.clone()) })
            .clone())
    }

    async fn return_to(&self, live: &mut Live, wanted: &Record) -> Result<(), Error> {
        let refusal = |cause: &str| {
            Error::new(format!("{cause}, so this episode cannot go on from here. Reset starts a new one"))
        };
        if !self.replays() {
            return Err(refusal("this server does not replay from a seed"));
        }
        // A record from elsewhere, such as one of Check's, may differ for reasons of its own.
        let is_branch = live.record.as_ref().is_some_and(|here| wanted.until(0).is_beginning_of(here));
        let mut reached = self.reset(live, wanted).await?;
        for (step, kept) in wanted.kept_results().unwrap_or_default().iter().enumerate() {
            if let Some(position) = step.checked_sub(1) {
                reached = live.step(&self.server, &wanted.actions[position]).await?;
            }
            if let Some(part) = reached.kept_results().and_then(|results| difference(kept, &results[step])) {
                self.replays.set(!is_branch);
                return Err(refusal(&format!("played again, step {step} gave another result ({part})")));
            }
        }
        live.record = Some(wanted.clone());
        Ok(())
    }
}

impl Live {
    async fn step(&mut self, server: &Server, action: &Value) -> Result<Record, Error> {
        // The record is taken, since a step that is called off halfway leaves the session at no known place.
        let (Some(client), Some(mut record)) = (&mut self.client, self.record.take()) else {
            return Err(super::closed());
        };
        let outcome = match server.step(client, action).await {
            Ok(result) => server.completed(client, result).await,
            Err(refusal) => Err(refusal),
        };
        let outcome = outcome.map(|result| {
            record.actions.push(action.clone());
            record.results.get_or_insert_default().push(result.into());
            record.clone()
        });
        self.record = Some(record).filter(|_| !client.is_closed());
        outcome.map_err(|refusal| if refusal.is_from_validator() { refused_by_validator() } else { refusal.into() })
    }

    async fn close(&mut self) {
        self.record = None;
        if let Some(mut client) = self.client.take() {
            client.close().await;
        }
    }
}

/// A record that goes on at its server, as a session for a player.
pub struct Continued {
    pub connection: Rc<Connection>,
    pub record: Record,
    episode: AnyEpisode,
}

impl Continued {
    pub fn new(connection: Rc<Connection>, record: Record) -> Result<Self, Error> {
        Ok(Self { connection, episode: record.session()?.episode, record })
    }

    /// A new episode, which is cut off where an evaluation's would be.
    pub async fn start(connection: Rc<Connection>, setup: &Record, step_limit: u32) -> Result<Self, Error> {
        let record = connection.start(setup).await?;
        let reset = record.results.iter().flatten().next().cloned().unwrap_or_else(|| Value::Null.into());
        let observed = Observed::new(record.env.shared_schemas(), record.seed, reset, step_limit);
        Ok(Self { connection, episode: AnyEpisode::new(record.env.shared_id(), Box::new(observed)), record })
    }
}

impl Session for Continued {
    fn env(&self) -> &Handle {
        &self.record.env
    }

    fn episode(&self) -> &AnyEpisode {
        &self.episode
    }

    fn step<'a>(&'a mut self, action: &'a Value) -> Pending<'a, Value> {
        Box::pin(async {
            self.record = self.connection.extend(&self.record, action).await?;
            self.record.step(&mut self.episode, self.record.actions.len() - 1)
        })
    }
}
