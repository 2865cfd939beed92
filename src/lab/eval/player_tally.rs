//! One player's totals.

use std::collections::{BTreeMap, HashSet};

use super::exact_sum::{ExactSum, Moments};
use super::histogram::Histogram;
use super::learning::{LearningTally, part_entry};
use super::sample::Sample;
use super::statistics::{Estimate, grouped_rate_interval, mean_interval, pass_at, rate_interval};
use crate::engine::json::Object;
use crate::engine::rounded;
use crate::lab::player::{Failure, Scored};

/// The size of the small evaluations whose spread is shown. It matches the exercise in the OpenEnv course.
pub const BATCH: u64 = 100;
/// Fewer returns than this may take two values only because they are few.
const LEAST_FOR_TWO_VALUES: u64 = 5;

#[derive(Clone, Default)]
pub struct PlayerTally {
    /// The rollouts that have a score.
    pub scored: u64,
    pub steps: u64,
    pub wins: u64,
    /// Whether any rollout said if it was a success.
    pub has_verdicts: bool,
    returns: Moments,
    pub histogram: Histogram,
    /// Each metric's name, with its sums over unsolved and over solved episodes.
    pub metrics: Vec<(&'static str, [ExactSum; 2])>,
    pub best: Option<Extreme>,
    pub worst: Option<Extreme>,
    pub first_unsolved: Option<u64>,
    pub cut_off: u64,
    /// How many batches had no win, one win, and so on.
    pub batches_by_wins: Vec<u64>,
    open_batches: Vec<Batch>,
    pub mishaps: Mishaps,
    pub parts: BTreeMap<String, ExactSum>,
    pub tasks: HashSet<u64>,
    /// Its rollouts by example, if it plays each several times.
    pub groups: BTreeMap<u64, Sample>,
    pub learning: LearningTally,
}

/// What a policy that plays in a game's own types never meets.
#[derive(Clone, Default)]
pub struct Mishaps {
    /// By the name of their cause: how many rollouts failed, and the number and the failure of the first.
    pub failures: BTreeMap<&'static str, (u64, u64, Failure)>,
    pub gave_up: u64,
    pub floor: Option<f64>,
    pub wasted_turns: u64,
    pub first_refusal: Option<(u64, String)>,
    pub null_rewards: u64,
    pub has_success_field: bool,
}

/// The highest or the lowest return.
#[derive(Clone, Copy)]
pub struct Extreme {
    pub value: f64,
    /// The first rollout that had it, and how many did.
    pub first: u64,
    count: u64,
}

#[derive(Clone, Copy)]
struct Batch {
    number: u64,
    played: u64,
    wins: u64,
}

impl PlayerTally {
    #[inline]
    pub fn add(&mut self, number: u64, Scored { score, .. }: &Scored) {
        let (total, is_solved) = (score.total_reward, score.is_solved == Some(true));
        self.scored += 1;
        self.steps += u64::from(score.steps);
        self.wins += u64::from(is_solved);
        self.has_verdicts |= score.is_solved.is_some();
        self.cut_off += u64::from(score.is_cut_off);
        self.returns.add(total);
        self.histogram.add(total);
        for (position, &(name, value)) in score.metrics.iter().enumerate() {
            self.metric(position, name)[usize::from(is_solved)].add(value);
        }
        let extreme = Some(Extreme { value: total, first: number, count: 1 });
        self.note(extreme, extreme, (!is_solved).then_some(number));
        self.add_to_batch(Batch { number: number / BATCH, played: 1, wins: is_solved.into() });
    }

    /// Adds what [`PlayerTally::add`] leaves out.
    pub fn add_details(&mut self, number: u64, scored: &Scored) {
        let mishaps = &mut self.mishaps;
        mishaps.gave_up += u64::from(scored.gave_up);
        mishaps.floor = scored.floor.or(mishaps.floor);
        mishaps.wasted_turns += u64::from(scored.wasted_turns);
        mishaps.null_rewards += u64::from(scored.null_rewards);
        mishaps.has_success_field |= scored.has_success_field;
        let refusal = scored.first_refusal.clone().map(|refusal| (number, refusal));
        mishaps.first_refusal = mishaps.first_refusal.take().into_iter().chain(refusal).min();
        self.tasks.extend(scored.task);
        for (name, paid) in &scored.parts {
            if let Some(sum) = part_entry(&mut self.parts, name) {
                sum.add(*paid);
            }
        }
    }

    pub fn add_failure(&mut self, number: u64, failure: &Failure) {
        let known = self.mishaps.failures.entry(failure.cause.name()).or_insert_with(|| (0, number, failure.clone()));
        known.0 += 1;
        if number < known.1 {
            (known.1, known.2) = (number, failure.clone());
        }
    }

    /// `other` must have been filled by [`PlayerTally::add`] alone.
    pub fn merge(&mut self, other: &Self) {
        self.scored += other.scored;
        self.steps += other.steps;
        self.wins += other.wins;
        self.has_verdicts |= other.has_verdicts;
        self.cut_off += other.cut_off;
        self.returns.merge(&other.returns);
        self.histogram.merge(&other.histogram);
        for (position, (name, sums)) in other.metrics.iter().enumerate() {
            for (own, sum) in self.metric(position, name).iter_mut().zip(sums) {
                own.merge(sum);
            }
        }
        self.note(other.best, other.worst, other.first_unsolved);
        for (wins, &count) in other.batches_by_wins.iter().enumerate() {
            self.count_batches(wins, count);
        }
        for &batch in &other.open_batches {
            self.add_to_batch(batch);
        }
    }

