//! A list that is typed, pasted or opened, and what became of its entries.

use serde_json::Value;
use yew::prelude::*;

use crate::engine::{Error, counted};
use crate::envs::list::{List, ListOption, decode};
use crate::lab::with_commas;
use crate::protocol::plain_text;
use crate::ui::files;
use crate::ui::lab::controls::warning;
use crate::ui::lab::draft::{Draft, DraftMessage};
use crate::ui::lab::world_form;
use crate::ui::widgets::{Button, block, group, icons, label, on_input};

const MOST_SHOWN: usize = 200;

#[derive(Default)]
pub struct ListEditor {
    text: String,
    /// What the text gave. Nothing if there is no text.
    reading: Option<Result<List, Error>>,
    remark: Option<&'static str>,
    /// The option as this editor last left it, so that it notices a preset or an undo.
    option: Option<Value>,
}

impl ListEditor {
    pub fn keep_in_step(&mut self, draft: &Draft) {
        let option = draft.record.env.list_option().and_then(|list| draft.option(list.name));
        if option != self.option.as_ref() {
            let entries = option.and_then(Value::as_array).cloned();
            let text = entries.iter().flatten().map(|entry| plain_text(entry) + "\n").collect();
            let reading = entries.map(|entries| Ok(List { entries, ..List::default() }));
            *self = Self { text, reading, remark: None, option: option.cloned() };
        }
    }

    /// Text that cannot be read leaves the list in use as it is.
    pub fn type_in(&mut self, text: String, draft: &mut Draft) {
        let Some(list_option) = draft.record.env.list_option() else { return };
        let reading = (!text.trim().is_empty()).then(|| (list_option.read)(&text));
        match &reading {
            Some(Ok(list)) => draft.set(list_option.name, list.entries.clone().into()),
            Some(Err(_)) => {}
            None => draft.set(list_option.name, Value::Null),
        }
        *self = Self { text, reading, remark: None, option: draft.option(list_option.name).cloned() };
    }

    pub fn open(&mut self, bytes: &[u8], draft: &mut Draft) -> Result<(), Error> {
        let (text, remark) = decode(bytes)?;
        draft.record.env.list_option().map(|list| (list.read)(&text)).transpose()?;
        draft.update(DraftMessage::Commit);
        // As a text area would hold it, or each redraw would write it again.
        self.type_in(text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n"), draft);
        self.remark = remark;
        Ok(())
    }

    pub fn view(&self, draft: &Draft, on_type: &Callback<String>, on_draft: &Callback<DraftMessage>) -> Html {
        let Some(option) = draft.record.env.list_option() else { return Html::default() };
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
