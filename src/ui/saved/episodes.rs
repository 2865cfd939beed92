//! The episodes that an address cannot bring back: a server's, whose results it lacks, and one that is too long for it.

use super::{Kind, Saved, SavedMessage, Work};
use crate::engine::counted;
use crate::record::Record;
use crate::ui::shell::address::MOST_LINK_CHARS;
use crate::ui::shell::{Command, Outbox, State};

pub const SLOT: &str = "episode";

pub fn work_of(record: &Record) -> Work {
    let name = format!("{}, seed {}", record.env.title(), record.seed);
    Work::new(Kind::Episode, record.env.id(), name, counted(record.actions.len(), "step"), record.to_json())
}

/// The episode that this tab last kept.
pub fn latest_episode(saved: &Saved) -> Option<Record> {
    Record::from_json(&saved.in_slot(SLOT)?.1.body).ok()
}

pub fn keep(saved: &Saved, state: &State, out: &mut Outbox) {
    let Some(play) = &state.play else { return };
    let (record, latest) = (play.timeline.record(), latest_episode(saved));
    let is_wanted = (play.is_on_server() && !record.actions.is_empty()) || play.hash().len() > MOST_LINK_CHARS;
    if !is_wanted || latest.as_ref() == Some(record) {
        return;
    }
    if !latest.is_some_and(|latest| latest.is_beginning_of(record)) {
        out.send(SavedMessage::Point(SLOT.into(), None));
    }
    out.send(SavedMessage::Keep(SLOT.into(), work_of(record)));
}

pub fn open(work: &Work, out: &mut Outbox) {
    match Record::from_json(&work.body) {
        Ok(record) => out.send(Command::show(&record)),
        Err(error) => out.report("This episode cannot be opened", error),
    }
}
