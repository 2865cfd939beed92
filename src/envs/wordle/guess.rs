//! Words, the guess in a message, and the marks that a guess earns.

use std::fmt;

pub const WORD_LENGTH: usize = 5;

/// Five letters from a to z.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Word([u8; WORD_LENGTH]);

/// From the least to the most that a letter can be known by.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mark {
    Absent,
    Misplaced,
    Placed,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Feedback(pub [Mark; WORD_LENGTH]);

impl Word {
    /// Case is ignored.
    pub fn new(text: &str) -> Option<Self> {
        let letters: [u8; WORD_LENGTH] = text.as_bytes().try_into().ok()?;
        letters.iter().all(u8::is_ascii_alphabetic).then(|| Self(letters.map(|letter| letter.to_ascii_lowercase())))
    }

    pub fn letters(self) -> [char; WORD_LENGTH] {
        self.0.map(char::from)
    }

    /// The marks that this guess earns. Letters in their place come first, and then each of the secret's other
    /// letters marks one copy, from the left.
    #[inline]
    pub fn against(self, secret: Self) -> Feedback {
        let (mut marks, mut unmatched) = ([Mark::Absent; WORD_LENGTH], [0u8; 32]);
        let slot = |letter: u8| usize::from(letter % 32);
        for (place, mark) in marks.iter_mut().enumerate() {
            if self.0[place] == secret.0[place] { *mark = Mark::Placed } else { unmatched[slot(secret.0[place])] += 1 }
        }
        for (place, mark) in marks.iter_mut().enumerate() {
            if *mark == Mark::Absent && unmatched[slot(self.0[place])] > 0 {
                unmatched[slot(self.0[place])] -= 1;
                *mark = Mark::Misplaced;
            }
        }
        Feedback(marks)
    }
}

impl Mark {
    /// TextArena's letter for it: green, yellow or neither.
    pub fn code(self) -> char {
        ['X', 'Y', 'G'][self as usize]
    }
}

impl Feedback {
    pub const KINDS: usize = 243;

    pub fn count(self, mark: Mark) -> f64 {
        self.0.iter().filter(|own| **own == mark).count() as f64
    }

    /// A number below [`Feedback::KINDS`] that differs for each kind of feedback.
    #[inline]
    pub fn kind(self) -> usize {
        self.0.iter().fold(0, |kind, mark| 3 * kind + *mark as usize)
    }
}

impl fmt::Display for Word {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(str::from_utf8(&self.0).unwrap_or_default())
    }
}

/// The first run of letters, digits and underscores that has square brackets around it. A message with no bracket at
/// all counts as having them around the whole.
pub fn guess_in(message: &str) -> Option<&str> {
    let is_run = |text: &&str| !text.is_empty() && text.chars().all(|c| c.is_alphanumeric() || c == '_');
    if message.contains(['[', ']']) { bracketed(message).find(is_run) } else { Some(message).filter(is_run) }
}

/// What the `wordle.repetitions` signal knows a message by. It need not be the guess that the rules read.
pub fn repetition_key(message: &str) -> Option<Word> {
    let opening =
        || Word::new(&message.chars().filter(char::is_ascii_alphabetic).take(WORD_LENGTH).collect::<String>());
    let key = bracketed(message).find_map(Word::new).or_else(opening);
    // TRL's example sends this word for a reply that it cannot read.
    key.filter(|key| key.0 != *b"dunno")
}

fn bracketed(message: &str) -> impl Iterator<Item = &str> {
    message.split('[').skip(1).filter_map(|rest| Some(rest.split_once(']')?.0))
}
