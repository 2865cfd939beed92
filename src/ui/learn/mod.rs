//! Learn: a learner at work on the world that is being edited. It keeps its run while another view is shown.

mod kept;
mod link;
mod network;
mod network_job;
#[cfg(test)]
mod network_tests;
mod opening;
mod showing;
mod table;
mod tactics;
#[cfg(test)]
mod tests;
mod trainer;
#[cfg(feature = "web")]
pub mod view;
mod worker;

use kept::KeptTraining;
use link::Learner;

use crate::engine::Error;
use crate::engine::json::Policy;
use crate::envs::registry::Handle;
use crate::lab::learn::{Algorithm, Memory, Setting, Settings};
use crate::lab::neural::{Agent, Opened};
use crate::record::{Link, Record, View};
use crate::ui::saved::{Kind, Saved, SavedMessage, Whole, report_damaged};
use crate::ui::shell::{Event, Feature, Message, Outbox, State};
use crate::ui::work::Reply;

pub use kept::work_of_training;
pub use network::NetworkLearn;
pub use network_job::{Trained, train_on_game};
pub use table::{LEARNING_SPEEDS, TableLearn};
pub use tactics::TacticLearn;
pub use trainer::Trainer;
pub use worker::learn;

#[derive(Default)]
pub struct Learn {
    /// It is made when Learn is first opened.
    pub table: Option<TableLearn>,
    /// It takes the place of `table` in a game that has tactics and no table.
    pub tactics: Option<TacticLearn>,
    pub network: Option<NetworkLearn>,
    /// Whether `network` is in view, and not `table`.
    pub shows_network: bool,
    /// The environment that they all are about.
    env: Option<Handle>,
}

#[derive(Clone)]
pub enum LearnMessage {
    PickAlgorithm(Algorithm),
    Set(&'static Setting, String),
    /// The weight of the signal at this position, in a game that has tactics.
    Weigh(usize, String),
    Step,
    ToggleRunning,
    SetSpeed(usize),
    Restart,
    ClearRuns,
    ShowExploring(bool),
    ShowWorld(bool),
    ShowKey(bool),
    ShowGroup(bool),
    Enter(View),
    Save,
    /// Go on training an agent of this world.
    Resume(Box<Memory>),
    Replied(Reply),
    /// Go on with an agent that learned from observations.
    OpenAgent(Box<Opened>),
    /// Open an episode in which the agent fails.
    OpenLoss,
    Trained(Reply),
}

impl Feature for Learn {
    type Message = LearnMessage;

    fn update(&mut self, message: LearnMessage, state: &State, out: &mut Outbox) {
        match (&message, &self.env) {
            (LearnMessage::OpenAgent(opened), _) => {
                return self
                    .open_agent(Opened::clone(opened), state, out)
                    .unwrap_or_else(|error| out.report("The agent cannot be opened", error));
            }
            (LearnMessage::PickAlgorithm(algorithm), Some(env)) => {
                self.shows_network = !algorithm.uses_table_of(env);
            }
            (LearnMessage::Resume(_), _) => self.shows_network = false,
            _ => {}
        }
        if let Some(network) =
            self.network.as_mut().filter(|_| self.shows_network && !matches!(message, LearnMessage::Replied(_)))
        {
            network.update(message, state, out);
        } else if let Some((table, draft)) = self.table.as_mut().zip(state.features.world.draft.as_ref()) {
            table.update(message, draft, out);
        } else if let Some(tactics) = &mut self.tactics {
            tactics.update(message);
        }
    }

