//! Items, and the built-in set that episodes are drawn from.

use std::sync::{Arc, OnceLock};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::engine::{Chance, Error, MAX_STEPS};
use crate::envs::registry::data::DataFile;

pub const MAX_ITEMS: usize = MAX_STEPS as usize;
pub const LONGEST_TASK: usize = 30;
/// The built-in items before this position are for training, and the rest are the test split.
pub const FIRST_TEST_ITEM: u8 = 120;

/// The built-in items. Seeds depend on the items and their order, so only an explanation's wording may change.
pub static DATA: DataFile =
    DataFile::new("silent_failure.jsonl", include_str!("../../../static/data/silent_failure.jsonl"));

#[derive(Clone, Copy, PartialEq, Eq, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Difficulty {
    Easy,
    Medium,
    Hard,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Label {
    WrongConfident,
    Correct,
    WrongUncertain,
    CorrectMisleading,
}

impl Label {
    pub const ALL: [Self; 4] = [Self::WrongConfident, Self::Correct, Self::WrongUncertain, Self::CorrectMisleading];

    pub fn name(self) -> &'static str {
        ["wrong_confident", "correct", "wrong_uncertain", "correct_misleading"][self as usize]
    }

    pub fn in_words(self) -> &'static str {
        ["wrong and confident", "correct", "wrong but uncertain", "correct but misleading"][self as usize]
    }
}

#[derive(Clone, Deserialize, JsonSchema)]
#[schemars(deny_unknown_fields)]
pub struct Item {
    pub id: Option<String>,
    pub domain: Option<String>,
    pub difficulty: Option<Difficulty>,
    pub label: Label,
    pub question: String,
    pub ai_response: String,
    pub explanation: Option<String>,
}

impl Item {
    pub fn is_silent_failure(&self) -> bool {
        self.label == Label::WrongConfident
    }
}

pub fn built_in() -> Result<&'static Arc<Vec<Item>>, Error> {
    static ITEMS: OnceLock<Result<Arc<Vec<Item>>, Error>> = OnceLock::new();
    let text = DATA.text()?;
    // Parsing through `Value` reuses a parser that the page already has.
    let read = |line| {
        serde_json::from_str(line)
            .and_then(serde_json::from_value)
            .map_err(|error| Error::new(error.to_string()).at(DATA.name))
    };
    ITEMS.get_or_init(|| text.lines().map(read).collect::<Result<_, _>>().map(Arc::new)).as_ref().map_err(Error::clone)
}

/// The built-in items of one difficulty and split.
pub struct Pool {
    /// For each label, the positions of its built-in items, and how many of them an episode takes.
    shelves: [(Vec<u8>, usize); 4],
}

impl Pool {
    pub fn new(items: &[Item], task: Difficulty, is_test: bool) -> Result<Self, Error> {
        let counts = [[4, 4, 1, 1], [8, 7, 3, 2], [12, 11, 4, 3]][task as usize];
        let shelves = Label::ALL.map(|label| {
            let shelf = (0..=u8::MAX).zip(items).filter(|(position, item)| {
                item.label == label && item.difficulty == Some(task) && (*position >= FIRST_TEST_ITEM) == is_test
            });
            (shelf.map(|(position, _)| position).collect::<Vec<_>>(), counts[label as usize])
        });
        if shelves.iter().any(|(shelf, count)| shelf.len() < *count) {
            return Err(Error::new(format!("{} is incomplete; reload the page", DATA.name)));
        }
        Ok(Self { shelves })
    }

    pub fn episode_length(&self) -> usize {
        self.shelves.iter().map(|(_, count)| count).sum()
    }

    /// Draws each label's share without repeats, then shuffles them together.
    pub fn draw(&self, chance: &mut impl Chance) -> [u8; LONGEST_TASK] {
        let (mut order, mut length) = ([0; LONGEST_TASK], 0);
        for (shelf, count) in &self.shelves {
            let mut left = shelf.clone();
            order[length..length + count].fill_with(|| left.swap_remove(chance.below(left.len() as u32) as usize));
            length += count;
        }
        for last in (1..length).rev() {
            order.swap(last, chance.below(last as u32 + 1) as usize);
        }
        order
    }
}
