//! Finds the episodes of an evaluation, and lets policies play them at full speed.

use std::ops::Range;

use super::Tally;
use crate::backend::{LocalBackend, Start};
use crate::engine::EPISODES_PER_SEED;
use crate::engine::json::{AnyEpisode, Options, Policy};
use crate::envs::registry::{AnyEpisodeSet, Task};
use crate::lab::player::Scored;
use crate::record::Record;

/// A prime, so that no size of a split brings every seed to the same place.
const SPLIT_STEP: u64 = 100_003;

/// It is fastest when the episodes are asked for in rising order.
pub struct Starts {
    /// An episode to restart, if the rules are at hand.
    episode: Option<AnyEpisode>,
    set: Option<Box<dyn AnyEpisodeSet>>,
    tasks: Vec<Task>,
    first_seed: u64,
}

impl Starts {
    pub(super) fn new(setup: &Record, local: Option<&LocalBackend>, tasks: Vec<Task>) -> Self {
        let episode = local.map(|backend| backend.any_episode().clone());
        let set =
            setup.env.episode_set.zip(episode.as_ref()).and_then(|(new_set, episode)| new_set(episode, setup.seed));
        Self { episode, set, tasks, first_seed: setup.seed % (u64::MAX / EPISODES_PER_SEED) * EPISODES_PER_SEED }
    }

    pub fn episode_limit(&self) -> u64 {
        self.set.as_ref().map_or(EPISODES_PER_SEED, |set| set.size())
    }

    pub fn start(&mut self, episode: u64) -> Start {
        let seed = self.first_seed + episode;
        let options = match (&mut self.set, self.tasks.len() as u64) {
            (Some(set), _) => set.options(episode),
            (None, 0) => Options::default(),
            // Each seed begins with the first task, and at another place in a large split.
            (None, count) => self.tasks[(episode % count) as usize]
                .options_for(self.first_seed / EPISODES_PER_SEED * SPLIT_STEP + episode / count),
        };
        // numpy.random.seed refuses a seed of more than 32 bits.
        Start { seed: if self.episode.is_some() { seed } else { seed % (1 << 32) }, options }
    }

    /// Plays these episodes in the game's own types, which makes no JSON and allocates nothing in a step. It knows no rule
    /// of scoring, so it gives `None` as soon as anything goes wrong. The [`Runner`](super::Runner) must then start over.
    pub fn play_typed(&mut self, episodes: Range<u64>, policies: &[Policy], tally: &mut Tally) -> Option<()> {
        let (episode, mut all) = (self.episode.as_mut()?, vec![Scored::default(); policies.len()]);
        for index in episodes {
            for (policy, Scored { score, .. }) in policies.iter().zip(&mut all) {
                let mut seed = Some(self.first_seed + index);
                if let Some(set) = &mut self.set {
                    set.restart(index, self.first_seed + index, episode);
                    seed = None;
                }
                policy.play_out(episode, seed, score).ok().filter(|()| score.total_reward.is_finite())?;
            }
            tally.add_typed(index, &all);
        }
        Some(())
    }
}
