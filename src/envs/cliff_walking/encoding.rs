//! For Gymnasium, the observation is the walker's cell, counted row by row.

use super::rules::{CliffWalking, Position};
use crate::engine::batch::{Colour, Picture, Space, centre_of};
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

    fn draw(&self, position: &Position, _seat: u8) -> Picture {
        let mut picture = Picture::grid(self.height, self.width);
        let centre = |[row, column]: [u8; 2]| centre_of(row, column);
        for cell in self.cliff() {
            picture.marked_tile(centre(cell), "×", Colour::BAD);
        }
        picture.marked_tile(centre(self.goal()), "G", Colour::GOOD);
        picture.player(centre(position.place));
        picture
    }
}
