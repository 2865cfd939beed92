//! One episode as the check played it, with the actions on which the environment raised an error.

use serde_json::{Value, json};

use crate::backend::remote::{Refusal, difference, task_of};
use crate::engine::json::{Options, Refused, StepResult, reward_of};
use crate::engine::rounded;

#[derive(Clone)]
pub struct Trace {
    pub seed: u64,
    pub options: Options,
    pub reset: StepResult,
    /// An action that raised is kept, since it may have changed the episode first.
    pub turns: Vec<Turn>,
    /// Whether the state was asked for after each result.
    pub has_states: bool,
    /// What the server said of each action that it did not take.
    pub refused: Vec<Refused>,
}

#[derive(Clone)]
pub struct Turn {
    pub action: Value,
    pub result: Result<StepResult, Refusal>,
}

/// How many turns of a trace it takes to show a fault, and what happened, as a sentence.
pub type Shown = (usize, String);

impl Trace {
    pub fn new(seed: u64, options: Options, reset: StepResult, has_states: bool) -> Self {
        Self { seed, options, reset, turns: Vec::new(), has_states, refused: Vec::new() }
    }

    /// Whether both met one task, and were paid differently.
    pub fn earned_otherwise_than(&self, other: &Self) -> bool {
        self.is_paid_unlike(other) && self.began_like(other)
    }

    /// Episodes that were cut off are compared step by step.
    pub fn is_paid_unlike(&self, other: &Self) -> bool {
        if self.is_done() && other.is_done() {
            self.total_reward() != other.total_reward()
        } else {
            self.rewards().zip(other.rewards()).any(|(own, others)| own != others)
        }
    }

    pub fn began_like(&self, other: &Self) -> bool {
        self.seed == other.seed && task_of(&self.reset["observation"]) == task_of(&other.reset["observation"])
    }

    /// The turns that were taken as steps.
    pub fn steps(&self) -> impl DoubleEndedIterator<Item = (&Value, &StepResult)> + Clone {
        self.turns.iter().filter_map(|turn| Some((&turn.action, turn.result.as_ref().ok()?)))
    }

    /// The reset's result and each step's, with the number of turns that lead there.
    pub fn moments(&self) -> impl Iterator<Item = (usize, &StepResult)> {
        let of_steps = (1..).zip(&self.turns).filter_map(|(count, turn)| Some((count, turn.result.as_ref().ok()?)));
        [(0, &self.reset)].into_iter().chain(of_steps)
    }

    pub fn latest(&self) -> &StepResult {
        self.steps().next_back().map_or(&self.reset, |(_, result)| result)
    }

    pub fn is_done(&self) -> bool {
        self.latest()["done"] == true
    }

    pub fn rewards(&self) -> impl Iterator<Item = f64> {
        self.steps().map(|(_, result)| reward_of(result).unwrap_or(0.0))
    }

    pub fn total_reward(&self) -> f64 {
        rounded(self.rewards().sum()) + 0.0
    }

    pub fn until(&self, turn_count: usize) -> Self {
        let turns = self.turns.iter().take(turn_count).cloned().collect();
        Self { turns, ..Self::new(self.seed, self.options.clone(), self.reset.clone(), self.has_states) }
    }

    /// Without the steps after the end, which would show a fault of another kind.
    pub fn until_end(&self) -> Self {
        self.until(self.moments().find(|(_, result)| result["done"] == true).map_or(usize::MAX, |(count, _)| count))
    }

    /// Where `again`, which played the same actions, first gave something else.
    pub fn departure(&self, again: &Self) -> Option<Shown> {
        let of_turn = |(count, (own, other)): (usize, (&Turn, &Turn))| {
            let part = match (&own.result, &other.result) {
                (Ok(own), Ok(other)) => difference(own, other)?,
                (Err(_), Err(_)) => return None,
                _ => "the action was refused only once".into(),
            };
            Some((count, format!("at step {count}, {part}")))
        };
        let of_reset = difference(&self.reset, &again.reset).map(|part| (0, format!("at the reset, {part}")));
        of_reset.or_else(|| (1..).zip(self.turns.iter().zip(&again.turns)).find_map(of_turn))
    }

    /// A result for the reset and for each turn. A turn that raised keeps the observation before it, and the error.
    pub fn results(&self) -> Vec<StepResult> {
        let mut results = vec![self.reset.clone()];
        for turn in &self.turns {
            let before = &results[results.len() - 1];
            results.push(turn.result.clone().unwrap_or_else(|Refusal { message, .. }| {
                json!({"observation": before.whole()["observation"], "reward": null, "done": before["done"], "error": message}).into()
            }));
        }
        results
    }
}
