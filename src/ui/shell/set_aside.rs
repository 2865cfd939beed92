//! A list that one view has set aside is on offer in the others, and among the earlier episodes after a reload.

use super::{Outbox, State};
use crate::engine::json::{Options, Shared};
use crate::envs::registry::Handle;
use crate::record::{Record, Replaced};

impl State {
    /// The user's list that a preset last took out of play in `env`.
    pub fn list_set_aside(&self, env: &Handle) -> Option<&Shared> {
        self.set_aside.as_ref().filter(|(own, _)| own == env).map(|(_, list)| list)
    }

    pub(super) fn set_list_aside(&mut self, env: Handle, list: Shared, out: &mut Outbox) {
        if self.list_set_aside(&env) != Some(&list) {
            let mut record = Record::new(&env, 0, Options::default());
            record.options.set(env.list_name().unwrap_or_default(), list.clone());
            self.earlier.add(Replaced { record, total_reward: 0.0 }, out);
            self.set_aside = Some((env, list));
        }
    }

    pub(super) fn settle_own_list(&mut self, out: &mut Outbox) {
        let Some(play) = self.play_in_view() else { return };
        let env = play.timeline.env().clone();
        if let Some(list) = play.own_list.set_aside.clone() {
            self.set_list_aside(env, list, out);
        } else if let Some((list, play)) = self.list_set_aside(&env).cloned().zip(self.play.as_mut()) {
            play.own_list.set_aside = Some(list);
        }
    }
}
