use crate::engine::Chance;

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

    /// In ascending order. `position` must be below the length.
    #[inline]
    pub fn nth(self, position: u32) -> u8 {
        if self.0 & self.0.wrapping_add(1) == 0 {
            return position as u8;
        }
        (0..position).fold(self.0, |bits, _| bits & (bits - 1)).trailing_zeros() as u8
    }

    #[inline]
    pub fn pick(self, chance: &mut impl Chance) -> u8 {
        self.nth(chance.below(self.len()))
    }
}

impl FromIterator<u8> for ActionSet {
    fn from_iter<I: IntoIterator<Item = u8>>(ids: I) -> Self {
        Self(ids.into_iter().fold(0, |bits, id| bits | 1 << id))
    }
}
