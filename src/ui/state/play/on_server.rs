//! Play on a server, where a move is first a request, and changes the episode only when its answer comes.

use serde_json::Value;

use super::{Play, PlayerChoice};
use crate::engine::Error;
use crate::engine::json::Options;
use crate::envs::registry::Handle;
use crate::record::{Record, Timeline};
use crate::ui::state::{Form, Fresh};

#[derive(Clone)]
pub enum Request {
    Reset(u64, Options),
    /// If the random policy drew the action and it is refused, another is drawn.
    Step {
        action: Value,
        is_drawn: bool,
    },
}

impl Play {
    /// The recorded action only steps forward.
    pub(super) fn ask_for_step(&mut self, action: &Value) {
        if self.requests.is_empty() && self.timeline.next_action() == Some(action) {
            return self.timeline.seek(self.timeline.cursor() + 1);
        }
        let advice = self.advising_policy().and_then(|policy| self.timeline.now().choice(policy));
        let is_drawn = self.is_playing && advice.as_ref() == Some(action);
        self.requests.push(Request::Step { action: action.clone(), is_drawn });
    }

    /// The later steps stay until the server has given another, since it may not be able to.
    pub(super) fn take_over_on_server(&mut self, fresh: &mut Fresh) {
        self.is_playing = true;
        match self.advising_policy().and_then(|policy| self.timeline.now().choice(policy)) {
            Some(action) => self.requests.push(Request::Step { action, is_drawn: true }),
            None => self.question = Some(fresh.number()),
        }
    }

    pub fn ask_for_reset(&mut self, seed: u64, options: Options) {
        self.halt();
        self.requests.push(Request::Reset(seed, options));
    }

    /// Takes the server's answer to the oldest request: the whole episode, as it now stands.
    pub fn receive(&mut self, record: &Record, fresh: &mut Fresh) -> Result<(), Error> {
        let is_reset = record.actions.is_empty();
        let timeline = Timeline::open(record).map_err(|broken| broken.error)?;
        let before = std::mem::replace(&mut self.timeline, timeline);
        self.requests.drain(..self.requests.len().min(1));
        if is_reset {
            (self.replaced, self.fork, self.episode, self.is_revealed) =
                (Some(before.whole()), None, fresh.number(), false);
            self.mover = None;
            self.drafts.retain(|(form, ..)| *form != Form::Seed);
        } else {
            self.note_move(
                (!before.record().is_beginning_of(record)).then(|| before.whole()),
                record.actions.len() - 1,
            );
        }
        // Clicks that were made while the server worked must not go on past the end.
        if self.timeline.now().is_done() {
            self.requests.retain(|request| matches!(request, Request::Reset(..)));
        }
        self.is_playing &= self.can_advance();
        Ok(())
    }

    /// Puts the entry that the server describes in the place of one that knows only its address, or an older one.
    pub fn adopt(&mut self, env: &Handle) {
        if let Ok(timeline) = Timeline::open_at(
            &Record { env: env.clone(), ..self.timeline.record().clone() },
            Some(self.timeline.cursor()),
        ) {
            self.timeline = timeline;
        }
        if let (PlayerChoice::Policy(_), Some(policy)) = (&self.player, env.best_policy()) {
            self.player = PlayerChoice::Policy(policy.clone());
        }
    }
}
