//! What Gymnasium's `rgb_array` shows.

use super::rules::{Board, MARKS, TicTacToe};
use crate::engine::batch::{Colour, Picture, centre_of};
use crate::envs::openspiel::PicturedSpiel;

impl PicturedSpiel for TicTacToe {
    fn draw(&self, board: &Board, own_seat: u8) -> Picture {
        let mut picture = Picture::grid(3, 3);
        for cell in 0..9 {
            let Some(seat) = board.seat_in(cell) else { continue };
            let centre = centre_of(cell / 3, cell % 3);
            if board.line_of(seat).is_some_and(|line| line.contains(cell)) {
                picture.tile(centre, Colour::GOLD);
            }
            let colour = if seat == usize::from(own_seat) { Colour::PLAYER } else { Colour::BAD };
            picture.text(centre, 0.8, MARKS[seat], colour);
        }
        picture
    }
}
