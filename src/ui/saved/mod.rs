//! The one store of the visitor's work, and the screen that lists it.
//!
//! A tab writes to a work through a slot, such as "the draft of Catch's policy". Slots belong to the tab, so two tabs
//! write to different works. If one does change a work that another has in a slot, the other keeps a copy.

mod episodes;
mod migration;
#[cfg(test)]
mod tests;
#[cfg(feature = "web")]
mod view;
mod work;
mod writes;

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use migration::Migration;
use writes::Writes;

use crate::engine::{Error, excerpt};
use crate::ui::shell::{Event, Feature, FeatureEffect, Message, Outbox, State, Task};
use crate::ui::work::Clock;

pub use episodes::latest_episode;
pub use work::{Kind, Parts, Work};
#[cfg(test)]
pub use writes::RETRYING;

/// A work's key in the database is this, and then its id.
pub const WORK_PREFIX: &str = "work:";
const MOST_NAME_CHARS: usize = 100;

/// What the browser held when the page started.
#[derive(Clone, Default)]
pub struct Storage {
    /// Every key of the database. Its text is there if [`Storage::is_read_at_start`].
    pub database: Parts,
    /// The id of the work in each of the tab's slots.
    pub slots: Vec<(String, String)>,
    /// The entries of format 1 in `localStorage` and `sessionStorage`, without the prefix of their keys.
    pub old_entries: Vec<(String, String)>,
    pub clock: Option<Clock>,
}

impl Storage {
    pub fn is_read_at_start(key: &str) -> bool {
        key.starts_with(WORK_PREFIX) || key.ends_with(":setup")
    }
}

#[derive(Default)]
pub struct Saved {
    /// By id, which puts those of one kind in the order in which they were made.
    works: BTreeMap<String, Rc<Work>>,
    slots: HashMap<String, String>,
    /// What has been deleted in this visit, by id.
    deleted: BTreeMap<String, (Rc<Work>, Parts)>,
    writes: Writes,
    /// The work that is being renamed, and the name so far.
    renaming: Option<(String, String)>,
    /// The keys of format 1 that can go once all is written.
    migrated: Vec<String>,
    latest_date: u64,
    guards_unload: bool,
}

#[derive(Clone)]
pub enum SavedMessage {
    /// Write to the work in this slot, which keeps its name. If the slot is empty, this is a new work.
    Keep(String, Work),
    /// Write to the work with this id.
    Put(String, Work),
    /// `None` deletes the part.
    PutPart(String, Option<Rc<str>>),
    /// Put the work with this id into this slot, or empty it.
    Point(String, Option<String>),
    /// Delete a work for good. Its only part is under its id.
    Forget(String),
    /// Fetch the parts of the work with this id, and make a message of them.
    Read(String, OnParts),
    PartsRead(String, Parts, OnParts),
    Open(String),
    Download(String),
    Delete(String),
    Remove(String, Parts),
    Undo(String),
    /// The work's id, and its name so far.
    Rename(String, String),
    CommitName,
    /// The outcome of the write with this number.
    Written(u64, Result<(), String>),
    Retry,
    /// Another tab has changed the database's entry with this key.
    ChangedElsewhere(String, Option<String>),
}

pub type OnParts = Rc<dyn Fn(Parts) -> Message>;

impl SavedMessage {
    pub fn read<M: Into<Message>>(id: String, on_parts: impl Fn(Parts) -> M + 'static) -> Self {
        Self::Read(id, Rc::new(move |parts| on_parts(parts).into()))
    }
}

/// A work with all that belongs to it.
#[derive(Clone)]
pub struct Whole {
    pub id: String,
    pub work: Rc<Work>,
    pub parts: Parts,
}

impl Feature for Saved {
    type Message = SavedMessage;

