//! Edit: a map to paint, with its exact values, or a list to paste.

mod list;

use yew::prelude::*;

use super::app::unknown_parameter;
use super::draft::{Draft, DraftMessage};
use super::jobs::Reply;
use super::learn::stage::{Stage, world_panel};
use super::learn::view::slider;
use super::trainer::Trainer;
use super::world_form;
use crate::engine::Error;
use crate::lab::decimal;
use crate::lab::learn::{Algorithm, Halt, SETTINGS, Setting, Settings};
use crate::record::{Link, View};
use crate::ui::widgets::{block, score_strip};

pub struct Edit {
    /// Solves a map.
    solver: Option<Trainer>,
    /// Of which value iteration uses only the discount.
    settings: Settings,
    has_key: bool,
    list: list::ListEditor,
    dispatch: Callback<EditMessage>,
}

#[derive(Clone)]
pub enum EditMessage {
    Set(&'static Setting, String),
    ShowKey(bool),
    TypeList(String),
    Heard(Reply),
}

impl Edit {
    pub fn new(dispatch: Callback<EditMessage>) -> Self {
        Self {
            solver: None,
            settings: Settings::default(),
            has_key: false,
            list: list::ListEditor::default(),
            dispatch,
        }
    }

    pub fn follow(&mut self, link: &Link) -> Result<(), Error> {
        link.extras.iter().try_for_each(|(name, text)| match own_settings().find(|setting| setting.name == name) {
            Some(setting) => setting.read(&mut self.settings, text),
            None => Err(unknown_parameter(name, link, &["seed", "gamma"])),
        })
    }

    pub fn keep_in_step(&mut self, draft: &Draft) -> Link {
        let record = &draft.record;
        let is_new = self.solver.as_mut().is_none_or(|solver| solver.move_to(record));
        if self.solver.is_none() && record.env.has_table {
            self.solver = Trainer::new(record, Algorithm::ValueIteration, self.dispatch.reform(EditMessage::Heard));
        }
        if let Some(solver) = self.solver.as_mut().filter(|solver| is_new || solver.settings != self.settings) {
            solver.settings = self.settings;
            solver.begin(0, u64::MAX);
        }
        self.list.keep_in_step(draft);
        let changed = own_settings().filter(|setting| setting.get(self.settings) != setting.get(Settings::default()));
        let extras = changed.map(|setting| (setting.name.into(), setting.get(self.settings).to_string())).collect();
        Link { extras, ..Link::to(View::Edit, record.clone()) }
    }

    pub fn update(&mut self, message: EditMessage, draft: &mut Draft) {
        match (message, &mut self.solver) {
            (EditMessage::Set(setting, text), _) => drop(setting.read(&mut self.settings, &text)),
            (EditMessage::Heard(reply), Some(solver)) => drop(solver.receive(reply)),
            (EditMessage::ShowKey(has_key), _) => self.has_key = has_key,
            (EditMessage::TypeList(text), _) => self.list.type_in(text, draft),
            _ => {}
        }
    }

    pub fn open(&mut self, bytes: &[u8], draft: &mut Draft) -> Result<(), Error> {
        self.list.open(bytes, draft)
    }

    pub fn view(&self, draft: &Draft, on_draft: &Callback<DraftMessage>) -> Html {
        let heading = block("h1", "unseen", format!("Edit {}", draft.record.env.about.title));
        let Some(solver) = &self.solver else {
            let list_name = draft.record.env.list_option().map(|option| option.name);
            return html! {
                <main class="edit edit-list">
                    {heading}
                    {self.list.view(draft, &self.dispatch.reform(EditMessage::TypeList), on_draft)}
                    <section class="card-box side" aria-label="Settings">
                        {block("div", "side-body", world_form::view(draft, &|name| Some(name) != list_name, on_draft))}
                    </section>
                </main>
            };
        };

        let on_key = self.dispatch.reform(EditMessage::ShowKey);
        let stage = Stage {
            draft,
            trainer: solver,
            can_paint: true,
            shows_working: false,
            has_key: Some(self.has_key),
            on_key,
        };
        let snapshot = solver.snapshot().filter(|_| draft.problem().is_none());
        let solved = snapshot.filter(|snapshot| snapshot.halt == Some(Halt::Converged));
        let figure = |value: Option<f64>| value.map_or("–".into(), |value| decimal(value, 3));
        let settings = own_settings().map(|setting| {
            slider(
                setting,
                setting.get(solver.settings),
                self.dispatch.reform(move |text| EditMessage::Set(setting, text)),
            )
        });
        html! {
            <main class="edit">
                {heading}
                {score_strip([
                    ("value of the start", "start-value", figure(solved.and_then(|snapshot| snapshot.memory.knowledge.values[snapshot.route[0]]))),
                    ("best return", "optimum", figure(snapshot.and_then(|snapshot| snapshot.best_return))),
                ])}
                {stage.view(on_draft)}
                <section class="card-box side" aria-label="Settings">
                    <div class="side-body">{world_panel(draft, on_draft)}<div>{for settings}</div></div>
                </section>
            </main>
        }
    }
}

fn own_settings() -> impl Iterator<Item = &'static Setting> {
    SETTINGS.iter().filter(|setting| setting.algorithms.contains(&Algorithm::ValueIteration))
}
