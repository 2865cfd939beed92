//! The gallery's card: an episode of the solver's, drawn without the rules.

use crate::envs::registry::Poster;

pub const POSTER: Poster = Poster {
    style: include_str!("tiles.css"),
    player: "solver",
    steps: ROWS.len(),
    #[cfg(feature = "web")]
    draw,
};

/// Each guess, and its marks from 0 for absent to 2 for placed. A test holds them to what the solver plays.
pub const ROWS: [(&str, [u8; 5]); 4] =
    [("trace", [1, 0, 0, 0, 0]), ("shout", [0, 0, 1, 0, 2]), ("joint", [0, 1, 1, 0, 2]), ("pilot", [2; 5])];

#[cfg(feature = "web")]
fn draw(steps: usize) -> yew::Html {
    let mut tiles = Vec::new();
    for (word, marks) in &ROWS[..steps] {
        for (place, letter) in word.bytes().enumerate() {
            tiles.push(super::tiles::marked(letter.into(), marks[place].into()));
        }
    }
    super::tiles::board("guesses", tiles)
}