    fn on_event(&mut self, event: &Event, state: &State, out: &mut Outbox) {
        match event {
            Event::Opened { link, .. } => {
                self.save(out);
                self.move_to(&link.record.env, state, out);
                let draft = state.features.world.draft.as_ref().filter(|_| link.record.env.has_rules());
                if link.view == View::Learn {
                    let record = draft.map_or(&link.record, |draft| &draft.record).clone();
                    let followed = self.follow(&Link { record, ..Link::clone(link) }, out);
                    out.report_left_out(followed);
                }
            }
            Event::Leaving => self.save(out),
            Event::OpenWork(Whole { id, work, .. }) if work.kind == Kind::Agent => {
                if let Ok(Some(opened)) = Agent::read(&work.body) {
                    return match self.open_agent(opened, state, out) {
                        Ok(()) => self.network.as_mut().map_or((), |network| network.keep_as(id, out)),
                        Err(_) => report_damaged(work, out),
                    };
                }
                let kept = KeptTraining::read(&work.body);
                let Some(((slot, _), link)) = kept.and_then(|kept| kept.to_work().zip(kept.link())) else {
                    return report_damaged(work, out);
                };
                self.save(out);
                self.clear(out);
                out.send(SavedMessage::Point(slot, Some(id.clone())));
                out.send(Message::Go(link.write()));
            }
            Event::DownloadWork(Whole { work, .. }) if work.kind == Kind::Agent => {
                let whole = || Agent::read(&work.body).ok().flatten().map(|_| work.body.clone());
                match KeptTraining::read(&work.body).and_then(|kept| kept.agent_file()).or_else(whole) {
                    Some(text) => out.download(work.file_name("agent.json"), text),
                    None => report_damaged(work, out),
                }
            }
            Event::Beat => {
                if let Some(network) = self.network.as_mut().filter(|network| network.beat_ms().is_some()) {
                    network.beat();
                }
                if let Some(table) = &mut self.table {
                    table.beat(out);
                }
                if let Some(tactics) = self.tactics.as_mut().filter(|tactics| tactics.is_running) {
                    tactics.advance();
                }
            }
            Event::Afresh(env) => {
                for slot in
                    state.features.saved.slots_from(&kept::slots_prefix(env)).into_iter().chain([network::slot_of(env)])
                {
                    out.send(SavedMessage::Point(slot, None));
                }
                if self.env.as_ref() == Some(env) {
                    self.clear(out);
                }
            }
            Event::TaskOpened => {
                self.pause(out);
                if let Some(network) = &mut self.network {
                    network.was_trained = false;
                }
                if let Some(table) = &mut self.table {
                    table.was_trained = false;
                }
                if let Some(tactics) = &mut self.tactics {
                    tactics.was_trained = false;
                }
            }
            // What the lesson now says must stay true of the screen.
            Event::TaskDone => self.pause(out),
            _ => {}
        }
    }

    fn settle(&mut self, state: &State, out: &mut Outbox) {
        if let Some((env, _)) = state.place().filter(|_| state.waiting_link().is_none()) {
            self.move_to(&env, state, out);
        }
        let (link, world) = (state.setup_of(View::Learn), state.features.world.draft.as_ref());
        let draft = link.and(world).filter(|_| !self.shows_network);
        if draft.is_none() {
            self.pause_tables();
        }
        match (&mut self.network, link.filter(|_| self.shows_network)) {
            (Some(network), Some(Link { record, .. })) => {
                let record = world.filter(|_| record.env.has_rules()).map_or(record, |draft| &draft.record);
                let link = network.keep_in_step(record, state, out);
                out.keep_link(link, state);
            }
            (Some(network), None) => network.pause(out),
            (None, _) => {}
        }
        if let Some(table) = &mut self.table {
            table.retrains = state.features.lessons.open_task().is_none();
            if let Some(draft) = draft {
                let link = table.keep_in_step(draft, &state.features.saved, out);
                out.keep_link(link, state);
            } else if table.was_trained && table.trainer.is_idle() {
                table.save(out);
            }
            table.trainer.send_next(out);
        } else if let Some((tactics, draft)) = self.tactics.as_mut().zip(draft) {
            out.keep_link(tactics.keep_in_step(draft), state);
        }
    }

