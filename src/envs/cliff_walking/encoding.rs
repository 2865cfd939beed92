//! As numbers, the observation is the walker's cell, counted row by row.

use super::rules::CliffWalking;
use crate::engine::Space;
use crate::envs::openspiel::EncodedSpiel;

impl EncodedSpiel for CliffWalking {
    type Number = i64;

    fn space(&self) -> Space {
        Space::Discrete(usize::from(self.height) * usize::from(self.width))
    }

    #[inline]
    fn encode(&self, [row, column]: [u8; 2], _seat: u8, numbers: &mut [i64]) {
        numbers[0] = i64::from(row) * i64::from(self.width) + i64::from(column);
    }
}
