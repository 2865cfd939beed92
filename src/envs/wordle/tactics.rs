//! Six ways to play, among which GRPO learns to choose. They stand in for the habits of a language model.

use super::guess::{Feedback, Mark, WORD_LENGTH, Word};
use super::rules::{Sight, Wordle};
use super::types::Action;
use crate::engine::json::AnyEpisode;
use crate::engine::{Chance, HasSight, Stream};
use crate::envs::registry::tactics::{Signal, Tactic, Tactics};

pub static TACTICS: Tactics = Tactics {
    all: &[
        Tactic { name: "fit_marks", title: "Fit all marks" },
        Tactic { name: "keep_greens", title: "Keep greens" },
        Tactic { name: "move_letters", title: "Move letters" },
        Tactic { name: "any_word", title: "Any word" },
        Tactic { name: "repeat", title: "Repeat" },
        Tactic { name: "invent", title: "Invent words" },
    ],
    signals: &[
        Signal { name: "greens", meaning: "The share of letters in their place, in the last guess that missed." },
        Signal { name: "yellows", meaning: "The share of letters that belong elsewhere, in the same guess." },
        Signal { name: "repetitions", meaning: "1 for a new last guess, and 1 less for each time it came before." },
        Signal { name: "correct", meaning: "The game's own reward: 1 for a win, or else part of it." },
    ],
    play,
    measure: |episode| {
        episode.typed().and_then(Wordle::signals).into_iter().flatten().map(|(_, value)| value).collect()
    },
    name_start: |episode| {
        episode.typed::<Wordle>().map(|own| format!("the word “{}”", own.game().secret)).unwrap_or_default()
    },
};

/// The next guess by each of the tactics, in their order.
const GUESSES: [fn(&Sight, &mut Stream) -> Action; 6] = [
    |sight, luck| best_by(sight, luck, |word, guess, marks| (guess.against(word) == marks).into()),
    |sight, luck| best_by(sight, luck, greens_kept),
    |sight, luck| best_by(sight, luck, letters_moved),
    |sight, luck| best_by(sight, luck, |_, _, _| 0),
    |sight, luck| sight.guesses().next().map_or_else(|| luck.choose(&sight.lexicon.secrets), |(first, _)| first).into(),
    |_, luck| {
        let letters: String = (0..WORD_LENGTH).map(|_| char::from(b'a' + luck.below(26) as u8)).collect();
        Action { message: format!("[{letters}]") }
    },
];

fn play(episode: &mut AnyEpisode, tactic: usize, luck: &mut Stream) {
    let Some(episode) = episode.typed_mut::<Wordle>() else { return };
    while episode.ending().is_none() {
        let guess = GUESSES[tactic](&episode.rules().sight(episode.game()), luck);
        episode.step(&guess).expect("any message is a step");
    }
}

/// One of the untried secrets that score highest. `score` rates a word against one earlier guess and its marks.
fn best_by(sight: &Sight, luck: &mut Stream, score: fn(Word, Word, Feedback) -> usize) -> Action {
    let guesses: Vec<_> = sight.guesses().collect();
    let rated = |&word: &Word| {
        let is_new = guesses.iter().all(|(guess, _)| *guess != word);
        (is_new.then(|| guesses.iter().map(|&(guess, marks)| score(word, guess, marks)).sum::<usize>()), word)
    };
    let rated: Vec<_> = sight.lexicon.secrets.iter().map(rated).collect();
    let top = rated.iter().filter_map(|(score, _)| *score).max();
    luck.choose(&rated.iter().filter(|(score, _)| *score == top).collect::<Vec<_>>()).1.into()
}

fn greens_kept(word: Word, guess: Word, marks: Feedback) -> usize {
    let (own, earlier) = (word.letters(), guess.letters());
    (0..WORD_LENGTH).filter(|&place| marks.0[place] == Mark::Placed && own[place] == earlier[place]).count()
}

/// Counts the letters that are known to be in the secret, and that `word` has where they are known not to belong.
fn letters_moved(word: Word, guess: Word, marks: Feedback) -> usize {
    let (own, earlier) = (word.letters(), guess.letters());
    let is_moved = |&place: &usize| match marks.0[place] {
        Mark::Placed => own[place] != earlier[place] && own.contains(&earlier[place]),
        Mark::Misplaced => own[place] == earlier[place],
        Mark::Absent => false,
    };
    (0..WORD_LENGTH).filter(is_moved).count()
}
