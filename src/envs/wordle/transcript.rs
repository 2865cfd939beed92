//! The game as the text that TextArena's clients read.
//!
//! Those clients score a step by two markers, `Feedback:` and `You attempted an invalid move`, and cut off the text
//! that they have seen. So the text only grows at its end, the markers appear exactly where the original has them, and
//! nothing that a player wrote is repeated except a valid guess.

use super::guess::{Feedback, Word};
use super::rules::{GUESSES, Wordle};
use crate::engine::{Environment, Episode, counted};

pub const RULES: &str = "Find a secret English word of five letters. You have six turns.\n\
    Write each guess in square brackets, such as [crane].\n\
    Each letter then gets a mark: G if it is in its place, Y if the word has it elsewhere, and X if not.\n\
    A guess must be a real word, and new. An invalid one uses no turn, but two in a row end the game.";

pub fn transcript(episode: &Episode<Wordle>) -> String {
    let (game, mut text, mut left) = (episode.game(), String::from(RULES), GUESSES);
    for (step, attempt) in (1..).zip(game.attempts()) {
        let is_last = episode.ending().is_some() && step == episode.step_count();
        left -= usize::from(attempt.is_ok());
        text += &match attempt {
            Ok(word) if word == game.secret => format!("\n[{word}]"),
            Ok(word) => {
                let marked = marked(word, word.against(game.secret), "\n");
                format!("\n[{word}]\nFeedback:\n{marked}\nYou have {} left.", counted(left, "turn"))
            }
            Err(_) if is_last => String::new(),
            Err(fault) => format!("\nYou attempted an invalid move. {} Try again.", fault.reason()),
        };
    }
    if episode.ending().is_some() {
        text += &format!("\n{}", Wordle::message(episode));
    }
    text
}

/// The letters in capitals and then their marks, such as `S L A T E` and `X X G X G`, with `between` between them.
pub fn marked(word: Word, feedback: Feedback, between: &str) -> String {
    let spaced = |letters: [char; 5]| letters.map(|letter| letter.to_ascii_uppercase().to_string()).join(" ");
    format!("{}{between}{}", spaced(word.letters()), spaced(feedback.0.map(|mark| mark.code())))
}
