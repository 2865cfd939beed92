//! A state for each unfinished board on which the agent's seat is to move, in the order of their codes.

use std::sync::LazyLock;

use super::rules::{Board, MARKS, TicTacToe};
use crate::engine::json::AnyEpisode;
use crate::engine::{Table, Tabular};
use crate::envs::openspiel::{OpenSpiel, Sight};
use crate::envs::registry::table_picture::{Panel, Square, TablePicture};

impl Tabular for OpenSpiel<TicTacToe> {
    const TABLE: Table<Self> = Table {
        legal: Some(|sight, state| boards(sight)[state].empty_cells().0.into()),
        ..OpenSpiel::table(
            |sight| boards(sight).len(),
            |sight| state(sight.seen()),
            |sight, state| {
                let board = boards(sight)[state];
                let row = |row: u8| {
                    (3 * row..3 * row + 3)
                        .map(|cell| board.seat_in(cell).map_or("·", |seat| MARKS[seat]))
                        .collect::<String>()
                };
                format!("({}/{}/{})", row(0), row(1), row(2))
            },
        )
    };
}

struct Numbering {
    /// For each seat, the unfinished boards on which it is to move.
    boards: [Vec<Board>; 2],
    /// Each board's state, indexed by its code. A finished board ends the episode, so its state does not matter.
    states: Vec<u16>,
}

static NUMBERING: LazyLock<Numbering> = LazyLock::new(|| {
    let mut numbering = Numbering { boards: Default::default(), states: vec![0; 3usize.pow(9)] };
    for (code, state) in (0u32..).zip(&mut numbering.states) {
        let cells_with =
            |digit| (0..9).fold(0, |cells, cell| cells | u16::from(code / 3u32.pow(cell) % 3 == digit) << cell);
        let board = Board([cells_with(1), cells_with(2)]);
        let is_open = board.empty_cells().len() > 0 && (0..2).all(|seat| board.line_of(seat).is_none());
        let seat = board.0[0].count_ones().wrapping_sub(board.0[1].count_ones()) as usize;
        if let Some(boards) = numbering.boards.get_mut(seat).filter(|_| is_open) {
            *state = boards.len() as u16;
            boards.push(board);
        }
    }
    numbering
});

fn boards(sight: &Sight<TicTacToe>) -> &'static [Board] {
    &NUMBERING.boards[usize::from(sight.rules.seat)]
}

fn state(board: Board) -> usize {
    NUMBERING.states[board.code()].into()
}

/// The agent's opening, and its answer to each of the opponent's first moves.
pub fn picture(episode: &AnyEpisode, policy: &[u8], focus: Option<usize>) -> Option<TablePicture> {
    let seat = usize::from(episode.typed::<OpenSpiel<TicTacToe>>()?.rules().seat);
    let panel = |title: &str, board: Board| {
        let square = |cell: u8| {
            board.seat_in(cell).map_or(Square::Action(state(board), cell.into()), |seat| Square::Mark(MARKS[seat]))
        };
        let rows = (0..3).map(|row| (String::new(), (3 * row..3 * row + 3).map(square).collect()));
        Panel { title: title.into(), column_names: Vec::new(), rows: rows.collect() }
    };
    let (empty, mut panels) = (Board::default(), Vec::new());
    panels.extend((seat == 0).then(|| panel("Its opening", empty)));
    let before_reply = if seat == 0 { empty.with(policy[state(empty)]) } else { empty };
    panels.extend(
        before_reply
            .empty_cells()
            .iter()
            .map(|cell| panel(&format!("{} plays {cell}", MARKS[1 - seat]), before_reply.with(cell))),
    );
    if let Some(state) = focus {
        panels[8] = panel("Just updated", NUMBERING.boards[seat][state]);
    }
    Some(TablePicture { caption: "What it makes of each free cell. The ringed one is its choice.", signs: &[], panels })
}
