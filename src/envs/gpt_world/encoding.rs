//! As numbers, the observation is the row and column of the player, the key and the goal, then whether the key is
//! held, then a 1 for each open cell, row by row, on the largest board that the options can give.

use super::rules::{Game, GptWorld};
use super::templates::{Difficulty, TEMPLATES};
use super::types::{Action, Move};
use crate::engine::Tabular;
use crate::engine::{Encoded, Space};

/// The numbers that come before the cells.
const LEADING: usize = 7;

impl GptWorld {
    fn largest_boundary(&self) -> [usize; 2] {
        let templates =
            TEMPLATES.iter().filter(|template| [Difficulty::All, template.difficulty].contains(&self.difficulty));
        let largest =
            || [0, 1].map(|axis| templates.clone().map(|template| template.boundary[axis]).max().unwrap_or(1));
        self.fixed_board.as_ref().map_or_else(largest, |board| board.boundary).map(usize::from)
    }
}

impl Encoded for GptWorld {
    type Number = i64;

    fn space(&self) -> Space {
        let [rows, columns] = self.largest_boundary();
        Space::MultiDiscrete([[rows, columns].repeat(3), vec![2; 1 + rows * columns.div_ceil(2)]].concat())
    }

    fn action_names(&self) -> Vec<String> {
        Self::TABLE.action_names.iter().map(ToString::to_string).collect()
    }

    fn action(&self, id: u8) -> Action {
        Move::ALL[usize::from(id)].into()
    }

    fn encode(&self, game: &Game, numbers: &mut [i64]) {
        let places = [game.player, game.board.key, game.board.goal].map(|cell| cell.pair().map(i64::from));
        numbers[..LEADING - 1].copy_from_slice(places.as_flattened());
        numbers[LEADING - 1] = game.has_key.into();
        let in_a_row = self.largest_boundary()[1].div_ceil(2);
        for cell in game.board.open.iter() {
            numbers[LEADING + usize::from(cell.row) * in_a_row + usize::from(cell.column / 2)] = 1;
        }
    }

    /// A reset draws a board, and with the option `example` all the boards before it.
    fn needs_fallback(&self) -> bool {
        self.fixed_board.is_none()
    }
}