    fn update(&mut self, message: SavedMessage, state: &State, out: &mut Outbox) {
        match message {
            SavedMessage::Keep(slot, work) => {
                let id = self.in_slot(&slot).map_or_else(|| self.new_id(state), |(id, _)| id.into());
                self.put(id.clone(), work, state, out);
                self.point(slot, Some(id), out);
            }
            SavedMessage::Put(id, work) => self.put(id, work, state, out),
            SavedMessage::PutPart(key, text) => self.writes.set(key, text, out),
            SavedMessage::Point(slot, id) => self.point(slot, id, out),
            SavedMessage::Forget(id) => _ = self.remove(&id, &[(id.clone(), String::new())], out),
            SavedMessage::Read(id, on_parts) => out.effect(FeatureEffect::Read(id, on_parts)),
            SavedMessage::PartsRead(id, stored, on_parts) => out.send(on_parts(self.writes.applied_to(&id, stored))),
            SavedMessage::Open(id) => self.announce_whole(id, Event::OpenWork, out),
            SavedMessage::Download(id) => self.announce_whole(id, Event::DownloadWork, out),
            // Its room is freed at once, so its parts wait in memory for Undo.
            SavedMessage::Delete(id) => {
                out.send(SavedMessage::read(id.clone(), move |parts| SavedMessage::Remove(id.clone(), parts)))
            }
            SavedMessage::Remove(id, parts) => {
                if let Some(work) = self.remove(&id, &parts, out) {
                    self.deleted.insert(id.clone(), (work, parts));
                    self.writes.retry(out);
                    out.announce(Event::WorkChanged(id));
                }
            }
            SavedMessage::Undo(id) => {
                let Some((work, parts)) = self.deleted.remove(&id) else { return };
                for (key, text) in parts {
                    self.writes.set(key, Some(text.into()), out);
                }
                self.write(id.clone(), work, out);
                out.announce(Event::WorkChanged(id));
            }
            SavedMessage::Rename(id, name) => {
                if self.renaming.as_ref().is_none_or(|(own, _)| *own != id) {
                    self.commit_name(out);
                    out.effect(FeatureEffect::Focus(NAME_FIELD_ID));
                }
                self.renaming = Some((id, name));
            }
            SavedMessage::CommitName => self.commit_name(out),
            SavedMessage::Written(number, outcome) => self.writes.receive(number, outcome, out),
            SavedMessage::Retry => self.writes.retry(out),
            SavedMessage::ChangedElsewhere(key, text) => {
                if let Some(id) = key.strip_prefix(WORK_PREFIX) {
                    self.take_in(id, text.as_deref().and_then(Work::read), state, out);
                }
            }
        }
    }

    fn on_event(&mut self, event: &Event, state: &State, out: &mut Outbox) {
        match event {
            Event::Started => self.start(&state.host.storage, out),
            Event::Leaving => episodes::keep(self, state, out),
            Event::OpenWork(whole) if whole.work.kind == Kind::Episode => episodes::open(&whole.work, out),
            Event::DownloadWork(Whole { work, .. }) if work.kind == Kind::Episode => {
                out.download(work.file_name("json"), work.body.clone())
            }
            Event::Settled => {
                let is_done = self.writes.is_done();
                if is_done && !self.migrated.is_empty() {
                    out.effect(FeatureEffect::ForgetOldEntries(std::mem::take(&mut self.migrated)));
                }
                if std::mem::replace(&mut self.guards_unload, !is_done) == is_done {
                    out.effect(FeatureEffect::GuardUnload(Task("writing"), !is_done));
                }
            }
            _ => {}
        }
    }
}

const NAME_FIELD_ID: &str = "saved-name";

impl Saved {
    pub fn get(&self, id: &str) -> Option<&Work> {
        self.works.get(id).map(|work| &**work)
    }

    /// What the slot holds, which need not be the id of a work.
    pub fn slot(&self, slot: &str) -> Option<&str> {
        self.slots.get(slot).map(String::as_str)
    }

    pub fn in_slot(&self, slot: &str) -> Option<(&str, &Work)> {
        self.slot(slot).and_then(|id| Some((id, self.get(id)?)))
    }

    /// The tab's slots whose names start with `prefix`.
    pub fn slots_from(&self, prefix: &str) -> Vec<String> {
        self.slots.keys().filter(|slot| slot.starts_with(prefix)).cloned().collect()
    }

    /// Each work of this kind with its id, oldest first.
    pub fn all(&self, kind: Kind) -> impl Iterator<Item = (&str, &Work)> {
        self.works.iter().filter(move |(_, work)| work.kind == kind).map(|(id, work)| (id.as_str(), &**work))
    }

    /// As [`Saved::all`], for those that Undo can bring back.
    pub fn all_deleted(&self, kind: Kind) -> impl Iterator<Item = (&str, &Work)> {
        self.deleted
            .iter()
            .filter(move |(_, (work, _))| work.kind == kind)
            .map(|(id, (work, _))| (id.as_str(), &**work))
    }

    /// It is later than every id so far, and differs from another tab's. It holds until the next work is written.
    pub fn new_id(&self, state: &State) -> String {
        format!("{:013}-{:016x}", self.now(state), state.host.entropy)
    }

