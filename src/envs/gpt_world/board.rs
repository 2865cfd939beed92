use super::hex::{Cell, CellSet, MAX_COLUMNS, MAX_ROWS};
use super::types::{BoardSpec, Move};
use crate::engine::Error;

/// A board that is known to be solvable.
pub struct Board {
    pub id: Option<String>,
    pub difficulty: Option<String>,
    pub boundary: [u8; 2],
    pub start: Cell,
    pub key: Cell,
    pub goal: Cell,
    pub walls: Vec<Cell>,
    /// The cells that are not walls.
    pub open: CellSet,
    pub solution: Vec<Move>,
}

impl Board {
    pub fn new(spec: BoardSpec) -> Result<Self, Error> {
        let [rows, columns] = spec.boundary;
        if !(1..=MAX_ROWS).contains(&rows.into()) || !(1..=MAX_COLUMNS).contains(&columns.into()) {
            let limits = format!("1 to {MAX_ROWS} rows and 1 to {MAX_COLUMNS} columns");
            return Err(Error::new(format!("boundary must be {limits}, not {rows} by {columns}")));
        }
        let cells = CellSet::whole_board(spec.boundary);
        let on_board = |name: &str, pair: [u8; 2]| match Cell::from(pair) {
            cell if cells.contains(cell) => Ok(cell),
            cell if cell.row >= rows || cell.column >= columns => {
                Err(Error::new(format!("{name} at {cell} is off the {rows}x{columns} board")))
            }
            cell => {
                Err(Error::new(format!("{name} at {cell} is not a cell: row and column must be both even or both odd")))
            }
        };
        let (start, key, goal) =
            (on_board("init", spec.init)?, on_board("key", spec.key)?, on_board("flag", spec.flag)?);

        let (mut open, mut walls) = (cells.clone(), Vec::new());
        for pair in spec.walls {
            let wall = on_board("a wall", pair)?;
            if open.contains(wall) {
                open.remove(wall);
                walls.push(wall);
            }
        }
        let landmarks = [("init", start), ("key", key), ("flag", goal)];
        if let Some((name, cell)) = landmarks.into_iter().find(|(_, cell)| !open.contains(*cell)) {
            return Err(Error::new(format!("{name} at {cell} is on a wall")));
        }

        let (id, difficulty, boundary) = (spec.board_id, spec.difficulty, spec.boundary);
        let mut board = Self { id, difficulty, boundary, start, key, goal, walls, open, solution: Vec::new() };
        board.solution = board.solve(start, false).ok_or_else(|| {
            let (name, cell) = if board.open.connects(start, &[key]) { ("goal", goal) } else { ("key", key) };
            Error::new(format!("it is unsolvable: the {name} at {cell} cannot be reached from {start}"))
        })?;
        Ok(board)
    }

    /// The shortest way to finish from here.
    pub fn solve(&self, player: Cell, has_key: bool) -> Option<Vec<Move>> {
        let walk = |from, to| Some(self.open.route(from, to)?.into_iter().map(Move::Go).collect::<Vec<_>>());
        if has_key {
            return walk(player, self.goal);
        }
        Some([walk(player, self.key)?, vec![Move::Pickup], walk(self.key, self.goal)?].concat())
    }

    pub fn cells(&self) -> CellSet {
        CellSet::whole_board(self.boundary)
    }

    pub fn wall_pairs(&self) -> Vec<[u8; 2]> {
        self.walls.iter().map(|wall| wall.pair()).collect()
    }

    pub fn solution_names(&self) -> Vec<&'static str> {
        self.solution.iter().map(|step| step.name()).collect()
    }

    /// The board and its solution, in the original GPT-World's format.
    pub fn spec(&self) -> BoardSpec {
        BoardSpec {
            board_id: self.id.clone(),
            difficulty: self.difficulty.clone(),
            boundary: self.boundary,
            init: self.start.pair(),
            key: self.key.pair(),
            flag: self.goal.pair(),
            walls: self.wall_pairs(),
            optimal_actions: self.solution_names().into_iter().map(String::from).collect(),
            optimal_num_actions: self.solution.len() as u32,
        }
    }
}
