//! As numbers, the actions are the list's letters. The observation is the attempts left, then a 1 for each letter that
//! has been tried, then the word: 0 past its end, 1 for a hidden letter, and 2 plus the action of a found one.

use super::rules::{Game, WordGame};
use super::types::Action;
use crate::engine::HasSight;
use crate::engine::{Encoded, Masking, Space};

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
}
