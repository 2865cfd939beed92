//! Finds the episodes of an evaluation, and lets policies play them at full speed.

use std::ops::Range;

use super::Tally;
use crate::backend::{AnyEpisodeSet, Start};
use crate::engine::{EPISODES_PER_SEED, Error, Score};
use crate::json::{AnyEpisode, Policy};
use crate::record::Record;

/// Plays an evaluation's episodes. It is fastest when they are asked for in rising order.
pub struct Runner {
    episode: AnyEpisode,
    set: Option<Box<dyn AnyEpisodeSet>>,
    first_seed: u64,
}

impl Runner {
    pub(super) fn new(setup: &Record, episode: AnyEpisode) -> Self {
        let set = setup.env.episode_set.and_then(|new_set| new_set(&episode, setup.seed));
        Self { episode, set, first_seed: setup.seed % (u64::MAX / EPISODES_PER_SEED) * EPISODES_PER_SEED }
    }

    pub fn episode_limit(&self) -> u64 {
        self.set.as_ref().map_or(EPISODES_PER_SEED, |set| set.size())
    }

    pub fn start(&mut self, episode: u64) -> Start {
        let options = self.set.as_mut().map(|set| set.options(episode)).unwrap_or_default();
        Start { seed: self.first_seed + episode, options }
    }

    /// The start of each of these rollouts, where each episode is played `per_episode` times in a row.
    pub fn starts(
        mut self,
        numbers: impl Iterator<Item = u64>,
        per_episode: u64,
    ) -> impl Iterator<Item = (u64, Start)> {
        numbers.map(move |number| (number, self.start(number / per_episode)))
    }

    /// Fails where the options cannot be followed, as with a script that meets a taken cell.
    pub fn play(&mut self, episodes: Range<u64>, policies: &[Policy], tally: &mut Tally) -> Result<(), Error> {
        let mut scores = vec![Score::default(); policies.len()];
        for index in episodes {
            for (policy, score) in policies.iter().zip(&mut scores) {
                let mut seed = Some(self.first_seed + index);
                if let Some(set) = &mut self.set {
                    set.restart(index, self.first_seed + index, &mut self.episode);
                    seed = None;
                }
                policy
                    .play_out(&mut self.episode, seed, score)
                    .and_then(|()| check_finite(score))
                    .map_err(in_episode(index, policy))?;
            }
            tally.add(index, &scores);
        }
        Ok(())
    }
}

/// Lets `policy` play `episode`, which is the evaluation's episode `index`.
pub(super) fn score_of(policy: &Policy, index: u64, episode: &mut AnyEpisode) -> Result<Score, Error> {
    let mut score = Score::default();
    policy
        .play_out(episode, None, &mut score)
        .and_then(|()| check_finite(&score))
        .map_err(in_episode(index, policy))?;
    Ok(score)
}

fn in_episode(index: u64, policy: &Policy) -> impl FnOnce(Error) -> Error {
    move |error| error.at(&format!("episode {index} of {}", policy.name))
}

/// Refuses a return that is not finite. A game from another crate may pay anything, and one NaN spoils every figure.
#[inline]
pub fn check_finite(score: &Score) -> Result<(), Error> {
    if score.total_reward.is_finite() { Ok(()) } else { Err(Error::new("its return is not a finite number")) }
}
