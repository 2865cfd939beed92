//! What grading gives.

use serde::{Deserialize, Serialize};

use crate::engine::counted;
use crate::lab::check::Report;
use crate::lab::eval::{Counts, PolicyReport};
use crate::record::{Record, as_stored};

#[derive(Clone, Serialize, Deserialize)]
pub struct Row {
    /// The position of its hand-in.
    pub hand_in: usize,
    /// What was played, or else the file of several that could not be loaded.
    pub policy: Option<String>,
    /// Sentences on the cells that failed and the files that were left out.
    pub notes: Vec<String>,
    pub grade: Grade,
}

#[derive(Clone, Serialize, Deserialize)]
pub enum Grade {
    Scores(Box<Marks>),

    Findings(Report),
    /// Why it has neither.
    Failure(String),
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Marks {
    pub figures: PolicyReport,
    pub counts: Counts,
    /// Its best and its worst episode.
    #[serde(with = "as_stored")]
    pub records: [Record; 2],
}

impl Row {
    pub fn new(hand_in: usize, grade: Grade) -> Self {
        Self { hand_in, policy: None, notes: Vec::new(), grade }
    }

    pub fn scores(&self) -> Option<&PolicyReport> {
        self.marks().map(|marks| &marks.figures)
    }

    pub fn marks(&self) -> Option<&Marks> {
        if let Grade::Scores(marks) = &self.grade { Some(marks) } else { None }
    }

    pub fn report(&self) -> Option<&Report> {
        if let Grade::Findings(report) = &self.grade { Some(report) } else { None }
    }

    /// What a teacher should know beside the grade, as sentences.
    pub fn remarks(&self) -> String {
        [self.notes.clone(), self.marks().map(Marks::remarks).unwrap_or_default()].concat().join(" ")
    }

    /// Lower is better.
    pub(super) fn demerit(&self) -> f64 {
        match &self.grade {
            Grade::Scores(marks) => -marks.figures.mean_return,
            Grade::Findings(report) if report.lost.is_some() => f64::MAX,
            Grade::Findings(report) => (100 * report.error_count() + report.findings().count()) as f64,
            Grade::Failure(_) => f64::INFINITY,
        }
    }
}

impl Marks {
    fn remarks(&self) -> Vec<String> {
        let Counts { failures, gave_up, wasted_turns, first_refusal, .. } = &self.counts;
        let remarks = [
            failures.first().map(|(_, first)| {
                format!("{} scored: {}.", self.counts.scored_share(), first.message.trim_end_matches('.'))
            }),
            (*gave_up > 0).then(|| format!("It gave up {}.", counted(*gave_up as usize, "episode"))),
            first_refusal
                .as_ref()
                .map(|first| format!("It wasted {}, first in {first}.", counted(*wasted_turns as usize, "turn"))),
        ];
        remarks.into_iter().flatten().collect()
    }
}
