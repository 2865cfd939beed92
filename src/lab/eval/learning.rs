//! Whether training has anything to learn from one player's rollouts, for a live run and a saved one alike.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::exact_sum::ExactSum;
use super::sample::Sample;
use crate::engine::rounded;
use crate::lab::player::Scored;

const MOST_PARTS: usize = 32;

/// The scored rollouts of one example.
#[derive(Clone, Default)]
pub struct Group {
    pub example: u64,
    /// By their number within the example.
    pub rollouts: BTreeMap<u64, Scored>,
}

/// How GRPO would weigh a group's rollouts.
pub struct Advantages {
    pub mean: f64,
    pub deviation: f64,
    /// In the order of the group's rollouts.
    pub each: Vec<f64>,
}

#[derive(Clone, Default, PartialEq, Debug, Serialize, Deserialize)]
pub struct Learning {
    pub groups: Groups,
    /// `None` if nothing says what a success is.
    pub outcomes: Option<Outcomes>,
    pub parts: Vec<Part>,
}

/// The examples of which a player has several scores.
#[derive(Clone, Default, PartialEq, Debug, Serialize, Deserialize)]
pub enum Groups {
    #[default]
    None,
    /// The rollouts of an example did not all meet one task, so nothing is said of them as a group.
    OfMixedTasks,
    /// They are in the order of their examples.
    OfOneTask(Vec<GroupSummary>),
}

#[derive(Clone, Copy, PartialEq, Debug, Serialize, Deserialize)]
pub struct GroupSummary {
    pub example: u64,
    pub rollouts: u64,
    pub wins: u64,
    /// Whether every rollout earned the same, so that none has an advantage.
    pub is_flat: bool,
    /// Whether some unsolved rollout earned at least as much as some solved one.
    pub pays_unsolved: bool,
}

/// The mean returns of the solved rollouts and of the others, where there are any.
#[derive(Clone, Copy, PartialEq, Debug, Serialize, Deserialize)]
pub struct Outcomes {
    pub solved: Option<f64>,
    pub unsolved: Option<f64>,
    /// If the return decides what is solved, it says nothing that solved rollouts earn more.
    pub is_judged_by_return: bool,
}

/// One number of a reward that is an object. A rollout that lacks it counts as 0.
#[derive(Clone, PartialEq, Debug, Serialize, Deserialize)]
pub struct Part {
    pub name: String,
    pub mean: f64,
    /// The number of groups whose rollouts differ in it, if there are groups.
    pub varies_in_groups: Option<u64>,
}

/// What only the whole run knows.
#[derive(Clone, Copy)]
pub struct Circumstances {
    pub heeds_seed: bool,
    pub has_verdicts: bool,
    pub is_judged_by_return: bool,
}

/// It comes out the same in whatever order the groups are added.
#[derive(Clone, Default)]
pub struct LearningTally {
    groups: Vec<GroupSummary>,
    has_mixed_tasks: bool,
    /// The number and the sum of the returns, of the unsolved rollouts and of the solved.
    returns: [(u64, ExactSum); 2],
    /// Each part's sum, and the number of groups in which it varies.
    parts: BTreeMap<String, (ExactSum, u64)>,
}

/// The entry of a reward's part. Of too many names the first by the alphabet stay, whatever order they come in.
pub fn part_entry<'a, T: Default>(parts: &'a mut BTreeMap<String, T>, name: &str) -> Option<&'a mut T> {
    if !parts.contains_key(name) {
        parts.insert(name.into(), T::default());
        if parts.len() > MOST_PARTS {
            parts.pop_last();
        }
    }
    parts.get_mut(name)
}

fn is_solved(scored: &Scored) -> bool {
    scored.score.is_solved == Some(true)
}

fn range(values: impl Iterator<Item = f64>) -> [f64; 2] {
    values.fold([f64::INFINITY, f64::NEG_INFINITY], |[least, most], value| [least.min(value), most.max(value)])
}

impl Group {
    pub(super) fn sample(&self) -> Option<Sample> {
        Sample::joined(&self.rollouts.values().map(Sample::of_one).collect::<Vec<_>>())
    }

