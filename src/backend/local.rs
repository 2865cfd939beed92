//! A registered game as a backend.

use std::future::ready;

use serde_json::Value;

use super::{Backend, Pending, Session, Start};
use crate::engine::Error;
use crate::engine::json::{AnyEpisode, Options};
use crate::envs::registry::Handle;
use crate::record::{Record, Timeline};

pub struct LocalBackend {
    env: Handle,
    options: Options,
    /// Any episode under those options. Restarting it spares each reset from checking and preparing them again.
    prepared: AnyEpisode,
}

#[derive(Clone)]
pub struct LocalSession {
    pub env: Handle,
    pub episode: AnyEpisode,
}

impl LocalBackend {
    pub fn new(env: &Handle, options: Options) -> Result<Self, Error> {
        Ok(Self { prepared: env.reset(0, &options)?, env: env.clone(), options })
    }

    pub fn episode(&self, start: &Start) -> Result<AnyEpisode, Error> {
        if !start.options.is_empty() {
            return self.env.reset(start.seed, &self.options.with(start.options.clone()));
        }
        let mut episode = self.prepared.clone();
        episode.restart(start.seed);
        Ok(episode)
    }

    /// An episode under the backend's options, to restart or to ask about the rules.
    pub fn any_episode(&self) -> &AnyEpisode {
        &self.prepared
    }
}

impl Backend for LocalBackend {
    fn reset<'a>(&'a self, start: &'a Start) -> Pending<'a, Box<dyn Session>> {
        Box::pin(ready(
            self.episode(start).map(|episode| Box::new(LocalSession { env: self.env.clone(), episode }) as _),
        ))
    }
}

impl Session for LocalSession {
    fn env(&self) -> &Handle {
        &self.env
    }

    fn episode(&self) -> &AnyEpisode {
        &self.episode
    }

    fn step<'a>(&'a mut self, action: &'a Value) -> Pending<'a, Value> {
        let outcome = self.env.step(&mut self.episode, action);
        Box::pin(ready(outcome.map_err(|error| self.episode.blame(action, error))))
    }

    fn local(&mut self) -> Option<&mut AnyEpisode> {
        Some(&mut self.episode)
    }
}

impl Record {
    /// Replays the record, and returns a session that goes on from its last action.
    pub(crate) fn session(&self) -> Result<LocalSession, Error> {
        Ok(LocalSession { env: self.env.clone(), episode: self.play(|_, _| {})? })
    }

    /// A session that has only been reset. No server is asked for one, so there it shows nothing.
    pub(crate) fn opening_session(&self) -> Result<LocalSession, Error> {
        Self { results: Some(vec![Value::Null.into()]), ..Self::new(&self.env, self.seed, self.options.clone()) }
            .session()
    }
}

impl Timeline {
    /// The episode at the step in view, for a player to go on from.
    pub fn session(&self) -> LocalSession {
        LocalSession { env: self.env().clone(), episode: self.now().clone() }
    }
}