    /// Every episode lists the same metrics in the same order.
    #[inline]
    fn metric(&mut self, position: usize, name: &'static str) -> &mut [ExactSum; 2] {
        if position == self.metrics.len() {
            self.add_metric(name);
        }
        &mut self.metrics[position].1
    }

    #[cold]
    fn add_metric(&mut self, name: &'static str) {
        self.metrics.push((name, Default::default()));
    }

    #[inline]
    fn note(&mut self, best: Option<Extreme>, worst: Option<Extreme>, unsolved: Option<u64>) {
        self.best = Extreme::outer(self.best, best, f64::gt);
        self.worst = Extreme::outer(self.worst, worst, f64::lt);
        self.first_unsolved =
            unsolved.filter(|&new| self.first_unsolved.is_none_or(|old| new < old)).or(self.first_unsolved);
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

impl Extreme {
    #[inline]
    fn outer(old: Option<Self>, new: Option<Self>, is_beyond: impl Fn(&f64, &f64) -> bool) -> Option<Self> {
        let (Some(old), Some(new)) = (old, new) else { return old.or(new) };
        if old.value == new.value {
            return Some(Self { first: old.first.min(new.first), count: old.count + new.count, ..old });
        }
        Some(if is_beyond(&new.value, &old.value) { new } else { old })
    }
}

// The figures, which need at least one score. Rollouts of one example tend to end alike, so where there are several, the
// example is the unit of every interval.
impl PlayerTally {
    /// The number of examples that have a score.
    pub fn examples(&self) -> u64 {
        if self.groups.is_empty() { self.scored } else { self.groups.len() as u64 }
    }

    pub fn range(&self) -> [f64; 2] {
        [self.worst, self.best].map(|extreme| extreme.map_or(0.0, |extreme| extreme.value))
    }

    pub fn success(&self) -> Estimate {
        let value = self.wins as f64 / self.scored as f64;
        Estimate { value, interval: self.share_interval(self.wins, &Sample::success_rate) }
    }

    /// `lowest` is the lowest return of any player.
    pub fn total_reward(&self, lowest: f64) -> Estimate {
        let [least, most] = self.range();
        let value = self.returns.sum.mean(self.scored).clamp(least, most);
        let Some([low, high]) = self.two_values(lowest) else {
            let error = self.returns.standard_error(self.scored).max(self.grouped_error(value, &|group| group.mean));
            return Estimate { value, interval: mean_interval(value, error, self.examples().max(self.scored.min(2))) };
        };
        let highs = self.best.filter(|best| best.value == high).map_or(0, |best| best.count);
        let shares = self.share_interval(highs, &|group| (group.mean / 2.0 - low / 2.0) / (high / 2.0 - low / 2.0));
        Estimate { value, interval: shares.map(|share| low * (1.0 - share) + high * share) }
    }

    /// The two values that its returns take, if they take no others. Student's interval is too narrow for those. A player
    /// that always got -1, 0 or 1 is taken to have had the luck of a game that is won or lost.
    pub fn two_values(&self, lowest: f64) -> Option<[f64; 2]> {
        let (worst, best) = (self.worst?, self.best?);
        let is_usual = |value: f64| [-1.0, 0.0, 1.0].contains(&value);
        if worst.value == best.value {
            let low = if best.value == -1.0 || (best.value == 1.0 && lowest == -1.0) { -1.0 } else { 0.0 };
            return is_usual(best.value).then_some([low, 1.0]);
        }
        let is_telling = self.scored >= LEAST_FOR_TWO_VALUES || (is_usual(worst.value) && is_usual(best.value));
        (worst.count + best.count == self.scored && is_telling).then_some([worst.value, best.value])
    }

    /// For some values of k, the chance that at least one of k rollouts solves an example. An example with fewer than
    /// k rollouts is left out of that figure.
    pub fn pass_at_k(&self) -> Object {
        let most = self.groups.values().map(|group| group.rollouts).max().unwrap_or(0);
        let usual = (1..=most).filter(|&k| k <= 5 || k == 10 || k.is_power_of_two() || k == most);
        let mean = |k| {
            let enough = self.groups.values().filter(|group| group.rollouts >= k);
            enough.clone().map(|group| pass_at(k, group.wins, group.rollouts)).sum::<f64>() / enough.count() as f64
        };
        usual.map(|k| (k.to_string(), rounded(mean(k)).into())).collect()
    }

    /// The interval for the share of rollouts that `count` makes. `share_of` gives that share within one example.
    fn share_interval(&self, count: u64, share_of: &dyn Fn(&Sample) -> f64) -> [f64; 2] {
        if self.groups.is_empty() {
            return rate_interval(count, self.scored);
        }
        let share = count as f64 / self.scored as f64;
        grouped_rate_interval(share, self.grouped_error(share, share_of).powi(2), self.examples(), self.scored)
    }

    /// The standard error of `mean`, with the examples as clusters.
    fn grouped_error(&self, mean: f64, mean_of: &dyn Fn(&Sample) -> f64) -> f64 {
        let residual =
            |group: &Sample| (mean_of(group) / 2.0 - mean / 2.0) * (group.rollouts as f64 / self.scored as f64);
        let groups = self.groups.len() as f64;
        2.0 * self.groups.values().map(residual).fold(0.0, libm::hypot) * (groups / (groups - 1.0).max(1.0)).sqrt()
    }
}
