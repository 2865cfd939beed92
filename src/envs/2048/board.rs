//! The sixteen cells, row by row, and how their tiles slide.

use crate::envs::openspiel::ActionSet;

/// Each cell holds the exponent of its tile, or 0.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Board(pub [u8; 16]);

#[derive(Clone, Copy, Default)]
pub struct Slide {
    pub board: Board,
    /// The sum of the tiles that merges made.
    pub points: u32,
    /// The cells of the merged tiles, one bit each.
    pub merged: u16,
}

impl Board {
    /// `direction` is 0 for up, 1 for right, 2 for down or 3 for left.
    #[inline]
    pub fn slide(&self, direction: u8) -> Slide {
        self.slide_watching(direction, |_, _| {})
    }

    /// Calls `watch` with the cell that each tile leaves and the cell where it ends.
    #[inline(always)]
    pub fn slide_watching(&self, direction: u8, mut watch: impl FnMut(usize, usize)) -> Slide {
        // The first line's cell at the wall, the step to the next line, and the step away from the wall, all modulo 16.
        let (corner, across, back) = [(0, 1, 4), (3, 4, 15), (12, 1, 12), (0, 4, 1)][usize::from(direction & 3)];
        let mut slide = Slide::default();
        for line in 0..4 {
            let cell = |place: usize| (corner + line * across + place * back) % 16;
            // `open` is the latest tile to come to rest, or 0 if a merge made it. The loop avoids branches, which the
            // processor would mispredict.
            let (mut filled, mut open) = (0, 0);
            for place in 0..4 {
                let tile = self.0[cell(place)];
                let (is_tile, merges) = (tile != 0, (tile != 0) & (tile == open));
                let target = cell(filled - usize::from(merges));
                slide.board.0[target] = tile + u8::from(merges);
                slide.points += (2 << tile) * u32::from(merges);
                slide.merged |= u16::from(merges) << target;
                filled += usize::from(is_tile & !merges);
                open = if is_tile { tile * u8::from(!merges) } else { open };
                if is_tile {
                    watch(cell(place), target);
                }
            }
        }
        slide
    }

    /// The empty cells, one bit each.
    #[inline]
    pub fn empty_cells(&self) -> u16 {
        zero_bytes(u128::from_le_bytes(self.0))
    }

    pub fn highest(&self) -> u8 {
        self.0.into_iter().fold(0, u8::max)
    }

    /// The directions in which a tile's neighbour is empty, or equal and not among the cells of `merged`.
    #[inline]
    pub fn directions(&self, merged: u16) -> ActionSet {
        // A bit for the left or upper cell of each pair of neighbours.
        const PAIRS: [(u32, u16); 2] = [(1, 0x7777), (4, 0x0fff)];
        let (cells, empty) = (u128::from_le_bytes(self.0), self.empty_cells());
        let [[left, right], [up, down]] = PAIRS.map(|(apart, pairs)| {
            let equal = zero_bytes(cells ^ cells >> (8 * apart)) & !empty;
            let towards_first = (empty & !empty >> apart) | (equal & !merged);
            let towards_second = (!empty & empty >> apart) | (equal & !merged >> apart);
            [towards_first, towards_second].map(|movers| u16::from(movers & pairs != 0))
        });
        ActionSet(up | right << 1 | down << 2 | left << 3)
    }
}

/// A bit for each byte that is zero. Every byte must be below 128.
#[inline]
fn zero_bytes(bytes: u128) -> u16 {
    let of_half = |half: u64| {
        let flags = !(half + 0x7f7f_7f7f_7f7f_7f7f) & 0x8080_8080_8080_8080;
        ((flags >> 7).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u16
    };
    of_half(bytes as u64) | of_half((bytes >> 64) as u64) << 8
}
