//! What Gymnasium's `rgb_array` shows.

use super::rules::{Catch, Position};
use crate::engine::batch::{Colour, Picture, centre_of};
use crate::envs::openspiel::PicturedSpiel;

impl PicturedSpiel for Catch {
    fn draw(&self, position: &Position, _seat: u8) -> Picture {
        let mut picture = Picture::grid(self.rows, self.columns);
        let [x, y] = centre_of(self.rows - 1, position.paddle);
        picture.block([x, y + 0.33], [0.94, 0.28], Colour::PLAYER);
        let [x, y] = centre_of(position.ball_row, position.ball_column);
        picture.disc([x, y - 0.1], 0.29, Colour::BAD);
        picture
    }
}
