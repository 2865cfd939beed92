//! As numbers, the observation is each tile's exponent, row by row, with 0 for an empty cell.

use super::board::Board;
use super::rules::TwentyFortyEight;
use crate::engine::{Masking, Space};
use crate::envs::openspiel::EncodedSpiel;

impl EncodedSpiel for TwentyFortyEight {
    type Number = i64;
    const MASKING: Masking = Masking::Advisory;

    fn space(&self) -> Space {
        Space::MultiDiscrete(vec![18; 16])
    }

    #[inline]
    fn encode(&self, board: Board, _seat: u8, numbers: &mut [i64]) {
        numbers.copy_from_slice(&board.0.map(i64::from));
    }
}
