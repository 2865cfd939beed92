//! What counts as a letter, in any alphabet.

use serde::{Deserialize, Serialize};

use crate::engine::{Error, pick_bit, quoted};

/// A lower-case letter with its accents composed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct Letter(char);

impl Letter {
    /// `c` must come from a [`spelling`]. Returns `None` if it is not a letter.
    pub fn new(c: char) -> Option<Self> {
        (c.is_alphabetic() || is_spelling_mark(c)).then_some(Self(folded(c)))
    }

    pub fn char(self) -> char {
        self.0
    }
}

impl TryFrom<String> for Letter {
    type Error = Error;

    fn try_from(text: String) -> Result<Self, Error> {
        let spelling = spelling(&text);
        let mut chars = spelling.chars();
        match (chars.next().and_then(Self::new), chars.next()) {
            (Some(letter), None) => Ok(letter),
            _ => Err(Error::new(format!("a guess must be exactly one letter, not {}", quoted(&text)))),
        }
    }
}

/// The letter to guess, for the few that have a second shape.
pub fn folded(c: char) -> char {
    match c {
        'ς' => 'σ',
        // The full-width Latin letters of East Asian keyboards.
        'ａ'..='ｚ' => char::from((u32::from(c) - 0xfee0) as u8),
        _ => c,
    }
}

/// `text` trimmed, composed and in lower case, without the invisible marks that nobody could guess.
pub fn spelling(text: &str) -> String {
    let text = text.trim();
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    // Turkish İ lowers to an i and a combining dot, which is redundant.
    let visible: String = text.chars().filter(|&c| !is_invisible(c)).collect();
    composed_lower_case(visible.trim()).replace("i\u{307}", "i")
}

/// The soft hyphen, joiners and non-joiners such as Persian's, marks of direction, and the byte-order mark.
fn is_invisible(c: char) -> bool {
    matches!(c, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{feff}')
}

/// Indic nuktas and viramas, and Thai tone marks: words need them, yet Unicode does not call them alphabetic.
fn is_spelling_mark(c: char) -> bool {
    let code = u32::from(c);
    (matches!(code, 0x0900..=0x0d7f) && matches!(code & 0x7f, 0x3c | 0x4d)) || matches!(code, 0x0e47..=0x0e4e)
}

/// Unicode's NFC, then its lower case. The browser has both built in, which spares the page the tables.
#[cfg(all(target_arch = "wasm32", target_os = "unknown"))]
fn composed_lower_case(text: &str) -> String {
    js_sys::JsString::from(text).normalize("NFC").to_lower_case().into()
}

#[cfg(not(all(target_arch = "wasm32", target_os = "unknown")))]
fn composed_lower_case(text: &str) -> String {
    unicode_normalization::UnicodeNormalization::nfc(text).collect::<String>().to_lowercase()
}

/// The most letters in an alphabet: a [`Key`] names one in a byte.
pub const MAX_LETTERS: usize = 256;

/// A letter's position in the alphabet of the word list.
pub type Key = u8;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct KeySet([u64; MAX_LETTERS / 64]);

impl KeySet {
    #[inline]
    pub fn contains(&self, key: Key) -> bool {
        self.0[usize::from(key / 64)] >> (key % 64) & 1 == 1
    }

    #[inline]
    pub fn insert(&mut self, key: Key) {
        self.0[usize::from(key / 64)] |= 1 << (key % 64);
    }

    #[inline]
    pub fn without(self, other: Self) -> Self {
        let ([a, b, c, d], [e, f, g, h]) = (self.0, other.0);
        Self([a & !e, b & !f, c & !g, d & !h])
    }

    pub fn len(self) -> u32 {
        self.0.iter().map(|bits| bits.count_ones()).sum()
    }

    pub fn is_empty(self) -> bool {
        self == Self::default()
    }

    /// Picks one of the keys that are not in `used`: the one at the position that `pick` returns when given their count.
    /// There must be one. A small alphabet reads only the first part of `used`, since reading the whole set just after
    /// one part was written stalls the processor.
    #[inline]
    pub fn pick_unused(&self, used: &Self, pick: impl FnOnce(u32) -> u32) -> Option<Key> {
        if let [bits, 0, 0, 0] = self.0 {
            return Some(pick_bit(bits & !used.0[0], pick));
        }
        let unused = self.without(*used);
        unused.iter().nth(pick(unused.len()) as usize)
    }

    pub fn iter(mut self) -> impl Iterator<Item = Key> {
        std::iter::from_fn(move || {
            let (part, bits) = self.0.iter_mut().enumerate().find(|(_, bits)| **bits != 0)?;
            let key = part as u32 * 64 + bits.trailing_zeros();
            *bits &= *bits - 1;
            Some(key as Key)
        })
    }
}

impl FromIterator<Key> for KeySet {
    fn from_iter<I: IntoIterator<Item = Key>>(keys: I) -> Self {
        let mut set = Self::default();
        for key in keys {
            set.insert(key);
        }
        set
    }
}

#[cfg(test)]
#[test]
fn picking_a_key_agrees_with_walking_to_it() {
    let mut stream = crate::engine::Stream::for_learner(1);
    let random = (0..300).map(|round| [stream.next_seed() >> (round % 64) | 1 << (round % 61), 0, round / 290, 0]);
    for set in random.chain([[u64::MAX, 0, 0, 0], [1 << 63, 0, 0, 0]]).map(KeySet) {
        for (position, key) in (0..).zip(set.iter()) {
            assert_eq!(set.pick_unused(&KeySet::default(), |count| position + (count - set.len())), Some(key));
        }
    }
}
