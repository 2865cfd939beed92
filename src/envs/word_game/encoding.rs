//! For Gymnasium, the actions are the list's letters. The observation is the attempts left, then a 1 for each letter that
//! has been tried, then the word: 0 past its end, 1 for a hidden letter, and 2 plus the action of a found one.

use super::rules::{Game, WordGame};
use super::types::Action;
use crate::engine::batch::{Colour, Encoded, Masking, Picture, Space};
use crate::engine::{HasSight, counted};

impl Encoded for WordGame {
    type Number = i64;
    const MASKING: Masking = Masking::Advisory;

    fn space(&self) -> Space {
        let letters = self.lexicon.all_keys.len() as usize;
        let longest = self.lexicon.words.iter().chain(&self.fixed_word).map(|word| word.keys.len()).max().unwrap_or(0);
        Space::MultiDiscrete(
            [vec![self.max_attempts as usize + 1], vec![2; letters], vec![2 + letters; longest]].concat(),
        )
    }

    fn action_names(&self) -> Vec<String> {
        self.lexicon.all_keys.iter().map(|key| self.lexicon.letter(key).char().into()).collect()
    }

    #[inline]
    fn action(&self, id: u8) -> Action {
        Action { guess: self.lexicon.letter(id) }
    }

    fn encode(&self, game: &Game, numbers: &mut [i64]) {
        let (tried, word) = numbers[1..].split_at_mut(self.lexicon.all_keys.len() as usize);
        for key in game.guessed.iter() {
            tried[usize::from(key)] = 1;
        }
        for (number, key) in word.iter_mut().zip(self.sight(game).masked_word()) {
            *number = key.map_or(1, |key| 2 + i64::from(key));
        }
        numbers[0] = game.attempts_remaining.into();
    }

    fn legal(&self, game: &Game) -> impl Fn(u8) -> bool {
        |id| !game.guessed.contains(id)
    }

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
