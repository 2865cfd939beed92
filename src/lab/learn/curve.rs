//! The learning curve. Its points lie evenly on a logarithmic axis, so a long run has hardly more than a short one.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::Mark;
use super::learner::Run;
use crate::engine::rounded;
use crate::engine::{Mdp, TabularEnv};

const SAMPLED_EPISODES: u32 = 50_000;

#[derive(Clone, Copy, PartialEq, Debug, Serialize, Deserialize)]
pub struct CurvePoint {
    pub episodes: u64,
    /// The expected return of always taking the best-rated action.
    pub greedy_return: f64,
    /// What recent episodes earned, exploration included.
    pub recent_return: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub recent_success: Option<f64>,
}

impl CurvePoint {
    pub fn greedy(&self) -> Mark {
        Mark { at: self.episodes, mean_return: self.greedy_return, success: None }
    }

    pub fn exploring(&self) -> Option<Mark> {
        Some(Mark { at: self.episodes, mean_return: self.recent_return?, success: self.recent_success })
    }
}

/// Finds a policy's expected return.
pub enum Judge {
    Exact(Rc<Mdp>),
    /// Samples the same episodes every time, so that the curve moves only when the policy changes.
    Sampled(Box<dyn TabularEnv>),
}

impl Judge {
    fn expected_return(&mut self, policy: &[u8]) -> f64 {
        let env = match self {
            Self::Exact(mdp) => return mdp.policy_return(policy),
            Self::Sampled(env) => env,
        };
        let mut total = 0.0;
        for seed in 0..SAMPLED_EPISODES.into() {
            let mut state = Some(env.start(seed, seed));
            while let Some(stepped) = state.map(|state| env.step(policy[state].into())) {
                total += stepped.reward;
                state = (!stepped.is_over).then_some(stepped.state);
            }
        }
        total / f64::from(SAMPLED_EPISODES)
    }
}

pub struct Curve {
    pub points: Vec<CurvePoint>,
    judge: Judge,
    /// The policy last evaluated, and its return.
    evaluated: (Vec<u8>, f64),
}

impl Curve {
    pub fn new(judge: Judge) -> Self {
        Self { points: Vec::new(), judge, evaluated: Default::default() }
    }

    /// The episode count at which the next point is due.
    pub fn due(&self) -> u64 {
        // A sampled point costs as much as many thousand episodes of learning.
        let density = if matches!(self.judge, Judge::Exact(_)) { 25 } else { 3 };
        self.points.last().map_or(1, |point| point.episodes + 1 + point.episodes / density)
    }

    pub fn measure(&mut self, run: &Run, policy: &[u8]) -> CurvePoint {
        if self.evaluated.0 != policy {
            self.evaluated = (policy.to_vec(), self.judge.expected_return(policy));
        }
        CurvePoint {
            episodes: run.episodes,
            greedy_return: rounded(self.evaluated.1),
            recent_return: run.recent_return,
            recent_success: run.recent_success,
        }
    }
}
