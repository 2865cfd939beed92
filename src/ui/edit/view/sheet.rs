//! Draws a list as a sheet, on which the user picks the columns and the first row, and strikes out words.

use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement};
use yew::prelude::*;

use crate::engine::{excerpt, with_commas};
use crate::envs::registry::list::Reading;
use crate::files::rows::{Choice, Row};
use crate::ui::edit::list::{ChoiceMessage, ListMessage, Mark};
use crate::ui::edit::sheet_window::{PAGE_ROWS, SheetWindow};
use crate::ui::widgets::{
    self, Button, block, group, icon, icons, label, nearest_attribute, on_click_within, on_input,
};

const MOST_COLUMNS: usize = 60;

pub struct SheetView<'a> {
    pub reading: &'a Reading,
    pub choice: &'a Choice,
    pub window: &'a SheetWindow,
    pub dispatch: &'a Callback<ListMessage>,
}

impl SheetView<'_> {
    pub fn view(&self) -> Html {
        let sheet = &self.reading.sheet;
        let rows = self.window.rows(sheet);
        // Not the whole sheet's width, which would take a pass over every row at each redraw.
        let widths = rows.iter().copied().chain(&sheet.keys).map(|row| row.cells.len());
        let full_width = widths.chain(self.reading.selection.columns.last().map(|last| last + 1)).max().unwrap_or(0);
        let width = full_width.min(MOST_COLUMNS);
        let onclick = on_click_within(self.dispatch, "data-press", |place| {
            Some(ListMessage::Choose(match place.split_once(',') {
                Some((row, column)) => ChoiceMessage::Strike { row: row.parse().ok()?, column: column.parse().ok()? },
                None => ChoiceMessage::FirstRow(place.parse().ok()?),
            }))
        });
        let hint = if self.has_fields() {
            "Press a row's number to start there."
        } else {
            "Tick columns. Press a number to start there, or a word to strike it out."
        };
        html! {
            <>
                {block("p", "note", hint)}
                {self.field_menus(width)}
                // The key makes a new page start at its top.
                <div class="list-sheet" key={self.window.page}>
                    <table role="grid" aria-label="The sheet" {onclick} onkeydown={move_focus}>
                        <thead><tr>
                            <th scope="col">{block("span", "unseen", "Row")}</th>
                            {for (0..width).map(|column| self.column_head(column))}
                        </tr></thead>
                        <tbody>{for rows.iter().enumerate().map(|(line, row)| self.row(line, row, width))}</tbody>
                    </table>
                </div>
                {(full_width > width).then(|| block("p", "note", format!("The first {width} columns are shown.")))}
                {self.pager(rows.len())}
            </>
        }
    }

    fn has_fields(&self) -> bool {
        !self.reading.selection.fields.is_empty()
    }

    fn column_name(&self, column: usize) -> String {
        let key = self.reading.sheet.keys.as_ref().map(|keys| keys.cell(column)).filter(|key| !key.is_empty());
        key.map_or_else(|| format!("Column {}", column + 1), excerpt)
    }

    fn field_menus(&self, width: usize) -> Option<Html> {
        let menus = self.reading.selection.fields.iter().map(|&(field, picked)| {
            let choice = |column: Option<usize>| widgets::Choice {
                value: column.map_or(0, |column| column + 1).to_string().into(),
                label: column.map_or("Choose".into(), |column| self.column_name(column)).into(),
                message: ListMessage::Choose(ChoiceMessage::Field(field, column)),
            };
            let choices =
                picked.is_none().then_some(None).into_iter().chain((0..width).map(Some)).map(choice).collect();
            let id = AttrValue::from(format!("column-of-{field}"));
            group(
                "div",
                "",
                [label(id.clone(), "", field), widgets::menu(id, choices, picked.unwrap_or(0), self.dispatch)],
            )
        });
        self.has_fields().then(|| block("div", "list-fields", menus.collect::<Html>()))
    }

    fn column_head(&self, column: usize) -> Html {
        let selection = &self.reading.selection;
        let is_picked = selection.columns.contains(&column);
        let field = selection.fields.iter().find(|(_, picked)| *picked == Some(column));
        let onchange = self.dispatch.reform(move |_| ListMessage::Choose(ChoiceMessage::Column(column)));
        html! {
            <th scope="col" class={is_picked.then_some("picked")}>
                if self.has_fields() {
                    <span>{self.column_name(column)}{field.map(|(field, _)| block("code", "", *field))}</span>
                } else {
                    <label><input type="checkbox" checked={is_picked} {onchange} />{self.column_name(column)}</label>
                }
            </th>
        }
    }

    /// The sheet is one stop for Tab, and the arrow keys move within it. `line` counts the rows in view.
    fn row(&self, line: usize, row: &Row, width: usize) -> Html {
        let first_row = self.reading.selection.first_row;
        let is_first = first_row == Some(row.number);
        let is_above = first_row.is_some_and(|first| row.number < first);
        html! {
            <tr class={classes!(is_first.then_some("first"), is_above.then_some("above"))}>
                <th scope="row">
                    <button type="button" tabindex={if line == 0 { "0" } else { "-1" }} aria-pressed={is_first.to_string()}
                        aria-label={format!("Start at row {}", row.number)} title="Start here"
                        data-press={row.number.to_string()} data-at={format!("{line},0")}>
                        {is_first.then(|| icon(icons::PLAY))}{row.number}
                    </button>
                </th>
                {for (0..width).map(|column| self.cell(line, row, column))}
            </tr>
        }
    }

    fn cell(&self, line: usize, row: &Row, column: usize) -> Html {
        let text = excerpt(row.cell(column));
        let mark = Mark::of(self.reading, self.choice, row, column);
        let (class, outline, state) = match &mark {
            Mark::Unread => return html! { <td title={text.clone()}><span><bdi>{text}</bdi></span></td> },
            Mark::InPlay => ("in-play", icons::TICK, "in play".into()),
            Mark::Struck => ("struck", icons::UNDO, "struck out".into()),
            Mark::LeftOut(cause) => ("left-out", icons::CLOSE, format!("left out, as {cause}")),
        };
        let content =
            html! { <>{icon(outline)}<bdi>{text.clone()}</bdi>{block("span", "unseen", format!(", {state}"))}</> };
        html! {
            <td class={format!("cell-{class}")} title={format!("{text}, {state}")}>
                if self.has_fields() || matches!(mark, Mark::LeftOut(_)) {
                    <span>{content}</span>
                } else {
                    <button type="button" tabindex="-1" data-press={format!("{},{column}", row.number)}
                        data-at={format!("{line},{}", column + 1)}>{content}</button>
                }
            </td>
        }
    }

    fn pager(&self, shown_count: usize) -> Option<Html> {
        let (sheet, SheetWindow { page, sought, .. }) = (&self.reading.sheet, self.window);
        let (count, before) = (self.window.row_count(sheet), page * PAGE_ROWS);
        let [first, last, all] = [before + 1, before + shown_count, count].map(|count| with_commas(count as u64));
        let to_page = |name, outline, page: Option<usize>| {
            let button = Button::new(name).icon(outline).tip(name).class("icon-only").enabled(page.is_some());
            button.sends(self.dispatch, ListMessage::ShowPage(page.unwrap_or(0)))
        };
        (sheet.rows.len() > PAGE_ROWS || !sought.is_empty()).then(|| html! {
            <div class="list-parts">
                <input type="search" aria-label="Find in the sheet" placeholder="Find" value={sought.clone()}
                    oninput={on_input(self.dispatch, Box::new(ListMessage::Seek))} />
                {block("span", "note", if count == 0 { "No row has it".into() } else { format!("{first}–{last} of {all}") })}
                {to_page("Previous rows", icons::BACK, page.checked_sub(1))}
                {to_page("Next rows", icons::FORWARD, (before + shown_count < count).then_some(page + 1))}
            </div>
        })
    }
}

fn move_focus(event: KeyboardEvent) {
    if let Some(button) = next_button(&event) {
        event.prevent_default();
        drop(button.focus());
    }
}

/// The nearest button of the sheet in the direction of an arrow key.
fn next_button(event: &KeyboardEvent) -> Option<HtmlElement> {
    let (down, right) = match event.key().as_str() {
        "ArrowUp" => (-1, 0),
        "ArrowDown" => (1, 0),
        "ArrowLeft" => (0, -1),
        "ArrowRight" => (0, 1),
        _ => return None,
    };
    let at = nearest_attribute(event, "data-at")?;
    let (line, column) = at.split_once(',')?;
    let (line, column): (isize, isize) = (line.parse().ok()?, column.parse().ok()?);
    let table = event.target_unchecked_into::<Element>().closest("table").ok()??;
    let at_distance = |steps| format!("[data-at='{},{}']", line + steps * down, column + steps * right);
    (1..=PAGE_ROWS as isize).find_map(|steps| table.query_selector(&at_distance(steps)).ok()?)?.dyn_into().ok()
}
