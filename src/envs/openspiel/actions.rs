use crate::engine::{Chance, pick_bit};

/// Action ids below 16, one bit each.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct ActionSet(pub u16);

impl ActionSet {
    pub const fn below(count: usize) -> Self {
        Self((1 << count) - 1)
    }

    pub fn contains(self, id: u8) -> bool {
        self.0 >> id & 1 == 1
    }

    pub fn len(self) -> u32 {
        self.0.count_ones()
    }

    pub fn iter(self) -> impl Iterator<Item = u8> {
        (0..16).filter(move |&id| self.contains(id))
    }

    /// The id at `position`, in ascending order. `position` must be below the set's length.
    pub fn nth(self, position: u32) -> u8 {
        pick_bit(self.0.into(), |_| position)
    }

    #[inline(always)]
    pub fn pick(self, chance: &mut impl Chance) -> u8 {
        pick_bit(self.0.into(), |count| chance.below(count))
    }
}

impl FromIterator<u8> for ActionSet {
    fn from_iter<I: IntoIterator<Item = u8>>(ids: I) -> Self {
        Self(ids.into_iter().fold(0, |bits, id| bits | 1 << id))
    }
}
