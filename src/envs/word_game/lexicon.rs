//! The word list and its alphabet: all of the game's set-up that a player may know.

use std::collections::HashSet;
use std::ops::RangeInclusive;
use std::sync::{Arc, OnceLock};

use serde_json::Value;

use super::letter::{Key, KeySet, Letter, MAX_LETTERS, folded, spelling};
use super::policies::Plan;
use crate::engine::{Error, character_name, quoted};

pub const MAX_WORDS: usize = 500_000;
pub const MAX_WORD_LETTERS: usize = 40;

const DEFAULT_WORDS: [&str; 15] = [
    "python", "neural", "tensor", "matrix", "vector", "kernel", "lambda", "signal", "binary", "cipher", "model",
    "layer", "epoch", "batch", "token",
];

const ENGLISH_BY_FREQUENCY: &str = "etaoinshrdlcumwfgypbvkjxqz";

/// A script's range in Unicode, and its basic letters. One letter of a script brings in all of those,
/// since a keyboard made of a short list's own letters would give the word away.
const SCRIPTS: [(RangeInclusive<char>, RangeInclusive<char>); 11] = [
    ('a'..='\u{24f}', 'a'..='z'),
    ('\u{1e00}'..='\u{1eff}', 'a'..='z'),
    ('\u{370}'..='\u{3ff}', 'α'..='ω'),
    ('\u{400}'..='\u{52f}', 'а'..='я'),
    ('\u{530}'..='\u{58f}', 'ա'..='ֆ'),
    ('\u{590}'..='\u{5ff}', '\u{5d0}'..='\u{5ea}'),
    ('\u{600}'..='\u{6ff}', '\u{627}'..='\u{63a}'),
    ('\u{600}'..='\u{6ff}', '\u{641}'..='\u{64a}'),
    ('\u{10a0}'..='\u{10ff}', 'ა'..='ჰ'),
    ('\u{3040}'..='\u{309f}', 'ぁ'..='ん'),
    ('\u{30a0}'..='\u{30ff}', 'ァ'..='ン'),
];

pub struct Word {
    pub spelling: String,
    pub keys: Vec<Key>,
    pub key_set: KeySet,
}

pub struct Lexicon {
    /// The letters that can be guessed: the list's, sorted, and then any that only the fixed word has.
    alphabet: Vec<Letter>,
    /// The keys in the order of their letters.
    pub in_order: Vec<Key>,
    pub has_added_letters: bool,
    pub all_keys: KeySet,
    /// English letters in their usual order, then the others by how often the list has them.
    pub by_frequency: Vec<Key>,
    /// They are shared with every lexicon that only adds letters to this one.
    pub words: Arc<[Word]>,
    letter_counts: Arc<[u32]>,
    /// The solver's plan for its first guess at each length of word, once it has been worked out.
    pub openings: Vec<OnceLock<Arc<Plan>>>,
}

impl Lexicon {
    /// `entries` are strings. Repeats count once.
    pub fn of_list(entries: &[Value]) -> Result<Self, Error> {
        let spellings = distinct_spellings(entries)?;
        Ok(Self::of_spellings(alphabet_of(Vec::new(), &spellings)?, spellings))
    }

    /// Also returns `fixed` as a [`Word`]. The fixed word adds its letters to the alphabet, but does not join the list.
    pub fn for_game(list: Option<Arc<Self>>, fixed: Option<&str>) -> Result<(Arc<Self>, Option<Word>), Error> {
        let fixed = fixed.map(|word| checked_spelling(word).map_err(|error| error.at("word"))).transpose()?;
        let lexicon = match list {
            Some(list) if fixed.iter().all(|word| list.word(word.clone()).is_some()) => list,
            Some(list) => {
                let mut alphabet = alphabet_of(list.alphabet.clone(), fixed.as_slice())?;
                alphabet.retain(|letter| list.key(*letter).is_none());
                Arc::new(Self::new(
                    [list.alphabet.clone(), alphabet].concat(),
                    list.words.clone(),
                    list.letter_counts.clone(),
                ))
            }
            None => {
                let spellings = DEFAULT_WORDS.map(String::from);
                let playable = if fixed.is_some() { fixed.as_slice() } else { &spellings };
                Arc::new(Self::of_spellings(alphabet_of(Vec::new(), playable)?, spellings.into()))
            }
        };
        let fixed = fixed.and_then(|spelling| lexicon.word(spelling));
        Ok((lexicon, fixed))
    }

    fn of_spellings(alphabet: Vec<Letter>, spellings: Vec<String>) -> Self {
        let mut counts = vec![0; alphabet.len()];
        let empty = Self::new(alphabet, Arc::default(), Arc::default());
        let words: Vec<Word> = spellings.into_iter().filter_map(|spelling| empty.word(spelling)).collect();
        for &key in words.iter().flat_map(|word| &word.keys) {
            counts[usize::from(key)] += 1;
        }
        Self::new(empty.alphabet, words.into(), counts.into())
    }

