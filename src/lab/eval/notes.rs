//! What a reader must know beside a report's table, in the same sentences for the page and the command.

use super::learning::Groups;
use super::table::{number, pass_rates};
use super::{Counts, Report};
use crate::engine::{counted, with_commas};
use crate::lab::player::{BASELINE_EPISODES, Cause, Failure, Scoring, SuccessRule};

/// Where the reader can change the scoring, as the end of a sentence.
pub struct Hints {
    pub success_rule: &'static str,
    pub exceptions: &'static str,
}

pub const EXCEPTIONS_WASTED: &str = "An exception in a step counted as a wasted turn, as if it had changed nothing.";

fn episodes(count: u64) -> String {
    counted(count as usize, "episode")
}

impl Report {
    /// All but the failures, which [`Counts::failure_lines`] has.
    pub fn notes(&self, scoring: &Scoring, hints: &Hints) -> Vec<String> {
        let mut notes: Vec<String> = self.success_note(&scoring.success, hints).into_iter().collect();
        notes.extend(self.differences.iter().filter_map(|pair| {
            let wins = pair.success_rate.filter(|wins| wins.gap < 0.0 && pair.mean_return.gap > 0.0)?;
            let doubt = if wins.is_beyond_noise { "" } else { ", though not by more than noise" };
            Some(format!("{} earns more than {1}, but {1} succeeds more often{doubt}.", pair.leader, pair.trailer))
        }));
        if self.differences.iter().any(|pair| !pair.is_paired) {
            notes.push("The players did not meet the same tasks, so they are compared without pairing.".into());
        }
        for counts in &self.counts {
            let pass_at_k = self.figures_of(&counts.policy).map(|own| &own.pass_at_k).filter(|all| !all.is_empty());
            notes.extend(pass_at_k.map(|all| format!("{}: {}.", counts.policy, pass_rates(all))));
            notes.extend(counts.notes());
        }
        notes.extend(scoring.exceptions_waste_turns.then(|| EXCEPTIONS_WASTED.into()));
        notes
    }

    fn success_note(&self, rule: &SuccessRule, Hints { success_rule: how, .. }: &Hints) -> Option<String> {
        let has_rate = self.policies.first()?.success_rate.is_some();
        Some(match rule {
            SuccessRule::AsTold if has_rate => return None,
            _ if has_rate => format!("A success is an episode with {rule}."),
            SuccessRule::AsTold if self.has_success_field => format!(
                "There is no success rate, since the field success may only mean that an action ran. If it means a win, \
                 give success as the rule {how}."
            ),
            SuccessRule::AsTold => format!(
                "There is no success rate, since the environment does not say what a win is. Give a field's name or \
                 return>=X as the rule {how}."
            ),
            _ => format!("There is no success rate, since no last observation has a field that decides {rule}."),
        })
    }
}

impl Counts {
    fn notes(&self) -> Vec<String> {
        let (name, mut notes) = (&self.policy, Vec::new());
        if self.gave_up > 0 {
            let floor = self.floor.map(|floor| {
                format!(
                    " Each got at most {}, the lowest return of {BASELINE_EPISODES} random episodes.",
                    number(floor, 6)
                )
            });
            notes.push(format!("{name} gave up {}.{}", episodes(self.gave_up), floor.unwrap_or_default()));
        }
        if self.wasted_turns > 0 {
            let first =
                self.first_refusal.as_ref().map(|first| format!(" The first was in {}.", first.trim_end_matches('.')));
            notes.push(format!(
                "{name} wasted {}.{}",
                counted(self.wasted_turns as usize, "turn"),
                first.unwrap_or_default()
            ));
        }
        if self.cut_off > 0 {
            notes.push(format!("The step limit cut off {} of {name}.", episodes(self.cut_off)));
        }
        if self.null_rewards > 0 {
            let steps = counted(self.null_rewards as usize, "step");
            notes.push(format!("{steps} of {name} had a null reward, as NaN arrives too, and paid nothing."));
        }
        if self.learning.groups != Groups::None {
            notes.push(format!("Is there anything to learn from {name}? Its intervals treat the example as the unit."));
            notes.extend(self.learning.findings().iter().map(|finding| format!("- {}", finding.line())));
        }
        notes
    }

    /// Such as `92 of 100`.
    pub fn scored_share(&self) -> String {
        format!("{} of {}", with_commas(self.scored), with_commas(self.planned))
    }

    /// A heading and then a line for each cause, or nothing if no rollout failed. `advice` is a sentence about a cause.
    pub fn failure_lines(&self, hints: &Hints, advice: &dyn Fn(&Failure) -> String) -> Vec<String> {
        if self.failures.is_empty() {
            return Vec::new();
        }
        let unplayed = match self.not_started() {
            count if count > 0 && self.stop.is_some() => {
                format!(", and it stopped with {} not started", with_commas(count))
            }
            _ => String::new(),
        };
        let heading = format!(
            "{}: {} scored, since {} failed{unplayed}",
            self.policy,
            self.scored_share(),
            with_commas(self.errors())
        );
        let line = |(count, first): &(u64, Failure)| {
            let advice = match first.cause {
                Cause::Exception => format!("If that is how it refuses an illegal move, {}.", hints.exceptions),
                _ => advice(first),
            };
            let (cause, message) = (first.cause.name().replace('_', " "), first.message.trim_end_matches('.'));
            format!("{} ({cause}): {message}. {advice}", with_commas(*count)).trim_end().to_owned()
        };
        [heading].into_iter().chain(self.failures.iter().map(line)).collect()
    }
}

/// What the intervals of an environment that runs elsewhere hold for, if tasks came up again and again.
pub fn scope_of_tasks(distinct: u64, examples: u64, heeds_seed: bool) -> Option<String> {
    if distinct < examples && !heeds_seed {
        Some(format!(
            "Only {} came up. The seed is ignored, so each session may have started the same list of tasks again. To \
             meet more of them, allow the server one session, or have it draw its task from the seed.",
            counted(distinct as usize, "distinct task")
        ))
    } else if distinct == 1 && examples > 1 {
        Some(
            "There is one task: every episode began with the same observation. Unless the environment hides what differs, \
             the intervals hold for that task alone."
                .into(),
        )
    } else if distinct < examples {
        Some(format!(
            "Tasks came up more than once, and {} were distinct. The intervals hold for tasks as this environment draws \
             them, and say nothing of others.",
            with_commas(distinct)
        ))
    } else {
        None
    }
}
