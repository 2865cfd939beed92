//! What there is to learn, in the same sentences for the page and the commands, and as JSON.

use serde_json::json;

use super::learning::{GroupSummary, Groups, Learning, Outcomes, Part};
use super::number;
use crate::engine::json::{Object, members};
use crate::engine::{counted, decimal, excerpt, with_commas};

const MOST_NAMED_EXAMPLES: usize = 8;

pub struct Finding {
    pub claim: String,
    pub detail: String,
    /// Whether it would spoil training.
    pub is_warning: bool,
}

impl Finding {
    fn new(claim: impl Into<String>, detail: impl Into<String>) -> Self {
        Self { claim: claim.into(), detail: detail.into(), is_warning: false }
    }

    pub fn line(&self) -> String {
        format!("{} {}", self.claim, self.detail).trim_end().into()
    }
}

/// Such as `examples 0, 3 and 2 more`.
fn named(examples: &[u64]) -> String {
    let (first, rest) = examples.split_at(examples.len().min(MOST_NAMED_EXAMPLES));
    let first: Vec<String> = first.iter().map(u64::to_string).collect();
    let more = if rest.is_empty() { String::new() } else { format!(" and {} more", with_commas(rest.len() as u64)) };
    format!("{} {}{more}", if examples.len() == 1 { "example" } else { "examples" }, first.join(", "))
}

/// Such as `3 of 8 groups`.
fn among(count: usize, all: usize, noun: &str) -> String {
    format!("{} of {}", with_commas(count as u64), counted(all, noun))
}

/// Such as `3 of 8 groups are`.
fn subject(count: usize, all: usize, noun: &str) -> String {
    format!("{} {}", among(count, all, noun), if count == 1 { "is" } else { "are" })
}

impl Learning {
    pub fn findings(&self) -> Vec<Finding> {
        [Some(self.of_advantage()), self.of_solving(), self.of_pay(), self.of_parts()].into_iter().flatten().collect()
    }

    /// A figure that is withheld is null.
    pub fn to_json(&self) -> Object {
        let (count, flat) = (self.groups.all().map(<[_]>::len), self.examples(|group| group.is_flat));
        let flat_count = flat.as_ref().map(Vec::len);
        let [always, never] = self.always_and_never().map_or([None, None], |both| both.map(Some));
        let (with_both, paying) = self.contested().unzip();
        members(json!({
            "groups": count,
            "flat_groups": flat_count,
            "flat_share": flat_count.zip(count).map(|(flat, count)| flat as f64 / count as f64),
            "flat_examples": flat,
            "always_solved": always,
            "never_solved": never,
            "mean_return_solved": self.outcomes.and_then(|outcomes| outcomes.solved),
            "mean_return_unsolved": self.outcomes.and_then(|outcomes| outcomes.unsolved),
            "partly_solved_groups": with_both,
            "unsolved_earn_as_much": paying,
            "reward_parts": Some(&self.parts).filter(|parts| !parts.is_empty()),
        }))
    }

    fn examples(&self, is_wanted: fn(&GroupSummary) -> bool) -> Option<Vec<u64>> {
        Some(self.groups.all()?.iter().filter(|group| is_wanted(group)).map(|group| group.example).collect())
    }

    fn always_and_never(&self) -> Option<[Vec<u64>; 2]> {
        self.outcomes?;
        Some([self.examples(GroupSummary::is_always_solved)?, self.examples(GroupSummary::is_never_solved)?])
    }

    /// How many groups have both outcomes, and those of them in which an unsolved rollout earned as much.
    fn contested(&self) -> Option<(usize, Vec<u64>)> {
        self.outcomes.filter(|outcomes| !outcomes.is_judged_by_return)?;
        let with_both = self.examples(|group| !group.is_always_solved() && !group.is_never_solved())?;
        Some((with_both.len(), self.examples(|group| group.pays_unsolved)?))
    }

