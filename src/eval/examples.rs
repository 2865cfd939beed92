//! A player's rollouts, grouped by example. Rollouts of one example tend to end alike, so the example is the unit of
//! every interval. docs/models.md gives the method.

use std::collections::BTreeMap;

use super::Estimate;
use super::statistics::{grouped_rate_interval, mean_interval, noise, pass_at, rate_gap_interval, t_quantile};
use crate::engine::rounded;
use crate::json::Object;

/// The totals of one example's rollouts.
#[derive(Clone, Copy, Default)]
pub struct Example {
    pub rollouts: u64,
    pub wins: u64,
    pub returns: f64,
    squared_returns: f64,
    /// How many of the returns were not simply 1 for a win and 0 otherwise.
    graded_returns: u64,
}

#[derive(Clone, Default)]
pub struct Examples(pub BTreeMap<u64, Example>);

/// The mean gap between two players over the same examples.
#[derive(Clone, Copy)]
pub struct PairedGap {
    pub estimate: Estimate,
    /// The gap that luck alone can make.
    pub noise: f64,
}

impl Example {
    pub fn add(&mut self, total_reward: f64, is_solved: bool) {
        self.rollouts += 1;
        self.wins += u64::from(is_solved);
        self.returns += total_reward;
        self.squared_returns += total_reward * total_reward;
        self.graded_returns += u64::from(total_reward != f64::from(is_solved));
    }

    pub fn mean_return(&self) -> f64 {
        rounded(self.returns / self.rollouts as f64)
    }

    pub fn success_rate(&self) -> f64 {
        self.wins as f64 / self.rollouts as f64
    }
}

impl Examples {
    pub fn add(&mut self, example: u64, total_reward: f64, is_solved: bool) {
        self.0.entry(example).or_default().add(total_reward, is_solved);
    }

    pub fn count(&self) -> u64 {
        self.0.len() as u64
    }

    pub fn rollouts(&self) -> u64 {
        self.0.values().map(|example| example.rollouts).sum()
    }

    pub fn success(&self) -> Estimate {
        let (value, variance) = self.mean_and_variance(|example| example.wins as f64);
        Estimate { value, interval: grouped_rate_interval(value, variance, self.count(), self.rollouts()) }
    }

    /// The interval is never narrower than if the rollouts were independent.
    pub fn total_reward(&self) -> Estimate {
        if self.is_return_the_win() {
            return self.success();
        }
        let (mean, variance) = self.mean_and_variance(|example| example.returns);
        let spread = rounded(self.mean_and_variance(|example| example.squared_returns).0 - mean * mean).max(0.0);
        let variance = variance.max(spread / (self.rollouts() - 1).max(1) as f64);
        let reach = if spread == 0.0 { 0.0 } else { t_quantile((self.count() - 1).max(1)) * variance.sqrt() };
        Estimate { value: rounded(mean), interval: [rounded(mean - reach), rounded(mean + reach)] }
    }

    /// For some values of k, the chance that at least one of k rollouts solves an example. An example with fewer than
    /// k rollouts is left out of that figure.
    pub fn pass_at_k(&self) -> Object {
        let most = self.0.values().map(|example| example.rollouts).max().unwrap_or(0);
        let usual = (1..=most).filter(|&k| k <= 5 || k == 10 || k.is_power_of_two() || k == most);
        let mean = |k| {
            let enough = self.0.values().filter(|example| example.rollouts >= k);
            enough.clone().map(|example| pass_at(k, example.wins, example.rollouts)).sum::<f64>()
                / enough.count() as f64
        };
        usual.map(|k| (k.to_string(), rounded(mean(k)).into())).collect()
    }

    /// How much better these rollouts did than `other`, in return and in success. Both must cover the same examples.
    pub fn gaps_from(&self, other: &Self) -> [PairedGap; 2] {
        let paired = |measure: fn(&Example) -> f64, is_rate: bool| {
            let gaps = self.0.values().zip(other.0.values()).map(|(own, other)| rounded(measure(own) - measure(other)));
            let (sum, squares) = (gaps.clone().sum::<f64>(), gaps.clone().map(|gap| gap * gap).sum::<f64>());
            let (count, n) = (self.count(), self.count() as f64);
            let interval = if is_rate {
                rate_gap_interval(sum, squares, count)
            } else {
                mean_interval(sum / n, squares / n, count)
            };
            PairedGap {
                estimate: Estimate { value: rounded(sum / n), interval: interval.map(rounded) },
                noise: noise(squares, gaps.filter(|gap| *gap != 0.0).count() as u64, count),
            }
        };
        let is_return_a_rate = self.is_return_the_win() && other.is_return_the_win();
        [paired(Example::mean_return, is_return_a_rate), paired(Example::success_rate, true)]
    }

