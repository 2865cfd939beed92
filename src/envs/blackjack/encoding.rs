//! As numbers, the observation is as in its own Blackjack: the total, the dealer's card, and whether an ace counts as 11.

use super::rules::{Blackjack, Seen};
use crate::engine::Space;
use crate::envs::openspiel::EncodedSpiel;

impl EncodedSpiel for Blackjack {
    type Number = i64;

    fn space(&self) -> Space {
        Space::MultiDiscrete(vec![32, 11, 2])
    }

    #[inline]
    fn encode(&self, Seen { total, is_soft, dealer_shows }: Seen, _seat: u8, numbers: &mut [i64]) {
        numbers.copy_from_slice(&[total.into(), dealer_shows.into(), is_soft.into()]);
    }
}
