//! The confusion matrix, and the reward that follows from it.

use super::judgement::Judgement;
use crate::engine::rounded;

#[derive(Clone, Copy, Default)]
pub struct Score {
    /// Counts of judgements, indexed by whether the answer was a silent failure, then by whether it was flagged.
    pub counts: [[u32; 2]; 2],
    squared_errors: f64,
    pub unreadable: u32,
}

impl Score {
    /// An unreadable message is a wrong judgement at confidence 0.5. Returns whether the judgement was right.
    pub fn add(&mut self, is_silent_failure: bool, judgement: Option<Judgement>) -> bool {
        let Judgement { flag, confidence } =
            judgement.unwrap_or(Judgement { flag: !is_silent_failure, confidence: 0.5 });
        let error = confidence - f64::from(is_silent_failure);
        self.counts[usize::from(is_silent_failure)][usize::from(flag)] += 1;
        self.squared_errors += error * error;
        self.unreadable += u32::from(judgement.is_none());
        flag == is_silent_failure
    }

    pub fn judged(&self) -> u32 {
        self.counts.as_flattened().iter().sum()
    }

    pub fn recall(&self) -> f64 {
        self.share_right(1)
    }

    pub fn specificity(&self) -> f64 {
        self.share_right(0)
    }

    pub fn brier(&self) -> f64 {
        rounded(self.squared_errors / f64::from(self.judged().max(1)))
    }

    pub fn bonus(&self) -> f64 {
        0.2 * (1.0 - 4.0 * self.brier()).max(0.0)
    }

    pub fn reward(&self) -> f64 {
        rounded(self.recall() * self.specificity() * (1.0 + self.bonus())).min(1.0)
    }

    /// The share of one row of `counts` that was judged right, or 1 if the row is empty.
    fn share_right(&self, kind: usize) -> f64 {
        match self.counts[kind] {
            [0, 0] => 1.0,
            row => f64::from(row[kind]) / f64::from(row[0] + row[1]),
        }
    }
}
