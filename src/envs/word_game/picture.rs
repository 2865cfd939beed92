//! What Gymnasium's `rgb_array` shows.

use super::rules::{Game, WordGame};
use crate::engine::batch::{Colour, Picture, Pictured};
use crate::engine::counted;

impl Pictured for WordGame {
    fn draw(&self, game: &Game) -> Picture {
        let (word, letters) = (self.masked_word(game), self.lexicon.all_keys.len() as usize);
        let length = word.chars().count();
        // A large alphabet takes longer rows, so that the board stays about square.
        let in_a_row = (letters + length).isqrt().max(9);
        let word_rows = length.div_ceil(in_a_row) as f32;
        let mut picture = Picture::new(in_a_row as f32, word_rows + 2.0 + letters.div_ceil(in_a_row) as f32);
        let centre = |place: usize, count: usize, top: f32| {
            let row = place / in_a_row;
            let indent = in_a_row.saturating_sub(count - row * in_a_row) as f32 / 2.0;
            [indent + (place % in_a_row) as f32 + 0.5, top + row as f32 + 0.5]
        };
        for (place, letter) in word.chars().enumerate() {
            let colour = if letter == '_' { Colour::WALL } else { Colour::GOOD };
            picture.marked_tile(centre(place, length, 0.0), &letter.to_string(), colour);
        }
        let attempts = format!("{} left", counted(game.attempts_remaining as usize, "attempt"));
        picture.text([in_a_row as f32 / 2.0, word_rows + 1.0], 0.5, &attempts, Colour::INK);
        for (place, key) in self.lexicon.all_keys.iter().enumerate() {
            let centre = centre(place, letters, word_rows + 2.0);
            let (tile, ink) =
                if game.guessed.contains(key) { (Colour::PAPER, Colour::MUTED) } else { (Colour::CELL, Colour::INK) };
            picture.tile(centre, tile);
            picture.text(centre, 0.5, &self.lexicon.letter(key).char().to_string(), ink);
        }
        picture
    }
}
