use std::sync::Arc;

use serde_json::Value;

use super::{Choose, Episode, Explanation, HasSight, Stream};

type OfState<E, T> = fn(&<E as HasSight>::Sight<'_>, usize) -> T;

/// An environment that can be learned.
pub trait Tabular: HasSight {
    const TABLE: Table<Self>;
}

/// How an environment fits in a table with a row for each state and a column for each action.
pub struct Table<E: HasSight> {
    pub action_names: &'static [&'static str],
    pub action: fn(usize) -> E::Action,
    /// The number of rows, which is the same throughout a world.
    pub state_count: fn(&E::Sight<'_>) -> usize,
    /// The row of a position. Saved agents depend on this numbering.
    pub state: fn(&E::Sight<'_>) -> usize,
    /// What to call any row of this world.
    pub state_name: OfState<E, String>,
    /// The legal columns of any row, one bit each. `None` if every action is always legal.
    pub legal: Option<OfState<E, u32>>,
    /// Whether positions that share a row can have different futures, as when cards lie face down.
    pub has_hidden_state: bool,
    /// Options that give this episode's world whatever the seed, without the step limit.
    /// Equal worlds must give equal values.
    pub world: fn(&Episode<E>) -> Value,
}

/// What a learner has come to: for each row of the environment's table, the column of the action to take.
pub type Agent = Arc<[u8]>;

impl<E: Tabular> Choose<E> for Agent {
    fn choose(&self, episode: &Episode<E>, _stream: &mut Stream) -> Option<E::Action> {
        let row = (E::TABLE.state)(&episode.rules().sight(episode.game()));
        Some((E::TABLE.action)(usize::from(*self.get(row)?)))
    }

    fn explain(&self, _episode: &Episode<E>) -> Explanation {
        Explanation::without_plan("Its table rates this action highest here.")
    }
}
