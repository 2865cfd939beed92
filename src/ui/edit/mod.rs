//! Edit: a map to paint, with its exact values, or a list to paste.

mod list;
mod list_text;
mod sheet_window;
#[cfg(test)]
mod tests;
#[cfg(feature = "web")]
mod view;

use list::{ListEditor, ListMessage};

use crate::engine::{Error, excerpt};
use crate::envs::registry::Handle;
use crate::lab::learn::{Algorithm, SETTINGS, Setting, Settings};
use crate::record::{Link, View};
use crate::ui::learn::Trainer;
use crate::ui::lists::ListsMessage;
use crate::ui::open::unopened;
use crate::ui::shell::address::unknown_parameter;
use crate::ui::shell::{Event, Feature, FeatureEffect, Message, Outbox, State, Task};
use crate::ui::work::{ReadFile, Reply};
use crate::ui::world::Draft;

#[derive(Default)]
pub struct Edit {
    /// It solves the map, in an environment that has one.
    pub solver: Option<Trainer>,
    /// Value iteration uses only the discount.
    settings: Settings,
    pub has_key: bool,
    pub list: ListEditor,
    /// The environment that all of this is about.
    env: Option<Handle>,
    guards_unload: bool,
}

#[derive(Clone)]
pub enum EditMessage {
    Set(&'static Setting, String),
    ShowKey(bool),
    List(ListMessage),
    OpenList(ReadFile),
    Replied(Reply),
}

impl Feature for Edit {
    type Message = EditMessage;

    fn update(&mut self, message: EditMessage, state: &State, out: &mut Outbox) {
        let Some(draft) = &state.features.world.draft else { return };
        match message {
            EditMessage::Set(setting, text) => drop(setting.read(&mut self.settings, &text)),
            EditMessage::Replied(reply) => {
                if let Some(solver) = &mut self.solver {
                    solver.receive(reply, out);
                }
            }
            EditMessage::ShowKey(has_key) => self.has_key = has_key,
            EditMessage::List(message) => self.list.update(message, draft, out),
            EditMessage::OpenList(file) => {
                out.send(ListsMessage::Name(excerpt(&file.name)));
                if let Err(error) = file.bytes.clone().and_then(|bytes| self.list.open(&bytes, draft, out)) {
                    out.send(Message::Report(unopened(&[file], error)));
                }
            }
        }
    }

    fn on_event(&mut self, event: &Event, _state: &State, out: &mut Outbox) {
        if let Event::Opened { link, .. } = event
            && link.record.env.has_rules()
        {
            if self.env.as_ref() != Some(&link.record.env) {
                if let Some(solver) = &self.solver {
                    solver.end(out);
                }
                *self =
                    Self { env: Some(link.record.env.clone()), guards_unload: self.guards_unload, ..Self::default() };
            }
            if link.view == View::Edit {
                out.report_left_out(self.follow(link));
            }
        }
    }

    fn settle(&mut self, state: &State, out: &mut Outbox) {
        if let Some(draft) = state.setup_of(View::Edit).and(state.features.world.draft.as_ref()) {
            out.keep_link(self.keep_in_step(draft), state);
        }
        if let Some(solver) = &mut self.solver {
            solver.send_next(out);
        }
        if std::mem::replace(&mut self.guards_unload, self.list.is_pending()) != self.list.is_pending() {
            out.effect(FeatureEffect::GuardUnload(Task("typing a list"), self.guards_unload));
        }
    }
}

impl Edit {
    pub fn has_pending_list(&self, env: &Handle) -> bool {
        self.env.as_ref() == Some(env) && self.list.is_pending()
    }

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

    fn keep_in_step(&mut self, draft: &Draft) -> Link {
        let record = &draft.record;
        let is_new = self.solver.as_mut().is_none_or(|solver| solver.move_to(record));
        if self.solver.is_none() && record.env.has_table() {
            self.solver = Trainer::new(record, Algorithm::ValueIteration, Task("solver"), |reply| {
                EditMessage::Replied(reply).into()
            });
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
}
