//! What a check found.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::probe::{Probe, Stop, unless_spent};
use super::trace::Trace;
use super::{CHECKS, Check, Finding, Rung, Tactic, Verdict};
use crate::engine::{Error, counted, decimal, excerpt, listed, rounded};
use crate::envs::registry::{Handle, Task};
use crate::files::documents::json_line;
use crate::lab::eval::{Cell, number};
use crate::record::{Record, as_stored};

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Report {
    /// Once it is finished, there is one for each check, in order, and one for each exploit.
    pub verdicts: Vec<(Check, Verdict)>,
    /// Why it could not be finished.
    #[serde(with = "as_stored")]
    pub lost: Option<Error>,
    #[serde(default)]
    pub tasks: Vec<TaskRow>,
    /// What each lazy player earns, the highest first.
    #[serde(default)]
    pub ladder: Vec<Rung>,
    /// How many seeds were reset, and how many different first observations they gave.
    #[serde(default)]
    pub distinct_tasks: Option<[usize; 2]>,
    steps: u32,
    seconds: f64,
}

/// What was played of one task.
#[derive(Clone, Serialize, Deserialize)]
pub struct TaskRow {
    pub name: String,
    pub split: Option<String>,
    pub episodes: usize,
    /// Over the episodes that ended.
    pub mean_return: Option<f64>,
    pub max_return: Option<f64>,
    /// The checks whose finding is an episode of this task.
    pub findings: Vec<String>,
}

impl Report {
    /// A check keeps its first verdict, unless that found nothing and this one does.
    pub(super) fn set(&mut self, check: Check, mut verdict: Verdict) {
        if let Verdict::Failed(finding) = &mut verdict {
            finding.is_warning |= check.is_minor();
            self.verdicts.retain(|(given, earlier)| *given != check || !matches!(earlier, Verdict::Passed));
        }
        if self.lacks(check) {
            self.verdicts.push((check, verdict));
        }
    }

    pub(super) fn lacks(&self, check: Check) -> bool {
        self.verdicts.iter().all(|(given, _)| *given != check)
    }

    /// A registered game's records replay without their results.
    pub(super) fn of_game(mut self, game: &Handle) -> Self {
        let findings = self.verdicts.iter_mut().filter_map(|(_, verdict)| {
            if let Verdict::Failed(finding) = verdict { Some(&mut **finding) } else { None }
        });
        let records =
            findings.flat_map(|Finding { record, other_record, .. }| [record].into_iter().chain(other_record));
        for record in records.chain(self.ladder.iter_mut().map(|rung| &mut rung.record)) {
            (record.results, record.env) = (None, game.clone());
        }
        self
    }

    /// Why the report says too little to be relied on, if it does.
    pub fn inconclusive(&self) -> Option<String> {
        let unmade =
            listed(self.verdicts.iter().filter(|(_, verdict)| verdict.is_spent()).map(|(check, _)| check.advice().id));
        let spent = (!unmade.is_empty()).then(|| format!("the budget ran out before these could be judged: {unmade}"));
        self.lost.as_ref().map(Error::to_string).or(spent)
    }

    /// How many tasks there are to learn from, as a sentence.
    pub fn variety(&self) -> Option<String> {
        let [seeds, distinct] = self.distinct_tasks?;
        Some(if distinct == 1 {
            format!(
                "All {} began with the same observation. Unless it hides what differs, there is one task.",
                counted(seeds, "seed")
            )
        } else {
            format!("{} gave {}.", counted(seeds, "seed"), counted(distinct, "distinct task"))
        })
    }

    pub(super) fn give(&mut self, check: Check, outcome: Result<Verdict, Stop>) -> Result<(), Stop> {
        self.set(check, unless_spent(outcome)?.unwrap_or_else(Verdict::spent));
        Ok(())
    }

    pub(super) fn finished(mut self, probe: &Probe, traces: &[Trace]) -> Self {
        let rest = if self.lost.is_some() { Verdict::skipped("The check ended first.") } else { Verdict::spent() };
        for advice in &CHECKS {
            self.set(advice.check, rest.clone());
        }
        self.verdicts.sort_by_key(|(check, verdict)| {
            (matches!(verdict, Verdict::Failed(own) if own.is_warning), *check as usize)
        });
        let firsts = probe.first_observations.borrow();
        self.distinct_tasks =
            Some([firsts.len(), firsts.values().collect::<HashSet<_>>().len()]).filter(|[seeds, _]| *seeds > 1);
        let row = |(position, task): (usize, &Task)| {
            let is_own = |seed| probe.task_of(seed) == Some(position);
            let own = || traces.iter().filter(|trace| is_own(trace.seed));
            let returns: Vec<f64> = own().filter(|trace| trace.is_done()).map(Trace::total_reward).collect();
            let findings = self.findings().filter(|(_, finding)| task.is_picked_by(&finding.record.options));
            TaskRow {
                name: task.name.clone(),
                split: task.split.clone(),
                episodes: own().count(),
                mean_return: (!returns.is_empty()).then(|| rounded(returns.iter().sum::<f64>() / returns.len() as f64)),
                max_return: returns.into_iter().reduce(f64::max),
                findings: findings.map(|(check, finding)| finding.title(check)).collect(),
            }
        };
        Self {
            tasks: probe.tasks.iter().enumerate().map(row).collect(),
            steps: probe.steps(),
            seconds: probe.seconds(),
            ..self
        }
    }

