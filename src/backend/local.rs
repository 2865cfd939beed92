//! A registered game as a backend.

use std::future::ready;

use serde_json::Value;

use super::{Backend, Handle, Pending, Session, Start};
use crate::engine::Error;
use crate::json::{AnyEpisode, Options};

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
