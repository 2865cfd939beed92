use std::sync::Arc;

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

use super::letter::{Key, KeySet, Letter};
use super::lexicon::{Lexicon, Word};
use super::types::{Action, Observation, Options, State};
use crate::engine::{Chance, Ending, Environment, Episode, Error, HasList, HasSight, Transition};

pub struct WordGame {
    pub lexicon: Arc<Lexicon>,
    pub(super) fixed_word: Option<Word>,
    pub max_attempts: u32,
    max_steps: u32,
}

#[derive(Clone)]
pub struct Game {
    /// The word's position in the list, unless the options fix the word.
    drawn: u32,
    pub guessed: KeySet,
    /// Guessed letters that are not in the list's alphabet, sorted.
    foreign_guesses: Option<Arc<[Letter]>>,
    pub attempts_remaining: u32,
    /// Distinct letters of the word that are still to be found.
    letters_remaining: u32,
    last_event: Option<Event>,
}

#[derive(Clone, Copy)]
pub enum Event {
    Hit(Letter),
    Miss(Letter),
    AlreadyGuessed(Letter),
}

pub struct Sight<'a> {
    pub lexicon: &'a Lexicon,
    pub guessed: &'a KeySet,
    /// The hidden word. It is private, so that policies see only [`Sight::masked_word`].
    word: &'a Word,
}

impl Sight<'_> {
    pub fn masked_word(&self) -> impl ExactSizeIterator<Item = Option<Key>> {
        self.word.keys.iter().map(|&key| self.guessed.contains(key).then_some(key))
    }

    /// The letters not yet guessed. Never empty while the game runs, since the word is spelled from the alphabet.
    pub fn unused(&self) -> KeySet {
        self.lexicon.all_keys.without(*self.guessed)
    }
}

impl WordGame {
    pub fn word(&self, game: &Game) -> &Word {
        self.fixed_word.as_ref().unwrap_or_else(|| &self.lexicon.words[game.drawn as usize])
    }

    pub fn masked_word(&self, game: &Game) -> String {
        let word = self.word(game);
        word.spelling
            .chars()
            .zip(&word.keys)
            .map(|(c, &key)| if game.guessed.contains(key) { c } else { '_' })
            .collect()
    }

    #[inline(always)]
    fn guess(&self, game: &mut Game, letter: Letter) -> Event {
        match self.lexicon.key(letter) {
            Some(key) if game.guessed.contains(key) => Event::AlreadyGuessed(letter),
            Some(key) => {
                game.guessed.insert(key);
                if self.word(game).key_set.contains(key) { Event::Hit(letter) } else { Event::Miss(letter) }
            }
            None => game.guess_foreign(letter),
        }
    }
}

impl Game {
    #[cold]
    fn guess_foreign(&mut self, letter: Letter) -> Event {
        if self.foreign_guesses().contains(&letter) {
            return Event::AlreadyGuessed(letter);
        }
        self.foreign_guesses = Some(merged(self.foreign_guesses().to_vec(), &[letter]).into());
        Event::Miss(letter)
    }

    fn foreign_guesses(&self) -> &[Letter] {
        self.foreign_guesses.as_deref().unwrap_or_default()
    }
}

fn merged(mut sorted: Vec<Letter>, more: &[Letter]) -> Vec<Letter> {
    for letter in more {
        sorted.insert(sorted.partition_point(|earlier| earlier < letter), *letter);
    }
    sorted
}

impl Environment for WordGame {
    type Options = Options;
    type Action = Action;
    type Observation = Observation;
    type Game = Game;

    fn new(mut options: Options) -> Result<Self, Error> {
        let words = options.words.take();
        Self::with_entries(options, words)
    }

    fn step_limit(&self) -> u32 {
        self.max_steps
    }

    fn reset(&self, _seed: u64, chance: &mut impl Chance) -> Game {
        let drawn = if self.fixed_word.is_some() { 0 } else { chance.below(self.lexicon.words.len() as u32) };
        let (guessed, attempts_remaining) = (KeySet::default(), self.max_attempts);
        let game =
            Game { drawn, guessed, foreign_guesses: None, attempts_remaining, letters_remaining: 0, last_event: None };
        Game { letters_remaining: self.word(&game).key_set.len(), ..game }
    }

    #[inline(always)]
    fn step(&self, game: &mut Game, action: &Action, _chance: &mut impl Chance) -> Result<Transition, Error> {
        let event = self.guess(game, action.guess);
        game.attempts_remaining -= u32::from(matches!(event, Event::Miss(_)));
        game.letters_remaining -= u32::from(matches!(event, Event::Hit(_)));
        game.last_event = Some(event);
        let (reward, ending) = if game.letters_remaining == 0 {
            (1.0, Some(Ending::Solved))
        } else {
            (0.0, (game.attempts_remaining == 0).then_some(Ending::Failed("out_of_attempts")))
        };
        Ok(Transition { reward, ending })
    }

    fn legal_actions(&self, game: &Game) -> Vec<Action> {
        self.lexicon.letters(self.sight(game).unused()).into_iter().map(|guess| Action { guess }).collect()
    }

    fn message(episode: &Episode<Self>) -> String {
        let word = episode.rules().word(episode.game());
        let happened = match episode.game().last_event {
            None => format!("Guess the {}-letter word, one letter at a time.", word.keys.len()),
            Some(Event::Hit(letter)) => format!("Yes, '{}' is in the word.", letter.char()),
            Some(Event::Miss(letter)) => format!("No, '{}' is not in the word.", letter.char()),
            Some(Event::AlreadyGuessed(letter)) => format!("You already guessed '{}'. No attempt lost.", letter.char()),
        };
        match episode.ending() {
            None => happened,
            Some(Ending::Solved) => format!("You found it. The word is '{}'.", word.spelling),
            Some(Ending::Failed(_) | Ending::Drawn) => {
                format!("{happened} No attempts left: it was '{}'.", word.spelling)
            }
            Some(Ending::Truncated(_)) => format!("{happened} No steps left: it was '{}'.", word.spelling),
        }
    }

    fn observation(episode: &Episode<Self>) -> Observation {
        let (rules, game) = (episode.rules(), episode.game());
        let guessed = merged(rules.lexicon.letters(game.guessed), game.foreign_guesses());
        Observation {
            masked_word: rules.masked_word(game),
            guessed_letters: guessed.into_iter().map(|letter| letter.char().into()).collect(),
            attempts_remaining: game.attempts_remaining,
            message: Self::message(episode),
        }
    }

    fn state(episode: &Episode<Self>) -> impl Serialize + JsonSchema {
        let rules = episode.rules();
        State { target_word: rules.word(episode.game()).spelling.clone(), max_attempts: rules.max_attempts }
    }
}

impl HasList for WordGame {
    const LIST_OPTION: &'static str = "words";
    type List = Lexicon;

    fn prepare(entries: Vec<Value>) -> Result<Lexicon, Error> {
        Lexicon::of_list(&entries)
    }

    fn with_list(options: Options, list: Option<Arc<Lexicon>>) -> Result<Self, Error> {
        let (lexicon, fixed_word) = Lexicon::for_game(list, options.word.as_deref())?;
        Ok(Self { lexicon, fixed_word, max_attempts: options.max_attempts, max_steps: options.max_steps })
    }
}

impl HasSight for WordGame {
    type Sight<'a> = Sight<'a>;

    fn sight<'a>(&'a self, game: &'a Game) -> Sight<'a> {
        Sight { lexicon: &self.lexicon, guessed: &game.guessed, word: self.word(game) }
    }
}
