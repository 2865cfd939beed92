use std::sync::Arc;

use super::{Environment, Stream};

#[derive(Clone, PartialEq)]
pub enum Player {
    /// By its position in [`Environment::POLICIES`].
    Policy(usize),
    Agent(Agent),
}

/// What a learner has come to: for each row of the environment's table, the column of the action to take.
pub type Agent = Arc<[u8]>;

/// A built-in player. It keeps no memory, so it can take over any episode at any step.
pub struct Policy<E: Environment> {
    pub name: &'static str,
    pub summary: &'static str,
    pub choose: fn(&E::Sight<'_>, &mut Stream) -> E::Action,
    /// Apart from `choose`, so that a run that nobody watches pays for no prose.
    pub explain: fn(&E::Sight<'_>) -> Explanation<E::Plan>,
}

pub struct Explanation<Plan> {
    pub reason: String,
    pub plan: Plan,
}

impl<Plan: Default> Explanation<Plan> {
    pub fn without_plan(reason: impl Into<String>) -> Self {
        Self { reason: reason.into(), plan: Plan::default() }
    }
}
