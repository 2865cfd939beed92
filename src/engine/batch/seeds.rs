//! Where an episode's seed comes from when the caller gives none.

use rand::TryRng;
use rand::rngs::SysRng;

/// A number from the operating system. A generator in this process would repeat itself in every forked child.
pub fn entropy() -> u64 {
    SysRng.try_next_u64().expect("the operating system has random numbers")
}

/// An environment that has been given a seed follows a sequence that the seed decides. The others follow sequences that
/// only this value has, so a copy or a forked child must take a [`Seeds::renewed`] one.
pub struct Seeds {
    is_given: Vec<bool>,
    salt: u64,
}

impl Seeds {
    pub fn new(is_given: Vec<bool>) -> Self {
        // An even salt leaves the generator's increment odd, which its full period needs.
        Self { is_given, salt: entropy() << 1 }
    }

    pub fn renewed(&self) -> Self {
        Self::new(self.is_given.clone())
    }

    pub fn is_given(&self, index: usize) -> bool {
        self.is_given[index]
    }

    pub fn note_given(&mut self, index: usize) {
        self.is_given[index] = true;
    }

    /// The seed of the episode after this one: a step of Knuth's generator, which visits every seed before it repeats.
    #[inline]
    pub fn after(&self, index: usize, seed: u64) -> u64 {
        let salt = if self.is_given[index] { 0 } else { self.salt.wrapping_mul(2 * index as u64 + 1) };
        seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407).wrapping_add(salt)
    }
}
