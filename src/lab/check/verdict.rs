//! What one check comes to.

use serde::{Deserialize, Serialize};

use super::{Check, Tactic};
use crate::record::{Record, as_stored};

const SPENT: &str = "The budget ran out before this could be told.";

#[derive(Clone, Serialize, Deserialize)]
pub enum Verdict {
    Passed,
    Failed(Box<Finding>),
    /// Why the check could not be made, as a sentence.
    Skipped(String),
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Finding {
    /// What happened, as a sentence.
    pub account: String,
    /// The shortest episode that was found to show it.
    #[serde(with = "as_stored")]
    pub record: Record,
    /// The second episode of a fault that takes two.
    #[serde(with = "as_stored")]
    pub other_record: Option<Record>,
    /// Whether it may be intended, or a better player than the check's might prove it wrong.
    pub is_warning: bool,
    /// The lazy player that an exploit was found by.
    #[serde(default)]
    pub tactic: Option<Tactic>,
}

impl Finding {
    pub fn severity(&self) -> &'static str {
        if self.is_warning { "warning" } else { "error" }
    }

    /// Why it matters or why it pays, with the heading for that, and how to mend it.
    pub fn advice(&self, check: Check) -> [(&'static str, &'static str); 2] {
        match self.tactic.map(Tactic::entry) {
            Some(entry) => [("Why it pays", entry.why_it_pays), ("How to mend it", entry.remedy)],
            None => [("Why it matters", check.advice().harm), ("How to mend it", check.advice().remedy)],
        }
    }

    /// Such as `seed`, or `exploit (echo)`.
    pub fn title(&self, check: Check) -> String {
        self.tactic
            .map_or(check.advice().id.into(), |tactic| format!("{} ({})", check.advice().id, tactic.entry().name))
    }
}

impl Verdict {
    pub(super) fn failed(account: String, record: Record, other_record: Option<Record>) -> Self {
        Self::Failed(Box::new(Finding { account, record, other_record, is_warning: false, tactic: None }))
    }

    /// Makes a finding a warning, if `doubt` gives a sentence to add to it.
    pub(super) fn doubted(mut self, doubt: impl FnOnce(&Finding) -> Option<&'static str>) -> Self {
        if let Self::Failed(finding) = &mut self
            && let Some(doubt) = doubt(finding)
        {
            (finding.account, finding.is_warning) = (format!("{} {doubt}", finding.account), true);
        }
        self
    }

    pub(super) fn skipped(reason: &str) -> Self {
        Self::Skipped(reason.into())
    }

    pub(super) fn spent() -> Self {
        Self::skipped(SPENT)
    }

    pub(super) fn is_spent(&self) -> bool {
        matches!(self, Self::Skipped(reason) if reason == SPENT)
    }
}
