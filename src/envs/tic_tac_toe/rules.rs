use std::sync::LazyLock;

use crate::engine::{Chance, Ending, Error};
use crate::envs::openspiel::{ActionSet, Draws, Luck, Spiel, by_reward};

/// Each seat's mark.
pub const MARKS: [&str; 2] = ["X", "O"];
const LINES: [u16; 8] = [0o007, 0o070, 0o700, 0o111, 0o222, 0o444, 0o421, 0o124];
/// Whether a set of cells, as a 9-bit index, contains three in a row.
static HAS_LINE: [bool; 512] = {
    let (mut table, mut entry) = ([false; 512], 0);
    while entry < 512 * LINES.len() {
        let (cells, line) = (entry / LINES.len(), LINES[entry % LINES.len()] as usize);
        table[cells] |= cells & line == line;
        entry += 1;
    }
    table
};

pub struct TicTacToe;

/// The cells of X and of O, one bit each.
#[derive(Clone, Copy, Default)]
pub struct Board(pub [u16; 2]);

impl Board {
    pub fn empty_cells(self) -> ActionSet {
        ActionSet(0o777 & !(self.0[0] | self.0[1]))
    }

    pub fn seat_to_move(self) -> usize {
        1 - self.empty_cells().len() as usize % 2
    }

    pub fn seat_in(self, cell: u8) -> Option<usize> {
        (0..2).find(|&seat| ActionSet(self.0[seat]).contains(cell))
    }

    #[inline]
    pub fn with(self, cell: u8) -> Self {
        let for_o = (self.seat_to_move() as u16) << cell;
        Self([self.0[0] | (1 << cell ^ for_o), self.0[1] | for_o])
    }

    pub fn line_of(self, seat: usize) -> Option<ActionSet> {
        LINES.into_iter().find(|&line| self.0[seat] & line == line).map(ActionSet)
    }

    /// The result for X: 1, 0 or -1. `None` until the game is over.
    #[inline]
    pub fn result(self) -> Option<i32> {
        let lead =
            i32::from(HAS_LINE[usize::from(self.0[0] & 0o777)]) - i32::from(HAS_LINE[usize::from(self.0[1] & 0o777)]);
        (lead != 0 || self.empty_cells().0 == 0).then_some(lead)
    }

    /// The board as a number in base 3: cell 0 is the lowest digit, X is 1 and O is 2.
    pub fn code(self) -> usize {
        (0..9).rev().fold(0, |code, cell| 3 * code + usize::from((self.0[0] >> cell & 1) + 2 * (self.0[1] >> cell & 1)))
    }
}

#[cold]
fn taken(cell: u8) -> Error {
    Error::new(format!("cell {cell} is taken"))
}

impl Spiel for TicTacToe {
    const NAME: &'static str = "tic_tac_toe";
    const ACTIONS: &'static [&'static str] =
        &["top left", "top", "top right", "left", "centre", "right", "bottom left", "bottom", "bottom right"];
    const EXPERT: Option<&'static str> = Some("minimax");

    type Position = Board;
    type Seen = Board;

    fn new(_parameters: &[u32]) -> Result<Self, Error> {
        Ok(Self)
    }

    fn draws(&self) -> Draws {
        Draws::default()
    }

    fn deal(&self, _luck: &mut Luck<impl Chance>) -> Result<Board, Error> {
        Ok(Board::default())
    }

    #[inline(always)]
    fn play(&self, board: &mut Board, cell: u8, _luck: &mut Luck<impl Chance>) -> Result<(), Error> {
        if !board.empty_cells().contains(cell) {
            return Err(taken(cell));
        }
        *board = board.with(cell);
        Ok(())
    }

    #[inline]
    fn outcome(&self, board: &Board, seat: u8) -> (f64, Option<Ending>) {
        by_reward(board.result().map(|result| if seat == 0 { result } else { -result }))
    }

    fn seen(board: &Board, _seat: u8) -> Board {
        *board
    }

    fn info_state(&self, board: &Board, _seat: u8) -> Vec<f64> {
        let planes = [board.empty_cells().0, board.0[1], board.0[0]];
        (0..27).map(|entry| f64::from(planes[entry / 9] >> (entry % 9) & 1)).collect()
    }

    fn narrate(&self, board: &Board, seat: u8) -> String {
        match board.result() {
            None => format!("Your move. You are {}.", MARKS[usize::from(seat)]),
            Some(0) => "The board is full, with no line.".into(),
            Some(result) => format!("{} has three in a row.", MARKS[usize::from(result < 0)]),
        }
    }

    fn legal(&self, board: &Board) -> ActionSet {
        board.empty_cells()
    }

    fn players(&self) -> u8 {
        2
    }

    fn opponent_moves(&self) -> Draws {
        Draws { ids: 9, most: 5, can_repeat: false }
    }

    fn expert_move(&self, board: &Board, chance: &mut impl Chance) -> u8 {
        best_moves(*board).pick(chance)
    }
}

/// Each board's worth to the seat that has just moved, indexed by the board's code. A quicker win is worth more.
static WORTHS: LazyLock<Vec<Option<i8>>> = LazyLock::new(|| {
    let mut worths = vec![None; 3usize.pow(9)];
    search(Board::default(), &mut worths);
    worths
});

fn search(board: Board, worths: &mut [Option<i8>]) -> i8 {
    let worth = worths[board.code()].unwrap_or_else(|| match board.result() {
        Some(result) => result.abs() as i8 * (1 + board.empty_cells().len() as i8),
        None => -board.empty_cells().iter().map(|cell| search(board.with(cell), worths)).max().unwrap_or(0),
    });
    *worths[board.code()].insert(worth)
}

pub fn worth(board: Board, cell: u8) -> i8 {
    WORTHS[board.with(cell).code()].unwrap_or(0)
}

pub fn best_moves(board: Board) -> ActionSet {
    let best = board.empty_cells().iter().map(|cell| worth(board, cell)).max();
    board.empty_cells().iter().filter(|&cell| Some(worth(board, cell)) == best).collect()
}
