//! What an evaluation found. `eval --json` prints it, and the page's worker sends it.

use serde::{Deserialize, Serialize};

use super::Examples;
use super::histogram::{Bars, Histogram};
use super::statistics::{mean_interval, noise, rate_interval};
use super::tally::{PlayerTally, Tally, pairs};
use crate::json::Object;

#[derive(Clone, Default, PartialEq, Debug, Serialize, Deserialize)]
pub struct Report {
    pub policies: Vec<PolicyReport>,
    /// A comparison of each pair of policies.
    pub differences: Vec<Difference>,
    /// The bars that each policy's `return_counts` fills.
    pub return_bars: Bars,
    /// What the intervals cover, where the episodes come from a list.
    pub interval_scope: Option<String>,
}

#[derive(Clone, Default, PartialEq, Debug, Serialize, Deserialize)]
pub struct PolicyReport {
    pub policy: String,
    pub episodes: u64,
    pub steps: u64,
    pub success_rate: f64,
    pub success_rate_interval: [f64; 2],
    pub mean_return: f64,
    pub mean_return_interval: [f64; 2],
    pub min_return: f64,
    pub max_return: f64,
    pub mean_steps: f64,
    /// Each metric's mean over all episodes.
    pub metrics: Object,
    /// The means over solved episodes, of the metrics that count only there. Null if none was solved.
    pub metrics_when_solved: Object,
    pub return_counts: Vec<u64>,
    /// How many runs of 100 episodes in a row had no win, one win, and so on.
    pub hundreds_by_wins: Vec<u64>,
    pub best_episode: u64,
    pub worst_episode: u64,
    pub first_failed_episode: Option<u64>,
    /// Where an example has several rollouts, the chance that at least one of k succeeds, by k.
    #[serde(default, skip_serializing_if = "Object::is_empty")]
    pub pass_at_k: Object,
}

#[derive(Clone, PartialEq, Debug, Serialize, Deserialize)]
pub struct Difference {
    /// The policy with the higher mean return.
    pub leader: String,
    pub trailer: String,
    pub mean_return: Gap,
    pub success_rate: Gap,
}

#[derive(Clone, Copy, PartialEq, Debug, Serialize, Deserialize)]
pub struct Gap {
    pub gap: f64,
    pub noise: f64,
    pub is_beyond_noise: bool,
}

/// A figure and its 95% interval.
#[derive(Clone, Copy)]
pub struct Estimate {
    pub value: f64,
    pub interval: [f64; 2],
}

impl Report {
    /// The report is empty until an episode has been played.
    pub fn new<'a>(tally: &Tally, names: impl Iterator<Item = &'a str>) -> Self {
        if tally.episodes == 0 {
            return Self::default();
        }
        let histograms: Vec<&Histogram> = tally.players.iter().map(|player| &player.histogram).collect();
        let (return_bars, heights) = Histogram::chart(&histograms);
        let policies: Vec<PolicyReport> = (names.zip(&tally.players).zip(heights))
            .map(|((name, player), return_counts)| PolicyReport {
                policy: name.into(),
                return_counts,
                ..PolicyReport::new(player, tally)
            })
            .collect();

        let differences = pairs(policies.len()).zip(&tally.gaps).map(|((first, second), gaps)| {
            let (first, second) = (&policies[first], &policies[second]);
            let (leader, trailer) =
                if first.mean_return > second.mean_return { (first, second) } else { (second, first) };
            let return_noise = noise(gaps.squared_return_gaps.value(), gaps.differing_returns, tally.episodes);
            let win_noise = noise(gaps.differing_wins as f64, gaps.differing_wins, tally.episodes);
            Difference {
                leader: leader.policy.clone(),
                trailer: trailer.policy.clone(),
                mean_return: Gap::new(leader.mean_return - trailer.mean_return, return_noise),
                success_rate: Gap::new(leader.success_rate - trailer.success_rate, win_noise),
            }
        });
        Self { differences: differences.collect(), policies, return_bars, interval_scope: None }
    }

    /// Makes the example the unit of every interval and comparison. `players` has each player's rollouts.
    pub(super) fn group_by_example(&mut self, players: &[Examples]) {
        for (policy, examples) in self.policies.iter_mut().zip(players) {
            policy.success_rate_interval = examples.success().interval;
            policy.mean_return_interval = examples.total_reward().interval;
            policy.pass_at_k = examples.pass_at_k();
        }
        for (difference, (first, second)) in self.differences.iter_mut().zip(pairs(players.len())) {
            let [returns, wins] = players[first].gaps_from(&players[second]);
            difference.mean_return = Gap::new(difference.mean_return.gap, returns.noise);
            difference.success_rate = Gap::new(difference.success_rate.gap, wins.noise);
        }
    }

    pub fn episodes(&self) -> u64 {
        self.policies.first().map_or(0, |policy| policy.episodes)
    }

    /// Each policy against the next best by mean return, from the top down.
    pub fn ranking(&self) -> Vec<&Difference> {
        let lead_count = |name: &str| self.differences.iter().filter(|difference| difference.leader == name).count();
        let between_neighbours = |rank| {
            let mut differences = self.differences.iter();
            differences.find(|pair| lead_count(&pair.leader) == rank && lead_count(&pair.trailer) == rank - 1)
        };
        (1..self.policies.len()).rev().filter_map(between_neighbours).collect()
    }
}

