//! Running totals of an evaluation. They take bounded memory, and come out the same however the episodes are
//! divided up and in whatever order the parts are merged.

use super::exact_sum::ExactSum;
use super::histogram::Histogram;
use crate::engine::Score;

/// The size of the small evaluations whose spread is shown. It matches the exercise in the OpenEnv course.
pub const BATCH: u64 = 100;

#[derive(Clone, PartialEq, Debug)]
pub struct Tally {
    pub episodes: u64,
    pub(super) players: Vec<PlayerTally>,
    /// The gaps between each pair of players, in the order of [`pairs`].
    pub(super) gaps: Vec<Gaps>,
    pub(super) solved_only_metrics: &'static [&'static str],
}

#[derive(Clone, Default, PartialEq, Debug)]
pub struct PlayerTally {
    pub steps: u64,
    pub wins: u64,
    pub returns: ExactSum,
    pub squared_returns: ExactSum,
    pub histogram: Histogram,
    /// Each metric's name, with its sums over unsolved and over solved episodes.
    pub metrics: Vec<(&'static str, [ExactSum; 2])>,
    /// The highest return, and the first episode that had it.
    pub best: Option<(f64, u64)>,
    pub worst: Option<(f64, u64)>,
    pub first_failure: Option<u64>,
    /// How many batches had no win, one win, and so on.
    pub batches_by_wins: Vec<u64>,
    open_batches: Vec<Batch>,
}

#[derive(Clone, Copy, PartialEq, Debug)]
struct Batch {
    number: u64,
    played: u64,
    wins: u64,
}

/// How two players differed, episode by episode.
#[derive(Clone, Copy, Default, PartialEq, Debug)]
pub struct Gaps {
    pub squared_return_gaps: ExactSum,
    pub differing_returns: u64,
    pub differing_wins: u64,
}

/// Every pair of positions among `count` players.
pub fn pairs(count: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..count).flat_map(|second| (0..second).map(move |first| (first, second)))
}

impl Tally {
    pub(super) fn new(player_count: usize, solved_only_metrics: &'static [&'static str]) -> Self {
        let (players, gaps) =
            (vec![PlayerTally::default(); player_count], pairs(player_count).map(|_| Gaps::default()));
        Self { episodes: 0, players, gaps: gaps.collect(), solved_only_metrics }
    }

    /// Adds one episode. `scores` has a score for each player.
    pub fn add(&mut self, episode: u64, scores: &[Score]) {
        self.episodes += 1;
        self.players.iter_mut().zip(scores).for_each(|(player, score)| player.add(episode, score));
        for (gaps, (first, second)) in self.gaps.iter_mut().zip(pairs(scores.len())) {
            let gap = scores[first].total_reward - scores[second].total_reward;
            gaps.squared_return_gaps.add(gap * gap);
            gaps.differing_returns += u64::from(gap != 0.0);
            gaps.differing_wins += u64::from(scores[first].is_solved != scores[second].is_solved);
        }
    }

    pub fn merge(&mut self, other: &Self) {
        self.episodes += other.episodes;
        self.players.iter_mut().zip(&other.players).for_each(|(player, other)| player.merge(other));
        for (gaps, other) in self.gaps.iter_mut().zip(&other.gaps) {
            gaps.squared_return_gaps.merge(other.squared_return_gaps);
            gaps.differing_returns += other.differing_returns;
            gaps.differing_wins += other.differing_wins;
        }
    }
}

impl PlayerTally {
    fn add(&mut self, episode: u64, score: &Score) {
        let total = score.total_reward;
        self.steps += u64::from(score.steps);
        self.wins += u64::from(score.is_solved);
        self.returns.add(total);
        self.squared_returns.add(total * total);
        self.histogram.add(total);
        for (position, &(name, value)) in score.metrics.iter().enumerate() {
            self.metric(position, name)[usize::from(score.is_solved)].add(value);
        }
        self.note(Some((total, episode)), Some((total, episode)), (!score.is_solved).then_some(episode));
        self.add_to_batch(Batch { number: episode / BATCH, played: 1, wins: score.is_solved.into() });
    }

    fn merge(&mut self, other: &Self) {
        self.steps += other.steps;
        self.wins += other.wins;
        self.returns.merge(other.returns);
        self.squared_returns.merge(other.squared_returns);
        self.histogram.merge(&other.histogram);
        for (position, &(name, sums)) in other.metrics.iter().enumerate() {
            self.metric(position, name).iter_mut().zip(sums).for_each(|(own, sum)| own.merge(sum));
        }
        self.note(other.best, other.worst, other.first_failure);
        other.batches_by_wins.iter().enumerate().for_each(|(wins, &count)| self.count_batches(wins, count));
        other.open_batches.iter().for_each(|&batch| self.add_to_batch(batch));
    }

    /// Every episode lists the same metrics in the same order.
    fn metric(&mut self, position: usize, name: &'static str) -> &mut [ExactSum; 2] {
        if position == self.metrics.len() {
            self.metrics.push((name, Default::default()));
        }
        &mut self.metrics[position].1
    }

    #[inline]
    fn note(&mut self, best: Option<(f64, u64)>, worst: Option<(f64, u64)>, failure: Option<u64>) {
        let is_higher = |new: (f64, u64), old: (f64, u64)| (-new.0, new.1) < (-old.0, old.1);
        self.best = best.filter(|&new| self.best.is_none_or(|old| is_higher(new, old))).or(self.best);
        self.worst = worst.filter(|&new| self.worst.is_none_or(|old| new < old)).or(self.worst);
        self.first_failure =
            failure.filter(|&new| self.first_failure.is_none_or(|old| new < old)).or(self.first_failure);
    }

    #[inline]
    fn add_to_batch(&mut self, part: Batch) {
        let position = self.open_batches.iter().rposition(|batch| batch.number == part.number).unwrap_or_else(|| {
            self.open_batches.push(Batch { played: 0, wins: 0, ..part });
            self.open_batches.len() - 1
        });
        let batch = &mut self.open_batches[position];
        batch.played += part.played;
        batch.wins += part.wins;
        if batch.played == BATCH {
            let wins = self.open_batches.remove(position).wins;
            self.count_batches(wins as usize, 1);
        }
    }

    fn count_batches(&mut self, wins: usize, count: u64) {
        self.batches_by_wins.resize(self.batches_by_wins.len().max(wins + 1), 0);
        self.batches_by_wins[wins] += count;
    }
}
