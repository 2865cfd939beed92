//! A model's episode without an endpoint, for the tests and the fuzzer.

use futures_util::FutureExt;

use super::{Dialogue, Reply, RolloutResult, Settings};
use crate::backend::{LocalSession, Session};
use crate::player::Move;
use crate::record::Record;

pub fn lenient() -> Settings {
    Settings { accept_text_moves: true, ..Settings::default() }
}

pub struct ScriptedRollout {
    pub record: Record,
    pub session: LocalSession,
    pub dialogue: Dialogue,
}

impl ScriptedRollout {
    pub fn start(record: Record) -> Self {
        let session = record.session().expect("the record can be played");
        let mut dialogue = Dialogue::new(&session, record.actions.clone(), Default::default());
        dialogue.brief(&session, &lenient());
        Self { record, session, dialogue }
    }

    pub fn take(&mut self, reply: Reply) {
        if let Move::Act(action) = self.dialogue.read(reply, &self.session, &lenient()) {
            let outcome = self.session.step(&action).now_or_never().expect("a registered game never waits");
            self.dialogue.hear(outcome.as_ref().map_err(Clone::clone), &self.session).expect("it was tried out");
            self.record.actions.extend(outcome);
        }
    }

    pub fn result(&self) -> RolloutResult {
        RolloutResult::new([0, 0], self.record.clone(), &self.dialogue, &lenient(), None)
    }
}
