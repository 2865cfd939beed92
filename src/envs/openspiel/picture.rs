use super::{OpenSpiel, Spiel};
use crate::engine::batch::{Picture, Pictured};

/// The part of [`Pictured`] that differs from game to game.
pub trait PicturedSpiel: Spiel {
    fn draw(&self, position: &Self::Position, seat: u8) -> Picture;
}

impl<G: PicturedSpiel> Pictured for OpenSpiel<G> {
    fn draw(&self, game: &Self::Game) -> Picture {
        self.spiel.draw(&game.position, self.seat)
    }
}