    fn now(&self, state: &State) -> u64 {
        state.host.storage.clock.map_or(0, |clock| clock() as u64).max(self.latest_date + 1)
    }

    fn start(&mut self, storage: &Storage, out: &mut Outbox) {
        let read =
            |(key, text): &(String, String)| Some((key.strip_prefix(WORK_PREFIX)?.into(), Work::read(text)?.into()));
        self.works = storage.database.iter().filter_map(read).collect();
        self.slots = storage.slots.iter().cloned().collect();
        let Migration { works, slots, keys } = Migration::of(storage);
        for (id, work) in works {
            if !storage.database.iter().any(|(key, _)| key.strip_prefix(WORK_PREFIX) == Some(&id)) {
                self.write(id, work.into(), out);
            }
        }
        for (slot, id) in slots {
            if self.slot(&slot).is_none() {
                self.point(slot, Some(id), out);
            }
        }
        (self.migrated, self.latest_date) = (keys, self.works.values().map(|work| work.date).max().unwrap_or(0));
    }

    fn put(&mut self, id: String, mut work: Work, state: &State, out: &mut Outbox) {
        if let Some(earlier) = self.get(&id) {
            (work.name, work.origin) = (earlier.name.clone(), earlier.origin.clone());
        }
        self.latest_date = self.now(state);
        work.date = self.latest_date;
        self.deleted.remove(&id);
        self.write(id, work.into(), out);
    }

    fn write(&mut self, id: String, work: Rc<Work>, out: &mut Outbox) {
        self.writes.set(format!("{WORK_PREFIX}{id}"), serde_json::to_string(&*work).ok().map(Rc::from), out);
        self.works.insert(id, work);
    }

    fn remove(&mut self, id: &str, parts: &[(String, String)], out: &mut Outbox) -> Option<Rc<Work>> {
        let work = self.works.remove(id)?;
        for key in parts.iter().map(|(key, _)| key.clone()).chain([format!("{WORK_PREFIX}{id}")]) {
            self.writes.set(key, None, out);
        }
        Some(work)
    }

    fn point(&mut self, slot: String, id: Option<String>, out: &mut Outbox) {
        if self.slot(&slot) != id.as_deref() {
            out.effect(FeatureEffect::SetSlot(slot.clone(), id.clone()));
            match id {
                Some(id) => self.slots.insert(slot, id),
                None => self.slots.remove(&slot),
            };
        }
    }

    /// `theirs` is what another tab has made of the work with this id.
    fn take_in(&mut self, id: &str, theirs: Option<Work>, state: &State, out: &mut Outbox) {
        let is_lost =
            |own: &Rc<Work>| !own.body.is_empty() && theirs.as_ref().is_none_or(|theirs| theirs.body != own.body);
        let slot = self.slots.iter().find(|(_, own)| *own == id).map(|(slot, _)| slot.clone());
        if let Some((own, slot)) = self.works.remove(id).filter(is_lost).zip(slot) {
            let copy = self.new_id(state);
            self.put(copy.clone(), Work { name: format!("{} (copy)", own.name), ..Work::clone(&own) }, state, out);
            self.point(slot, Some(copy), out);
        }
        if let Some(theirs) = theirs {
            self.deleted.remove(id);
            self.latest_date = self.latest_date.max(theirs.date);
            self.works.insert(id.into(), theirs.into());
        }
        out.announce(Event::WorkChanged(id.into()));
    }

    fn announce_whole(&self, id: String, event: fn(Whole) -> Event, out: &mut Outbox) {
        if let Some(work) = self.works.get(&id).cloned() {
            out.send(SavedMessage::read(id.clone(), move |parts| {
                event(Whole { id: id.clone(), work: work.clone(), parts })
            }));
        }
    }

    /// An empty name leaves the old one.
    fn commit_name(&mut self, out: &mut Outbox) {
        let Some((id, name)) = self.renaming.take() else { return };
        let name: String = name.trim().chars().take(MOST_NAME_CHARS).collect();
        if let Some(work) = self.get(&id).filter(|_| !name.is_empty()).cloned() {
            self.write(id, Work { name, ..work }.into(), out);
        }
    }
}

/// For a work whose text cannot be read.
pub fn report_damaged(work: &Work, out: &mut Outbox) {
    out.report(
        &format!("{} cannot be opened", excerpt(&work.name)),
        Error::new("it is damaged, or from a later release"),
    );
}
