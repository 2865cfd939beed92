//! The boards of an evaluation: those of the original's eval split, in its order.

use std::sync::Arc;

use serde_json::Value;

use super::board_set::{BoardSet, MAX_BOARDS};
use super::rules::{Game, GptWorld};
use super::templates::Difficulty;
use crate::engine::EpisodeSet;
use crate::engine::json::{object, to_json};

const EVAL_SPLIT_OFFSET: u64 = 10_000;

pub struct EvaluationSet {
    seed: u64,
    difficulty: Difficulty,
    first_example: u32,
    boards: BoardSet,
}

impl EvaluationSet {
    pub fn new(evaluation_seed: u64, difficulty: Difficulty, first_example: u32) -> Self {
        let seed = evaluation_seed.wrapping_add(EVAL_SPLIT_OFFSET);
        Self { seed, difficulty, first_example, boards: BoardSet::new(seed, difficulty) }
    }
}

impl EpisodeSet<GptWorld> for EvaluationSet {
    fn size(&self) -> u64 {
        (MAX_BOARDS - self.first_example).into()
    }

    fn game(&mut self, index: u64) -> Game {
        let example = self.first_example + index as u32;
        if example < self.boards.next_index {
            self.boards = BoardSet::new(self.seed, self.difficulty);
        }
        self.boards.skip(example - self.boards.next_index);
        Game::on(Arc::new(self.boards.next_board()))
    }

    /// The options hold the whole board, since a reset with `example` would draw all the boards before it.
    fn options_for(&self, game: &Game) -> Value {
        let mut board = to_json(&game.board.spec());
        if let Value::Object(members) = &mut board {
            members.retain(|name, _| !name.starts_with("optimal"));
        }
        object([("board", board)])
    }
}
