use std::sync::Arc;

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

use super::guess::{Feedback, Mark, WORD_LENGTH, Word, guess_in, repetition_key};
use super::lexicon::{Lexicon, read_word};
use super::transcript::{RULES, transcript};
use super::types::{Action, Observation, Options, State};
use crate::engine::json::{Object, object};
use crate::engine::{Chance, Ending, Environment, Episode, Error, HasSight, Metric, Transition, counted, quoted};

pub const GUESSES: usize = 6;
/// An invalid guess may come before each valid one.
pub const MOST_STEPS: usize = 2 * GUESSES;
const ENV_ID: &str = "Wordle-v0";

pub struct Wordle {
    pub lexicon: Arc<Lexicon>,
    word: Option<Word>,
    max_steps: u32,
}

#[derive(Clone)]
pub struct Game {
    pub secret: Word,
    steps: [Option<Step>; MOST_STEPS],
}

#[derive(Clone, Copy)]
struct Step {
    guess: Result<Word, Invalid>,
    repetition_key: Option<Word>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Invalid {
    NoGuess,
    WrongLength,
    Repeated,
    NotAWord,
}

pub struct Sight<'a> {
    pub lexicon: &'a Lexicon,
    /// The game is private, so that policies cannot see the secret.
    game: &'a Game,
}

impl Sight<'_> {
    pub fn guesses(&self) -> impl Iterator<Item = (Word, Feedback)> {
        self.game.guesses()
    }
}

impl Invalid {
    pub fn reason(self) -> &'static str {
        match self {
            Self::NoGuess => "There is no word in square brackets.",
            Self::WrongLength => "A guess needs exactly five letters.",
            Self::Repeated => "That word has been guessed already.",
            Self::NotAWord => "That word is not in the list.",
        }
    }
}

impl Game {
    /// What each step guessed, or why it did not count.
    pub fn attempts(&self) -> impl DoubleEndedIterator<Item = Result<Word, Invalid>> {
        self.steps.iter().flatten().map(|step| step.guess)
    }

    /// The valid guesses, with their marks.
    pub fn guesses(&self) -> impl DoubleEndedIterator<Item = (Word, Feedback)> {
        self.attempts().flatten().map(|word| (word, word.against(self.secret)))
    }

    pub fn has_guessed(&self, word: Word) -> bool {
        self.attempts().any(|attempt| attempt == Ok(word))
    }

    /// Why the latest step did not count, if it did not.
    pub fn latest_fault(&self) -> Option<Invalid> {
        self.attempts().next_back()?.err()
    }

    fn ending(&self) -> Option<Ending> {
        if self.has_guessed(self.secret) {
            Some(Ending::Solved)
        } else if self.attempts().flatten().count() == GUESSES {
            Some(Ending::Failed("out_of_guesses"))
        } else if matches!(self.attempts().rev().nth(1), Some(Err(_))) && self.latest_fault().is_some() {
            Some(Ending::Failed("invalid_guesses"))
        } else {
            None
        }
    }
}

impl Wordle {
    pub fn judge(&self, game: &Game, message: &str) -> Result<Word, Invalid> {
        let guess = guess_in(message).ok_or(Invalid::NoGuess)?;
        match Word::new(guess) {
            None if guess.chars().count() != WORD_LENGTH => Err(Invalid::WrongLength),
            Some(word) if game.has_guessed(word) => Err(Invalid::Repeated),
            word => word.filter(|word| self.lexicon.allows(*word)).ok_or(Invalid::NotAWord),
        }
    }

    /// The latest step's four signals, or `None` after a reset. They keep the oddities of OpenEnv's wrapper, on which
    /// training code relies: a win or an invalid guess repeats the greens and yellows of the guess before it.
    pub fn signals(episode: &Episode<Self>) -> Option<[Metric; 4]> {
        let (game, reward) = (episode.game(), episode.last_reward()?);
        let missed = game.guesses().rfind(|(word, _)| *word != game.secret);
        let share = |mark| missed.map_or(0.0, |(_, feedback)| feedback.count(mark) / WORD_LENGTH as f64);
        let mut keys = game.steps.iter().flatten().map(|step| step.repetition_key);
        let repeats = keys.next_back()?.map_or(0, |latest| keys.filter(|key| *key == Some(latest)).count());
        Some([
            ("wordle.greens", share(Mark::Placed)),
            ("wordle.yellows", share(Mark::Misplaced)),
            ("wordle.repetitions", 1.0 - repeats as f64),
            ("wordle.correct", reward),
        ])
    }

    /// `members`, and after a step its signals too.
    fn with_signals(episode: &Episode<Self>, mut members: Value) -> Value {
        if let Some(signals) = Self::signals(episode) {
            members["reward_signals"] = object(signals.map(|(name, value)| (name, value.into())));
        }
        members
    }
}

impl Environment for Wordle {
    type Options = Options;
    type Action = Action;
    type Observation = Observation;
    type Game = Game;

