//! The words that may be guessed, and those that may be the secret.

use std::sync::{Arc, OnceLock};

use super::guess::Word;
use super::policies::Ranking;
use crate::backend::data::DataFile;
use crate::engine::{Error, quoted};

/// One word to a line, sorted, with a `*` after each secret. Every stored seed depends on the secrets and their order.
pub static DATA: DataFile = DataFile::new("wordle.txt", include_str!("../../../static/data/wordle.txt"));

pub struct Lexicon {
    /// The built-in words, sorted.
    pub dictionary: Arc<[Word]>,
    pub secrets: Vec<Word>,
    /// The solver's first ranking, which is its costliest and is the same in every episode.
    pub opening: OnceLock<Ranking>,
}

impl Lexicon {
    pub fn built_in() -> Result<Arc<Self>, Error> {
        static BUILT_IN: OnceLock<Arc<Lexicon>> = OnceLock::new();
        let lines = DATA.text()?.lines();
        Ok(Arc::clone(BUILT_IN.get_or_init(|| {
            let (mut dictionary, mut secrets) = (Vec::new(), Vec::new());
            for line in lines {
                let word = Word::new(line.trim_end_matches('*'));
                dictionary.extend(word);
                secrets.extend(word.filter(|_| line.ends_with('*')));
            }
            Arc::new(Self { dictionary: dictionary.into(), secrets, opening: OnceLock::new() })
        })))
    }

    /// A word that is listed twice counts once.
    pub fn with_secrets(listed: &[String]) -> Result<Arc<Self>, Error> {
        let mut secrets = Vec::new();
        for text in listed {
            let word = read_word("each of words", text)?;
            if !secrets.contains(&word) {
                secrets.push(word);
            }
        }
        // Only the gallery's card plays before the built-in words have been fetched.
        let dictionary = Self::built_in().map(|built_in| Arc::clone(&built_in.dictionary)).unwrap_or_default();
        Ok(Arc::new(Self { dictionary, secrets, opening: OnceLock::new() }))
    }

    pub fn allows(&self, word: Word) -> bool {
        self.dictionary.binary_search(&word).is_ok() || self.secrets.contains(&word)
    }
}

pub fn read_word(option: &str, text: &str) -> Result<Word, Error> {
    Word::new(text.trim())
        .ok_or_else(|| Error::new(format!("{option} must be five letters from a to z, not {}", quoted(text))))
}
