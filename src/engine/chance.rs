//! Randomness. Every stored seed depends on the exact draws made here.

use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

/// The source of an environment's random outcomes. It offers only finite choices, so that the same
/// `step` can be sampled, scripted or enumerated.
pub trait Chance {
    /// One of `0..count`, all equally likely.
    fn below(&mut self, count: u32) -> u32;

    /// A position in `probabilities`, which sum to 1.
    fn weighted(&mut self, probabilities: &[f64]) -> usize;
}

/// The random numbers of one step.
///
/// They depend on the seed and the step's number alone. So a refused action uses none up, and a
/// branch meets the same luck at each step as the episode it left, whatever was drawn before.
pub struct Stream(SplitMix64);

impl Stream {
    /// Step 0 is the reset.
    pub(crate) fn for_environment(seed: u64, step: u32) -> Self {
        Self::new(seed, 0, step)
    }

    pub(crate) fn for_policy(seed: u64, step: u32) -> Self {
        Self::new(seed, 1, step)
    }

    /// A learner's exploration, from its first episode to its last.
    pub(crate) fn for_learner(seed: u64) -> Self {
        Self::new(seed, 2, 0)
    }

    #[inline]
    fn new(seed: u64, purpose: u64, step: u32) -> Self {
        let mixed = |value| SplitMix64::seed_from_u64(value).next_u64();
        Self(SplitMix64::seed_from_u64(mixed(mixed(seed) ^ (purpose << 32 | u64::from(step)))))
    }

    pub(crate) fn next_seed(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// A number from 0 up to but not including 1.
    #[inline]
    pub fn fraction(&mut self) -> f64 {
        (self.0.next_u64() >> 11) as f64 / (1u64 << 53) as f64
    }

    /// One of `items`, which must not be empty.
    pub fn choose<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.below(items.len() as u32) as usize].clone()
    }
}

impl Chance for Stream {
    #[inline]
    fn below(&mut self, count: u32) -> u32 {
        // Scaling 64 bits is biased by less than 2^-32, and never needs a second draw.
        ((u128::from(self.0.next_u64()) * u128::from(count)) >> 64) as u32
    }

    fn weighted(&mut self, probabilities: &[f64]) -> usize {
        let mut point = self.fraction();
        let mut last_possible = 0;
        for (position, &probability) in probabilities.iter().enumerate() {
            if point < probability {
                return position;
            }
            if probability > 0.0 {
                last_possible = position;
            }
            point -= probability;
        }
        // Rounding can leave the sum a hair under 1.
        last_possible
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The expected values come from the formula in docs/architecture.md, worked in Python.
    #[test]
    fn draws_follow_the_documented_formula() {
        assert_eq!(Stream::for_environment(7, 0).below(1_000_000), 609_394);
        assert_eq!(Stream::for_environment(u64::MAX, 3).below(1_000_000), 497_745);
        assert_eq!(Stream::for_policy(7, 0).below(1_000_000), 206_516);
    }

    #[test]
    fn weighted_outcomes_come_in_proportion_across_steps() {
        let mut counts = [0i32; 4];
        for step in 0..40_000 {
            counts[Stream::for_environment(1, step).weighted(&[0.5, 0.0, 0.125, 0.375])] += 1;
        }
        assert_eq!(counts[1], 0);
        for (count, expected) in counts.into_iter().zip([20_000, 0, 5_000, 15_000]) {
            assert!((count - expected).abs() < 400, "{counts:?}");
        }
    }
}
