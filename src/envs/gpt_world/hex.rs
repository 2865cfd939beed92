//! Hex geometry in doubled columns: a cell's row and column are both even or both odd.

use std::fmt;

pub const MAX_ROWS: usize = 32;
pub const MAX_COLUMNS: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cell {
    pub row: u8,
    pub column: u8,
}

impl Cell {
    /// The next cell in `direction`. It may be off the board, in which case no [`CellSet`] contains it.
    pub fn neighbour(self, direction: Direction) -> Self {
        let (down, right) = direction.offset();
        Self { row: self.row.wrapping_add_signed(down), column: self.column.wrapping_add_signed(right) }
    }

    /// Four times the squared distance between the centres, with neighbours 1 apart.
    pub fn crow_distance(self, other: Self) -> u32 {
        u32::from(self.column.abs_diff(other.column)).pow(2) + 3 * u32::from(self.row.abs_diff(other.row)).pow(2)
    }

    pub fn pair(self) -> [u8; 2] {
        [self.row, self.column]
    }
}

impl From<[u8; 2]> for Cell {
    fn from([row, column]: [u8; 2]) -> Self {
        Self { row, column }
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "({}, {})", self.row, self.column)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    UpRight,
    Right,
    DownRight,
    DownLeft,
    Left,
    UpLeft,
}

impl Direction {
    /// All six directions, in the order in which ties are broken.
    pub const ALL: [Self; 6] = [Self::UpRight, Self::Right, Self::DownRight, Self::DownLeft, Self::Left, Self::UpLeft];

    fn offset(self) -> (i8, i8) {
        [(-1, 1), (0, 2), (1, 1), (1, -1), (0, -2), (-1, -1)][self as usize]
    }

    pub fn name(self) -> &'static str {
        ["UR", "R", "DR", "DL", "L", "UL"][self as usize]
    }

    pub fn words(self) -> &'static str {
        ["up-right", "right", "down-right", "down-left", "left", "up-left"][self as usize]
    }
}

/// A set of cells with one bit per cell and one `u64` per row, so that a search advances a whole row at a time.
#[derive(Clone, PartialEq, Eq)]
pub struct CellSet {
    bits: [u64; MAX_ROWS],
    rows: usize,
}

impl CellSet {
    /// Every cell of a board, whose size must be within the limits.
    pub fn whole_board([rows, columns]: [u8; 2]) -> Self {
        const EVEN_COLUMNS: u64 = 0x5555_5555_5555_5555;
        let within = u64::MAX >> (MAX_COLUMNS - usize::from(columns));
        let rows = usize::from(rows);
        Self { bits: std::array::from_fn(|row| if row < rows { EVEN_COLUMNS << (row % 2) & within } else { 0 }), rows }
    }

    pub fn contains(&self, cell: Cell) -> bool {
        let row = self.bits.get(usize::from(cell.row)).copied().unwrap_or(0);
        row.checked_shr(cell.column.into()).unwrap_or(0) & 1 == 1
    }

    pub fn insert(&mut self, cell: Cell) {
        self.bits[usize::from(cell.row)] |= 1 << cell.column;
    }

    pub fn remove(&mut self, cell: Cell) {
        self.bits[usize::from(cell.row)] &= !(1 << cell.column);
    }

    /// The cells of the set, row by row.
    pub fn iter(&self) -> impl Iterator<Item = Cell> {
        (0..self.rows).flat_map(|row| {
            let remaining = std::iter::successors(Some(self.bits[row]), |bits| Some(bits & bits.wrapping_sub(1)));
            remaining
                .take_while(|&bits| bits != 0)
                .map(move |bits| Cell { row: row as u8, column: bits.trailing_zeros() as u8 })
        })
    }

    /// Whether walking within this set from `from` can reach every one of `targets`.
    pub fn connects(&self, from: Cell, targets: &[Cell]) -> bool {
        let mut reached = self.only(from);
        while !targets.iter().all(|&target| reached.contains(target)) {
            if !reached.spread(self) {
                return false;
            }
        }
        true
    }

    /// The shortest walk within this set; of several, the one whose first difference comes earliest
    /// in [`Direction::ALL`]. That is the walk a breadth-first search finds when it tries moves in that order.
    pub fn route(&self, from: Cell, to: Cell) -> Option<Vec<Direction>> {
        let mut reached = self.only(to);
        let mut within_moves = Vec::new();
        while !reached.contains(from) {
            within_moves.push(reached.clone());
            if !reached.spread(self) {
                return None;
            }
        }
        let mut cell = from;
        let walk = within_moves.iter().rev().map(|nearer| {
            let direction = Direction::ALL.into_iter().find(|&direction| nearer.contains(cell.neighbour(direction)))?;
            cell = cell.neighbour(direction);
            Some(direction)
        });
        walk.collect()
    }

    fn only(&self, cell: Cell) -> Self {
        let mut set = Self { bits: [0; MAX_ROWS], rows: self.rows };
        set.insert(cell);
        set
    }

    /// Adds the cells of `open` that are one move away. False if there were none.
    fn spread(&mut self, open: &Self) -> bool {
        let (mut above, mut grew) = (0, false);
        for row in 0..self.rows {
            let here = self.bits[row];
            let adjacent_rows = above | self.bits.get(row + 1).copied().unwrap_or(0);
            self.bits[row] |= (here << 2 | here >> 2 | adjacent_rows << 1 | adjacent_rows >> 1) & open.bits[row];
            grew |= self.bits[row] != here;
            above = here;
        }
        grew
    }
}