    fn new(Options { word, words, max_steps }: Options) -> Result<Self, Error> {
        let lexicon = words.as_deref().map_or_else(|| Ok(Lexicon::built_in()), Lexicon::with_secrets)?;
        let word = word.map(|text| read_word("word", &text)).transpose()?;
        if let Some(word) = word.filter(|word| !lexicon.allows(*word)) {
            let word = quoted(&word.to_string());
            return Err(Error::new(format!(
                "word is {word}, which cannot be guessed; to allow it, put it in words too"
            )));
        }
        Ok(Self { lexicon, word, max_steps })
    }

    fn step_limit(&self) -> u32 {
        self.max_steps
    }

    fn reset(&self, _seed: u64, chance: &mut impl Chance) -> Game {
        let secrets = &self.lexicon.secrets;
        let secret = self.word.unwrap_or_else(|| secrets[chance.below(secrets.len() as u32) as usize]);
        Game { secret, steps: [None; MOST_STEPS] }
    }

    fn step(&self, game: &mut Game, action: &Action, _chance: &mut impl Chance) -> Result<Transition, Error> {
        let step = Step { guess: self.judge(game, &action.message), repetition_key: repetition_key(&action.message) };
        game.steps[game.attempts().count()] = Some(step);
        let ending = game.ending();
        // The credit is for the latest guess, not the best one.
        let credit = |(_, feedback): (Word, Feedback)| {
            (feedback.count(Mark::Placed) + feedback.count(Mark::Misplaced) / 2.0) / WORD_LENGTH as f64
        };
        Ok(Transition { reward: ending.and(game.guesses().next_back()).map_or(0.0, credit), ending })
    }

    /// The possible secrets that are left to try. Thousands of other words may be guessed too.
    fn legal_actions(&self, game: &Game) -> Vec<Action> {
        let untried = |words: &[Word]| -> Vec<Action> {
            words.iter().filter(|word| !game.has_guessed(**word)).map(|word| Action::from(*word)).collect()
        };
        Some(untried(&self.lexicon.secrets))
            .filter(|left| !left.is_empty())
            .unwrap_or_else(|| untried(&self.lexicon.dictionary))
    }

    fn message(episode: &Episode<Self>) -> String {
        let game = episode.game();
        let (fault, left) = (game.latest_fault().map_or("", Invalid::reason), GUESSES - game.guesses().count());
        let news = match episode.ending() {
            Some(Ending::Solved) => format!("You found \"{}\".", game.secret),
            Some(Ending::Failed(_)) if !fault.is_empty() => {
                format!("That makes two invalid guesses in a row. The word was \"{}\".", game.secret)
            }
            Some(_) => format!("The game is over. The word was \"{}\".", game.secret),
            None if !fault.is_empty() => "Another invalid guess now would end the game.".into(),
            None => format!("You have {} left.", counted(left, "turn")),
        };
        format!("{fault} {news}").trim_start().into()
    }

    fn observation(episode: &Episode<Self>) -> Observation {
        let message = object([
            ("sender_id", (-1).into()),
            ("content", transcript(episode).into()),
            ("category", "MESSAGE".into()),
        ]);
        let metadata = object([
            ("env_id", ENV_ID.into()),
            ("turn", episode.game().guesses().count().into()),
            ("raw_messages", vec![message.clone()].into()),
        ]);
        Observation {
            prompt: RULES,
            messages: vec![message],
            current_player_id: 0,
            legal_players: vec![0],
            info: Self::with_signals(episode, Object::new().into()),
            metadata: Self::with_signals(episode, metadata),
        }
    }

    fn state(episode: &Episode<Self>) -> impl Serialize + JsonSchema {
        let game = episode.game();
        let entry = |(word, feedback): (Word, Feedback)| {
            Value::from(vec![
                word.to_string().into(),
                feedback.0.iter().map(|mark| mark.code().to_string()).collect::<Value>(),
            ])
        };
        let game_state = object([
            ("secret_word", game.secret.to_string().into()),
            ("word_length", WORD_LENGTH.into()),
            ("num_guesses", GUESSES.into()),
            ("guess_history", game.guesses().map(entry).collect()),
        ]);
        State {
            env_id: ENV_ID,
            num_players: 1,
            max_turns: None,
            turn: game.guesses().count() as u8,
            last_reward: episode.last_reward().unwrap_or(0.0),
            last_info: Self::with_signals(episode, Object::new().into()),
            raw_state: Self::with_signals(episode, object([("game_state", game_state)])),
        }
    }

    fn metrics(episode: &Episode<Self>) -> Vec<Metric> {
        let valid = episode.game().attempts().flatten().count() as f64;
        vec![("guesses", valid), ("invalid_guesses", f64::from(episode.step_count()) - valid)]
    }
}

impl HasSight for Wordle {
    type Sight<'a> = Sight<'a>;

    fn sight<'a>(&'a self, game: &'a Game) -> Sight<'a> {
        Sight { lexicon: &self.lexicon, game }
    }
}
