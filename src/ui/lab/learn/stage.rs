//! The map with what goes around it, for Learn and for Edit.

use yew::prelude::*;

use crate::envs::layout::{Brush, Place};
use crate::lab::decimal;
use crate::lab::learn::{Halt, Working};
use crate::ui::lab::draft::{Draft, DraftMessage};
use crate::ui::lab::map::Map;
use crate::ui::lab::trainer::Trainer;
use crate::ui::lab::{painter, world_form};
use crate::ui::widgets::{block, group};

pub struct Stage<'a> {
    pub draft: &'a Draft,
    pub trainer: &'a Trainer,
    pub can_paint: bool,
    pub shows_working: bool,
    /// Nothing to follow the learner.
    pub has_key: Option<bool>,
    pub on_key: Callback<bool>,
}

impl Stage<'_> {
    pub fn view(&self, on_draft: &Callback<DraftMessage>) -> Html {
        let (Some(layout), Some(mapping)) = (self.draft.layout(), self.draft.record.env.mapping()) else {
            return Html::default();
        };
        let snapshot = self.trainer.snapshot().filter(|_| self.draft.problem().is_none());
        let mut map = Map {
            layout,
            mapping,
            snapshot,
            has_key: false,
            cursor: self.draft.cursor,
            shows_working: self.shows_working,
        };
        let updated = match snapshot.and_then(|snapshot| snapshot.working.as_ref()).filter(|_| self.shows_working) {
            Some(Working::Step(step)) => Some(step.state),
            Some(Working::Sweep(sweep)) => Some(sweep.state),
            _ => None,
        };
        map.has_key =
            layout.key.is_some() && self.has_key.unwrap_or_else(|| updated.is_some_and(|state| map.has_key_in(state)));

        let half = |(has_key, name): (bool, &'static str)| {
            html! { <button type="button" aria-pressed={(has_key == map.has_key).to_string()} onclick={self.on_key.reform(move |_| has_key)}>{name}</button> }
        };
        let halves = layout.key.map(|_| {
            html! { <div class="choices tight" role="group" aria-label="Half of the table">{for [(false, "Without the key"), (true, "With the key")].map(half)}</div> }
        });
        let pointed = map.cursor.filter(|&place| layout.has(place)).map(|place| self.describe(&map, place));
        let warning = world_form::problem(self.draft, on_draft).or_else(|| self.warning());
        html! {
            <section class="card-box map-stage" aria-label="Board">
                {halves}
                {painter::board(&map, self.can_paint, on_draft)}
                <p class="pointed" aria-live="polite">{pointed}</p>
                {map.legend()}
                {warning}
            </section>
        }
    }

    /// A cell's row of the table.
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
            let texts: Vec<String> = match memory.probabilities(state) {
                Some(shares) => shares.iter().map(|share| decimal(100.0 * share, 0) + "%").collect(),
                None => memory.row(state).iter().map(|&value| decimal(value, 2)).collect(),
            };
            let entry =
                |(name, text): (&String, String)| group("span", "", [format!(" {name} ").into(), block("b", "", text)]);
            self.trainer.world.action_names.iter().zip(texts).map(entry).collect::<Html>()
        });
        html! { <>{block("b", "", format!("({row}, {column}){what}"))}{entries}</> }
    }

    fn warning(&self) -> Option<Html> {
        let snapshot = self.trainer.current()?;
        let fault = snapshot
            .halt
            .filter(|&halt| halt != Halt::Converged)
            .or(snapshot.is_unbounded.then_some(Halt::Unbounded))?;
        Some(html! {
            <div class="warning" role="alert" data-testid="error">
                <p><strong>{"These settings diverge: "}</strong>{fault.explanation()}{"."}</p>
            </div>
        })
    }
}

/// The brushes, then the options that they do not paint.
pub fn world_panel(draft: &Draft, on_draft: &Callback<DraftMessage>) -> Html {
    let painted = draft.record.env.mapping().zip(draft.layout()).map(|(mapping, layout)| (mapping.options)(layout));
    let is_shown = |name: &str| painted.as_ref().is_none_or(|painted| !painted.contains_key(name));
    html! { <>{painter::palette(draft, on_draft)}{world_form::view(draft, &is_shown, on_draft)}</> }
}
