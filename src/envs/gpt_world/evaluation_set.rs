//! The boards of an evaluation: those of the original's eval split, in its order.

use std::sync::Arc;

use serde_json::Value;

use super::board_set::BoardSet;
use super::rules::{Game, GptWorld};
use super::templates::Difficulty;
use super::types::MAX_BOARDS;
use crate::engine::json::{object, to_json};
use crate::engine::{EpisodeSet, HasEpisodeSet};

const EVAL_SPLIT_OFFSET: u64 = 10_000;

struct EvaluationSet {
    seed: u64,
    difficulty: Difficulty,
    first_example: u32,
    boards: BoardSet,
}

impl EvaluationSet {
    fn new(evaluation_seed: u64, difficulty: Difficulty, first_example: u32) -> Self {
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

impl HasEpisodeSet for GptWorld {
    const POSITION_OPTION: &'static str = "board";

    fn episode_set(&self, seed: u64) -> Option<Box<dyn EpisodeSet<Self>>> {
        self.fixed_board.is_none().then(|| Box::new(EvaluationSet::new(seed, self.difficulty, self.example)) as _)
    }
}
