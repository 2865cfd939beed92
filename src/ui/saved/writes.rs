//! The changes that the browser's database has yet to take. None is given up until it has.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::{Parts, SavedMessage};
use crate::ui::shell::{FeatureEffect, Outbox, Task};

pub const RETRYING: Task = Task("retrying writes");
const SECONDS_BETWEEN_TRIES: f64 = 3.0;

#[derive(Default)]
pub struct Writes {
    /// By key.
    waiting: BTreeMap<String, Change>,
    count: u64,
    is_retry_due: bool,
}

struct Change {
    /// `None` deletes the entry.
    text: Option<Rc<str>>,
    number: u64,
    /// Why the latest try failed.
    failure: Option<String>,
}

impl Writes {
    pub fn set(&mut self, key: String, text: Option<Rc<str>>, out: &mut Outbox) {
        self.count += 1;
        let failure = self.waiting.remove(&key).and_then(|earlier| earlier.failure);
        out.effect(FeatureEffect::Write { key: key.clone(), text: text.clone(), number: self.count });
        self.waiting.insert(key, Change { text, number: self.count, failure });
    }

    /// Takes the outcome of the write with this number.
    pub fn receive(&mut self, number: u64, outcome: Result<(), String>, out: &mut Outbox) {
        let Err(cause) = outcome else { return self.waiting.retain(|_, change| change.number != number) };
        if let Some(change) = self.waiting.values_mut().find(|change| change.number == number) {
            change.failure = Some(cause);
        }
        if !std::mem::replace(&mut self.is_retry_due, true) {
            out.spawn(RETRYING, async |outside| {
                outside.wait(SECONDS_BETWEEN_TRIES).await;
                SavedMessage::Retry
            });
        }
    }

    pub fn retry(&mut self, out: &mut Outbox) {
        self.is_retry_due = false;
        for (key, Change { text, number, .. }) in self.waiting.iter().filter(|(_, change)| change.failure.is_some()) {
            out.effect(FeatureEffect::Write { key: key.clone(), text: text.clone(), number: *number });
        }
    }

    pub fn is_done(&self) -> bool {
        self.waiting.is_empty()
    }

    /// Each key that could not be written, with the cause.
    pub fn failures(&self) -> impl Iterator<Item = (&str, &str)> {
        let kept = self.waiting.iter().filter(|(_, change)| change.text.is_some());
        kept.filter_map(|(key, change)| Some((key.as_str(), change.failure.as_deref()?)))
    }

    /// `stored` are the database's parts of the work with this id. Returns them as they will be.
    pub fn applied_to(&self, id: &str, stored: Parts) -> Parts {
        let mut parts: BTreeMap<String, String> = stored.into_iter().collect();
        for (key, change) in self.waiting.iter().filter(|(key, _)| key.starts_with(id)) {
            match &change.text {
                Some(text) => parts.insert(key.clone(), text.to_string()),
                None => parts.remove(key),
            };
        }
        parts.into_iter().collect()
    }
}
