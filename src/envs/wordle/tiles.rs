//! The rows of letters, for the board and for the gallery's card.

use yew::Html;

use super::guess::WORD_LENGTH;
use super::rules::GUESSES;
use crate::engine::view::elements::{block, group};

/// The sign of each `Mark`, so that colour is not the only signal.
pub const SIGNS: [&str; 3] = ["✕", "↔", "✓"];

pub fn tile(class: &'static str, letter: char, sign: &'static str) -> Html {
    group("span", class, [letter.to_string().into(), block("small", "", sign)])
}

pub fn marked(letter: char, mark: usize) -> Html {
    tile(["letter absent", "letter misplaced", "letter placed"][mark], letter, SIGNS[mark])
}

/// The places after `tiles` are left empty.
pub fn board(class: &'static str, mut tiles: Vec<Html>) -> Html {
    while tiles.len() < GUESSES * WORD_LENGTH {
        tiles.push(tile("letter", ' ', ""));
    }
    block("div", class, Html::from_iter(tiles))
}
