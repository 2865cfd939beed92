//! As numbers, the observation is `info_state`: the board row by row, with a 1 at the ball and at the paddle.

use super::rules::{Catch, Position};
use crate::engine::Space;
use crate::envs::openspiel::EncodedSpiel;

impl EncodedSpiel for Catch {
    type Number = f32;

    fn space(&self) -> Space {
        Space::Flags(usize::from(self.rows) * usize::from(self.columns))
    }

    #[inline]
    fn encode(&self, Position { ball_row, ball_column, paddle }: Position, _seat: u8, numbers: &mut [f32]) {
        for (row, column) in [(ball_row, ball_column), (self.rows - 1, paddle)] {
            numbers[usize::from(row) * usize::from(self.columns) + usize::from(column)] = 1.0;
        }
    }
}
