//! A learned table laid out as small grids, for environments whose states are not the cells of one map.

use crate::engine::json::AnyEpisode;

/// Takes an episode of the world, the column chosen in each state, and a state that should be on show.
pub type DrawTable = fn(&AnyEpisode, &[u8], Option<usize>) -> Option<TablePicture>;

pub struct TablePicture {
    /// A caption that says how to read the picture.
    pub caption: &'static str,
    /// A sign for each action.
    pub signs: &'static [&'static str],
    pub panels: Vec<Panel>,
}

pub struct Panel {
    pub title: String,
    /// Empty if the columns have no headings.
    pub column_names: Vec<String>,
    /// Each row's name, which may be empty, and its squares.
    pub rows: Vec<(String, Vec<Square>)>,
}

#[derive(Clone, Copy)]
pub enum Square {
    Mark(&'static str),
    /// A state, coloured by its value and marked with the sign of its best action.
    State(usize),
    /// A state and one of its actions, shown with the action's rating.
    Action(usize, usize),
}
