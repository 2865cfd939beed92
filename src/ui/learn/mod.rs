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

use std::collections::HashMap;

use kept::KeptTraining;

use crate::engine::Error;
use crate::envs::registry::Handle;
use crate::lab::learn::{Algorithm, Memory, Setting};
use crate::record::{Link, View};
use crate::ui::shell::{Event, Feature, FeatureEffect, Outbox, State, Stored};
use crate::ui::work::Reply;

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
    /// The training runs in the tab's storage, by environment.
    kept: HashMap<String, Stored>,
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
        if let Some((table, draft)) = self.table.as_mut().zip(state.features.world.as_ref()) {
            table.update(message, draft, out);
        } else if let Some(tactics) = &mut self.tactics {
            tactics.update(message);
        }
    }

    fn on_event(&mut self, event: &Event, _state: &State, out: &mut Outbox) {
        match event {
            Event::Opened(link) if link.record.env.has_rules() => {
                if self.env.as_ref() != Some(&link.record.env) {
                    self.store(out);
                    self.clear(out);
                    self.env = Some(link.record.env.clone());
                }
                if link.view == View::Learn {
                    out.report_left_out(self.follow(link));
                }
            }
            Event::Stored(stored) if stored.kind == Stored::TRAINING => {
                self.kept.insert(stored.name.clone(), stored.clone());
            }
            Event::Leaving => self.store(out),
            Event::Beat => {
                if let Some(table) = &mut self.table {
                    table.beat();
                }
                if let Some(tactics) = self.tactics.as_mut().filter(|tactics| tactics.is_running) {
                    tactics.advance();
                }
            }
            Event::Afresh(env) => {
                self.kept.remove(env.id());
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
        let draft = state.setup_of(View::Learn).and(state.features.world.as_ref());
        if draft.is_none() {
            self.pause();
        }
        if let Some(table) = &mut self.table {
            table.retrains = state.features.lessons.open_task().is_none();
            if let Some(draft) = draft {
                out.keep_link(table.keep_in_step(draft), state);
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
    pub fn training_seed(&self, env: &Handle) -> Option<u64> {
        Some(KeptTraining::read(self.kept.get(env.id())?)?.link()?.record.seed)
    }

    /// Fails if the link has a parameter that Learn does not take.
    fn follow(&mut self, link: &Link) -> Result<(), Error> {
        if link.record.env.tactics.is_some() {
            self.tactics = self.tactics.take().or_else(|| TacticLearn::new(&link.record));
            return self.tactics.as_mut().map_or(Ok(()), |tactics| tactics.follow(link));
        }
        self.table = self.table.take().or_else(|| {
            let mut table = TableLearn::new(&link.record)?;
            if let Some(kept) = self.kept.get(link.record.env.id()).and_then(KeptTraining::read) {
                table.restore(kept, link);
            }
            Some(table)
        });
        self.table.as_mut().map_or(Ok(()), |table| table.follow(link))
    }

    fn store(&mut self, out: &mut Outbox) {
        let Some(table) = &self.table else { return };
        if let Some(stored) = table.to_stored(self.kept.get(table.trainer.record.env.id())) {
            self.kept.insert(stored.name.clone(), stored.clone());
            out.effect(FeatureEffect::Store(stored));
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
