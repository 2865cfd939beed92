//! Learn: a learner at work on the world that is being edited. It keeps its run while another view is shown.

mod kept;
mod link;
mod table;
mod tactics;
#[cfg(test)]
mod tests;
mod trainer;
#[cfg(feature = "web")]
pub mod view;
mod worker;

use kept::KeptTraining;

use crate::engine::Error;
use crate::envs::registry::Handle;
use crate::lab::learn::{Algorithm, Memory, Setting};
use crate::record::{Link, View};
use crate::ui::saved::{Kind, Saved, SavedMessage, Whole, report_damaged};
use crate::ui::shell::{Event, Feature, Message, Outbox, State};
use crate::ui::work::Reply;

pub use kept::work_of_training;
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
    /// The environment that those two are about.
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
}

impl Feature for Learn {
    type Message = LearnMessage;

    fn update(&mut self, message: LearnMessage, state: &State, out: &mut Outbox) {
        if let Some((table, draft)) = self.table.as_mut().zip(state.features.world.draft.as_ref()) {
            table.update(message, draft, out);
        } else if let Some(tactics) = &mut self.tactics {
            tactics.update(message);
        }
    }

    fn on_event(&mut self, event: &Event, state: &State, out: &mut Outbox) {
        match event {
            Event::Opened { link, .. } if link.record.env.has_rules() => {
                self.save(out);
                if self.env.as_ref() != Some(&link.record.env) {
                    self.clear(out);
                    self.env = Some(link.record.env.clone());
                }
                if let Some(draft) = state.features.world.draft.as_ref().filter(|_| link.view == View::Learn) {
                    out.report_left_out(self.follow(&Link { record: draft.record.clone(), ..Link::clone(link) }));
                }
            }
            Event::Leaving => self.save(out),
            Event::OpenWork(Whole { id, work, .. }) if work.kind == Kind::Agent => {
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
                match KeptTraining::read(&work.body).and_then(|kept| kept.agent_file()) {
                    Some(text) => out.download(work.file_name("agent.json"), text),
                    None => report_damaged(work, out),
                }
            }
            Event::Beat => {
                if let Some(table) = &mut self.table {
                    table.beat(out);
                }
                if let Some(tactics) = self.tactics.as_mut().filter(|tactics| tactics.is_running) {
                    tactics.advance();
                }
            }
            Event::Afresh(env) => {
                for slot in state.features.saved.slots_from(&kept::slots_prefix(env)) {
                    out.send(SavedMessage::Point(slot, None));
                }
                if self.env.as_ref() == Some(env) {
                    self.clear(out);
                }
            }
            Event::TaskOpened => {
                self.pause();
                if let Some(table) = &mut self.table {
                    table.was_trained = false;
                }
                if let Some(tactics) = &mut self.tactics {
                    tactics.was_trained = false;
                }
            }
            // What the lesson now says must stay true of the screen.
            Event::TaskDone => self.pause(),
            _ => {}
        }
    }

    fn settle(&mut self, state: &State, out: &mut Outbox) {
        let draft = state.setup_of(View::Learn).and(state.features.world.draft.as_ref());
        if draft.is_none() {
            self.pause();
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
        self.table.as_ref().and_then(TableLearn::beat_ms).or_else(|| self.tactics.as_ref()?.beat_ms())
    }
}

impl Learn {
    /// The seed of the board that this tab last trained on.
    pub fn training_seed(env: &Handle, saved: &Saved) -> Option<u64> {
        let slots = saved.slots_from(&kept::slots_prefix(env));
        let (_, latest) = slots.iter().filter_map(|slot| saved.in_slot(slot)).max_by_key(|(_, work)| work.date)?;
        Some(KeptTraining::read(&latest.body)?.link()?.record.seed)
    }

    /// Fails if the link has a parameter that Learn does not take.
    fn follow(&mut self, link: &Link) -> Result<(), Error> {
        if link.record.env.tactics.is_some() {
            self.tactics = self.tactics.take().or_else(|| TacticLearn::new(&link.record));
            return self.tactics.as_mut().map_or(Ok(()), |tactics| tactics.follow(link));
        }
        self.table = self.table.take().or_else(|| TableLearn::new(&link.record));
        let Some(table) = &mut self.table else { return Ok(()) };
        table.linked = Some(link.extras.clone());
        table.follow(link)
    }

    fn save(&mut self, out: &mut Outbox) {
        if let Some(table) = &mut self.table {
            table.save(out);
        }
    }

    fn clear(&mut self, out: &mut Outbox) {
        if let Some(table) = self.table.take() {
            table.trainer.end(out);
        }
        self.tactics = None;
    }

    fn pause(&mut self) {
        if let Some(table) = &mut self.table {
            table.pause();
        }
        if let Some(tactics) = &mut self.tactics {
            tactics.is_running = false;
        }
    }
}
