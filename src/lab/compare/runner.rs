//! Plays the episodes of an evaluation.

use std::ops::Range;

use serde_json::Value;

use super::Entrant;
use super::tally::{Score, Tally};
use crate::engine::{EPISODES_PER_SEED, Ending, Environment, Episode, EpisodeSet, Error, Player};
use crate::protocol::{Object, Session, members, to_json};

pub trait Runner {
    fn episode_limit(&self) -> u64;
    fn empty_tally(&self, players: usize) -> Tally;
    /// Fails where the options cannot be followed, as with a script that meets a taken cell.
    fn play(&mut self, episodes: Range<u64>, entrants: &[Entrant], tally: &mut Tally) -> Result<(), Error>;
    fn transcript(&mut self, episode: u64, entrant: &Entrant) -> Result<Transcript, Error>;
    /// For a tally that also has a player from outside.
    fn scores(&mut self, episode: u64, entrants: &[Entrant]) -> Result<Vec<Score>, Error>;
    /// Without actions.
    fn start(&mut self, episode: u64) -> Transcript;
    /// The same start, ready to play.
    fn session(&mut self, episode: u64) -> Session;
}

/// What it takes to make a record of one episode.
#[derive(Clone)]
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

    #[inline(always)]
    fn score(&mut self, index: u64, entrants: &[Entrant], scores: &mut [Score]) -> Result<(), Error> {
        let start = self.set.as_mut().map(|set| set.game(index));
        for (entrant, score) in entrants.iter().zip(scores) {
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
        Ok(())
    }

    /// The position, unless a reset gives it, and how to get it.
    fn opening(&mut self, index: u64) -> (Option<E::Game>, Transcript) {
        let game = self.set.as_mut().map(|set| set.game(index));
        let options = self.set.as_ref().zip(game.as_ref()).map(|(set, game)| members(set.options_for(game)));
        (game, Transcript { seed: self.first_seed + index, options: options.unwrap_or_default(), actions: Vec::new() })
    }
}

impl<E: Environment> Runner for TypedRunner<E> {
    fn episode_limit(&self) -> u64 {
        self.set.as_ref().map_or(EPISODES_PER_SEED, |set| set.size())
    }

    fn empty_tally(&self, players: usize) -> Tally {
        Tally::new(players, E::SOLVED_ONLY_METRICS)
    }

    fn play(&mut self, episodes: Range<u64>, entrants: &[Entrant], tally: &mut Tally) -> Result<(), Error> {
        let mut scores = vec![Score::default(); entrants.len()];
        for index in episodes {
            self.score(index, entrants, &mut scores)?;
            tally.add(index, &scores);
        }
        Ok(())
    }

    fn transcript(&mut self, episode: u64, entrant: &Entrant) -> Result<Transcript, Error> {
        let (start, mut transcript) = self.opening(episode);
        self.play_out(episode, start, &entrant.player, |action| transcript.actions.push(to_json(action)))?;
        Ok(transcript)
    }

    fn scores(&mut self, episode: u64, entrants: &[Entrant]) -> Result<Vec<Score>, Error> {
        let mut scores = vec![Score::default(); entrants.len()];
        if !entrants.is_empty() {
            self.score(episode, entrants, &mut scores)?;
        }
        Ok(scores)
    }

    fn start(&mut self, episode: u64) -> Transcript {
        self.opening(episode).1
    }

    fn session(&mut self, episode: u64) -> Session {
        self.episode.restart(self.first_seed + episode, self.set.as_mut().map(|set| set.game(episode)));
        Session::new(self.episode.clone())
    }
}