    pub fn findings(&self) -> impl Iterator<Item = (Check, &Finding)> {
        self.verdicts.iter().filter_map(|(check, verdict)| match verdict {
            Verdict::Failed(finding) => Some((*check, &**finding)),
            _ => None,
        })
    }

    pub fn skipped(&self) -> impl Iterator<Item = (Check, &str)> {
        self.verdicts.iter().filter_map(|(check, verdict)| match verdict {
            Verdict::Skipped(reason) => Some((*check, reason.as_str())),
            _ => None,
        })
    }

    pub fn passed(&self) -> impl Iterator<Item = Check> {
        self.verdicts.iter().filter(|(_, verdict)| matches!(verdict, Verdict::Passed)).map(|(check, _)| *check)
    }

    /// A row of headings, then a row for each task. It is empty unless there are several.
    pub fn table_of_tasks(&self) -> Vec<Vec<Cell>> {
        let figure = |value: Option<f64>| value.map_or("none".into(), |value| number(value, 3));
        let row = |task: &TaskRow| {
            [
                excerpt(&task.name),
                task.episodes.to_string(),
                figure(task.mean_return),
                figure(task.max_return),
                task.findings.join(", "),
            ]
        };
        let headings = ["task", "episodes", "mean return", "best return", "findings"].map(String::from);
        let rows = [headings].into_iter().chain(self.tasks.iter().map(row)).filter(|_| self.tasks.len() > 1);
        rows.map(|row| row.map(|text| (text, String::new())).into()).collect()
    }

    pub fn error_count(&self) -> usize {
        self.findings().filter(|(_, finding)| !finding.is_warning).count()
    }

    pub fn summary(&self) -> String {
        let (errors, steps) = (self.error_count(), counted(self.steps as usize, "step"));
        let [errors, warnings] = [counted(errors, "error"), counted(self.findings().count() - errors, "warning")];
        let (passed, skipped, seconds) = (self.passed().count(), self.skipped().count(), decimal(self.seconds, 1));
        let start = if self.inconclusive().is_some() { "Inconclusive. " } else { "" };
        format!("{start}{errors}, {warnings}, {passed} passed and {skipped} skipped, after {steps} in {seconds} s.")
    }

    pub fn to_json(&self, target: &str) -> String {
        #[derive(Serialize)]
        struct Written<R> {
            check: &'static str,
            tactic: Option<Tactic>,
            severity: &'static str,
            message: String,
            record: R,
            other_record: Option<R>,
        }
        #[derive(Serialize)]
        struct Strategy<'a, R> {
            name: &'a str,
            mean_return: f64,
            episodes: usize,
            cut_off: usize,
            record: R,
        }
        #[derive(Serialize)]
        struct Whole<'a, R> {
            target: &'a str,
            findings: Vec<Written<R>>,
            strategies: Vec<Strategy<'a, R>>,
            #[serde(flatten)]
            rest: Value,
        }
        let findings = self.findings().map(|(check, finding)| {
            let [(_, harm), (_, remedy)] = finding.advice(check);
            Written {
                check: check.advice().id,
                tactic: finding.tactic,
                severity: finding.severity(),
                message: format!("{} {harm} {remedy}", finding.account),
                record: finding.record.to_stored(),
                other_record: finding.other_record.as_ref().map(Record::to_stored),
            }
        });
        let rest = json!({
            "skipped": self.skipped().map(|(check, reason)| json!({"check": check.advice().id, "reason": reason})).collect::<Value>(),
            "passed": self.passed().map(|check| check.advice().id).collect::<Value>(),
            "lost": self.lost.as_ref().map(Error::to_string),
            "inconclusive": self.inconclusive(),
        "distinct_tasks": self.distinct_tasks.map(|[_, distinct]| distinct),
        "tasks": self.tasks,
        "steps": self.steps,
            "seconds": self.seconds,
        });
        let strategies = self.ladder.iter().map(|Rung { name, mean_return, episodes, cut_off, record }| Strategy {
            name,
            mean_return: *mean_return,
            episodes: *episodes,
            cut_off: *cut_off,
            record: record.to_stored(),
        });
        json_line(&Whole { target, findings: findings.collect(), strategies: strategies.collect(), rest })
    }
}
