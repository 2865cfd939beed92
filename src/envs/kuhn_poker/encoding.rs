//! For Gymnasium, the observation is `info_state`: the seat, its card, and each move so far.

use super::rules::{KuhnPoker, Seen};
use crate::batch::Space;
use crate::openspiel::EncodedSpiel;

impl EncodedSpiel for KuhnPoker {
    type Number = f32;

    fn space(&self) -> Space {
        Space::Flags(self.entry_count())
    }

    #[inline]
    fn encode(&self, seen: Seen, seat: u8, numbers: &mut [f32]) {
        self.set_entries(seen, seat).for_each(|entry| numbers[entry] = 1.0);
    }
}
