use super::rules::{TicTacToe, best_moves, worth};
use crate::engine::{BuiltInPolicy, Explanation, HasPolicies};
use crate::envs::openspiel::OpenSpiel;

impl HasPolicies for OpenSpiel<TicTacToe> {
    const POLICIES: &'static [BuiltInPolicy<Self>] = &[
        OpenSpiel::RANDOM,
        BuiltInPolicy {
            name: "minimax",
            summary: "perfect play, so it never loses",
            choose: |sight, stream| best_moves(sight.seen()).pick(stream).into(),
            explain: |sight| {
                let word = |cell| ["loss", "draw", "win"][(worth(sight.seen(), cell).signum() + 1) as usize].into();
                let plan: Vec<(u8, String)> = sight.legal().iter().map(|cell| (cell, word(cell))).collect();
                Explanation::with_plan("Each cell shows how it ends if both play perfectly.", plan)
            },
        },
    ];
}
