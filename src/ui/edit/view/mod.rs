//! Draws Edit: a map to paint, with its exact values, or a list to paste.

mod list;
mod sheet;

use yew::prelude::*;

use super::{Edit, EditMessage};
use crate::engine::decimal;
use crate::lab::learn::Halt;
use crate::record::View;
use crate::ui::learn::view::slider;
use crate::ui::learn::view::stage::{Stage, world_panel};
use crate::ui::shell::{Dispatch, Draw, Slot, State, narrowed};
use crate::ui::widgets::{block, score_strip};
use crate::ui::world::view::options_form;
use crate::ui::world::{Draft, DraftMessage};

impl Draw for Edit {
    const STYLE: &str = include_str!("style.css");

    fn draw(&self, slot: Slot, state: &State, dispatch: &Dispatch) -> Option<Html> {
        let draft =
            state.setup_of(View::Edit).and(state.features.world.draft.as_ref()).filter(|_| slot == Slot::Workspace)?;
        Some(self.view(draft, &narrowed(dispatch), &narrowed(dispatch)))
    }
}

impl Edit {
    pub fn view(&self, draft: &Draft, dispatch: &Callback<EditMessage>, on_draft: &Callback<DraftMessage>) -> Html {
        let heading = block("h1", "unseen", format!("Edit {}", draft.record.env.title()));
        let Some(solver) = &self.solver else {
            let list_name = draft.record.env.list_name();
            return html! {
                <main class="edit edit-list">
                    {heading}
                    {self.list.view(draft, &dispatch.reform(EditMessage::List), on_draft)}
                    <section class="card-box side" aria-label="Settings">
                        {block("div", "side-body", options_form(draft, &|name| Some(name) != list_name, on_draft))}
                    </section>
                </main>
            };
        };

        let on_key = dispatch.reform(EditMessage::ShowKey);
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
        let settings = Self::own_settings().map(|setting| {
            slider(setting, setting.get(solver.settings), dispatch.reform(move |text| EditMessage::Set(setting, text)))
        });
        html! {
            <main class="edit">
                {heading}
                {score_strip([
                    ("value of the start", "start-value", figure(solved.and_then(|snapshot| snapshot.memory.knowledge.values[snapshot.route[0]]))),
                    ("best return", "optimum", figure(snapshot.and_then(|snapshot| snapshot.best_return))),
                ])}
                <section class="card-box map-stage" aria-label="Board">{stage.view(on_draft)}</section>
                <section class="card-box side" aria-label="Settings">
                    <div class="side-body">{world_panel(draft, on_draft)}<div>{for settings}</div></div>
                    {solved.and_then(|_| stage.pit_remark())}
                </section>
            </main>
        }
    }
}
