//! The map, and the shortest ways across it.

use std::collections::VecDeque;
use std::{fmt, iter};

use super::direction::Direction;
use super::types::Options;
use crate::engine::Error;

/// As in OpenEnv's Grid World, x is the row and y the column.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Cell {
    pub x: u8,
    pub y: u8,
}

impl fmt::Display for Cell {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "({}, {})", self.x, self.y)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Terrain {
    Open,
    Wall,
    Pit,
    Goal,
}

pub struct Grid {
    pub rows: u8,
    pub columns: u8,
    pub start: Cell,
    pub goal: Cell,
    terrain: Vec<Terrain>,
    /// Moves from each cell to the goal, around walls and pits.
    distances: Vec<Option<u16>>,
}

impl Grid {
    pub fn new(options: &Options) -> Result<Self, Error> {
        let [rows, columns] = [options.rows, options.columns].map(|side| side.unwrap_or(options.size));
        let on_grid = |name: &str, [x, y]: [u8; 2]| {
            if x < rows && y < columns {
                Ok(Cell { x, y })
            } else {
                Err(Error::new(format!("{name} at {} is off the {rows}x{columns} grid", Cell { x, y })))
            }
        };
        let start = on_grid("the start", options.start)?;
        let goal = on_grid("the goal", options.goal.unwrap_or([rows - 1, columns - 1]))?;
        let cell_count = usize::from(rows) * usize::from(columns);
        let mut grid = Self {
            rows,
            columns,
            start,
            goal,
            terrain: vec![Terrain::Open; cell_count],
            distances: vec![None; cell_count],
        };

        let features = [
            ("the goal", Terrain::Goal, &[[goal.x, goal.y]][..]),
            ("a wall", Terrain::Wall, &options.walls),
            ("a pit", Terrain::Pit, &options.pits),
        ];
        for (name, terrain, cells) in features {
            for &cell in cells {
                let cell = on_grid(name, cell)?;
                let other = features.iter().find(|(_, other, _)| *other != terrain && *other == grid.terrain(cell));
                if let Some(other) = other.map(|(name, ..)| *name).or((cell == start).then_some("the start")) {
                    return Err(Error::new(format!("{cell} cannot be both {other} and {name}")));
                }
                let index = grid.index(cell);
                grid.terrain[index] = terrain;
            }
        }

        grid.measure_distances();
        if grid.distance(start).is_none() {
            return Err(Error::new(format!(
                "the goal at {goal} is unreachable from {start}: walls or pits cut it off"
            )));
        }
        Ok(grid)
    }

    /// All cells, row by row.
    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        (0..self.rows).flat_map(|x| (0..self.columns).map(move |y| Cell { x, y }))
    }

    pub fn terrain(&self, cell: Cell) -> Terrain {
        self.terrain[self.index(cell)]
    }

    /// The next cell in `direction`, or `None` beyond the edge.
    pub fn neighbour(&self, cell: Cell, direction: Direction) -> Option<Cell> {
        let (down, right) = direction.offset();
        let along = |position: u8, offset, side| position.checked_add_signed(offset).filter(|&moved| moved < side);
        Some(Cell { x: along(cell.x, down, self.rows)?, y: along(cell.y, right, self.columns)? })
    }

    /// The first move of a shortest path, and where it leads. `None` on the goal or in a pit.
    pub fn suggestion(&self, cell: Cell) -> Option<(Direction, Cell)> {
        let nearer = self.distance(cell)?.checked_sub(1)?;
        Direction::TIE_ORDER.into_iter().find_map(|direction| {
            let next = self.neighbour(cell, direction)?;
            (self.distance(next) == Some(nearer)).then_some((direction, next))
        })
    }

    /// The cells of the suggested path, `from` included.
    pub fn path(&self, from: Cell) -> Vec<Cell> {
        iter::successors(Some(from), |&cell| self.suggestion(cell).map(|(_, next)| next)).collect()
    }

    pub fn index(&self, cell: Cell) -> usize {
        usize::from(cell.x) * usize::from(self.columns) + usize::from(cell.y)
    }

    fn distance(&self, cell: Cell) -> Option<u16> {
        self.distances[self.index(cell)]
    }

    fn measure_distances(&mut self) {
        let mut frontier = VecDeque::from([(self.goal, 0)]);
        while let Some((cell, distance)) = frontier.pop_front() {
            let index = self.index(cell);
            if self.distances[index].is_none() && matches!(self.terrain[index], Terrain::Open | Terrain::Goal) {
                self.distances[index] = Some(distance);
                let neighbours = Direction::ALL.into_iter().filter_map(|direction| self.neighbour(cell, direction));
                frontier.extend(neighbours.map(|next| (next, distance + 1)));
            }
        }
    }
}
