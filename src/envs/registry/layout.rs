//! A world made of cells, as the page draws and paints it. Unlike an environment's own board, it may be unsolvable.

use crate::engine::json::{AnyEpisode, Object};

/// A row and a column.
pub type Place = [u8; 2];

/// How an environment's worlds turn into layouts and back.
#[derive(Clone, Copy)]
pub struct Mapping {
    pub layout: fn(&AnyEpisode) -> Option<Layout>,
    /// The options that describe a layout.
    pub options: fn(&Layout) -> Object,
    /// The table's row for a place, without or with the key.
    pub state: fn(&Layout, Place, bool) -> usize,
    pub brushes: &'static [Brush],
    /// The least and the most rows and columns, and what one step of resizing adds to each.
    pub sizes: [Place; 3],
    /// For each of the table's actions, its direction in degrees clockwise from the right, if it moves.
    pub headings: &'static [Option<i32>],
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Brush {
    Wall,
    Pit,
    Erase,
    Start,
    Key,
    Goal,
}

#[derive(Clone, PartialEq, Debug)]
pub struct Layout {
    /// Whether the cells are hexagons, whose row and column are both even or both odd.
    pub is_hex: bool,
    pub size: Place,
    pub start: Place,
    pub key: Option<Place>,
    pub goal: Place,
    pub walls: Vec<Place>,
    pub pits: Vec<Place>,
}

impl Layout {
    pub fn has(&self, [row, column]: Place) -> bool {
        row < self.size[0] && column < self.size[1] && (!self.is_hex || row % 2 == column % 2)
    }

    /// All places of the layout, row by row.
    pub fn places(&self) -> impl Iterator<Item = Place> {
        let [rows, columns] = self.size;
        (0..rows).flat_map(move |row| (0..columns).map(move |column| [row, column])).filter(|&place| self.has(place))
    }

    /// What is at `place`, named by the brush that paints it.
    pub fn content(&self, place: Place) -> Brush {
        if place == self.start {
            Brush::Start
        } else if Some(place) == self.key {
            Brush::Key
        } else if place == self.goal {
            Brush::Goal
        } else if self.walls.contains(&place) {
            Brush::Wall
        } else if self.pits.contains(&place) {
            Brush::Pit
        } else {
            Brush::Erase
        }
    }

    /// The start, key and goal can be moved, but not painted over.
    pub fn paint(&mut self, brush: Brush, place: Place) {
        if !self.has(place) || matches!(self.content(place), Brush::Start | Brush::Key | Brush::Goal) {
            return;
        }
        self.walls.retain(|&wall| wall != place);
        self.pits.retain(|&pit| pit != place);
        match brush {
            Brush::Wall => self.walls.push(place),
            Brush::Pit => self.pits.push(place),
            Brush::Erase => {}
            Brush::Start => self.start = place,
            Brush::Key => self.key = Some(place),
            Brush::Goal => self.goal = place,
        }
    }

    /// Walls and pits that fall off are dropped, and the start, key and goal move to the nearest free place.
    pub fn resize(&mut self, size: Place) {
        self.size = size;
        let before = self.clone();
        self.walls.retain(|&wall| before.has(wall));
        self.pits.retain(|&pit| before.has(pit));
        for (brush, place) in [(Brush::Start, Some(self.start)), (Brush::Goal, Some(self.goal)), (Brush::Key, self.key)]
        {
            let Some([row, column]) = place.filter(|&place| !self.has(place)) else { continue };
            let is_free = |&place: &Place| matches!(self.content(place), Brush::Wall | Brush::Pit | Brush::Erase);
            let distance = |place: &Place| place[0].abs_diff(row) + place[1].abs_diff(column);
            if let Some(nearest) = self.places().filter(is_free).min_by_key(distance) {
                self.paint(brush, nearest);
            }
        }
    }
}
