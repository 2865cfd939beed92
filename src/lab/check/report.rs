//! What a check found.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::probe::{Probe, Stop, unless_spent};
use super::{CHECKS, Check, Finding, Verdict};
use crate::engine::{Error, counted, decimal};
use crate::files::documents::json_line;
use crate::record::{Record, as_stored};

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Report {
    /// Once it is finished, there is one for each check, in order.
    pub verdicts: Vec<(Check, Verdict)>,
    /// Why it could not be finished.
    #[serde(with = "as_stored")]
    pub lost: Option<Error>,
    steps: u32,
    seconds: f64,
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

    pub(super) fn finished(mut self, probe: &Probe) -> Self {
        let rest = if self.lost.is_some() { Verdict::skipped("The check ended first.") } else { Verdict::spent() };
        for advice in &CHECKS {
            self.set(advice.check, rest.clone());
        }
        self.verdicts.sort_by_key(|(check, _)| *check as usize);
        Self { steps: probe.steps(), seconds: probe.seconds(), ..self }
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
            "steps": self.steps,
            "seconds": self.seconds,
        });
        json_line(&Whole { target, findings: findings.collect(), rest })
    }
}
