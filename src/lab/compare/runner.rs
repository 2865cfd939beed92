//! Plays the episodes of an evaluation.

use std::ops::Range;

use serde_json::Value;

use super::Entrant;
use super::tally::{Score, Tally};
use crate::engine::{EPISODES_PER_SEED, Ending, Environment, Episode, EpisodeSet, Error, Player};
use crate::protocol::{Object, Session, to_json};

pub trait Runner {
    fn episode_limit(&self) -> u64;
    /// Fails where the options cannot be followed, as with a script that meets a taken cell.
    fn play(&mut self, episodes: Range<u64>, entrants: &[Entrant], tally: &mut Tally) -> Result<(), Error>;
    fn transcript(&mut self, episode: u64, entrant: &Entrant) -> Result<Transcript, Error>;
}

/// What it takes to make a record of one episode.
pub struct Transcript {
    pub seed: u64,
    /// To add to the evaluation's.
    pub options: Object,
    pub actions: Vec<Value>,
}

pub fn runner<E: Environment>(session: &Session, seed: u64) -> Option<Box<dyn Runner>> {
    let episode = session.episode::<E>()?.clone();
    let set = episode.rules().evaluation_set(seed);
    Some(Box::new(TypedRunner { episode, set, first_seed: seed % (u64::MAX / EPISODES_PER_SEED) * EPISODES_PER_SEED }))
}

struct TypedRunner<E: Environment> {
    episode: Episode<E>,
    set: Option<Box<dyn EpisodeSet<E>>>,
    first_seed: u64,
}

impl<E: Environment> TypedRunner<E> {
    #[inline(always)]
    fn play_out(
        &mut self,
        index: u64,
        start: Option<E::Game>,
        player: &Player,
        mut watch: impl FnMut(&E::Action),
    ) -> Result<(), Error> {
        self.episode.restart(self.first_seed + index, start);
        while let Some(action) = self.episode.choice(player) {
            self.episode.step(&action)?;
            watch(&action);
        }
        Ok(())
    }
}

impl<E: Environment> Runner for TypedRunner<E> {
    fn episode_limit(&self) -> u64 {
        self.set.as_ref().map_or(EPISODES_PER_SEED, |set| set.size())
    }

    fn play(&mut self, episodes: Range<u64>, entrants: &[Entrant], tally: &mut Tally) -> Result<(), Error> {
        tally.solved_only_metrics = E::SOLVED_ONLY_METRICS;
        let mut scores = vec![Score::default(); entrants.len()];
        for index in episodes {
            let start = self.set.as_mut().map(|set| set.game(index));
            for (entrant, score) in entrants.iter().zip(&mut scores) {
                match &entrant.player {
                    // The first policy is the naive one, which costs less than a call. As a constant it is inlined.
                    Player::Policy(0) => self.play_out(index, start.clone(), &Player::Policy(0), |_| {}),
                    other => self.play_out(index, start.clone(), other, |_| {}),
                }
                .map_err(|error| error.at(&format!("episode {index} of {}", entrant.name)))?;
                *score = Score {
                    total_reward: self.episode.total_reward(),
                    is_solved: self.episode.ending() == Some(Ending::Solved),
                    steps: self.episode.step_count(),
                    metrics: E::metrics(&self.episode),
                };
            }
            tally.add(index, &scores);
        }
        Ok(())
    }

    fn transcript(&mut self, episode: u64, entrant: &Entrant) -> Result<Transcript, Error> {
        let start = self.set.as_mut().map(|set| set.game(episode));
        let options = match self.set.as_ref().zip(start.as_ref()).map(|(set, game)| set.options_for(game)) {
            Some(Value::Object(options)) => options,
            _ => Object::new(),
        };
        let mut actions = Vec::new();
        self.play_out(episode, start, &entrant.player, |action| actions.push(to_json(action)))?;
        Ok(Transcript { seed: self.episode.seed(), options, actions })
    }
}