    fn of_advantage(&self) -> Finding {
        let all = match &self.groups {
            Groups::None => {
                return Finding::new(
                    "There are no groups.",
                    "No example has several scores. To get some, give eval -r 8.",
                );
            }
            Groups::OfMixedTasks => {
                return Finding::new(
                    "There are no groups, and no pass@k.",
                    "The seed does not fix the task, so the rollouts of one example may have met different ones.",
                );
            }
            Groups::OfOneTask(all) => all,
        };
        let flat = all.iter().filter(|group| group.is_flat).count();
        let claim = match flat {
            0 => return Finding::new("No group is flat.", "In each, some rollout earned more than another."),
            _ if flat == all.len() => "Every group is flat.".into(),
            _ => format!(
                "{} flat ({}%).",
                subject(flat, all.len(), "group"),
                decimal(100.0 * flat as f64 / all.len() as f64, 1)
            ),
        };
        let detail = "All of an example's rollouts earned the same, so none has an advantage to learn from.";
        Finding { is_warning: flat == all.len(), ..Finding::new(claim, detail) }
    }

    fn of_solving(&self) -> Option<Finding> {
        if self.outcomes.is_none() {
            return Some(Finding::new("It is not known what was solved.", "No rollout says whether it is a success."));
        }
        let [always, never] = self.always_and_never()?;
        let all = self.groups.all()?.len();
        if always.is_empty() && never.is_empty() {
            return Some(Finding::new("Every example is solved by some rollouts, and not by others.", ""));
        }
        let lists = [("always", "Always", always), ("never", "Never", never)];
        let written = |(how, heading, examples): (&str, &str, Vec<u64>)| {
            let claim = format!("{} {how} solved.", subject(examples.len(), all, "example"));
            (!examples.is_empty()).then(|| (claim, format!("{heading}: {}.", named(&examples))))
        };
        let (claims, details): (Vec<String>, Vec<String>) = lists.into_iter().filter_map(written).unzip();
        Some(Finding::new(claims.join(" "), details.join(" ")))
    }

    /// Tasks may pay differently, so only rollouts of one task decide which outcome earns more.
    fn of_pay(&self) -> Option<Finding> {
        let Outcomes { solved, unsolved, is_judged_by_return } = self.outcomes?;
        let [solved, unsolved] = [solved?, unsolved?].map(|mean| number(mean, 3));
        let means = format!("Solved rollouts earn {solved} on average, and unsolved ones {unsolved}.");
        Some(match self.contested() {
            _ if is_judged_by_return => Finding::new(means, "That follows from the rule, which judges by the return."),
            None | Some((0, _)) => Finding::new(means, "No group has both, so the gap may come from the tasks."),
            Some((with_both, paying)) if paying.is_empty() => {
                let groups = among(with_both, with_both, "group");
                Finding::new(format!("Solving pays more in {groups} with both outcomes."), means)
            }
            Some((with_both, paying)) => {
                let groups = among(paying.len(), with_both, "group");
                let claim =
                    format!("An unsolved rollout earns as much as a solved one in {groups} with both outcomes.");
                Finding { is_warning: true, ..Finding::new(claim, format!("See {}. {means}", named(&paying))) }
            }
        })
    }

    fn of_parts(&self) -> Option<Finding> {
        let written = |Part { name, mean, varies_in_groups }: &Part| {
            let varying = match varies_in_groups {
                None => String::new(),
                Some(0) => " and varies in no group".into(),
                Some(count) => format!(" and varies in {}", counted(*count as usize, "group")),
            };
            format!("{} averages {}{varying}", excerpt(name), number(*mean, 3))
        };
        let parts: Vec<String> = self.parts.iter().map(written).collect();
        let claim = format!("The reward has {}:", counted(parts.len(), "part"));
        (!parts.is_empty()).then(|| Finding::new(claim, parts.join("; ") + "."))
    }
}
