use super::board::Board;
use super::rules::{TwentyFortyEight, face};
use crate::engine::{BuiltInPolicy, Explanation, HasPolicies};
use crate::envs::openspiel::{ActionSet, OpenSpiel, Sight};

/// Each cell's weight: highest in one corner, and falling along a snake from it.
const WEIGHTS: [i64; 16] = [32768, 16384, 8192, 4096, 256, 512, 1024, 2048, 128, 64, 32, 16, 1, 2, 4, 8];

impl HasPolicies for OpenSpiel<TwentyFortyEight> {
    const POLICIES: &'static [BuiltInPolicy<Self>] = &[
        OpenSpiel::RANDOM,
        BuiltInPolicy {
            name: "lookahead",
            summary: "looks two moves ahead, and keeps its big tiles in a corner",
            choose: |sight, _| {
                ratings(sight).max_by_key(|&(_, rating)| rating).map_or(0, |(direction, _)| direction).into()
            },
            explain: |sight| {
                let best = ratings(sight).map(|(_, rating)| rating).max().unwrap_or(1).max(1);
                let plan: Vec<(u8, String)> = ratings(sight)
                    .map(|(direction, rating)| (direction, format!("{}%", 100 * rating.max(0) / best)))
                    .collect();
                Explanation::with_plan(
                    "It rates each move by its best follow-up, over every cell where a 2 may come.",
                    plan,
                )
            },
        },
    ];
}

fn ratings(sight: &Sight<TwentyFortyEight>) -> impl Iterator<Item = (u8, i64)> {
    let board = sight.seen();
    sight.legal().iter().map(move |direction| (direction, after_new_tile(board.slide(direction).board)))
}

/// The mean rating of the best next move, over the cells where a new 2 can appear.
fn after_new_tile(board: Board) -> i64 {
    let empty = ActionSet(board.empty_cells());
    let best_follow_up = |cell: u8| {
        let mut next = board;
        next.0[usize::from(cell)] = 1;
        next.directions(0).iter().map(|direction| order(&next.slide(direction).board)).max().unwrap_or(0)
    };
    empty.iter().map(best_follow_up).sum::<i64>() / i64::from(empty.len().max(1))
}

/// How well the tiles follow [`WEIGHTS`]. It uses integers, so that every platform plays the same game.
fn order(board: &Board) -> i64 {
    board.0.iter().zip(WEIGHTS).map(|(&tile, weight)| weight * i64::from(face(tile))).sum()
}
