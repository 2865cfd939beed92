//! Draws the editor of a list: its text, and beside it the sheet, with what was read or what has to be asked.

use yew::prelude::*;

use super::sheet::SheetView;
use crate::engine::{counted, with_commas};
use crate::envs::registry::list::{List, Reading, Unread};
use crate::files::rows::{Choice, Sheet};
use crate::ui::browser::files;
use crate::ui::edit::list::{ChoiceMessage, ListEditor, ListMessage};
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
            None => [self.text_box(dispatch), self.reading(dispatch)],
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

    fn reading(&self, dispatch: &Callback<ListMessage>) -> Html {
        let Some(reading @ Reading { sheet, list, .. }) = &self.reading else {
            return html! {
                <>
                    {block("h2", "", "The built-in list is in use")}
                    {block("p", "note", "Your own goes with you to Play and to Compare.")}
                </>
            };
        };
        let (title, details) = match list {
            Ok(list) => (tally(list), self.remarks(list)),
            Err(Unread::Unclear(question)) => {
                (question.text.clone(), block("p", "remark", "The list in play stays as it is until you choose."))
            }
            Err(Unread::Refused(error)) => {
                ("This cannot be played".into(), warning("The list is as it was: ", error, Html::default()))
            }
        };
        let forget = Button::new("Start over").class("quiet").enabled(self.choice != Choice::default());
        let view = SheetView { reading, choice: &self.choice, window: &self.window, dispatch };
        // What comes and goes stands below the sheet, so that no cell moves under the pointer.
        html! {
            <>
                <div class="list-head">
                    <h2 aria-live="polite">{title}</h2>
                    {forget.sends(dispatch, ListMessage::Choose(ChoiceMessage::Forget))}
                </div>
                {(!sheet.rows.is_empty()).then(|| view.view())}
                <div class="list-details">{details}{list.as_ref().ok().and_then(|list| faults(list, sheet))}</div>
            </>
        }
    }

    fn remarks(&self, list: &List) -> Html {
        let remarks = self.remark.iter().chain(&list.remarks).map(|remark| block("p", "remark", remark.clone()));
        let repeats = (list.repeat_count > 0)
            .then(|| block("p", "note", format!("{} counted once.", counted(list.repeat_count, "repeat"))));
        remarks.chain(repeats).collect()
    }
}

fn tally(list: &List) -> String {
    let counts = [list.entries.entry_count().unwrap_or(0), list.left_out.len()];
    let [in_play, left_out] = counts.map(|count| with_commas(count as u64));
    format!("{in_play} in play, {left_out} left out")
}

fn faults(list: &List, sheet: &Sheet) -> Option<Html> {
    let faults = list.left_out.iter().take(MOST_SHOWN).map(|left_out| {
        let place = sheet.place(left_out.row);
        let place = block("b", "", format!("{}{}: ", place[..1].to_uppercase(), &place[1..]));
        group("li", "", [place, format!("{}.", left_out.cause).into()])
    });
    let beyond = list.left_out.len().saturating_sub(MOST_SHOWN);
    let more = (beyond > 0).then(|| block("li", "", format!("and {} more", with_commas(beyond as u64))));
    (!list.left_out.is_empty()).then(|| html! {
        <details class="faults"><summary>{"What was left out, and why"}</summary><ul tabindex="0">{for faults}{more}</ul></details>
    })
}
