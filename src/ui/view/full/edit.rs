//! Draws Edit: a map to paint, with its exact values, or a list to paste.

use yew::prelude::*;

use super::controls::warning;
use super::learn::slider;
use super::learn::stage::{Stage, world_panel};
use super::world_form;
use crate::backend::list::ListOption;
use crate::engine::{counted, decimal, with_commas};
use crate::learn::Halt;
use crate::ui::browser::files;
use crate::ui::state::full::{Draft, DraftMessage, Edit, EditMessage, ListEditor};
use crate::ui::view::widgets::{Button, block, group, icons, label, on_input, score_strip};

const MOST_SHOWN: usize = 200;

impl Edit {
    pub fn view(&self, draft: &Draft, dispatch: &Callback<EditMessage>, on_draft: &Callback<DraftMessage>) -> Html {
        let heading = block("h1", "unseen", format!("Edit {}", draft.record.env.title()));
        let Some(solver) = &self.solver else {
            let list_name = draft.record.env.list_option.map(|option| option.name);
            return html! {
                <main class="edit edit-list">
                    {heading}
                    {self.list.view(draft, &dispatch.reform(EditMessage::TypeList), on_draft)}
                    <section class="card-box side" aria-label="Settings">
                        {block("div", "side-body", world_form::view(draft, &|name| Some(name) != list_name, on_draft))}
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
                {stage.view(on_draft)}
                <section class="card-box side" aria-label="Settings">
                    <div class="side-body">{world_panel(draft, on_draft)}<div>{for settings}</div></div>
                </section>
            </main>
        }
    }
}

impl ListEditor {
    pub fn view(&self, draft: &Draft, on_type: &Callback<String>, on_draft: &Callback<DraftMessage>) -> Html {
        let Some(option) = draft.record.env.list_option else { return Html::default() };
        let buttons = [
            Button::new("Open a list").icon(icons::OPEN).on_click(Some(Callback::from(|_| files::choose()))),
            Button::new("Undo").icon(icons::UNDO).enabled(draft.can_undo()).sends(on_draft, DraftMessage::Undo),
        ];
        html! {
            <>
                <section class="card-box list-input" aria-label="List">
                    {block("h2", "", label("list".into(), "", "Your list"))}
                    {block("p", "note", option.help)}
                    <textarea id="list" spellcheck="false" value={self.text.clone()}
                        oninput={on_input(on_type, Box::new(|text| text))}
                        onchange={on_draft.reform(|_| DraftMessage::Commit)} />
                    {group("div", "choices", buttons)}
                </section>
                <section class="card-box list-reading" aria-label="What was read" data-testid="list-reading"
                    tabindex="0">
                    {world_form::problem(draft, on_draft).unwrap_or_else(|| self.reading(option))}
                </section>
            </>
        }
    }

    fn reading(&self, option: ListOption) -> Html {
        let list = match &self.reading {
            None => {
                return html! {
                    <>
                        {block("h2", "", "The built-in list is in use")}
                        {block("p", "note", "Your own goes with the link, to Play and to Compare.")}
                    </>
                };
            }
            Some(Err(error)) => {
                return warning("The list is as it was: ", error, Html::default());
            }
            Some(Ok(list)) => list,
        };
        let more = |count: usize| {
            count
                .checked_sub(MOST_SHOWN + 1)
                .map(|beyond| block("li", "", format!("and {} more", with_commas(beyond as u64 + 1))))
        };
        let faults = list.left_out.iter().take(MOST_SHOWN).map(|(line, error)| {
            group("li", "", [block("b", "", format!("Line {line}: ")), format!("{error}.").into()])
        });
        let entries = list.entries.iter().take(MOST_SHOWN).map(|entry| block("li", "", (option.caption)(entry)));
        let repeats = (list.repeat_count > 0)
            .then(|| block("p", "note", format!("{} counted once.", counted(list.repeat_count, "repeat"))));
        html! {
            <>
                <h2 aria-live="polite">
                    {format!("{} in play, {} left out", with_commas(list.entries.len() as u64), list.left_out.len())}
                </h2>
                {self.remark.map(|remark| block("p", "loss", remark))}
                {repeats}
                <ul class="faults">{for faults}{more(list.left_out.len())}</ul>
                <ul class="entries">{for entries}{more(list.entries.len())}</ul>
            </>
        }
    }
}
