use serde_json::Value;

use super::{Environment, Episode};

type OfState<E, T> = fn(&<E as Environment>::Sight<'_>, usize) -> T;

/// How an environment fits in a table with a row for each state and a column for each action.
/// An environment that has one can be learned.
pub struct Table<E: Environment> {
    pub action_names: &'static [&'static str],
    pub action: fn(usize) -> E::Action,
    /// The same throughout a world.
    pub state_count: fn(&E::Sight<'_>) -> usize,
    /// The row. Saved agents depend on this numbering.
    pub state: fn(&E::Sight<'_>) -> usize,
    /// What to call any row of this world.
    pub state_name: OfState<E, String>,
    /// The legal columns of any row, one bit each. Nothing if they all always are.
    pub legal: Option<OfState<E, u32>>,
    /// Whether positions that share a row can have different futures, as when cards lie face down.
    pub has_hidden_state: bool,
    /// Options that give this episode's world whatever the seed, without the step limit.
    /// Equal worlds must give equal values.
    pub world: fn(&Episode<E>) -> Value,
}
