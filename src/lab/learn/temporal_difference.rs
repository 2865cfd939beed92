//! Q-learning and SARSA, which differ only in how they value the next state.

use serde::{Deserialize, Serialize};

use super::learner::{DIVERGED_VALUE, Learner, Run, greedy_policy, highest};
use super::{Halt, Knowledge, Working};
use crate::engine::ILLEGAL;
use crate::engine::{Chance, pick_bit};

pub struct TemporalDifference {
    /// SARSA values the next state by the action it will take there; Q-learning by the best.
    is_on_policy: bool,
    action_count: usize,
    table: Vec<f64>,
    /// A summary of each row, refreshed on every update so that choosing an action needs no scan.
    summaries: Vec<Summary>,
    is_seen: Vec<bool>,
    /// The state of the episode under way, and the choice that SARSA has already made there.
    position: Option<(usize, Option<Choice>)>,
    total_reward: f64,
    latest: Option<StepUpdate>,
}

/// The highest value of a row, the columns that have it, and those that are legal, one bit each.
#[derive(Clone, Copy)]
struct Summary {
    best: f64,
    tied: u32,
    legal: u32,
}

impl Summary {
    #[inline(always)]
    fn of(row: &[f64], legal: u32) -> Self {
        let best = highest(row);
        Self { best, tied: columns_where(row, |value| value == best), legal }
    }
}

#[inline(always)]
fn columns_where(row: &[f64], test: impl Fn(f64) -> bool) -> u32 {
    row.iter().rev().fold(0, |columns, &value| columns << 1 | u32::from(test(value)))
}

#[derive(Clone, Copy)]
struct Choice {
    action: usize,
    is_random: bool,
}

#[derive(Clone, Copy, PartialEq, Debug, Serialize, Deserialize)]
pub struct StepUpdate {
    pub state: usize,
    pub action: usize,
    pub is_random: bool,
    pub reward: f64,
    pub next_state: usize,
    pub is_terminal: bool,
    /// The action that SARSA chose in the next state. `None` for Q-learning.
    pub next_action: Option<usize>,
    pub next_value: f64,
    pub alpha: f64,
    pub gamma: f64,
    pub before: f64,
    pub after: f64,
}

impl TemporalDifference {
    pub fn new(knowledge: Knowledge, is_on_policy: bool) -> Self {
        let action_count = knowledge.table.len() / knowledge.values.len();
        let summary = |row| Summary::of(row, columns_where(row, |value| value != ILLEGAL));
        Self {
            is_on_policy,
            action_count,
            summaries: knowledge.table.chunks(action_count).map(summary).collect(),
            is_seen: knowledge.values.iter().map(Option::is_some).collect(),
            table: knowledge.table,
            position: None,
            total_reward: 0.0,
            latest: None,
        }
    }

    #[inline]
    fn row(&self, state: usize) -> &[f64] {
        &self.table[state * self.action_count..][..self.action_count]
    }

    /// Ties are broken at random, or a table of zeros would always go one way.
    #[inline(always)]
    fn choose(&self, state: usize, run: &mut Run) -> Choice {
        let (Summary { tied, legal, .. }, is_random) =
            (self.summaries[state], run.stream.fraction() < run.settings.epsilon);
        let action = match if is_random { legal } else { tied } {
            only if only & (only - 1) == 0 => only.trailing_zeros() as u8,
            several => pick_bit(several.into(), |count| run.stream.below(count)),
        };
        Choice { action: action.into(), is_random }
    }
}

impl Learner for TemporalDifference {
    #[inline(always)]
    fn update(&mut self, run: &mut Run) {
        let (state, planned) = self.position.unwrap_or_else(|| {
            let seed = run.stream.next_seed();
            (run.env.start(seed, seed), None)
        });
        let Choice { action, is_random } = planned.unwrap_or_else(|| self.choose(state, run));
        let stepped = run.env.step(action);
        let (reward, next_state, is_terminal) = (stepped.reward, stepped.state, stepped.is_terminal);

        let next_choice = (self.is_on_policy && !is_terminal).then(|| self.choose(next_state, run));
        let next_action = next_choice.map(|choice| choice.action);
        let next_value = match next_action {
            _ if is_terminal => 0.0,
            Some(next_action) => self.row(next_state)[next_action],
            None => self.summaries[next_state].best,
        };
        let (alpha, gamma, before) = (run.settings.alpha, run.settings.gamma, self.row(state)[action]);
        let after = before + alpha * (reward + gamma * next_value - before);
        (self.table[state * self.action_count + action], self.is_seen[state]) = (after, true);
        // Most updates leave the same action best, and need no scan.
        let summary = &mut self.summaries[state];
        match (summary.tied == 1 << action, summary.tied >> action & 1) {
            (true, _) if after >= before => summary.best = after,
            (false, 0) if after < summary.best => {}
            _ => *summary = Summary::of(&self.table[state * self.action_count..][..self.action_count], summary.legal),
        }

        self.latest = Some(StepUpdate {
            state,
            action,
            is_random,
            reward,
            next_state,
            is_terminal,
            next_action,
            next_value,
            alpha,
            gamma,
            before,
            after,
        });
        self.position = (!stepped.is_over).then_some((next_state, next_choice));
        self.total_reward += reward;
        run.steps += 1;
        if stepped.is_over {
            run.finish_episode(std::mem::take(&mut self.total_reward), stepped.is_solved);
        }
        if after.abs() > DIVERGED_VALUE {
            run.halt = Some(if alpha > 1.0 { Halt::Diverged } else { Halt::Unbounded });
        }
    }

    fn knowledge(&self) -> Knowledge {
        let values = self.is_seen.iter().enumerate().map(|(state, is_seen)| is_seen.then(|| highest(self.row(state))));
        Knowledge {
            table: self.table.clone(),
            values: values.collect(),
            policy: greedy_policy(&self.table, self.action_count),
        }
    }

    fn working(&self) -> Option<Working> {
        self.latest.map(Working::Step)
    }
}
