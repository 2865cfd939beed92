//! Draws the editor of a list: its text, and beside it what was read or what has to be asked.

use yew::prelude::*;

use crate::engine::{counted, with_commas};
use crate::envs::registry::list::{List, ListOption, Unread};
use crate::files::rows::Question;
use crate::ui::browser::files;
use crate::ui::edit::list::{ListEditor, ListMessage};
use crate::ui::widgets::field_input::secrets_button;
use crate::ui::widgets::{Button, block, group, icons, label, on_input, warning};
use crate::ui::world::view::unplayable;
use crate::ui::world::{Draft, DraftMessage};

const MOST_SHOWN: usize = 200;

impl ListEditor {
    pub fn view(&self, draft: &Draft, dispatch: &Callback<ListMessage>, on_draft: &Callback<DraftMessage>) -> Html {
        let (env, own_list) = (draft.record.env.clone(), &draft.own_list);
        let Some(option) = env.list_option else { return Html::default() };
        let own = env.own_list(draft.options());
        let hidden_count = own.filter(|_| !own_list.is_shown).and_then(|list| list.entry_count());
        let secrets = own.map(|_| secrets_button(own_list, &on_draft.reform(|()| DraftMessage::ToggleSecrets)));
        let is_empty = self.reading.is_none() && !self.is_unapplied;
        let buttons = [
            Button::new("Open a list").icon(icons::OPEN).on_click(Some(Callback::from(|_| files::choose()))),
            Button::new("Undo").icon(icons::UNDO).enabled(draft.can_undo()).sends(on_draft, DraftMessage::Undo),
            Button::new("Clear").icon(icons::CLOSE).enabled(!is_empty).sends(dispatch, ListMessage::Clear),
            secrets.unwrap_or_default(),
        ];
        let [text, reading] = match hidden_count {
            Some(count) => [
                block("p", "list-hidden", "This list is hidden, since it gives the answers away."),
                block("h2", "", format!("{} in play", with_commas(count as u64))),
            ],
            None => [self.text_box(dispatch), self.reading(option, dispatch)],
        };
        html! {
            <>
                <section class="card-box list-input" aria-label="List">
                    {block("h2", "", label("list".into(), "", "Your list"))}
                    {block("p", "note", option.help)}
                    {text}
                    {group("div", "choices", buttons)}
                </section>
                <section class="card-box list-reading" aria-label="What was read" data-testid="list-reading"
                    tabindex="0">
                    {unplayable(draft, on_draft).unwrap_or(reading)}
                </section>
            </>
        }
    }

    fn text_box(&self, dispatch: &Callback<ListMessage>) -> Html {
        let (shown, count) = (self.text.shown, self.text.part_count());
        let to_part = |name, icon, part: Option<usize>| {
            let button = Button::new(name).icon(icon).tip(name).class("icon-only").enabled(part.is_some());
            button.sends(dispatch, ListMessage::ShowPart(part.unwrap_or(0)))
        };
        let pager = (count > 1).then(|| {
            let controls = [
                to_part("Previous part", icons::BACK, shown.checked_sub(1)),
                block("span", "note", format!("Part {} of {}", shown + 1, with_commas(count as u64))),
                to_part("Next part", icons::FORWARD, Some(shown + 1).filter(|next| *next < count)),
                block("span", "unapplied-mark", if self.is_unapplied { "Not applied yet" } else { "" }),
                Button::new("Apply").enabled(self.is_unapplied).sends(dispatch, ListMessage::Commit),
            ];
            group("div", "list-parts", controls)
        });
        html! {
            <>
                <textarea id="list" spellcheck="false" value={self.text.part().to_owned()}
                    oninput={on_input(dispatch, Box::new(ListMessage::Type))} onchange={dispatch.reform(|_| ListMessage::Commit)} />
                {pager.unwrap_or_default()}
            </>
        }
    }

    fn reading(&self, option: ListOption, dispatch: &Callback<ListMessage>) -> Html {
        let again = (!self.picks.is_empty())
            .then(|| Button::new("Choose the columns again").sends(dispatch, ListMessage::ForgetPicks));
        match &self.reading {
            None => html! {
                <>
                    {block("h2", "", "The built-in list is in use")}
                    {block("p", "note", "Your own goes with you to Play and to Compare.")}
                </>
            },
            Some(Err(Unread::Refused(error))) => warning("The list is as it was: ", error, again.unwrap_or_default()),
            Some(Err(Unread::Unclear(question))) => ask(question, dispatch),
            Some(Ok(list)) => self.entries(list, option, again.unwrap_or_default()),
        }
    }

    fn entries(&self, list: &List, option: ListOption, again: Html) -> Html {
        let entries = list.entries.as_array().map_or(&[][..], Vec::as_slice);
        let more = |count: usize| {
            let beyond = count.checked_sub(MOST_SHOWN).filter(|beyond| *beyond > 0);
            beyond.map(|beyond| block("li", "", format!("and {} more", with_commas(beyond as u64))))
        };
        let faults = list.left_out.iter().take(MOST_SHOWN).map(|(place, error)| {
            group(
                "li",
                "",
                [block("b", "", format!("{}{}: ", place[..1].to_uppercase(), &place[1..])), format!("{error}.").into()],
            )
        });
        let captions = entries.iter().take(MOST_SHOWN).map(|entry| block("li", "", (option.caption)(entry)));
        let remarks = self.remark.iter().chain(&list.remarks).map(|remark| block("p", "remark", remark.clone()));
        let repeats = (list.repeat_count > 0)
            .then(|| block("p", "note", format!("{} counted once.", counted(list.repeat_count, "repeat"))));
        let [in_play, left_out] = [entries.len(), list.left_out.len()].map(|count| with_commas(count as u64));
        html! {
            <>
                <h2 aria-live="polite">{format!("{in_play} in play, {left_out} left out")}</h2>
                <div>{for remarks}{repeats}{again}</div>
                <ul class="faults">{for faults}{more(list.left_out.len())}</ul>
                <ul class="entries">{for captions}{more(entries.len())}</ul>
            </>
        }
    }
}

fn ask(question: &Question, dispatch: &Callback<ListMessage>) -> Html {
    let Question { field, holds, preview, has_heading, is_heading_certain } = question.clone();
    let pick = |column: usize| {
        let button = Button::new(format!("Column {}", column + 1))
            .class("primary")
            .sends(dispatch, ListMessage::Pick(Some(column)));
        html! { <th scope="col">{button}</th> }
    };
    let rows = preview.iter().enumerate().map(|(position, cells)| {
        let cells = cells.iter().map(|cell| block("td", "", cell.clone())).collect::<Html>();
        block("tr", if position == 0 && has_heading { "headings" } else { "" }, cells)
    });
    html! {
        <div class="column-question" data-testid="column-question">
            <h2 aria-live="polite">{format!("Which column holds {holds}?")}</h2>
            {block("p", "note", "The list in play stays as it is until you choose.")}
            <table><thead><tr>{for (0..preview.first().map_or(0, Vec::len)).map(pick)}</tr></thead><tbody>{for rows}</tbody></table>
            if !is_heading_certain {
                <label>
                    <input type="checkbox" checked={has_heading} onchange={dispatch.reform(move |_| ListMessage::SetHasHeading(!has_heading))} />
                    {"The first row holds headings"}
                </label>
            }
            if field.is_none() { {Button::new("Every cell is a word").sends(dispatch, ListMessage::Pick(None))} }
        </div>
    }
}
