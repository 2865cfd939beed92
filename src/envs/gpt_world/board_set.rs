//! Generates boards. A seed gives the same boards as in the original GPT-World.

use super::board::Board;
use super::hex::{Cell, CellSet};
use super::python_random::PythonRandom;
use super::templates::{Difficulty, TEMPLATES, Template};
use super::types::BoardSpec;

/// The boards of one seed, in order.
pub struct BoardSet {
    random: PythonRandom,
    /// Each template with its cells, row by row.
    templates: Vec<(&'static Template, Vec<Cell>)>,
    pub(super) next_index: u32,
}

/// The random draws from which a board is built.
struct Draws {
    template: &'static Template,
    start_key_goal: [Cell; 3],
    wall_candidates: Vec<Cell>,
}

impl BoardSet {
    pub fn new(seed: u64, difficulty: Difficulty) -> Self {
        let templates =
            TEMPLATES.iter().filter(|template| [Difficulty::All, template.difficulty].contains(&difficulty));
        let templates = templates.map(|template| (template, CellSet::whole_board(template.boundary).iter().collect()));
        Self { random: PythonRandom::new(seed), templates: templates.collect(), next_index: 0 }
    }

    /// Passes over boards without building them.
    pub fn skip(&mut self, count: u32) {
        for _ in 0..count {
            self.draw();
        }
    }

    pub fn next_board(&mut self) -> Board {
        let index = self.next_index;
        let Draws { template, start_key_goal: [start, key, goal], wall_candidates } = self.draw();
        let cells = CellSet::whole_board(template.boundary);
        let (mut open, mut wall_count) = (cells.clone(), 0);
        for candidate in wall_candidates {
            if wall_count == template.walls.len() {
                break;
            }
            open.remove(candidate);
            if open.connects(start, &[key, goal]) {
                wall_count += 1;
            } else {
                open.insert(candidate);
            }
        }
        let spec = BoardSpec {
            board_id: Some(format!("{}_generated_{index:03}", template.id)),
            init: start.pair(),
            key: key.pair(),
            flag: goal.pair(),
            walls: cells.iter().filter(|&cell| !open.contains(cell)).map(Cell::pair).collect(),
            ..template.into()
        };
        Board::new(spec).unwrap_or_else(|_| unreachable!("only walls that leave the board solvable were kept"))
    }

    fn draw(&mut self) -> Draws {
        self.next_index += 1;
        let (template, cells) = &self.templates[self.random.below(self.templates.len())];
        let start_key_goal = self.random.three_distinct(cells.len()).map(|position| cells[position]);
        let mut wall_candidates = cells.clone();
        wall_candidates.retain(|cell| !start_key_goal.contains(cell));
        self.random.shuffle(&mut wall_candidates);
        Draws { template, start_key_goal, wall_candidates }
    }
}
