use super::rules::Rules;
use super::types::Action;
use crate::engine::{Explanation, Policy};

/// From the most naive to the best, which the gallery shows.
pub const POLICIES: &[Policy<Rules>] = &[
    Policy {
        name: "random",
        summary: "either way",
        choose: |_, stream| Action { by: stream.choose(&[-1, 1]) },
        explain: |_| Explanation::without_plan("Either way, at random."),
    },
    Policy {
        name: "best",
        summary: "straight to the target",
        choose: |game, _| Action { by: game.distance.signum() },
        explain: |game| Explanation::without_plan(format!("The target is {} away.", game.distance)),
    },
];
