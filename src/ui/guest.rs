//! A guest is a player that lives in the lab, so that its code stays out of the first load. The page keeps the
//! episode, tells the lab how it stands, and asks for each move.

use std::sync::atomic::{AtomicU32, Ordering};

use crate::record::Record;

#[derive(Clone, Copy, PartialEq)]
pub enum Guest {
    Code,
    Model,
    /// A saved rollout, which is only replayed.
    Results,
}

impl Guest {
    pub const ALL: [Self; 3] = [Self::Code, Self::Model, Self::Results];

    pub fn id(self) -> &'static str {
        ["your_code", "model", "saved_rollout"][self as usize]
    }

    /// Its name in the player menu, and the note beside that.
    pub fn about(self) -> (&'static str, &'static str) {
        match self {
            Self::Code => ("Your code", "a policy that you write in JavaScript"),
            Self::Model => ("Model", "a language model, through an API"),
            Self::Results => ("Saved rollout", "with the best policy's advice"),
        }
    }
}

#[derive(Clone, PartialEq)]
pub struct Seat {
    pub guest: Guest,
    /// Changes at each reset, even to the same seed.
    pub episode: u32,
    pub record: Record,
    pub cursor: usize,
    /// The number that an answer must quote, or 0 while no move is wanted.
    pub question: u32,
}

impl Seat {
    pub fn write(&self) -> String {
        format!("[{},{},{},{},{}]", self.guest as u8, self.episode, self.cursor, self.question, self.record.to_json())
    }

    #[cfg(feature = "lab")]
    pub fn read(text: &str) -> Option<Self> {
        let (guest, episode, cursor, question, record) = serde_json::from_str(text).ok()?;
        let guest = *Guest::ALL.get::<usize>(guest)?;
        Some(Self { guest, episode, record: Record::from_value(record).ok()?, cursor, question })
    }

    /// The record up to the cursor.
    #[cfg(feature = "lab")]
    pub fn so_far(&self) -> Record {
        let mut record = self.record.clone();
        record.actions.truncate(self.cursor);
        record
    }
}

/// Never 0, and never the same twice.
pub fn fresh_number() -> u32 {
    static LATEST: AtomicU32 = AtomicU32::new(0);
    LATEST.fetch_add(1, Ordering::Relaxed) + 1
}
