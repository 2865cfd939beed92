//! What an evaluation found. `eval --json` prints it, and the page's worker sends it.

use std::cmp::Reverse;
use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use super::histogram::{Bars, Histogram};
use super::learning::{Circumstances, Learning};
use super::player_tally::PlayerTally;
use super::statistics::{Estimate, Evidence, noise_of_each};
use super::tally::{Seat, Tally, pairs};
use crate::engine::json::Object;
use crate::envs::registry::Task;
use crate::lab::player::Failure;

#[derive(Clone, Default, PartialEq, Debug, Serialize, Deserialize)]
pub struct Report {
    /// What became of each player's rollouts.
    pub counts: Vec<Counts>,
    /// The figures of each player that has a score.
    pub policies: Vec<PolicyReport>,
    /// A comparison of each pair of those.
    pub differences: Vec<Difference>,
    /// The bars that each policy's `return_counts` fills.
    pub return_bars: Bars,
    /// What the intervals cover, where that is less than it seems.
    pub interval_scope: Option<String>,
    /// How many different first observations there were, in an environment that runs elsewhere.
    pub distinct_tasks: Option<u64>,
    /// Whether a last observation had a field called `success`.
    pub has_success_field: bool,
    #[serde(default)]
    pub tasks: Vec<TaskReport>,
}

/// The part of an evaluation that was played on one task.
#[derive(Clone, PartialEq, Debug, Serialize, Deserialize)]
pub struct TaskReport {
    pub name: String,
    pub split: Option<String>,
    /// One for each player.
    pub counts: Vec<Counts>,
    pub figures: Vec<Option<PolicyReport>>,
}

#[derive(Clone, Default, PartialEq, Debug, Serialize, Deserialize)]
pub struct Counts {
    pub policy: String,
    pub planned: u64,
    pub scored: u64,
    /// How many rollouts failed for each cause, with the first of them. The commonest cause comes first.
    pub failures: Vec<(u64, Failure)>,
    /// Why the player was stopped, if it was.
    pub stop: Option<Failure>,
    pub cut_off: u64,
    pub gave_up: u64,
    pub floor: Option<f64>,
    pub wasted_turns: u64,
    pub first_refusal: Option<String>,
    pub null_rewards: u64,
    /// It is empty unless the player has several rollouts of each example.
    #[serde(default)]
    pub learning: Learning,
}

#[derive(Clone, Default, PartialEq, Debug, Serialize, Deserialize)]
pub struct PolicyReport {
    pub policy: String,
    /// The rollouts that have a score.
    pub episodes: u64,
    pub steps: u64,
    /// `None` if nothing says what a success is.
    pub success_rate: Option<f64>,
    pub success_rate_interval: Option<[f64; 2]>,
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
    pub success_rate: Option<Gap>,
    /// Whether the two met the same tasks, and were compared episode by episode.
    pub is_paired: bool,
}

#[derive(Clone, Copy, PartialEq, Debug, Serialize, Deserialize)]
pub struct Gap {
    pub gap: f64,
    pub noise: f64,
    pub is_beyond_noise: bool,
}

impl Report {
    /// Each player was to play `examples` examples. `solved_only` names the metrics that mean nothing otherwise.
    pub fn new(tally: &Tally, examples: u64, solved_only: &[&str]) -> Self {
        let tally = &*tally.closed();
        let counts: Vec<Counts> =
            tally.seats.iter().zip(&tally.players).map(|(seat, own)| Counts::new(seat, own, tally, examples)).collect();
        let scorers: Vec<usize> = (0..counts.len()).filter(|&player| counts[player].scored > 0).collect();
        if scorers.is_empty() {
            return Self { counts, ..Self::default() };
        }
        let histograms: Vec<&Histogram> = scorers.iter().map(|&player| &tally.players[player].histogram).collect();
        let (return_bars, heights) = Histogram::chart(&histograms);
        let figures = |(&player, return_counts): (&usize, _)| PolicyReport {
            return_counts,
            ..PolicyReport::new(&tally.players[player], &counts[player], tally, solved_only)
        };
        let tasks: HashSet<&u64> = tally.players.iter().flat_map(|player| &player.tasks).collect();
        Self {
            policies: scorers.iter().zip(heights).map(figures).collect(),
            differences: differences(tally),
            return_bars,
            interval_scope: None,
            distinct_tasks: Some(tasks.len() as u64).filter(|count| *count > 0),
            has_success_field: tally.players.iter().any(|player| player.mishaps.has_success_field),
            tasks: Vec::new(),
            counts,
        }
    }

