//! The long lists that the browser keeps, so that an address can name one by its key.

use super::{FullEffect, Stored};
use crate::engine::json::Shared;
use crate::ui::state::Outbox;
use crate::ui::state::address::key_of;

pub const SHELF: &str = "list:";
const INDEX_KIND: &str = "lists";
const MOST_KEPT: usize = 20;
const MOST_AT_HAND: usize = 3;

#[derive(Default)]
pub struct Lists {
    /// The latest is last.
    pub at_hand: Vec<Shared>,
    /// The keys of the lists in the browser's database, from the one that was used longest ago.
    index: Vec<String>,
    /// The key that the database has just been found to lack.
    missing: Option<String>,
    /// Whether the next list comes from typing in the editor.
    pub is_being_typed: bool,
    /// A version that was typed and that no other address names. The next version takes its place.
    pub disposable: Option<String>,
}

impl Lists {
    pub fn load(&mut self, stored: &Stored) {
        if stored.kind == INDEX_KIND {
            self.index = stored.text.split_whitespace().map(String::from).collect();
        }
    }

    /// Call it with the list in view, if that is a long one.
    pub fn keep(&mut self, list: &Shared, out: &mut Outbox) {
        let (key, was_typed) = (key_of(list), std::mem::take(&mut self.is_being_typed));
        if self.at_hand.last().is_some_and(|latest| key_of(latest) == key) && self.index.contains(&key) {
            return;
        }
        if !(self.index.contains(&key) && self.has(&key)) {
            out.effect(FullEffect::Shelve(format!("{SHELF}{key}"), serde_json::to_string(&**list).unwrap_or_default()));
        }
        let new = Some(key.clone()).filter(|key| was_typed && !self.index.contains(key));
        if let Some(earlier) = std::mem::replace(&mut self.disposable, new).filter(|earlier| *earlier != key) {
            self.index.retain(|other| *other != earlier);
            out.effect(FullEffect::Unshelve(format!("{SHELF}{earlier}")));
        }
        self.put_at_hand(list.clone());
        self.index.retain(|other| *other != key);
        self.index.push(key);
        for oldest in self.index.drain(..self.index.len().saturating_sub(MOST_KEPT)) {
            out.effect(FullEffect::Unshelve(format!("{SHELF}{oldest}")));
        }
        out.effect(FullEffect::Store(Stored::new(INDEX_KIND, "kept", self.index.join(" "))));
    }

    /// Lets an address name `list`, which need not be in the database.
    pub fn hold(&mut self, list: Shared) {
        self.at_hand.insert(0, list);
    }

    /// Returns whether the list has to be waited for.
    pub fn recall(&mut self, key: &str, out: &mut Outbox) -> bool {
        let must_wait = !self.has(key) && self.missing.take().is_none_or(|missing| missing != key);
        if must_wait {
            out.effect(FullEffect::Recall(format!("{SHELF}{key}")));
        }
        must_wait
    }

    pub fn receive(&mut self, key: &str, text: Option<&str>) {
        let list = text.and_then(|text| serde_json::from_str::<serde_json::Value>(text).ok()).map(Shared::from);
        match list.filter(|list| key_of(list) == key) {
            Some(list) => self.hold(list),
            None => self.missing = Some(key.into()),
        }
    }

    fn has(&self, key: &str) -> bool {
        self.at_hand.iter().any(|list| key_of(list) == key)
    }

    fn put_at_hand(&mut self, list: Shared) {
        self.at_hand.retain(|other| other.fingerprint() != list.fingerprint());
        self.at_hand.drain(..self.at_hand.len().saturating_sub(MOST_AT_HAND - 1));
        self.at_hand.push(list);
    }
}
