//! Turns an episode into a score, or into the reason why it has none.

use serde_json::Value;

use super::{Cause, Failure, SuccessRule, Wasted, one_line};
use crate::backend::Session;
use crate::backend::remote::task_of;
use crate::engine::json::{plain_text, read_reward, told};
use crate::engine::{Score, rounded};

/// The errors in a tool's result that are not the caller's fault.
const TOOL_FAILURES: [&str; 3] = ["execution_error", "timeout", "transport_error"];

/// The parts of the rules that a user can set.
#[derive(Clone, Default, PartialEq, Debug)]
pub struct Scoring {
    pub success: SuccessRule,
    /// For environments that raise an exception to refuse a move.
    pub exceptions_waste_turns: bool,
}

/// How one player's episode came out. One that failed has no score, so that a failure is never taken for a loss.
pub type Outcome = Result<Scored, Failure>;

#[derive(Clone, Default)]
pub struct Scored {
    /// It includes what wasted turns cost, and counts them as steps.
    pub score: Score,
    pub gave_up: bool,
    /// For a forfeit, the most that it could earn.
    pub floor: Option<f64>,
    pub wasted_turns: u32,
    pub first_refusal: Option<String>,
    pub null_rewards: u32,
    /// The other numbers of rewards that are objects.
    pub parts: Vec<(String, f64)>,
    /// It tells first observations apart, in an environment that runs elsewhere.
    pub task: Option<u64>,
    /// Whether the last observation has a field called `success`, which a rule could name.
    pub has_success_field: bool,
}

impl Scoring {
    /// Scores the episode as it stands. `reset` is its first result, if it runs elsewhere.
    pub fn score(&self, session: &dyn Session, wasted: Wasted, reset: Option<&Value>) -> Outcome {
        let (episode, progress) = (session.episode(), session.progress());
        let (mut score, step_limit) = (episode.score(), episode.step_limit());
        let gave_up = wasted.is_forfeit(progress, step_limit);
        let penalty = if wasted.all > 0 { wasted.penalty(progress, &session.terms()) } else { 0.0 };
        if penalty != 0.0 {
            score.total_reward = rounded(score.total_reward + penalty);
        }
        score.steps += wasted.all;
        score.is_cut_off |= wasted.has_left(progress, step_limit) && !gave_up;
        score.is_solved = self.success.judge(episode, score.total_reward).map(|is_solved| is_solved && !gave_up);
        if !score.total_reward.is_finite() {
            return Err(Failure::new(Cause::Reward, "its return is not a finite number"));
        }
        let rewards = episode.given_rewards().cloned();
        if rewards.as_ref().is_some_and(|rewards| rewards.numbers == 0) && !gave_up {
            return Err(Failure::new(Cause::NoReward, "no step's reward was a number; None and NaN arrive as null"));
        }
        let rewards = rewards.unwrap_or_default();
        Ok(Scored {
            score,
            gave_up,
            wasted_turns: wasted.all,
            null_rewards: rewards.nulls,
            parts: rewards.parts,
            task: reset.map(|reset| task_of(&reset["observation"])),
            has_success_field: episode.given_result().is_some_and(|last| told(last, "success").is_some()),
            ..Scored::default()
        })
    }

    /// Finds the failures that a server reports as ordinary results.
    pub fn check_step(&self, result: &Value) -> Result<(), Failure> {
        read_reward(&result["reward"]).map_err(|error| Failure::new(Cause::Reward, error.to_string()))?;
        let error = &result["observation"]["error"];
        let kind = error["error_type"].as_str().or(error.as_str()).filter(|kind| TOOL_FAILURES.contains(kind));
        match kind {
            // The server has taken the call as a step, and the player is shown the error.
            Some("execution_error") if self.exceptions_waste_turns => Ok(()),
            Some(kind) => {
                let cause = if kind == "execution_error" { Cause::Exception } else { Cause::ToolFailure };
                let said = error["message"].as_str().map(|message| format!(": {}", one_line(message)));
                Err(Failure::new(cause, format!("a tool failed with {kind}{}", said.unwrap_or_default())))
            }
            None => Ok(()),
        }
    }
}

pub fn check_reset(reset: &Value) -> Result<(), Failure> {
    match told(reset, "error").filter(|error| reset["done"] == true && **error != "" && **error != false) {
        Some(error) => {
            Err(Failure::new(Cause::Reset, format!("the reset ended with an error: {}", one_line(&plain_text(error)))))
        }
        None => Ok(()),
    }
}

impl Scored {
    /// A player that never moves must not rank above one that plays.
    pub fn lower_to(&mut self, floor: f64) {
        self.score.total_reward = self.score.total_reward.min(floor);
        self.floor = Some(floor);
    }
}
