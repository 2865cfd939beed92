//! The running totals of an evaluation. They come out the same in whatever order its outcomes arrive.

use std::borrow::Cow;
use std::collections::BTreeMap;

use super::learning::Group;
use super::player_tally::PlayerTally;
use super::sample::{PairTally, Sample};
use crate::lab::player::{Failure, Outcome, Scored};

/// A player as a tally knows it.
#[derive(Clone)]
pub struct Seat {
    pub name: String,
    /// How many times it plays each example. Its rollouts are numbered example by example, from 0.
    pub rollouts: u64,
    /// Why it plays no more. This is set once the last of its rollouts has been added.
    pub stop: Option<Failure>,
}

#[derive(Clone)]
pub struct Tally {
    pub seats: Vec<Seat>,
    pub(super) players: Vec<PlayerTally>,
    /// In the order of [`pairs`].
    pub(super) pairs: Vec<PairTally>,
    /// The examples that some player has yet to finish.
    open: BTreeMap<u64, Vec<Tries>>,
    /// Without this, two rollouts of one example are not known to have met one task.
    pub heeds_seed: bool,
    /// Whether the rule for success is one about the return.
    pub(super) is_judged_by_return: bool,
    /// One for each task, where the examples take the tasks in turn.
    pub(super) of_tasks: Vec<Tally>,
}

/// One player's rollouts of an open example.
#[derive(Clone, Default)]
struct Tries {
    finished: u64,
    scored: Vec<Sample>,
    /// The same rollouts in full, if the player has several.
    group: BTreeMap<u64, Scored>,
}

/// Every pair of positions among `count` players.
pub fn pairs(count: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..count).flat_map(|second| (0..second).map(move |first| (first, second)))
}

impl Seat {
    pub fn new(name: &str, rollouts: u64) -> Self {
        Self { name: name.into(), rollouts, stop: None }
    }
}

impl Tally {
    pub fn new(seats: Vec<Seat>) -> Self {
        let (players, pairs) =
            (vec![PlayerTally::default(); seats.len()], pairs(seats.len()).map(|_| PairTally::default()));
        Self {
            seats,
            players,
            pairs: pairs.collect(),
            open: BTreeMap::new(),
            heeds_seed: true,
            is_judged_by_return: false,
            of_tasks: Vec::new(),
        }
    }

    pub(super) fn by_task(self, count: usize) -> Self {
        Self { of_tasks: vec![self.clone(); count], ..self }
    }

    /// Adds the rollout with this number, of the player at this position.
    pub fn add(&mut self, player: usize, number: u64, outcome: &Outcome) {
        let (rollouts, task_count) = (self.seats[player].rollouts, self.of_tasks.len() as u64);
        let example = number / rollouts;
        if let Some(task) = example.checked_rem(task_count) {
            self.of_tasks[task as usize].add(player, example / task_count * rollouts + number % rollouts, outcome);
        }
        let all = self.open.entry(example).or_insert_with(|| vec![Tries::default(); self.seats.len()]);
        all[player].finished += 1;
        match outcome {
            Ok(scored) => {
                self.players[player].add(number, scored);
                self.players[player].add_details(number, scored);
                all[player].scored.push(Sample::of_one(scored));
                all[player].group.extend((rollouts > 1).then(|| (number % rollouts, scored.clone())));
            }
            Err(failure) => self.players[player].add_failure(number, failure),
        }
        let is_done = |(tries, seat): (&Tries, &Seat)| tries.finished == seat.rollouts || seat.stop.is_some();
        if all.iter().zip(&self.seats).all(is_done) {
            self.close(example);
        }
    }

    /// Adds an episode that every player has played once, in the game's own types.
    #[inline]
    pub fn add_typed(&mut self, episode: u64, all: &[Scored]) {
        for (player, scored) in self.players.iter_mut().zip(all) {
            player.add(episode, scored);
        }
        for (pair, (first, second)) in self.pairs.iter_mut().zip(pairs(all.len())) {
            pair.add(&Sample::of_one(&all[first]), &Sample::of_one(&all[second]));
        }
    }

    /// `other` must have been filled by [`Tally::add_typed`] alone.
    pub fn merge(&mut self, other: &Self) {
        for (player, other) in self.players.iter_mut().zip(&other.players) {
            player.merge(other);
        }
        for (pair, other) in self.pairs.iter_mut().zip(&other.pairs) {
            pair.merge(other);
        }
    }

    /// How many rollouts have a score.
    pub fn scored(&self) -> u64 {
        self.players.iter().map(|player| player.scored).sum()
    }

    /// The best, the worst and the first unsolved rollout of the player at this position.
    pub fn notable(&self, player: usize) -> [Option<u64>; 3] {
        let PlayerTally { best, worst, first_unsolved, .. } = &self.players[player];
        [best.map(|best| best.first), worst.map(|worst| worst.first), *first_unsolved]
    }

    /// The tally as it would be if no more outcomes came.
    pub(super) fn closed(&self) -> Cow<'_, Self> {
        let mut closed = Cow::Borrowed(self);
        for &example in self.open.keys() {
            closed.to_mut().close(example);
        }
        closed
    }

    fn close(&mut self, example: u64) {
        let all = self.open.remove(&example).unwrap_or_default();
        let samples: Vec<Option<Sample>> = all.iter().map(|tries| Sample::joined(&tries.scored)).collect();
        for ((player, seat), sample) in self.players.iter_mut().zip(&self.seats).zip(&samples) {
            player.groups.extend(sample.filter(|_| seat.rollouts > 1).map(|sample| (example, sample)));
        }
        for (player, tries) in self.players.iter_mut().zip(all).filter(|(_, tries)| !tries.group.is_empty()) {
            player.learning.add(&Group { example, rollouts: tries.group });
        }
        for (pair, (first, second)) in self.pairs.iter_mut().zip(pairs(samples.len())) {
            if let (Some(first), Some(second)) = (&samples[first], &samples[second]) {
                pair.add(first, second);
            }
        }
    }
}
