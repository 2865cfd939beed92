//! For Gymnasium, the observation is the row and column of the player, the key and the goal, then whether the key is
//! held, then a 1 for each open cell, row by row, on the largest board that the options can give.

use super::hex::Cell;
use super::rules::{Game, GptWorld};
use super::templates::{Difficulty, TEMPLATES};
use super::types::{Action, Move};
use crate::engine::Tabular;
use crate::engine::batch::{Colour, Encoded, Picture, Space};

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

    fn draw(&self, Game { board, player, has_key, .. }: &Game) -> Picture {
        // Neighbours are 1 apart.
        let (radius, row_height) = (1.0 / 3f32.sqrt(), 3f32.sqrt() / 2.0);
        let centre = |cell: Cell| [(f32::from(cell.column) + 1.0) / 2.0, radius + f32::from(cell.row) * row_height];
        let [rows, columns] = board.boundary.map(f32::from);
        let mut picture = Picture::new((columns + 1.0) / 2.0, 2.0 * radius + (rows - 1.0) * row_height);
        for cell in board.cells().iter() {
            let colour = if board.open.contains(cell) { Colour::CELL } else { Colour::WALL };
            picture.hexagon(centre(cell), 0.94 * radius, colour);
        }
        picture.hexagon(centre(board.goal), 0.94 * radius, Colour::GOOD);
        picture.text(centre(board.goal), 0.6, "G", Colour::PAPER);
        if !has_key {
            picture.hexagon(centre(board.key), 0.94 * radius, Colour::GOLD);
            picture.text(centre(board.key), 0.6, "K", Colour::INK);
        }
        picture.player(centre(*player));
        if *has_key {
            picture.text(centre(*player), 0.45, "K", Colour::GOLD);
        }
        picture
    }
}
