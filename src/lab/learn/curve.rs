//! The learning curve. Its points lie evenly on a logarithmic axis, so a long run has hardly more than a short one.

use serde::{Deserialize, Serialize};

use super::learner::Run;
use crate::engine::rounded;

#[derive(Clone, Copy, PartialEq, Debug, Serialize, Deserialize)]
pub struct CurvePoint {
    pub episodes: u64,
    /// The exact expected return of always taking the best-rated action.
    pub greedy_return: f64,
    /// What recent episodes earned, exploration included.
    pub recent_return: Option<f64>,
}

#[derive(Default)]
pub struct Curve {
    pub points: Vec<CurvePoint>,
    /// The policy last evaluated, and its return.
    evaluated: (Vec<u8>, f64),
}

impl Curve {
    /// The episode count at which the next point is due.
    pub fn due(&self) -> u64 {
        self.points.last().map_or(1, |point| point.episodes + 1 + point.episodes / 25)
    }

    pub fn measure(&mut self, run: &Run, policy: &[u8]) -> CurvePoint {
        if self.evaluated.0 != policy {
            self.evaluated = (policy.to_vec(), run.model.policy_return(policy));
        }
        CurvePoint {
            episodes: run.episodes,
            greedy_return: rounded(self.evaluated.1),
            recent_return: run.recent_return,
        }
    }
}