    fn beat_ms(&self) -> Option<u32> {
        self.network
            .as_ref()
            .and_then(NetworkLearn::beat_ms)
            .or_else(|| self.table.as_ref()?.beat_ms())
            .or_else(|| self.tactics.as_ref()?.beat_ms())
    }
}

impl Learn {
    /// The seed of the board that this tab last trained on.
    pub fn training_seed(env: &Handle, saved: &Saved) -> Option<u64> {
        let slots = saved.slots_from(&kept::slots_prefix(env));
        let (_, latest) = slots.iter().filter_map(|slot| saved.in_slot(slot)).max_by_key(|(_, work)| work.date)?;
        Some(KeptTraining::read(&latest.body)?.link()?.record.seed)
    }

    /// The agent that is on offer as a player for this set-up, although no link can hold it.
    pub fn policy_for(&self, setup: &Record) -> Option<&Policy> {
        let is_own = |own: &&NetworkLearn| {
            own.setup.env == setup.env && (own.setup.options == setup.options || !setup.env.has_rules())
        };
        self.network.as_ref().filter(is_own)?.policy.as_ref()
    }

    pub fn is_training(&self) -> bool {
        self.network.as_ref().is_some_and(|network| network.is_running)
    }

    fn move_to(&mut self, env: &Handle, state: &State, out: &mut Outbox) {
        if self.env.as_ref() != Some(env) {
            self.save(out);
            self.clear(out);
            (self.env, self.network) = (Some(env.clone()), NetworkLearn::restored(env, &state.features.saved));
            self.shows_network = !env.has_table() && env.tactics.is_none();
        }
        if let Some(network) = &mut self.network {
            network.follow_handle(env);
        }
    }

    /// Fails if the link has a parameter that Learn does not take.
    fn follow(&mut self, link: &Link, out: &mut Outbox) -> Result<(), Error> {
        let (record, env) = (&link.record, &link.record.env);
        if env.tactics.is_some() {
            self.tactics = self.tactics.take().or_else(|| TacticLearn::new(record));
            return self.tactics.as_mut().map_or(Ok(()), |tactics| tactics.follow(link));
        }
        let usual = Learner { algorithm: Algorithm::Ppo, settings: Settings::default(), run: 0 };
        let network = self.network.get_or_insert_with(|| NetworkLearn::new(record.clone(), None, usual));
        let (linked, is_named) = (Learner::read(link, usual.settings), !link.extras.is_empty());
        self.shows_network = !env.has_table()
            || if is_named { linked.as_ref().is_ok_and(|own| own.algorithm.has_network()) } else { self.shows_network };
        self.table = self.table.take().or_else(|| TableLearn::new(&link.record));
        if self.shows_network {
            let linked = linked?;
            if !NetworkLearn::algorithms(env).any(|own| own == linked.algorithm) && is_named {
                return Err(Error::new(format!(
                    "{} cannot learn {}, which has no table",
                    linked.algorithm.title(),
                    env.title()
                )));
            }
            if is_named {
                network.follow(linked, out);
            }
            return Ok(());
        }
        let Some(table) = &mut self.table else { return Ok(()) };
        table.linked = Some(link.extras.clone());
        table.follow(link)
    }

    /// Follows the link in a Learn of its own, and says what was refused.
    pub fn check_link(link: &Link) -> Result<(), Error> {
        Self::default().follow(link, &mut Outbox::default())
    }

    fn save(&mut self, out: &mut Outbox) {
        if let Some(table) = &mut self.table {
            table.save(out);
        }
        if let Some(network) = &mut self.network {
            network.save(out);
        }
    }

    fn clear(&mut self, out: &mut Outbox) {
        if let Some(table) = self.table.take() {
            table.trainer.end(out);
        }
        if let Some(mut network) = self.network.take() {
            network.end(out);
        }
        self.tactics = None;
    }

    fn pause(&mut self, out: &mut Outbox) {
        self.pause_tables();
        if let Some(network) = &mut self.network {
            network.pause(out);
        }
    }

    fn pause_tables(&mut self) {
        if let Some(table) = &mut self.table {
            table.pause();
        }
        if let Some(tactics) = &mut self.tactics {
            tactics.is_running = false;
        }
    }
}
