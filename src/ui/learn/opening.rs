//! Brings an agent that learned from observations into Learn, from a file or from the saved work.

use super::{Learn, Learner, NetworkLearn};
use crate::engine::Error;
use crate::envs::built_in;
use crate::envs::registry::Handle;
use crate::lab::learn::{Settings, Yardsticks};
use crate::lab::neural::Opened;
use crate::record::{Link, Record, View};
use crate::ui::shell::{Message, Outbox, State, address};

impl Learn {
    /// It stays with the environment in view if it fits that, and otherwise goes to its own.
    pub(super) fn open_agent(&mut self, mut opened: Opened, state: &State, out: &mut Outbox) -> Result<(), Error> {
        let fits = |setup: &Record| opened.agent.check_fit(&opened.env_id, setup);
        let here = state.link().map(|link| Record::new(&link.record.env, 0, link.record.options));
        let setup = match here
            .filter(|here| !here.env.has_rules() || here.options == opened.options)
            .map(|here| (fits(&here), here))
        {
            Some((Ok(()), here)) => here,
            Some((Err(error), here)) if !here.env.has_rules() && built_in().find(&opened.env_id).is_err() => {
                return Err(error);
            }
            _ => {
                let env =
                    Handle::of_stored_id(&opened.env_id).unwrap_or_else(|| built_in().find(&opened.env_id).cloned())?;
                let home = Record::new(&env, 0, opened.options.clone());
                fits(&home).map(|()| home)?
            }
        };
        if setup.options != opened.options {
            opened.agent.progress.yardsticks = Yardsticks::default();
        }
        self.save(out);
        self.clear(out);
        let network = NetworkLearn::of_agent(opened.agent, setup.clone(), None);
        let extras = Learner::extras(network.learner, Settings::default());
        if let Some(list) = address::long_list(&setup) {
            out.send(crate::ui::lists::ListsMessage::Hold(list.clone()));
        }
        (self.env, self.network, self.shows_network) = (Some(setup.env.clone()), Some(network), true);
        out.send(Message::Go(address::write(&Link { extras, ..Link::to(View::Learn, setup) })));
        Ok(())
    }
}
