//! What Gymnasium's `rgb_array` shows.

use super::hex::Cell;
use super::rules::{Game, GptWorld};
use crate::engine::batch::{Colour, Picture, Pictured};

impl Pictured for GptWorld {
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
