//! A learned table laid out as small grids, for environments whose states are not the cells of one map.

use crate::protocol::Session;

/// Takes an episode of the world, the column chosen in each state, and a state that should be on show.
pub type DrawSheet = fn(&Session, &[u8], Option<usize>) -> Option<Sheet>;

pub struct Sheet {
    /// How to read it.
    pub caption: &'static str,
    /// A sign for each action.
    pub signs: &'static [&'static str],
    pub panels: Vec<Panel>,
}

pub struct Panel {
    pub title: String,
    /// Empty if the columns need none.
    pub column_names: Vec<String>,
    /// Each with its name, which may be empty.
    pub rows: Vec<(String, Vec<Square>)>,
}

#[derive(Clone, Copy)]
pub enum Square {
    Mark(&'static str),
    /// Coloured by the state's value, with the sign of its best action.
    State(usize),
    /// One action in one state, with what it is rated.
    Action(usize, usize),
}
