//! A registered game as a backend.

use std::future::ready;

use serde_json::Value;

use super::briefing::{self, Mistake, Terms};
use super::{Backend, Entry, Pending, Session, Start};
use crate::engine::{Error, Score};
use crate::json::{AnyEpisode, Description, Options, Progress};

pub struct LocalBackend {
    env: &'static Entry,
    options: Options,
    /// Any episode under those options. Restarting it spares each reset from checking and preparing them again.
    prepared: AnyEpisode,
}

#[derive(Clone)]
pub struct LocalSession {
    pub env: &'static Entry,
    pub episode: AnyEpisode,
}

impl LocalBackend {
    pub fn new(env: &'static Entry, options: Options) -> Result<Self, Error> {
        Ok(Self { env, prepared: env.reset(0, &options)?, options })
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
        Box::pin(ready(self.episode(start).map(|episode| Box::new(LocalSession { env: self.env, episode }) as _)))
    }
}

impl Session for LocalSession {
    fn description(&self) -> &Description {
        self.env
    }

    fn step<'a>(&'a mut self, action: &'a Value) -> Pending<'a, Value> {
        Box::pin(ready(self.env.step(&mut self.episode, action)))
    }

    fn progress(&self) -> Progress {
        self.episode.progress()
    }

    fn score(&self) -> Score {
        self.episode.score()
    }

    fn observation(&self) -> Value {
        self.episode.own_observation()
    }

    fn legal_actions(&self) -> Vec<Value> {
        self.episode.legal_actions()
    }

    fn message(&self) -> String {
        self.episode.message()
    }

    fn terms(&self) -> Terms {
        let plain = Terms::plain(self.env, self.episode.step_limit());
        match self.env.briefing {
            Some(briefing) => (briefing.terms)(&self.episode, plain),
            None => plain,
        }
    }

    fn position(&self) -> String {
        let own = self.env.briefing.map(|briefing| (briefing.position)(&self.episode));
        own.unwrap_or_else(|| briefing::plain_position(&self.observation()))
    }

    fn try_out(&self, action: &Value) -> Result<Option<Mistake>, (Mistake, Error)> {
        self.env.check_action(action).map_err(|error| (Mistake::Unreadable, error))?;
        let mut after = self.episode.clone();
        self.env.step(&mut after, action).map_err(|error| (Mistake::Illegal, error))?;
        Ok(self.env.briefing.and_then(|briefing| (briefing.mistake)(&after)))
    }

    fn local(&self) -> Option<&AnyEpisode> {
        Some(&self.episode)
    }
}
