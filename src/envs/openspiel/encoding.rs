//! OpenSpiel's games as numbers. The action ids are OpenSpiel's own.

use super::types::Action;
use super::{OpenSpiel, Spiel};
use crate::engine::{Encoded, Masking, Number, Space};

/// The part of [`Encoded`] that differs from game to game.
pub trait EncodedSpiel: Spiel {
    type Number: Number;
    const MASKING: Masking = Masking::None;

    fn space(&self) -> Space;
    fn encode(&self, seen: Self::Seen, seat: u8, numbers: &mut [Self::Number]);
}

impl<G: EncodedSpiel> Encoded for OpenSpiel<G> {
    type Number = G::Number;
    const MASKING: Masking = G::MASKING;

    fn space(&self) -> Space {
        self.spiel.space()
    }

    fn action_names(&self) -> Vec<String> {
        G::ACTIONS.iter().map(ToString::to_string).collect()
    }

    #[inline]
    fn action(&self, id: u8) -> Action {
        id.into()
    }

    #[inline]
    fn encode(&self, game: &Self::Game, numbers: &mut [G::Number]) {
        self.spiel.encode(G::seen(&game.position, self.seat), self.seat, numbers);
    }

    #[inline]
    fn legal(&self, game: &Self::Game) -> impl Fn(u8) -> bool {
        let legal = self.spiel.legal(&game.position);
        move |id| legal.contains(id)
    }

    /// A script can ask for a cell that is taken.
    fn needs_fallback(&self) -> bool {
        self.has_script()
    }
}
