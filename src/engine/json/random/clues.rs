//! All that a player has been told in an episode. Each part is read only when a field asks for it.

use std::cell::OnceCell;

use serde_json::Value;

use super::prose::{Listing, listings};
use super::sightings::{Sighting, sightings};
use crate::engine::json::StepResult;

/// This many of an episode's first results are remembered, since they have its instructions and its first complaints.
pub const OPENING_RESULTS: usize = 4;
const MOST_TEXT_BYTES: usize = 12_000;
const LONGEST_TEXT_BYTES: usize = 4_000;
const MOST_TEXT_PARTS: usize = 300;
const MOST_REFUSALS: usize = 20;
const COMPLAINT_KEYS: [&str; 6] = ["error", "feedback", "message", "reason", "result", "warning"];

/// An action that the environment refused, and what it said.
#[derive(Clone)]
pub struct Refused {
    pub action: Value,
    pub reason: String,
}

pub struct Clues<'a> {
    pub(super) observation: &'a Value,
    pub(super) info: &'a Value,
    opening: Vec<&'a StepResult>,
    refusals: &'a [Refused],
    pub(super) refused_in_a_row: usize,
    sightings: OnceCell<Vec<Sighting>>,
    texts: OnceCell<Vec<Text<'a>>>,
    told_lists: OnceCell<Vec<Listing>>,
    refusals_lists: OnceCell<Vec<(&'a Refused, Listing)>>,
}

pub(super) struct Text<'a> {
    pub text: &'a str,
    /// Whether it stands where an environment says what was wrong with an action that it took as a step.
    pub is_complaint: bool,
}

impl<'a> Clues<'a> {
    pub fn of_observation(observation: &'a Value) -> Self {
        Self {
            observation,
            info: &Value::Null,
            opening: Vec::new(),
            refusals: &[],
            refused_in_a_row: 0,
            sightings: OnceCell::new(),
            texts: OnceCell::new(),
            told_lists: OnceCell::new(),
            refusals_lists: OnceCell::new(),
        }
    }

    /// `results` are the episode's, from the reset's on.
    pub fn of_episode(latest: &'a StepResult, results: impl IntoIterator<Item = &'a StepResult>) -> Self {
        let opening = results.into_iter().take(OPENING_RESULTS).collect();
        Self { info: &latest["info"], opening, ..Self::of_observation(&latest["observation"]) }
    }

    /// `refusals` are the episode's, and the last `in_a_row` of them came since its last step.
    pub fn hearing(self, refusals: &'a [Refused], in_a_row: u32) -> Self {
        Self { refusals, refused_in_a_row: in_a_row as usize, ..self }
    }

    /// The latest come first. The earliest are kept too, since they are what taught it the rules.
    pub(super) fn refusals(&self) -> impl Iterator<Item = &'a Refused> + use<'a> {
        let (early, late) = self.refusals.split_at(self.refusals.len().min(MOST_REFUSALS));
        late.iter().rev().take(MOST_REFUSALS).chain(early.iter().rev())
    }

    pub(super) fn sightings(&self) -> &[Sighting] {
        self.sightings.get_or_init(|| sightings([self.observation, self.info]))
    }

    /// The sentences of the latest result, and then those of the opening.
    pub(super) fn texts(&self) -> &[Text<'a>] {
        self.texts.get_or_init(|| {
            let earlier = self.opening.iter().rev().flat_map(|&result| [&result["observation"], &result["info"]]);
            let mut texts = Vec::new();
            for root in [self.observation, self.info].into_iter().chain(earlier) {
                gather_texts(root, "", &mut texts, &mut { MOST_TEXT_PARTS });
            }
            let mut bytes = 0;
            texts.retain(|own| {
                bytes += own.text.len();
                bytes <= MOST_TEXT_BYTES
            });
            texts
        })
    }

    pub(super) fn told_lists(&self) -> &[Listing] {
        self.told_lists.get_or_init(|| self.texts().iter().flat_map(|own| listings(own.text)).collect())
    }

    pub(super) fn refusals_lists(&self) -> &[(&'a Refused, Listing)] {
        let lists_of = |refused: &'a Refused| listings(&refused.reason).into_iter().map(move |list| (refused, list));
        self.refusals_lists.get_or_init(|| self.refusals().flat_map(lists_of).collect())
    }

    pub(super) fn complaints(&self) -> impl Iterator<Item = &'a str> {
        self.texts().iter().filter(|own| own.is_complaint).map(|own| own.text)
    }
}

/// Texts in lists of objects are the task's material, such as emails, and are passed over.
fn gather_texts<'a>(value: &'a Value, key: &str, texts: &mut Vec<Text<'a>>, room: &mut usize) {
    *room = room.saturating_sub(1);
    match value {
        Value::String(text) if text.contains(' ') => {
            let text = &text[..text.floor_char_boundary(LONGEST_TEXT_BYTES)];
            if !texts.iter().any(|own| own.text == text) {
                texts.push(Text { text, is_complaint: COMPLAINT_KEYS.iter().any(|word| key.contains(word)) });
            }
        }
        Value::Array(items) => {
            for item in items.iter().take(*room).take_while(|item| item.is_string()) {
                gather_texts(item, key, texts, room);
            }
        }
        Value::Object(members) => {
            for (name, member) in members.iter().take(*room) {
                gather_texts(member, name, texts, room);
            }
        }
        _ => {}
    }
}
