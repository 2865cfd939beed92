//! For Gymnasium, the observation is `info_state`: the empty cells, then O's, then X's.

use super::rules::{Board, MARKS, TicTacToe};
use crate::engine::batch::{Colour, Masking, Picture, Space, centre_of};
use crate::envs::openspiel::EncodedSpiel;

impl EncodedSpiel for TicTacToe {
    type Number = f32;
    const MASKING: Masking = Masking::Binding;

    fn space(&self) -> Space {
        Space::Flags(27)
    }

    #[inline]
    fn encode(&self, board: Board, _seat: u8, numbers: &mut [f32]) {
        let cells = u32::from(board.empty_cells().0) | u32::from(board.0[1]) << 9 | u32::from(board.0[0]) << 18;
        for (entry, number) in numbers[..27].iter_mut().enumerate() {
            *number = (cells >> entry & 1) as f32;
        }
    }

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
