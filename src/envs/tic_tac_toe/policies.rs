use std::sync::LazyLock;

use super::rules::{Board, TicTacToe};
use crate::engine::{BuiltInPolicy, Explanation};
use crate::openspiel::{ActionSet, OpenSpiel};

pub const POLICIES: &[BuiltInPolicy<OpenSpiel<TicTacToe>>] = &[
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

/// Each board's worth to the seat that has just moved, indexed by the board's code. A quicker win is worth more.
static WORTHS: LazyLock<Vec<Option<i8>>> = LazyLock::new(|| {
    let mut worths = vec![None; 3usize.pow(9)];
    search(Board::default(), &mut worths);
    worths
});

fn search(board: Board, worths: &mut [Option<i8>]) -> i8 {
    let worth = worths[board.code()].unwrap_or_else(|| match board.result() {
        Some(result) => result.abs() as i8 * (1 + board.empty_cells().len() as i8),
        None => -board.empty_cells().iter().map(|cell| search(board.with(cell), worths)).max().unwrap_or(0),
    });
    *worths[board.code()].insert(worth)
}

fn worth(board: Board, cell: u8) -> i8 {
    WORTHS[board.with(cell).code()].unwrap_or(0)
}

pub fn best_moves(board: Board) -> ActionSet {
    let best = board.empty_cells().iter().map(|cell| worth(board, cell)).max();
    board.empty_cells().iter().filter(|&cell| Some(worth(board, cell)) == best).collect()
}
