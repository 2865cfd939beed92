//! What Gymnasium's `rgb_array` shows.

use super::rules::{Position, TwentyFortyEight, face};
use crate::engine::batch::{Colour, Picture, centre_of};
use crate::envs::openspiel::PicturedSpiel;

/// The colours of the tiles from 2 upwards.
const TILES: [u32; 11] =
    [0xfff0c4, 0xffe08f, 0xffc53d, 0xffa447, 0xff8a5c, 0xd1452f, 0xb6242e, 0xb02a8f, 0x7a36b8, 0x4048d6, 0x181a2a];

impl PicturedSpiel for TwentyFortyEight {
    fn draw(&self, position: &Position, _seat: u8) -> Picture {
        let mut picture = Picture::grid(4, 4);
        for (cell, exponent) in (0..).zip(position.slide.board.0).filter(|(_, exponent)| *exponent > 0) {
            let (centre, number) = (centre_of(cell / 4, cell % 4), face(exponent).to_string());
            picture.tile(centre, Colour(TILES[usize::from(exponent - 1).min(TILES.len() - 1)]));
            let ink = if exponent <= 5 { Colour::INK } else { Colour::PAPER };
            picture.text(centre, (1.3 / number.len() as f32).min(0.45), &number, ink);
        }
        picture
    }
}
