//! What Gymnasium's `rgb_array` shows.

use super::rules::{CliffWalking, Position};
use crate::engine::batch::{Colour, Picture, centre_of};
use crate::envs::openspiel::PicturedSpiel;

impl PicturedSpiel for CliffWalking {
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
