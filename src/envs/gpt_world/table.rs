//! One board as a table to learn, and as a layout to paint.

use serde_json::Value;

use super::hex::{Cell, MAX_COLUMNS, MAX_ROWS};
use super::rules::{Game, GptWorld};
use super::types::Move;
use crate::engine::json::{Object, object, to_json};
use crate::engine::{Episode, Table, Tabular};
use crate::envs::registry::layout::{Brush, Layout, Mapping, Place};

impl Tabular for GptWorld {
    const TABLE: Table<Self> = Table {
        action_names: &["UR", "R", "DR", "DL", "L", "UL", "Pickup"],
        action: |column| Move::ALL[column].into(),
        state_count: |game| 2 * cell_slots(game.board.boundary),
        state: |game| state(game.board.boundary, game.player.pair(), game.has_key),
        state_name,
        legal: None,
        has_hidden_state: false,
        world: |episode: &Episode<GptWorld>| options(&layout(episode.game())).into(),
    };
}

pub const MAPPING: Mapping = Mapping {
    layout: |episode| episode.typed::<GptWorld>().map(|episode| layout(episode.game())),
    options,
    state: |layout, place, has_key| state(layout.size, place, has_key),
    brushes: &[Brush::Wall, Brush::Erase, Brush::Start, Brush::Key, Brush::Goal],
    sizes: [[2, 3], [MAX_ROWS as u8, MAX_COLUMNS as u8], [1, 2]],
    headings: &[Some(300), Some(0), Some(60), Some(120), Some(180), Some(240), None],
};

/// The number of states set aside for a board's cells. Short rows take as many as long ones.
fn cell_slots([rows, columns]: Place) -> usize {
    usize::from(rows) * usize::from(columns.div_ceil(2))
}

/// The state of a position. States number the cells row by row without the key, then again with it.
fn state(boundary: Place, [row, column]: Place, has_key: bool) -> usize {
    usize::from(has_key) * cell_slots(boundary) + cell_slots([row, boundary[1]]) + usize::from(column / 2)
}

fn state_name(game: &&Game, state: usize) -> String {
    let (slots, in_a_row) = (cell_slots(game.board.boundary), cell_slots([1, game.board.boundary[1]]));
    let row = (state % slots / in_a_row) as u8;
    let cell = Cell { row, column: (state % in_a_row) as u8 * 2 + row % 2 };
    format!("{cell}{}", if state < slots { "" } else { " + key" })
}

fn layout(game: &Game) -> Layout {
    let board = &game.board;
    Layout {
        is_hex: true,
        size: board.boundary,
        start: board.start.pair(),
        key: Some(board.key.pair()),
        goal: board.goal.pair(),
        walls: board.cells().iter().filter(|&cell| !board.open.contains(cell)).map(Cell::pair).collect(),
        pits: Vec::new(),
    }
}

fn options(layout: &Layout) -> Object {
    let place = |place: Place| to_json(&place);
    let board: Value = object([
        ("boundary", place(layout.size)),
        ("init", place(layout.start)),
        ("key", to_json(&layout.key)),
        ("flag", place(layout.goal)),
        ("walls", to_json(&layout.walls.as_slice())),
    ]);
    [("board".to_owned(), board)].into_iter().collect()
}
