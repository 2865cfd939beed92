//! For Gymnasium, the observation is `info_state`: the board row by row, with a 1 at the ball and at the paddle.

use super::rules::{Catch, Position};
use crate::engine::batch::{Colour, Picture, Space, centre_of};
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

    fn draw(&self, position: &Position, _seat: u8) -> Picture {
        let mut picture = Picture::grid(self.rows, self.columns);
        let [x, y] = centre_of(self.rows - 1, position.paddle);
        picture.block([x, y + 0.33], [0.94, 0.28], Colour::PLAYER);
        let [x, y] = centre_of(position.ball_row, position.ball_column);
        picture.disc([x, y - 0.1], 0.29, Colour::BAD);
        picture
    }
}
