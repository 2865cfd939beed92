//! The list of saved work, and the warning while some of it cannot be saved.

use wasm_bindgen::JsValue;
use web_sys::js_sys::{Date, JSON};
use yew::prelude::*;

use super::{Kind, NAME_FIELD_ID, Saved, SavedMessage, WORK_PREFIX, Work};
use crate::envs::built_in;
use crate::ui::shell::{Dispatch, Draw, SAVED_HASH, Slot, State, narrowed};
use crate::ui::widgets::{Button, block, breakable, form, group, icons, on_input};

/// Work from before dates were kept has a small number in its place.
const EARLIEST_DATE: u64 = 1_000_000_000_000;

impl Draw for Saved {
    const STYLE: &str = include_str!("style.css");

    fn draw(&self, slot: Slot, state: &State, dispatch: &Dispatch) -> Option<Html> {
        match slot {
            Slot::Workspace if state.shows_saved() => Some(self.list(&narrowed(dispatch))),
            Slot::Warning => self.warning(state),
            _ => None,
        }
    }
}

impl Saved {
    fn warning(&self, state: &State) -> Option<Html> {
        let (_, cause) = self.writes.failures().next()?;
        Some(html! {
            <p class="unsaved" role="alert" data-testid="unsaved">
                <strong>{"Not saved: "}</strong>{cause}{". "}
                if state.shows_saved() {
                    {"Download what you need, or delete something."}
                } else {
                    <a href={SAVED_HASH}>{"Download it, or make room"}</a>
                }
            </p>
        })
    }

    fn list(&self, dispatch: &Callback<SavedMessage>) -> Html {
        let section = |kind: Kind| {
            let mut works: Vec<_> = self.all(kind).chain(self.all_deleted(kind)).collect();
            works.sort_by_key(|(_, work)| std::cmp::Reverse(work.date));
            let rows = works.iter().map(|&(id, work)| self.row(id, work, dispatch));
            (!works.is_empty()).then(|| {
                group("section", "card-box", [block("h2", "", kind.heading()), block("ul", "", rows.collect::<Html>())])
            })
        };
        let sections: Vec<Html> = Kind::ALL.into_iter().filter_map(section).collect();
        let empty = "Nothing yet. Code, lists, learned agents, model runs and classes are saved here as you work.";
        html! {
            <main class="saved">
                {block("h1", "", "Saved work")}
                {block("p", "note", "It is kept in this browser alone. Download what you want to keep for good.")}
                if sections.is_empty() {
                    {block("p", "card-box empty", empty)}
                }
                {for sections}
            </main>
        }
    }

    fn row(&self, id: &str, work: &Work, dispatch: &Callback<SavedMessage>) -> Html {
        let is_deleted = self.get(id).is_none();
        let button = |name, class, outline, message: fn(String) -> SavedMessage| {
            Button::new(name).icon(outline).tip(name).class(class).sends(dispatch, message(id.into()))
        };
        // Undo takes the place of Delete, and so keeps the focus.
        let buttons = if is_deleted {
            [Html::default(), Html::default(), Html::default(), button("Undo", "once", icons::UNDO, SavedMessage::Undo)]
        } else {
            let rename = Button::new("Rename").icon(icons::EDIT).tip("Rename").class("quiet icon-only");
            [
                Button::new("Open").sends(dispatch, SavedMessage::Open(id.into())),
                rename.sends(dispatch, SavedMessage::Rename(id.into(), work.name.clone())),
                if work.kind == Kind::Lesson {
                    Html::default()
                } else {
                    button("Download", "quiet icon-only", icons::DOWNLOAD, SavedMessage::Download)
                },
                button("Delete", "quiet icon-only once", icons::BIN, SavedMessage::Delete),
            ]
        };
        let is_own = |key: &str| key.strip_prefix(WORK_PREFIX).unwrap_or(key).starts_with(id);
        let mark = if is_deleted {
            Some("Deleted")
        } else {
            self.writes.failures().any(|(key, _)| is_own(key)).then_some("Not saved")
        };
        let place = built_in()
            .find(&work.env)
            .map(|env| env.title())
            .ok()
            .or(work.env.starts_with("http").then_some(&work.env));
        let about = [place.unwrap_or_default(), &work.summary, &date_of(work)]
            .into_iter()
            .filter(|part| !part.is_empty())
            .collect::<Vec<_>>()
            .join(" · ");
        html! {
            <li key={id} class={is_deleted.then_some("deleted")} data-testid="work">
                <div>
                    {self.name(id, work, dispatch)}
                    <p class="note">{mark.map(|mark| block("strong", "", format!("{mark} · ")))}{about}</p>
                </div>
                <div class="saved-buttons" role="group" aria-label={work.name.clone()}>{for buttons}</div>
            </li>
        }
    }

    fn name(&self, id: &str, work: &Work, dispatch: &Callback<SavedMessage>) -> Html {
        let Some((id, name)) = self.renaming.clone().filter(|(own, _)| own == id) else {
            return block("b", "", breakable(&work.name));
        };
        let oninput = on_input(dispatch, Box::new(move |name| SavedMessage::Rename(id.clone(), name)));
        let onblur = dispatch.reform(|_| SavedMessage::CommitName);
        form(
            "",
            "Rename",
            dispatch,
            SavedMessage::CommitName,
            html! { <input id={NAME_FIELD_ID} aria-label="Name" value={name} {oninput} {onblur} /> },
        )
    }
}

fn date_of(work: &Work) -> String {
    if work.date < EARLIEST_DATE {
        return "from an earlier release".into();
    }
    let style = JSON::parse(r#"{"dateStyle": "medium", "timeStyle": "short"}"#).unwrap_or_default();
    Date::new(&JsValue::from(work.date as f64)).to_locale_string("default", &style).into()
}
