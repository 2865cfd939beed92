//! One player's rollouts of one example, and how two players' samples differ.

use super::exact_sum::{ExactSum, Moments};
use super::statistics::{Estimate, Evidence, mean_interval, rate_gap_interval};
use crate::lab::player::Scored;

#[derive(Clone, Copy)]
pub struct Sample {
    pub rollouts: u64,
    pub wins: u64,
    /// The mean return.
    pub mean: f64,
    /// Whether all the returns are equal, so that no rollout has an advantage over another.
    pub is_flat: bool,
    pub task: Option<u64>,
    pub has_one_task: bool,
}

/// How two players differed, example by example.
#[derive(Clone, Default)]
pub struct PairTally {
    /// The examples on which both have a score.
    pub shared: u64,
    pub met_other_tasks: bool,
    pub returns: Gaps,
    pub wins: Gaps,
}

#[derive(Clone, Default)]
pub struct Gaps {
    moments: Moments,
    differing: u64,
}

impl Sample {
    #[inline]
    pub fn of_one(Scored { score, task, .. }: &Scored) -> Self {
        let wins = (score.is_solved == Some(true)).into();
        Self { rollouts: 1, wins, mean: score.total_reward, is_flat: true, task: *task, has_one_task: true }
    }

    /// Joins samples of one rollout each. `None` if there is none.
    pub fn joined(all: &[Self]) -> Option<Self> {
        let [first, _, ..] = all else { return all.first().copied() };
        let (mut sum, rollouts) = (ExactSum::default(), all.len() as u64);
        for one in all {
            sum.add(one.mean);
        }
        let is_flat = all.iter().all(|one| one.mean == first.mean);
        Some(Self {
            rollouts,
            wins: all.iter().map(|one| one.wins).sum(),
            mean: if is_flat { first.mean } else { sum.mean(rollouts) },
            is_flat,
            task: first.task,
            has_one_task: all.iter().all(|one| one.task == first.task),
        })
    }

    #[inline]
    pub fn success_rate(&self) -> f64 {
        self.wins as f64 / self.rollouts as f64
    }
}

impl PairTally {
    #[inline]
    pub fn add(&mut self, first: &Sample, second: &Sample) {
        self.shared += 1;
        self.met_other_tasks |= !(first.has_one_task && second.has_one_task && first.task == second.task);
        self.returns.add(first.mean - second.mean);
        self.wins.add(first.success_rate() - second.success_rate());
    }

    pub fn merge(&mut self, other: &Self) {
        self.shared += other.shared;
        self.met_other_tasks |= other.met_other_tasks;
        for (own, other) in [(&mut self.returns, &other.returns), (&mut self.wins, &other.wins)] {
            own.moments.merge(&other.moments);
            own.differing += other.differing;
        }
    }
}

impl Gaps {
    #[inline]
    fn add(&mut self, gap: f64) {
        if gap != 0.0 {
            self.moments.add(gap.clamp(f64::MIN, f64::MAX));
            self.differing += 1;
        }
    }

    pub fn evidence(&self, count: u64) -> Evidence {
        Evidence::paired(self.moments.sum.mean(count), self.moments.root_of_squares(count as f64), self.differing)
    }

    /// The mean gap with its interval. `width` is the distance between the two values that the measure takes, if it takes
    /// only two.
    pub fn estimate(&self, count: u64, width: Option<f64>) -> Estimate {
        let value = self.moments.sum.mean(count);
        let Some(width) = width.filter(|width| width.is_finite()) else {
            return Estimate { value, interval: mean_interval(value, self.moments.standard_error(count), count) };
        };
        let squares = self.moments.root_of_squares(width).powi(2);
        let sum = (value / width).clamp(-1.0, 1.0) * count as f64;
        Estimate { value, interval: rate_gap_interval(sum, squares, count).map(|end| end * width) }
    }
}
