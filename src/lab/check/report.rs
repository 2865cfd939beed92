//! What a check found.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::probe::{Probe, Stop, unless_spent};
use super::trace::Trace;
use super::{CHECKS, Check, Finding, Verdict};
use crate::engine::{Error, counted, decimal, excerpt, rounded};
use crate::envs::registry::Task;
use crate::files::documents::json_line;
use crate::lab::eval::{Cell, number};
use crate::record::{Record, as_stored};

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Report {
    /// Once it is finished, there is one for each check, in order.
    pub verdicts: Vec<(Check, Verdict)>,
    /// Why it could not be finished.
    #[serde(with = "as_stored")]
    pub lost: Option<Error>,
    #[serde(default)]
    pub tasks: Vec<TaskRow>,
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
    pub(super) fn set(&mut self, check: Check, verdict: Verdict) {
        if self.verdicts.iter().all(|(given, _)| *given != check) {
            self.verdicts.push((check, verdict));
        }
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
        self.verdicts.sort_by_key(|(check, _)| *check as usize);
        let row = |(position, task): (usize, &Task)| {
            let is_own = |seed| probe.task_of(seed) == Some(position);
            let own = || traces.iter().filter(|trace| is_own(trace.seed));
            let returns: Vec<f64> = own().filter(|trace| trace.is_done()).map(Trace::total_reward).collect();
            let findings = self.findings().filter(|(_, finding)| is_own(finding.record.seed));
            TaskRow {
                name: task.name.clone(),
                split: task.split.clone(),
                episodes: own().count(),
                mean_return: (!returns.is_empty()).then(|| rounded(returns.iter().sum::<f64>() / returns.len() as f64)),
                max_return: returns.into_iter().reduce(f64::max),
                findings: findings.map(|(check, _)| check.advice().id.into()).collect(),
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
        format!("{errors}, {warnings}, {passed} passed and {skipped} skipped, after {steps} in {seconds} s.")
    }

    pub fn to_json(&self, target: &str) -> String {
        #[derive(Serialize)]
        struct Written<R> {
            check: &'static str,
            severity: &'static str,
            message: String,
            record: R,
            other_record: Option<R>,
        }
        #[derive(Serialize)]
        struct Whole<'a, R> {
            target: &'a str,
            findings: Vec<Written<R>>,
            #[serde(flatten)]
            rest: Value,
        }
        let findings = self.findings().map(|(check, finding)| {
            let advice = check.advice();
            Written {
                check: advice.id,
                severity: finding.severity(),
                message: format!("{} {} {}", finding.account, advice.harm, advice.remedy),
                record: finding.record.to_stored(),
                other_record: finding.other_record.as_ref().map(Record::to_stored),
            }
        });
        let rest = json!({
            "skipped": self.skipped().map(|(check, reason)| json!({"check": check.advice().id, "reason": reason})).collect::<Value>(),
            "passed": self.passed().map(|check| check.advice().id).collect::<Value>(),
            "lost": self.lost.as_ref().map(Error::to_string),
            "tasks": self.tasks,
        "steps": self.steps,
            "seconds": self.seconds,
        });
        json_line(&Whole { target, findings: findings.collect(), rest })
    }
}
