//! Play on a server, where a move is first a request, and changes the episode only when its answer comes.

use serde_json::Value;

use super::{Form, Play, PlayerChoice};
use crate::engine::json::Options;
use crate::envs::registry::Handle;
use crate::record::{Record, Timeline};
use crate::ui::shell::Fresh;

#[derive(Clone)]
pub enum Request {
    Reset(u64, Options),
    /// If the random policy drew the action and it is refused, another is drawn.
    Step {
        action: Value,
        is_drawn: bool,
    },
}

/// What the feature that speaks to the server tells Play.
#[derive(Clone)]
pub enum ServerNews {
    /// The answer to the oldest request: the whole episode, as it now stands.
    Answered(Box<Timeline>),
    /// The episode, as new code has played it. The requests that were made meanwhile still stand.
    Replayed(Box<Timeline>),
    Refused,
    /// No request will be answered.
    CalledOff,
    /// The server has described itself.
    Described(Handle),
    /// The visitor has typed these options for a reset.
    Options(Options),
}

impl Play {
    /// The small build has no servers, so the linker drops what hangs on this.
    pub fn is_on_server(&self) -> bool {
        cfg!(feature = "full") && !self.timeline.env().has_rules()
    }

    pub fn receive(&mut self, news: ServerNews, fresh: &mut Fresh) {
        match news {
            ServerNews::Answered(timeline) => self.take_answer(*timeline, fresh),
            ServerNews::Replayed(timeline) => self.take_replay(*timeline, fresh),
            ServerNews::Refused | ServerNews::CalledOff => {
                self.was_refused |= matches!(news, ServerNews::Refused);
                self.halt();
                self.requests.clear();
            }
            ServerNews::Described(env) => self.adopt(&env),
            ServerNews::Options(options) => self.ask_for_reset(self.timeline.record().seed, options),
        }
    }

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

    pub(super) fn ask_for_reset(&mut self, seed: u64, options: Options) {
        self.halt();
        self.requests.push(Request::Reset(seed, options));
    }

    fn take_answer(&mut self, timeline: Timeline, fresh: &mut Fresh) {
        let before = std::mem::replace(&mut self.timeline, timeline);
        let record = self.timeline.record();
        let (steps, is_branch) = (record.actions.len(), !before.record().is_beginning_of(record));
        self.was_refused = false;
        self.requests.drain(..self.requests.len().min(1));
        if steps == 0 {
            (self.replaced, self.fork, self.episode, self.is_revealed) =
                (Some(before.whole()), None, fresh.number(), false);
            self.mover = None;
            self.drafts.retain(|(form, ..)| *form != Form::Seed);
        } else {
            self.note_move(is_branch.then(|| before.whole()), steps - 1);
        }
        if self.timeline.now().is_done() {
            self.drop_steps_until_reset();
        }
        self.is_playing &= self.can_advance();
    }

    fn take_replay(&mut self, timeline: Timeline, fresh: &mut Fresh) {
        if timeline.now().is_done() || timeline.cursor() != self.timeline.cursor() {
            self.drop_steps_until_reset();
        }
        (self.timeline, self.episode) = (timeline, fresh.number());
        (self.fork, self.question, self.was_refused) = (None, None, false);
        self.is_playing &= self.can_advance();
    }

    /// Clicks that were made while the server worked must not go on in an episode that has ended or been cut short.
    fn drop_steps_until_reset(&mut self) {
        let steps = self.requests.iter().take_while(|request| matches!(request, Request::Step { .. })).count();
        self.requests.drain(..steps);
    }

    /// Puts the entry that the server describes in the place of one that knows only its address, or an older one.
    fn adopt(&mut self, env: &Handle) {
        let record = Record { env: env.clone(), ..self.timeline.record().clone() };
        if let Ok(timeline) = Timeline::open_at(&record, Some(self.timeline.cursor())) {
            self.timeline = timeline;
        }
        if let (PlayerChoice::Policy(_), Some(policy)) = (&self.player, env.best_policy()) {
            self.player = PlayerChoice::Policy(policy.clone());
        }
    }
}