    /// `None` unless it has several rollouts.
    pub fn summary(&self) -> Option<GroupSummary> {
        let Sample { rollouts, wins, is_flat, .. } = self.sample().filter(|sample| sample.rollouts > 1)?;
        let [[_, best_unsolved], [worst_solved, _]] = [false, true].map(|outcome| {
            range(self.rollouts.values().filter(|own| is_solved(own) == outcome).map(|own| own.score.total_reward))
        });
        let pays_unsolved = best_unsolved >= worst_solved;
        Some(GroupSummary { example: self.example, rollouts, wins, is_flat, pays_unsolved })
    }

    pub fn advantages(&self) -> Advantages {
        let mean = self.sample().map_or(0.0, |sample| sample.mean);
        // Halves of finite numbers have a finite difference.
        let half_gaps = || self.rollouts.values().map(|own| own.score.total_reward / 2.0 - mean / 2.0);
        let root = (self.rollouts.len() as f64).sqrt();
        let half_deviation = half_gaps().map(|gap| gap / root).fold(0.0, libm::hypot);
        let advantage = |gap: f64| if half_deviation > 0.0 { rounded(gap / half_deviation) } else { 0.0 };
        Advantages { mean, deviation: 2.0 * half_deviation, each: half_gaps().map(advantage).collect() }
    }
}

impl GroupSummary {
    pub fn is_always_solved(&self) -> bool {
        self.wins == self.rollouts
    }

    pub fn is_never_solved(&self) -> bool {
        self.wins == 0
    }
}

impl LearningTally {
    pub fn add(&mut self, group: &Group) {
        self.groups.extend(group.summary());
        self.has_mixed_tasks |= group.sample().is_some_and(|sample| !sample.has_one_task);
        for scored in group.rollouts.values() {
            let (count, sum) = &mut self.returns[usize::from(is_solved(scored))];
            *count += 1;
            sum.add(scored.score.total_reward);
        }
        let names: BTreeSet<&String> = group.rollouts.values().flat_map(|own| &own.parts).map(|part| &part.0).collect();
        for name in names {
            let Some((sum, varying)) = part_entry(&mut self.parts, name) else { continue };
            let of_rollout = |own: &Scored| own.parts.iter().find(|part| part.0 == *name).map_or(0.0, |part| part.1);
            let paid = || group.rollouts.values().map(of_rollout);
            paid().for_each(|paid| sum.add(paid));
            // A part is summed over the steps, so equal ones may differ in their last bits.
            let [least, most] = range(paid());
            *varying += u64::from(most - least > 1e-12 * most.abs());
        }
    }

    pub fn figures(&self, Circumstances { heeds_seed, has_verdicts, is_judged_by_return }: Circumstances) -> Learning {
        let mut all = self.groups.clone();
        all.sort_by_key(|group| group.example);
        let groups = if all.is_empty() {
            Groups::None
        } else if self.has_mixed_tasks || !heeds_seed {
            Groups::OfMixedTasks
        } else {
            Groups::OfOneTask(all)
        };
        let scored: u64 = self.returns.iter().map(|(count, _)| count).sum();
        let mean = |sum: &ExactSum, count| sum.mean(count).clamp(f64::MIN, f64::MAX);
        let [unsolved, solved] = self.returns.each_ref().map(|(count, sum)| (*count > 0).then(|| mean(sum, *count)));
        let part = |(name, (sum, varying)): (&String, &(ExactSum, u64))| Part {
            name: name.clone(),
            mean: mean(sum, scored),
            varies_in_groups: groups.all().map(|_| *varying),
        };
        Learning {
            outcomes: (has_verdicts && scored > 0).then_some(Outcomes { solved, unsolved, is_judged_by_return }),
            parts: self.parts.iter().map(part).collect(),
            groups,
        }
    }
}

impl Groups {
    /// `None` if nothing can be said of groups.
    pub fn all(&self) -> Option<&[GroupSummary]> {
        if let Self::OfOneTask(all) = self { Some(all) } else { None }
    }
}
