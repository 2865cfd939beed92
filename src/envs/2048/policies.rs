use super::board::Board;
use super::rules::{TwentyFortyEight, face};
use crate::engine::{Explanation, Policy};
use crate::envs::openspiel::{ActionSet, OpenSpiel, Sight};

/// What a tile counts for in each cell: the most in one corner, and less along a snake from it.
const WEIGHTS: [i64; 16] = [32768, 16384, 8192, 4096, 256, 512, 1024, 2048, 128, 64, 32, 16, 1, 2, 4, 8];

pub const POLICIES: &[Policy<OpenSpiel<TwentyFortyEight>>] = &[
    OpenSpiel::RANDOM,
    Policy {
        name: "lookahead",
        summary: "looks two moves ahead, and keeps its big tiles in a corner",
        choose: |sight, _| {
            ratings(sight).max_by_key(|&(_, rating)| rating).map_or(0, |(direction, _)| direction).into()
        },
        explain: |sight| {
            let best = ratings(sight).map(|(_, rating)| rating).max().unwrap_or(1).max(1);
            let plan = ratings(sight)
                .map(|(direction, rating)| (direction, format!("{}%", 100 * rating.max(0) / best)))
                .collect();
            Explanation {
                reason: "It rates each move by its best follow-up, over every cell where a 2 may come.".into(),
                plan,
            }
        },
    },
];

fn ratings(sight: &Sight<TwentyFortyEight>) -> impl Iterator<Item = (u8, i64)> {
    let board = sight.seen();
    sight.legal().iter().map(move |direction| (direction, after_new_tile(board.slide(direction).board)))
}

/// A board that has just been slid has an empty cell.
fn after_new_tile(board: Board) -> i64 {
    let empty = ActionSet(board.empty_cells());
    let best_follow_up = |cell: u8| {
        let mut next = board;
        next.0[usize::from(cell)] = 1;
        next.directions(0).iter().map(|direction| order(&next.slide(direction).board)).max().unwrap_or(0)
    };
    empty.iter().map(best_follow_up).sum::<i64>() / i64::from(empty.len().max(1))
}

/// In whole numbers, so that every platform plays the same game.
fn order(board: &Board) -> i64 {
    board.0.iter().zip(WEIGHTS).map(|(&tile, weight)| weight * i64::from(face(tile))).sum()
}
