use super::direction::Direction;
use super::rules::GridWorld;
use super::types::Action;
use crate::engine::{BuiltInPolicy, Explanation, HasPolicies, counted};

impl HasPolicies for GridWorld {
    const POLICIES: &'static [BuiltInPolicy<Self>] = &[
        BuiltInPolicy {
            name: "random",
            summary: "any of the four moves",
            choose: |_, stream| Action { action: stream.choose(&Direction::ALL) },
            explain: |_| Explanation::without_plan("One of the four moves, at random."),
        },
        BuiltInPolicy {
            name: "suggested",
            summary: "follows suggested_action",
            // Moves can be undone, so every cell that the agent can stand on has a path to the goal.
            choose: |sight, _| Action {
                action: sight.grid.suggestion(sight.agent).map_or(Direction::Down, |(way, _)| way),
            },
            explain: |sight| {
                let plan = sight.grid.path(sight.agent);
                Explanation::with_plan(format!("The shortest path has {} left.", counted(plan.len() - 1, "move")), plan)
            },
        },
    ];
}
