//! As numbers, the observation is `info_state`: the empty cells, then O's, then X's.

use super::rules::{Board, TicTacToe};
use crate::engine::{Masking, Space};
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
}