    fn is_return_the_win(&self) -> bool {
        self.0.values().all(|example| example.graded_returns == 0)
    }

    /// The mean for a rollout of what `total` sums up, and the variance of that mean with examples as clusters.
    fn mean_and_variance(&self, total: fn(&Example) -> f64) -> (f64, f64) {
        let (groups, rollouts) = (self.count() as f64, self.rollouts() as f64);
        let mean = self.0.values().map(total).sum::<f64>() / rollouts;
        let residuals = self.0.values().map(|example| (total(example) - example.rollouts as f64 * mean).powi(2));
        (mean, residuals.sum::<f64>() / (rollouts * rollouts) * groups / (groups - 1.0).max(1.0))
    }
}

impl PairedGap {
    pub fn is_beyond_noise(&self) -> bool {
        let Estimate { value, interval: [low, high] } = self.estimate;
        self.noise > 0.0 && value.abs() > self.noise && (low > 0.0 || high < 0.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::Stream;
    use crate::eval::statistics::rate_interval;

    fn examples(wins: &[u64], rollouts: u64) -> Examples {
        let mut all = Examples::default();
        for (example, &wins) in (0..).zip(wins) {
            (0..rollouts).for_each(|rollout| all.add(example, if rollout < wins { 1.0 } else { -1.0 }, rollout < wins));
        }
        all
    }

    #[test]
    fn repeating_rollouts_that_always_end_alike_adds_no_certainty() {
        let (once, often) = (examples(&[1, 0, 1, 0, 0, 1], 1), examples(&[8, 0, 8, 0, 0, 8], 8));
        assert_eq!(often.success().interval, rate_interval(3, 6));
        assert_eq!(often.total_reward().interval, once.total_reward().interval);
        assert_eq!(examples(&[8, 8], 8).success().interval, rate_interval(2, 2));
    }

    /// With 1 win in 4, two draws both lose in 3 of the 6 pairs. With 2 wins, they do in 1 of 6.
    #[test]
    fn pass_at_k_counts_the_draws_without_a_win() {
        let figures = examples(&[0, 1, 2, 4], 4).pass_at_k();
        let expected = [7.0 / 16.0, (0.5 + 5.0 / 6.0 + 1.0) / 4.0, (0.75 + 2.0) / 4.0, 0.75].map(rounded);
        assert_eq!(figures.values().map(|figure| figure.as_f64().unwrap()).collect::<Vec<_>>(), expected);
    }

    /// Each example has its own chance of success, so its rollouts go together. Both players' chances average a half.
    #[test]
    fn intervals_hold_the_truth_about_95_times_in_100() {
        let mut stream = Stream::for_learner(1);
        for (count, sharpness) in [(5, 1.0), (20, 1.0), (20, 10.0), (60, 0.1)] {
            let mut held = [0; 4];
            for _ in 0..1000 {
                let mut players = [Examples::default(), Examples::default()];
                for example in 0..count {
                    for player in &mut players {
                        let chance = 0.5 + (stream.fraction() - 0.5) * sharpness;
                        for is_won in [(); 8].map(|()| stream.fraction() < chance) {
                            player.add(example, if is_won { 1.0 } else { -1.0 }, is_won);
                        }
                    }
                }
                let [returns, wins] = players[0].gaps_from(&players[1]).map(|gap| gap.estimate);
                let truths =
                    [(players[0].success(), 0.5), (players[0].total_reward(), 0.0), (returns, 0.0), (wins, 0.0)];
                for (held, (Estimate { interval: [low, high], .. }, truth)) in held.iter_mut().zip(truths) {
                    *held += u32::from((low..=high).contains(&truth));
                }
            }
            assert!(held.iter().all(|held| *held >= 925), "{count} examples: {held:?}");
            assert!(count < 20 || held.iter().all(|held| *held <= 990), "{count} examples: {held:?}");
        }
    }
}
