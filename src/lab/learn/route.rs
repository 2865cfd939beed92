//! Why a learned route ends in a pit. It looks like a fault of the learner's, and mostly is none.

use super::{Halt, Snapshot};
use crate::engine::decimal;

/// A greedy return this close to the optimum counts as reaching it.
const CLOSE: f64 = 1e-3;

impl Snapshot {
    /// Call it only for a route that ends in a pit.
    pub fn why_route_falls(&self) -> String {
        let best = self.best_return.unwrap_or(self.greedy_return);
        let (is_optimal, is_solved) = (best - self.greedy_return < CLOSE, self.halt == Some(Halt::Converged));
        let [earned, best] = [self.greedy_return, best].map(|figure| decimal(figure, 2));
        if !is_optimal && !is_solved {
            format!(
                "The agent has not learned better yet. It earns {earned} where {best} is possible, so train on. If \
                 that stays so, let it explore more, or raise γ."
            )
        } else if self.can_route_slip {
            format!(
                "The line shows where the moves aim, but they can slip. Over all slips these arrows earn {earned} on \
                 average, so a move that aims at a pit can still be the best one."
            )
        } else if is_optimal {
            format!(
                "Ending the episode there earns {earned}, and no route earns more. To change that, make the pit cost \
                 more, or the way to the goal less."
            )
        } else {
            format!(
                "With γ at {}, a reward that is many steps away counts for too little. Raise γ, and the agent can \
                 earn {best}.",
                self.memory.settings.gamma
            )
        }
    }
}