    /// The number of rollouts that the first player with a score has been scored on.
    pub fn episodes(&self) -> u64 {
        self.policies.first().map_or(0, |policy| policy.episodes)
    }

    /// Whether every player has played all its rollouts, well or badly.
    pub fn is_complete(&self) -> bool {
        !self.counts.is_empty() && self.counts.iter().all(|counts| counts.not_started() == 0)
    }

    pub fn figures_of(&self, name: &str) -> Option<&PolicyReport> {
        self.policies.iter().find(|policy| policy.policy == name)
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

impl TaskReport {
    /// `whole` is the tally of all the tasks, which says whether the environment names its wins.
    pub(super) fn new(task: &Task, own: &Tally, examples: u64, whole: &Tally) -> Self {
        let own = own.closed();
        let counts: Vec<Counts> = own
            .seats
            .iter()
            .zip(&own.players)
            .map(|(seat, player)| Counts::new(seat, player, whole, examples))
            .collect();
        let figures = |(player, counts): (&PlayerTally, &Counts)| {
            (player.scored > 0).then(|| PolicyReport::new(player, counts, whole, &[]))
        };
        Self {
            name: task.name.clone(),
            split: task.split.clone(),
            figures: own.players.iter().zip(&counts).map(figures).collect(),
            counts,
        }
    }
}

impl Tally {
    /// An environment may name only its wins, so one verdict is enough for the rest to count as losses.
    pub(super) fn has_verdicts(&self) -> bool {
        self.players.iter().any(|player| player.has_verdicts)
    }

    pub(super) fn lowest_return(&self) -> f64 {
        self.players.iter().filter_map(|player| Some(player.worst?.value)).fold(f64::INFINITY, f64::min)
    }
}

fn differences(tally: &Tally) -> Vec<Difference> {
    let (mut order, mut of_returns, mut of_wins) = (Vec::new(), Vec::new(), Vec::new());
    for (pair, (first, second)) in tally.pairs.iter().zip(pairs(tally.players.len())) {
        let both = [&tally.players[first], &tally.players[second]];
        let fewest = both[0].examples().min(both[1].examples());
        if fewest == 0 {
            continue;
        }
        let returns = both.map(|player| player.total_reward(tally.lowest_return()));
        let is_paired = tally.heeds_seed && pair.shared > 0 && !pair.met_other_tasks;
        let evidence = if is_paired {
            [pair.returns.evidence(pair.shared), pair.wins.evidence(pair.shared)]
        } else {
            [returns, both.map(PlayerTally::success)].map(|[one, other]| Evidence::unpaired(one, other, fewest))
        };
        let does_first_lead = returns[0].value > returns[1].value;
        let [in_return, in_wins] = if does_first_lead { evidence } else { evidence.map(Evidence::reversed) };
        order.push(if does_first_lead { (first, second, is_paired) } else { (second, first, is_paired) });
        of_returns.push(in_return);
        of_wins.push(in_wins);
    }
    let gaps = Gap::of_each(&of_returns).into_iter().zip(Gap::of_each(&of_wins));
    let difference = |((leader, trailer, is_paired), (returns, wins)): ((usize, usize, bool), (Gap, Gap))| Difference {
        leader: tally.seats[leader].name.clone(),
        trailer: tally.seats[trailer].name.clone(),
        // On the episodes that both finished, the leader may even be behind.
        mean_return: Gap { is_beyond_noise: returns.is_beyond_noise && returns.gap > 0.0, ..returns },
        success_rate: tally.has_verdicts().then_some(wins),
        is_paired,
    };
    order.into_iter().zip(gaps).map(difference).collect()
}

impl Gap {
    pub(super) fn of_each(all: &[Evidence]) -> Vec<Self> {
        let gap = |(Evidence { gap, .. }, noise): (&Evidence, f64)| Self {
            gap: *gap,
            noise,
            is_beyond_noise: gap.abs() > noise,
        };
        all.iter().zip(noise_of_each(all)).map(gap).collect()
    }
}

impl Counts {
    fn new(seat: &Seat, player: &PlayerTally, tally: &Tally, examples: u64) -> Self {
        let mishaps = &player.mishaps;
        let mut failures: Vec<_> = mishaps.failures.values().map(|(count, _, first)| (*count, first.clone())).collect();
        failures.sort_by_key(|(count, _)| Reverse(*count));
        let circumstances = Circumstances {
            heeds_seed: tally.heeds_seed,
            has_verdicts: tally.has_verdicts(),
            is_judged_by_return: tally.is_judged_by_return,
        };
        let place = |(number, refusal): &(u64, String)| format!("episode {}, {refusal}", number / seat.rollouts);
        Self {
            policy: seat.name.clone(),
            planned: examples * seat.rollouts,
            scored: player.scored,
            failures,
            stop: seat.stop.clone(),
            cut_off: player.cut_off,
            gave_up: mishaps.gave_up,
            floor: mishaps.floor,
            wasted_turns: mishaps.wasted_turns,
            first_refusal: mishaps.first_refusal.as_ref().map(place),
            null_rewards: mishaps.null_rewards,
            learning: player.learning.figures(circumstances),
        }
    }

    pub fn errors(&self) -> u64 {
        self.failures.iter().map(|(count, _)| count).sum()
    }

    pub fn finished(&self) -> u64 {
        self.scored + self.errors()
    }

    pub fn not_started(&self) -> u64 {
        self.planned.saturating_sub(self.finished())
    }
}

impl PolicyReport {
    fn new(player: &PlayerTally, counts: &Counts, tally: &Tally, solved_only: &[&str]) -> Self {
        let (episodes, [min_return, max_return]) = (player.scored, player.range());
        let (returns, success) =
            (player.total_reward(tally.lowest_return()), tally.has_verdicts().then(|| player.success()));
        let success_rate = success.map(|success| success.value);
        let mut metrics = Object::new();
        metrics.extend([("reward".into(), returns.value.into()), ("solved".into(), success_rate.into())]);
        let mut metrics_when_solved = Object::new();
        for (name, [unsolved, solved]) in &player.metrics {
            let mut all = unsolved.clone();
            all.merge(solved);
            metrics.insert(name.to_string(), all.mean(episodes).into());
            if solved_only.contains(name) {
                metrics_when_solved
                    .insert(name.to_string(), (player.wins > 0).then(|| solved.mean(player.wins)).into());
            }
        }
        metrics.extend(player.parts.iter().map(|(name, sum)| (name.clone(), sum.mean(episodes).into())));
        let has_pass_rates = success.is_some() && counts.learning.groups.all().is_some();
        Self {
            policy: counts.policy.clone(),
            episodes,
            steps: player.steps,
            success_rate,
            success_rate_interval: success.map(|success| success.interval),
            mean_return: returns.value,
            mean_return_interval: returns.interval,
            min_return,
            max_return,
            mean_steps: player.steps as f64 / episodes as f64,
            metrics,
            metrics_when_solved,
            return_counts: Vec::new(),
            hundreds_by_wins: success.map(|_| player.batches_by_wins.clone()).unwrap_or_default(),
            best_episode: player.best.map_or(0, |best| best.first),
            worst_episode: player.worst.map_or(0, |worst| worst.first),
            first_failed_episode: success.and(player.first_unsolved),
            pass_at_k: if has_pass_rates { player.pass_at_k() } else { Object::new() },
        }
    }

    pub fn success(&self) -> Option<Estimate> {
        Some(Estimate { value: self.success_rate?, interval: self.success_rate_interval? })
    }

    /// One return shows no spread, unless it is that of a win or a loss.
    pub fn return_interval(&self) -> Option<[f64; 2]> {
        Some(self.mean_return_interval).filter(|[low, high]| self.episodes > 1 || low < high)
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
