use super::rules::WordGame;
use crate::engine::{Environment, Episode};
use crate::envs::registry::briefing::Briefed;

impl Briefed for WordGame {
    fn rules(&self) -> String {
        format!(
            "Find a hidden word by guessing one letter a turn. A right letter is filled in wherever it occurs. A wrong \
             one costs one of your {} attempts. You win when the whole word is shown.",
            self.max_attempts
        )
    }

    fn position(episode: &Episode<Self>) -> String {
        let seen = Self::observation(episode);
        let word: Vec<String> = seen.masked_word.chars().map(String::from).collect();
        let tried = if seen.guessed_letters.is_empty() { "none".into() } else { seen.guessed_letters.join(", ") };
        format!("Word: {}\nLetters tried: {tried}\nAttempts left: {}", word.join(" "), seen.attempts_remaining)
    }
}
