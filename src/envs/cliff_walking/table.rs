//! A state for each cell, row by row, and the map that shows them.

use super::rules::CliffWalking;
use crate::engine::json::Object;
use crate::engine::{Table, Tabular};
use crate::envs::openspiel::OpenSpiel;
use crate::envs::registry::layout::{Layout, Mapping};

impl Tabular for OpenSpiel<CliffWalking> {
    const TABLE: Table<Self> = OpenSpiel::table(
        |sight| state(sight.rules.spiel.width, [sight.rules.spiel.height, 0]),
        |sight| state(sight.rules.spiel.width, sight.seen()),
        |sight, state| {
            let width = usize::from(sight.rules.spiel.width);
            format!("({}, {})", state / width, state % width)
        },
    );
}

/// The game has no option for another cliff, so there is nothing to paint.
pub const MAPPING: Mapping = Mapping {
    layout: |episode| {
        let cliff = &episode.typed::<OpenSpiel<CliffWalking>>()?.rules().spiel;
        let (size, start, goal) = ([cliff.height, cliff.width], cliff.start(), cliff.goal());
        Some(Layout { is_hex: false, size, start, key: None, goal, walls: Vec::new(), pits: cliff.cliff().collect() })
    },
    options: |_| Object::new(),
    state: |layout, place, _| state(layout.size[1], place),
    brushes: &[],
    sizes: [[0; 2]; 3],
    headings: &[Some(0), Some(270), Some(180), Some(90)],
};

fn state(width: u8, [row, column]: [u8; 2]) -> usize {
    usize::from(row) * usize::from(width) + usize::from(column)
}
