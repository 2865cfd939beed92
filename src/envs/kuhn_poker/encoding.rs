//! As numbers, the observation is `info_state`: the seat, its card, and each move so far.

use super::rules::{KuhnPoker, Seen};
use crate::engine::Space;
use crate::envs::openspiel::EncodedSpiel;

impl EncodedSpiel for KuhnPoker {
    type Number = f32;

    fn space(&self) -> Space {
        Space::Flags(self.entry_count())
    }

    #[inline]
    fn encode(&self, seen: Seen, seat: u8, numbers: &mut [f32]) {
        // `for_each` runs the two halves of a chain as plain loops, which `for` does not.
        self.set_entries(seen, seat).for_each(|entry| numbers[entry] = 1.0);
    }
}
