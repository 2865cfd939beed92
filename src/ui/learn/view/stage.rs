//! Draws the map and its surrounding controls, for Learn and for Edit.

use yew::prelude::*;

use super::map::{Map, legend};
use super::painter;
use super::table_picture::TablePictureView;
use crate::engine::{ILLEGAL, decimal};
use crate::envs::registry::layout::{Brush, Layout, Mapping, Place};
use crate::lab::learn::{Halt, Memory, Snapshot, Working};
use crate::ui::learn::Trainer;
use crate::ui::widgets::{block, group, toggle, warning};
use crate::ui::world::view::{options_form, unplayable};
use crate::ui::world::{Draft, DraftMessage};

pub struct Stage<'a> {
    pub draft: &'a Draft,
    pub trainer: &'a Trainer,
    pub can_paint: bool,
    pub shows_working: bool,
    /// Whether the map shows the states in which the key has been taken. `None` follows the learner.
    pub has_key: Option<bool>,
    pub on_key: Callback<bool>,
}

impl Stage<'_> {
    pub fn view(&self, on_draft: &Callback<DraftMessage>) -> Html {
        let snapshot = self.trainer.snapshot().filter(|_| self.draft.problem().is_none());
        let updated = match snapshot.and_then(|snapshot| snapshot.working.as_ref()).filter(|_| self.shows_working) {
            Some(Working::Step(step)) => Some(step.state),
            Some(Working::Sweep(sweep)) => Some(sweep.state),
            _ => None,
        };
        let mapped = self.draft.layout().zip(self.draft.record.env.mapping);
        let picture = match mapped {
            Some((layout, mapping)) => self.map(layout, mapping, snapshot, updated, on_draft),
            None => snapshot.and_then(|snapshot| self.picture(&snapshot.memory, updated)).unwrap_or_default(),
        };
        let warning = unplayable(self.draft, on_draft).or_else(|| self.warning());
        html! { <>{picture}{legend(snapshot, mapped.is_some())}{warning}</> }
    }

    /// Says why, if the learned route ends in a pit.
    pub fn pit_remark(&self) -> Option<Html> {
        let snapshot =
            self.trainer.current().filter(|snapshot| snapshot.memory.steps > 0 && self.draft.problem().is_none())?;
        let (layout, mapping) = self.draft.layout().zip(self.draft.record.env.mapping)?;
        layout.pits.iter().find(|&&pit| snapshot.route.last() == Some(&(mapping.state)(layout, pit, false)))?;
        Some(html! {
            <p class="remark" data-testid="pit">{block("b", "", "The route ends in a pit. ")}{snapshot.why_route_falls()}</p>
        })
    }

    fn picture(&self, memory: &Memory, focus: Option<usize>) -> Option<Html> {
        // Just after an edit, the memory may still belong to the previous world.
        self.trainer.current()?;
        let picture = self.draft.record.env.table_picture?(&self.trainer.episode, &memory.knowledge.policy, focus)?;
        let describe = |state: usize| {
            let entries = self.entries(memory, state).into_iter().map(|(name, text)| format!(" {name} {text}"));
            self.trainer.state_names[state].clone() + &entries.collect::<String>()
        };
        Some(TablePictureView { picture, memory, focus, describe: &describe }.view())
    }

    fn map(
        &self,
        layout: &Layout,
        mapping: Mapping,
        snapshot: Option<&Snapshot>,
        updated: Option<usize>,
        on_draft: &Callback<DraftMessage>,
    ) -> Html {
        let mut map = Map {
            layout,
            mapping,
            snapshot,
            has_key: false,
            cursor: self.draft.cursor,
            shows_working: self.shows_working,
        };
        map.has_key =
            layout.key.is_some() && self.has_key.unwrap_or_else(|| updated.is_some_and(|state| map.has_key_in(state)));

        let half = |(has_key, name): (bool, &'static str)| {
            toggle(has_key == map.has_key, self.on_key.reform(move |_| has_key), name)
        };
        let halves = layout.key.map(|_| {
            html! {
                <div class="choices tight" role="group" aria-label="Half of the table">
                    {for [(false, "Without the key"), (true, "With the key")].map(half)}
                </div>
            }
        });
        let pointed = map.cursor.filter(|&place| layout.has(place)).map(|place| self.describe(&map, place));
        let board = painter::board(&map, self.can_paint && !mapping.brushes.is_empty(), on_draft);
        html! { <>{halves}{board}<p class="pointed" aria-live="polite">{pointed}</p></> }
    }

    /// Each legal action of a state, with its value or, for GRPO, its probability.
    fn entries(&self, memory: &Memory, state: usize) -> Vec<(&'static str, String)> {
        let (row, shares) = (memory.row(state), memory.probabilities(state));
        let text = |action: usize| {
            shares.as_ref().map_or(decimal(row[action], 2), |shares| decimal(100.0 * shares[action], 0) + "%")
        };
        let legal = (0..row.len()).filter(|&action| row[action] != ILLEGAL);
        legal.map(|action| (self.trainer.world.action_names[action], text(action))).collect()
    }

    /// Describes a cell: its place, its content and its row of the table.
    fn describe(&self, map: &Map, place @ [row, column]: Place) -> Html {
        let (state, content) = (map.state(place), map.layout.content(place));
        let what = if content == Brush::Erase {
            String::new()
        } else {
            format!(" {}", painter::brush_name(content).to_lowercase())
        };
        let memory =
            map.snapshot.map(|snapshot| &snapshot.memory).filter(|memory| memory.knowledge.values[state].is_some());
        let entries = memory.map(|memory| {
            let entry =
                |(name, text): (&str, String)| group("span", "", [format!(" {name} ").into(), block("b", "", text)]);
            self.entries(memory, state).into_iter().map(entry).collect::<Html>()
        });
        html! { <>{block("b", "", format!("({row}, {column}){what}"))}{entries}</> }
    }

    fn warning(&self) -> Option<Html> {
        let divergence = self.trainer.current().and_then(|snapshot| {
            let fault = snapshot
                .halt
                .filter(|&halt| halt != Halt::Converged)
                .or(snapshot.is_unbounded.then_some(Halt::Unbounded))?;
            Some(("These settings diverge: ", fault.explanation().to_owned()))
        });
        let (title, cause) = self
            .trainer
            .refusal
            .as_ref()
            .map(|error| ("This cannot be learned: ", error.to_string()))
            .or(divergence)?;
        Some(warning(title, &cause, Html::default()))
    }
}

/// The brushes, then a form for the options that painting does not set.
pub fn world_panel(draft: &Draft, on_draft: &Callback<DraftMessage>) -> Html {
    let painted = draft.record.env.mapping.zip(draft.layout()).map(|(mapping, layout)| (mapping.options)(layout));
    let is_shown = |name: &str| painted.as_ref().is_none_or(|painted| !painted.contains_key(name));
    html! {
        <>
            {draft.record.env.editor.is_some().then(|| painter::palette(draft, on_draft))}
            {options_form(draft, &is_shown, on_draft)}
        </>
    }
}