    fn new(alphabet: Vec<Letter>, words: Arc<[Word]>, letter_counts: Arc<[u32]>) -> Self {
        let mut in_order: Vec<Key> = Vec::new();
        for (key, letter) in alphabet.iter().enumerate() {
            in_order.insert(in_order.partition_point(|&other| alphabet[usize::from(other)] < *letter), key as Key);
        }
        let (all_keys, has_added_letters) = (in_order.iter().copied().collect(), !alphabet.is_sorted());
        let (by_frequency, openings) = (Vec::new(), vec![OnceLock::new(); MAX_WORD_LETTERS + 1]);
        let lexicon =
            Self { alphabet, in_order, has_added_letters, all_keys, by_frequency, words, letter_counts, openings };
        Self { by_frequency: lexicon.frequency_order(), ..lexicon }
    }

    #[inline]
    pub fn key(&self, letter: Letter) -> Option<Key> {
        // An alphabet that has a to z starts with them, which spares the search.
        let after_a = u32::from(letter.char()).wrapping_sub('a'.into()) as usize;
        if self.alphabet.get(after_a) == Some(&letter) {
            return Some(after_a as Key);
        }
        self.in_order
            .binary_search_by_key(&letter, |&key| self.letter(key))
            .ok()
            .map(|position| self.in_order[position])
    }

    pub fn letter(&self, key: Key) -> Letter {
        self.alphabet[usize::from(key)]
    }

    /// The letters that `keys` has, sorted.
    pub fn letters(&self, keys: KeySet) -> Vec<Letter> {
        self.in_order.iter().filter(|&&key| keys.contains(key)).map(|&key| self.letter(key)).collect()
    }

    /// `None` if the alphabet cannot spell the word, as happens to the default list when the `word` option is Greek.
    fn word(&self, spelling: String) -> Option<Word> {
        let keys: Vec<Key> = spelling.chars().map(|c| self.key(Letter::new(c)?)).collect::<Option<_>>()?;
        Some(Word { spelling, key_set: keys.iter().copied().collect(), keys })
    }

    fn frequency_order(&self) -> Vec<Key> {
        let count = |key: Key| self.letter_counts.get(usize::from(key)).copied().unwrap_or(0);
        let mut order: Vec<Key> = ENGLISH_BY_FREQUENCY.chars().filter_map(|c| self.key(Letter::new(c)?)).collect();
        let english = order.len();
        let others = self.all_keys.without(order.iter().copied().collect());
        for &key in self.in_order.iter().filter(|&&key| others.contains(key)) {
            let before = order[english..].partition_point(|&other| count(other) >= count(key));
            order.insert(english + before, key);
        }
        order
    }
}

pub fn checked_spelling(word: &str) -> Result<String, Error> {
    let spelling = spelling(word);
    let length = spelling.chars().count();
    if !(1..=MAX_WORD_LETTERS).contains(&length) {
        return Err(Error::new(format!("a word must have 1 to {MAX_WORD_LETTERS} letters, not {length}")));
    }
    match spelling.chars().find(|&c| Letter::new(c).is_none()) {
        Some(c) => Err(Error::new(format!("{} has {}, which is not a letter", quoted(word), character_name(c)))),
        None => Ok(spelling),
    }
}

fn distinct_spellings(list: &[Value]) -> Result<Vec<String>, Error> {
    let (mut spellings, mut seen) = (Vec::new(), HashSet::new());
    for (position, word) in list.iter().enumerate() {
        let spelling = checked_spelling(word.as_str().unwrap_or_default())
            .map_err(|error| error.at(&format!("words[{position}]")))?;
        if seen.insert(spelling.clone()) {
            spellings.push(spelling);
        }
    }
    Ok(spellings)
}

/// Adds the letters of `spellings` to the sorted `alphabet`.
fn alphabet_of(mut alphabet: Vec<Letter>, spellings: &[String]) -> Result<Vec<Letter>, Error> {
    let mut add = |c: char| {
        let Some(letter) = Letter::new(c) else { return Ok(false) };
        let Err(position) = alphabet.binary_search(&letter) else { return Ok(false) };
        if alphabet.len() == MAX_LETTERS {
            return Err(Error::new(format!("the words need a keyboard of more than {MAX_LETTERS} letters")));
        }
        alphabet.insert(position, letter);
        Ok(true)
    };
    for c in spellings.iter().flat_map(|spelling| spelling.chars()).map(folded) {
        if add(c)? {
            let scripts = SCRIPTS.into_iter().filter(|(script, _)| script.contains(&c));
            for basic in scripts.flat_map(|(_, basic_letters)| basic_letters) {
                add(basic)?;
            }
        }
    }
    Ok(alphabet)
}
