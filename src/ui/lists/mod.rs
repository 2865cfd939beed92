//! The long lists that the browser keeps, so that an address can name one by its key.

use serde_json::Value;

use crate::engine::Error;
use crate::engine::json::Shared;
use crate::record::{View, outside};
use crate::ui::shell::address::key_of;
use crate::ui::shell::{Command, Event, Feature, FeatureEffect, Outbox, State, Stored, address};

const KEY_PREFIX: &str = "list:";
const INDEX_KIND: &str = "lists";
const MOST_KEPT: usize = 20;
const MOST_AT_HAND: usize = 3;

#[derive(Default)]
pub struct Lists {
    /// The latest is last.
    at_hand: Vec<Shared>,
    /// The keys of the lists in the browser's database, from the one that was used longest ago.
    index: Vec<String>,

    /// Whether the next list comes from typing in the editor.
    is_being_typed: bool,
    /// A version that was typed and that no other address names. The next version takes its place.
    disposable: Option<String>,
    /// The seed for the link that waits for its list.
    seed: u64,
}

#[derive(Clone)]
pub enum ListsMessage {
    /// The address that follows names this list by its key. It need not be in the database.
    Hold(Shared),
    /// The next list comes from typing in the editor.
    Typing,
}

impl Feature for Lists {
    type Message = ListsMessage;

    fn update(&mut self, message: ListsMessage, _state: &State, _out: &mut Outbox) {
        match message {
            ListsMessage::Hold(list) => self.at_hand.insert(0, list),
            ListsMessage::Typing => self.is_being_typed = true,
        }
    }

    fn on_event(&mut self, event: &Event, state: &State, out: &mut Outbox) {
        let wanted = state.waiting_link().filter(|hash| !outside::is_link(hash)).and_then(address::wanted_key);
        match (event, wanted) {
            (Event::Stored(stored), _) if stored.kind == INDEX_KIND => {
                self.index = stored.text.split_whitespace().map(String::from).collect()
            }
            (Event::LinkWaiting(seed), Some(key)) => {
                self.seed = *seed;
                if self.has(key) {
                    self.answer(state, out);
                } else {
                    out.effect(FeatureEffect::Load(format!("{KEY_PREFIX}{key}")));
                }
            }
            (Event::Loaded(prefix, entries), Some(key)) if prefix.strip_prefix(KEY_PREFIX) == Some(key) => {
                let list = entries.first().and_then(|(_, text)| serde_json::from_str::<Value>(text).ok());
                self.at_hand.splice(..0, list.map(Shared::from));
                self.answer(state, out);
            }
            (Event::NotSaved(key), _) if key.starts_with(KEY_PREFIX) => {
                out.report(
                    "A reload would lose work",
                    Error::new("this browser will not keep your list, so keep its file"),
                );
            }
            (Event::Settled, _) => {
                let record = state
                    .setup
                    .as_ref()
                    .map(|link| &link.record)
                    .or(state.play.as_ref().map(|play| play.timeline.record()));
                if let Some(list) = record.and_then(address::long_list).filter(|_| state.waiting_link().is_none()) {
                    self.keep(list, out);
                }
                self.is_being_typed = false;
                self.disposable.take_if(|_| state.setup_of(View::Edit).is_none() || out.has_pushed_address());
            }
            _ => {}
        }
    }
}

#[cfg(feature = "web")]
impl crate::ui::shell::Draw for Lists {}

impl Lists {
    fn answer(&self, state: &State, out: &mut Outbox) {
        out.send(Command::Arrive(address::read(&state.hash, Some(self.seed), &self.at_hand).map(Box::new)));
    }

    /// Call it with the list in view, if that is a long one.
    fn keep(&mut self, list: &Shared, out: &mut Outbox) {
        let (key, was_typed) = (key_of(list), self.is_being_typed);
        if self.at_hand.last().is_some_and(|latest| key_of(latest) == key) && self.index.contains(&key) {
            return;
        }
        if !(self.index.contains(&key) && self.has(&key)) {
            out.effect(FeatureEffect::Save(
                format!("{KEY_PREFIX}{key}"),
                serde_json::to_string(&**list).unwrap_or_default(),
            ));
        }
        let new = Some(key.clone()).filter(|key| was_typed && !self.index.contains(key));
        if let Some(earlier) = std::mem::replace(&mut self.disposable, new).filter(|earlier| *earlier != key) {
            self.index.retain(|other| *other != earlier);
            out.effect(FeatureEffect::Delete(format!("{KEY_PREFIX}{earlier}")));
        }
        self.put_at_hand(list.clone());
        self.index.retain(|other| *other != key);
        self.index.push(key);
        for oldest in self.index.drain(..self.index.len().saturating_sub(MOST_KEPT)) {
            out.effect(FeatureEffect::Delete(format!("{KEY_PREFIX}{oldest}")));
        }
        out.effect(FeatureEffect::Store(Stored::new(INDEX_KIND, "kept", self.index.join(" "))));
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
