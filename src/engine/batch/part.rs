//! The loop that steps a run of a batch's episodes.

use super::{Encoded, Masking, Number, Order, Outputs, Seeds};
use crate::engine::{Episode, Error};

/// Some consecutive episodes, with their actions and their places in the outputs.
pub struct Part<'a, E: Encoded> {
    rules: &'a E,
    seeds: &'a Seeds,
    time_limit: Option<u32>,
    /// The index of the first episode in the batch.
    pub first: usize,
    pub episodes: &'a mut [Episode<E>],
    ids: &'a [u8],
    /// The numbers in one observation, and in one mask.
    widths: [usize; 2],
    observations: &'a mut [E::Number],
    masks: &'a mut [i8],
    rewards: &'a mut [f64],
    terminated: &'a mut [bool],
    truncated: &'a mut [bool],
}

impl<'a, E: Encoded> Part<'a, E> {
    pub fn new(
        rules: &'a E,
        seeds: &'a Seeds,
        time_limit: Option<u32>,
        episodes: &'a mut [Episode<E>],
        ids: &'a [u8],
        width: usize,
        outputs: Outputs<'a>,
    ) -> Result<Self, Error> {
        let Outputs { observations, masks, rewards, terminated, truncated } = outputs;
        let observations =
            E::Number::among(observations).ok_or_else(|| Error::new("the game's space and its numbers differ"))?;
        let widths = [width, masks.len() / episodes.len()];
        Ok(Self {
            rules,
            seeds,
            time_limit,
            first: 0,
            episodes,
            ids,
            widths,
            observations,
            masks,
            rewards,
            terminated,
            truncated,
        })
    }

    /// Splits off up to `count` episodes. `None` once none is left.
    pub fn take_first(&mut self, count: usize) -> Option<Self> {
        let (count, first) = (Some(count.min(self.episodes.len())).filter(|count| *count > 0)?, self.first);
        self.first += count;
        Some(Self {
            first,
            episodes: self.episodes.split_off_mut(..count)?,
            ids: self.ids.split_off(..count)?,
            observations: self.observations.split_off_mut(..count * self.widths[0])?,
            masks: self.masks.split_off_mut(..count * self.widths[1])?,
            rewards: self.rewards.split_off_mut(..count)?,
            terminated: self.terminated.split_off_mut(..count)?,
            truncated: self.truncated.split_off_mut(..count)?,
            ..*self
        })
    }

    pub fn clear_outputs(&mut self) {
        self.observations.fill(E::Number::default());
        self.rewards.fill(0.0);
    }

    pub fn obey(mut self, order: &Order) -> Result<(), Error> {
        match *order {
            Order::Reset { seeds, chosen } => {
                for (index, episode) in (self.first..)
                    .zip(&mut *self.episodes)
                    .filter(|(index, _)| chosen.is_none_or(|chosen| chosen[*index]))
                {
                    let given = seeds.and_then(|seeds| seeds[index]);
                    episode.restart(given.unwrap_or_else(|| self.seeds.after(index, episode.seed())), None);
                }
            }
            // The loop is compiled twice, so that a batch without a time limit pays nothing for it.
            Order::Step { .. } => match self.time_limit {
                Some(limit) => self.step(|episode| episode.step_count() >= limit)?,
                None => self.step(|_| false)?,
            },
        }
        self.observe();
        Ok(())
    }

    fn step(&mut self, is_out_of_time: impl Fn(&Episode<E>) -> bool) -> Result<(), Error> {
        let results = self.rewards.iter_mut().zip(&mut *self.terminated).zip(&mut *self.truncated);
        for (index, ((episode, &id), ((reward, terminated), truncated))) in
            self.episodes.iter_mut().zip(self.ids).zip(results).enumerate()
        {
            if episode.ending().is_some() || is_out_of_time(episode) {
                episode.restart(self.seeds.after(self.first + index, episode.seed()), None);
                continue;
            }
            episode
                .step(&self.rules.action(id))
                .map_err(|error| error.at(&format!("environment {}", self.first + index)))?;
            *reward = episode.last_reward().unwrap_or(0.0);
            *terminated = episode.ending().is_some() && !episode.is_truncated();
            *truncated = episode.is_truncated() || is_out_of_time(episode);
        }
        Ok(())
    }

    fn observe(&mut self) {
        for (episode, numbers) in self.episodes.iter().zip(self.observations.chunks_exact_mut(self.widths[0])) {
            self.rules.encode(episode.game(), numbers);
        }
        if E::MASKING == Masking::None {
            return;
        }
        for (episode, mask) in self.episodes.iter().zip(self.masks.chunks_exact_mut(self.widths[1])) {
            // After the end every action is allowed, so that sampling from the mask never fails.
            let (is_legal, is_over) = (self.rules.legal(episode.game()), episode.ending().is_some());
            for (id, flag) in mask.iter_mut().enumerate() {
                *flag = (is_legal(id as u8) | is_over).into();
            }
        }
    }
}
