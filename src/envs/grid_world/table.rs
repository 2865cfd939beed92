//! The grid as a table to learn, and as a layout to paint.

use serde_json::Value;

use super::direction::Direction;
use super::grid::{Cell, Terrain};
use super::rules::GridWorld;
use super::types::Action;
use crate::engine::json::{Object, to_json};
use crate::engine::{Episode, Table, Tabular};
use crate::envs::registry::layout::{Brush, Layout, Mapping, Place};

impl Tabular for GridWorld {
    const TABLE: Table<Self> = Table {
        action_names: &["UP", "DOWN", "LEFT", "RIGHT"],
        action: |column| Action { action: Direction::ALL[column] },
        state_count: |sight| usize::from(sight.grid.rows) * usize::from(sight.grid.columns),
        state: |sight| sight.grid.index(sight.agent),
        state_name: |sight, state| {
            let columns = usize::from(sight.grid.columns);
            Cell { x: (state / columns) as u8, y: (state % columns) as u8 }.to_string()
        },
        legal: None,
        has_hidden_state: false,
        world,
    };
}

pub const MAPPING: Mapping = Mapping {
    layout: |episode| episode.typed().map(layout),
    options,
    state: |layout, [x, y], _| usize::from(x) * usize::from(layout.size[1]) + usize::from(y),
    brushes: &[Brush::Wall, Brush::Pit, Brush::Erase, Brush::Start, Brush::Goal],
    sizes: [[2, 2], [20, 20], [1, 1]],
    headings: &[Some(270), Some(90), Some(180), Some(0)],
};

fn layout(episode: &Episode<GridWorld>) -> Layout {
    let grid = &episode.rules().grid;
    let place = |Cell { x, y }| [x, y];
    let places_of = |terrain| grid.cells().filter(|&cell| grid.terrain(cell) == terrain).map(place).collect();
    Layout {
        is_hex: false,
        size: [grid.rows, grid.columns],
        start: place(grid.start),
        key: None,
        goal: place(grid.goal),
        walls: places_of(Terrain::Wall),
        pits: places_of(Terrain::Pit),
    }
}

/// The options that are null replace those of an earlier map.
fn options(layout: &Layout) -> Object {
    let list = |places: &[Place]| to_json(&places);
    let (start, goal) = (to_json(&layout.start), to_json(&layout.goal));
    let [rows, columns] = layout.size;
    let side = |length: u8, is_given: bool| Value::from(is_given.then_some(length));
    let entries = [
        ("size", side(rows, rows == columns)),
        ("rows", side(rows, rows != columns)),
        ("columns", side(columns, rows != columns)),
        ("desc", Value::Null),
        ("start", start),
        ("goal", goal),
        ("walls", list(&layout.walls)),
        ("pits", list(&layout.pits)),
    ];
    entries.into_iter().map(|(name, value)| (name.to_owned(), value)).collect()
}

fn world(episode: &Episode<GridWorld>) -> Value {
    let (given, mut world) = (&episode.rules().options, options(&layout(episode)));
    let numbers = [
        ("step_reward", given.step_reward),
        ("goal_reward", given.goal_reward),
        ("pit_reward", given.pit_reward),
        ("slip", given.slip),
    ];
    world.retain(|_, value| !value.is_null());
    world.extend(numbers.map(|(name, number)| (name.to_owned(), number.into())));
    world.into()
}
