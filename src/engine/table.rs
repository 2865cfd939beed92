use serde_json::Value;

use super::{Environment, Episode};

/// How an environment fits in a table with a row for each state and a column for each action.
/// An environment that has one can be solved and learned.
pub struct Table<E: Environment> {
    pub action_count: usize,
    pub action: fn(usize) -> E::Action,
    /// The same throughout a world.
    pub state_count: fn(&E::Sight<'_>) -> usize,
    /// The row. Saved agents depend on this numbering.
    pub state: fn(&E::Sight<'_>) -> usize,
    /// What to call any row of this world.
    pub state_name: fn(&E::Sight<'_>, usize) -> String,
    /// Options that give this episode's world whatever the seed, without the step limit.
    /// Equal worlds must give equal values.
    pub world: fn(&Episode<E>) -> Value,
}
