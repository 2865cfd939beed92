//! The words that may be guessed, and those that may be the secret.

use std::sync::{Arc, LazyLock, OnceLock};

use super::guess::Word;
use super::policies::Ranking;
use crate::engine::{Error, quoted};

/// One word to a line, sorted, with a `*` after each secret. Every stored seed depends on the secrets and their order.
const WORDS: &str = include_str!("words.txt");

pub struct Lexicon {
    /// The built-in words, sorted.
    pub dictionary: Arc<[Word]>,
    pub secrets: Vec<Word>,
    /// The solver's first ranking, which is its costliest and is the same in every episode.
    pub opening: OnceLock<Ranking>,
}

impl Lexicon {
    pub fn built_in() -> Arc<Self> {
        static BUILT_IN: LazyLock<Arc<Lexicon>> = LazyLock::new(|| {
            let dictionary = WORDS.lines().filter_map(|line| Word::new(line.trim_end_matches('*'))).collect();
            let secrets = WORDS.lines().filter_map(|line| Word::new(line.strip_suffix('*')?)).collect();
            Arc::new(Lexicon { dictionary, secrets, opening: OnceLock::new() })
        });
        Arc::clone(&BUILT_IN)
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
        let dictionary = Arc::clone(&Self::built_in().dictionary);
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
