//! Keeps the visitor's lists among the saved work, so that an address can name a long one by its key.

use serde_json::Value;

use crate::engine::json::{Options, Shared};
use crate::engine::{amount, with_commas};
use crate::envs::built_in;
use crate::envs::registry::Handle;
use crate::record::{Link, Record, View, outside};
use crate::ui::saved::{Kind, Parts, SavedMessage, Whole, Work, report_damaged};
use crate::ui::shell::address::key_of;
use crate::ui::shell::{Command, Event, Feature, Message, Outbox, State, address};

/// A list's id is this, and then its key.
pub const ID_PREFIX: &str = "list:";
const MOST_AT_HAND: usize = 3;

#[derive(Default)]
pub struct Lists {
    /// The latest is last.
    at_hand: Vec<Shared>,
    /// The key of the list that was last in view.
    latest: Option<String>,
    /// Whether the next list comes from typing in the editor.
    is_being_typed: bool,
    /// A version that was typed and that no other address names. The next version takes its place.
    disposable: Option<String>,
    /// The file that the editor's list came from.
    file_name: Option<String>,
}

#[derive(Clone)]
pub enum ListsMessage {
    /// The address that follows names this list by its key. It need not be saved.
    Hold(Shared),
    /// The next list comes from typing in the editor.
    Typing,
    /// The lists that follow come from the file with this name.
    Name(String),
    /// The parts of the list with this key have come, for a link with this seed.
    Read { key: String, parts: Parts, seed: u64 },
}

impl Feature for Lists {
    type Message = ListsMessage;

    fn update(&mut self, message: ListsMessage, state: &State, out: &mut Outbox) {
        match message {
            ListsMessage::Hold(list) => self.at_hand.insert(0, list),
            ListsMessage::Name(name) => self.file_name = Some(name),
            ListsMessage::Typing => self.is_being_typed = true,
            ListsMessage::Read { key, parts, seed } if wanted_key(state) == Some(&key) => {
                self.at_hand.splice(..0, list_in(&parts));
                out.send(Command::Arrive(address::read(&state.hash, Some(seed), &self.at_hand).map(Box::new)));
            }
            ListsMessage::Read { .. } => {}
        }
    }

    fn on_event(&mut self, event: &Event, state: &State, out: &mut Outbox) {
        match event {
            &Event::LinkWaiting(seed) => {
                let Some(key) = wanted_key(state).map(String::from) else { return };
                if self.at_hand.iter().any(|list| key_of(list) == key) {
                    return out.send(ListsMessage::Read { key, parts: Vec::new(), seed });
                }
                out.send(SavedMessage::read(format!("{ID_PREFIX}{key}"), move |parts| ListsMessage::Read {
                    key: key.clone(),
                    parts,
                    seed,
                }));
            }
            Event::OpenWork(whole) if whole.work.kind == Kind::List => match record_of(whole) {
                Some((record, list)) => {
                    self.at_hand.insert(0, list);
                    out.send(Message::Go(address::write(&Link::to(View::Edit, record))));
                }
                None => report_damaged(&whole.work, out),
            },
            Event::DownloadWork(Whole { work, parts, .. }) if work.kind == Kind::List => {
                out.download(work.file_name("json"), parts.iter().map(|(_, text)| text.as_str()).collect());
            }
            Event::Settled if state.waiting_link().is_none() => {
                let edited = state.setup_of(View::Edit).map(|link| &link.record);
                let record = state
                    .setup
                    .as_ref()
                    .map(|link| &link.record)
                    .or(state.play.as_ref().map(|play| play.timeline.record()));
                // A short list is all in its link, so only one that the visitor has worked on is kept.
                let is_own = state.features.world.draft.as_ref().is_some_and(|draft| draft.own_list.is_shown);
                let short = edited.filter(|_| is_own).and_then(|record| record.env.own_list(&record.options));
                if let Some((list, record)) = record.and_then(address::long_list).or(short).zip(record) {
                    self.keep(list, &record.env, state, out);
                }
                self.is_being_typed = false;
                self.file_name.take_if(|_| edited.is_none());
                self.disposable.take_if(|_| edited.is_none() || out.has_pushed_address());
            }
            _ => {}
        }
    }
}

#[cfg(feature = "web")]
impl crate::ui::shell::Draw for Lists {}

impl Lists {
    fn keep(&mut self, list: &Shared, env: &Handle, state: &State, out: &mut Outbox) {
        let (key, saved) = (key_of(list), &state.features.saved);
        let id = format!("{ID_PREFIX}{key}");
        let is_new = saved.get(&id).is_none();
        if self.latest.replace(key.clone()).as_ref() == Some(&key) && !is_new {
            return;
        }
        self.at_hand.retain(|other| key_of(other) != key);
        self.at_hand.drain(..self.at_hand.len().saturating_sub(MOST_AT_HAND - 1));
        self.at_hand.push(list.clone());
        let earlier =
            std::mem::replace(&mut self.disposable, Some(id.clone()).filter(|_| self.is_being_typed && is_new));
        if is_new {
            let summary = amount(&with_commas(list.entry_count().unwrap_or(0) as u64), "item");
            let others = saved.all(Kind::List).filter(|(id, _)| Some(*id) != earlier.as_deref()).count();
            let name = self.file_name.clone().unwrap_or_else(|| format!("List {}", others + 1));
            out.send(SavedMessage::PutPart(id.clone(), Some(list.to_string().into())));
            out.send(SavedMessage::Put(id, Work::new(Kind::List, env.id(), name, summary, String::new())));
        }
        if let Some(earlier) = earlier.filter(|_| self.is_being_typed) {
            out.send(SavedMessage::Forget(earlier));
        }
    }
}

fn wanted_key(state: &State) -> Option<&str> {
    state.waiting_link().filter(|hash| !outside::is_link(hash)).and_then(address::wanted_key)
}

fn list_in(parts: &Parts) -> Option<Shared> {
    serde_json::from_str::<Value>(&parts.first()?.1).ok().map(Shared::from)
}

/// A list from format 1 names no game, so it opens in the first that takes it.
fn record_of(whole: &Whole) -> Option<(Record, Shared)> {
    let list = list_in(&whole.parts)?;
    let with_list = |env: &Handle| {
        let mut options = Options::default();
        options.set(env.list_name()?, list.clone());
        (env.id() == whole.work.env || (whole.work.env.is_empty() && env.reset(0, &options).is_ok()))
            .then(|| Record::new(env, 0, options))
    };
    Some((built_in().iter().find_map(with_list)?, list))
}
