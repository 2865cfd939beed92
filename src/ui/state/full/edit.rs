//! Edit: a map to paint, with its exact values, or a list to paste.

use super::workspace::unknown_parameter;
use super::{Draft, ListEditor, ListMessage, Task, Trainer};
use crate::engine::Error;
use crate::lab::learn::{Algorithm, SETTINGS, Setting, Settings};
use crate::record::{Link, View};
use crate::ui::state::Outbox;
use crate::ui::work::Reply;

#[derive(Default)]
pub struct Edit {
    /// It solves the map, in an environment that has one.
    pub solver: Option<Trainer>,
    /// Value iteration uses only the discount.
    settings: Settings,
    pub has_key: bool,
    pub list: ListEditor,
}

#[derive(Clone)]
pub enum EditMessage {
    Set(&'static Setting, String),
    ShowKey(bool),
    List(ListMessage),
    Heard(Reply),
}

impl Edit {
    pub fn own_settings() -> impl Iterator<Item = &'static Setting> {
        SETTINGS.iter().filter(|setting| setting.algorithms.contains(&Algorithm::ValueIteration))
    }

    pub fn follow(&mut self, link: &Link) -> Result<(), Error> {
        link.extras.iter().try_for_each(|(name, text)| {
            match Self::own_settings().find(|setting| setting.name == name) {
                Some(setting) => setting.read(&mut self.settings, text),
                None => Err(unknown_parameter(name, link, &["seed", "gamma"])),
            }
        })
    }

    pub fn keep_in_step(&mut self, draft: &Draft) -> Link {
        let record = &draft.record;
        let is_new = self.solver.as_mut().is_none_or(|solver| solver.move_to(record));
        if self.solver.is_none() && record.env.has_table() {
            self.solver = Trainer::new(record, Algorithm::ValueIteration, Task::Solver);
        }
        if let Some(solver) = self.solver.as_mut().filter(|solver| is_new || solver.settings != self.settings) {
            solver.settings = self.settings;
            solver.begin(0, u64::MAX);
        }
        self.list.keep_in_step(draft);
        let changed =
            Self::own_settings().filter(|setting| setting.get(self.settings) != setting.get(Settings::default()));
        let extras = changed.map(|setting| (setting.name.into(), setting.get(self.settings).to_string())).collect();
        Link { extras, ..Link::to(View::Edit, record.clone()) }
    }

    pub fn update(&mut self, message: EditMessage, draft: &mut Draft, out: &mut Outbox) {
        match (message, &mut self.solver) {
            (EditMessage::Set(setting, text), _) => drop(setting.read(&mut self.settings, &text)),
            (EditMessage::Heard(reply), Some(solver)) => drop(solver.receive(reply, out)),
            (EditMessage::ShowKey(has_key), _) => self.has_key = has_key,
            (EditMessage::List(message), _) => self.list.update(message, draft),
            _ => {}
        }
    }
}