impl Gap {
    fn new(gap: f64, noise: f64) -> Self {
        Self { gap, noise, is_beyond_noise: noise > 0.0 && gap.abs() > noise }
    }
}

impl PolicyReport {
    fn new(player: &PlayerTally, tally: &Tally) -> Self {
        let (episodes, count) = (tally.episodes, tally.episodes as f64);
        let ((max_return, best_episode), (min_return, worst_episode)) =
            (player.best.unwrap_or_default(), player.worst.unwrap_or_default());
        let (success_rate, success_rate_interval) = (player.wins as f64 / count, rate_interval(player.wins, episodes));
        let mean_return = (player.returns.value() / count).clamp(min_return, max_return);
        let mean_square = player.squared_returns.value() / count;
        // Where the return is just the win, Wilson's interval is used: Student's would claim certainty if none was won.
        let counts_wins = min_return >= 0.0 && max_return <= 1.0 && [mean_return, mean_square] == [success_rate; 2];
        let mean_return_interval = match () {
            () if counts_wins => success_rate_interval,
            () if min_return == max_return => [mean_return; 2],
            () => mean_interval(mean_return, mean_square, episodes),
        };

        let own_means = player
            .metrics
            .iter()
            .map(|(name, [unsolved, solved])| (*name, (unsolved.value() + solved.value()) / count));
        let means = [("reward", mean_return), ("solved", success_rate)].into_iter().chain(own_means);
        let solved_only = player.metrics.iter().filter(|(name, _)| tally.solved_only_metrics.contains(name));
        let when_solved = solved_only.map(|(name, [_, solved])| {
            (name.to_string(), (player.wins > 0).then(|| solved.value() / player.wins as f64).into())
        });
        Self {
            episodes,
            steps: player.steps,
            success_rate,
            success_rate_interval,
            mean_return,
            mean_return_interval,
            min_return,
            max_return,
            mean_steps: player.steps as f64 / count,
            metrics: means.map(|(name, mean)| (name.to_owned(), mean.into())).collect(),
            metrics_when_solved: when_solved.collect(),
            hundreds_by_wins: player.batches_by_wins.clone(),
            best_episode,
            worst_episode,
            first_failed_episode: player.first_failure,
            ..Self::default()
        }
    }

    pub fn success(&self) -> Estimate {
        Estimate { value: self.success_rate, interval: self.success_rate_interval }
    }

    pub fn total_reward(&self) -> Estimate {
        Estimate { value: self.mean_return, interval: self.mean_return_interval }
    }

    /// The names of the environment's own metrics, each with whether people should see it for solved episodes only.
    pub fn own_metrics(&self) -> impl Iterator<Item = (&str, bool)> {
        self.metrics.keys().skip(2).map(|name| (name.as_str(), self.metrics_when_solved.contains_key(name)))
    }

    /// A metric's mean as people should see it, or `None` if this player has no such figure.
    pub fn shown_mean(&self, name: &str) -> Option<f64> {
        self.metrics_when_solved.get(name).or(self.metrics.get(name))?.as_f64()
    }
}
