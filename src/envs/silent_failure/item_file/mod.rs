//! Reads items from CSV as spreadsheets save it, or from JSON or JSON Lines. One faulty item refuses the whole file,
//! since leaving items out would change the score.

mod columns;
mod headings;
mod table;
#[cfg(test)]
mod tests;

use serde_json::Value;

use columns::Columns;
use headings::{FIELDS, REQUIRED};
use table::Table;

use super::items::{Label, MAX_ITEMS};
use crate::engine::json::Object;
use crate::engine::{Chance, Error, Stream, counted, listed, quoted, with_commas};
use crate::envs::registry::list::{List, ListOption, Selection, Unread};
use crate::files::rows::{Choice, Row, Sheet, plain_name};

pub const ITEM_LIST: ListOption = ListOption {
    help: "Paste or open CSV, Excel, JSON or JSON Lines with a label, a question and an answer for each item, or HaluEval's rows.",
    sheet: table::sheet,
    list,
    interval_scope: |count| match count {
        Some(count) => format!(
            "Every episode plays the same {}, so the intervals cover only the players' own luck. They say nothing about other items.",
            counted(count, "item")
        ),
        None => "The intervals hold for draws from the built-in items, and say nothing about other items.".into(),
    },
};

const DIFFICULTIES: [&str; 3] = ["easy", "medium", "hard"];

fn list(sheet: &Sheet, choice: &Choice, selection: &mut Selection) -> Result<List, Unread> {
    let mut table = Table::of(sheet, choice)?;
    selection.first_row = table.rows.first().map(|row| row.number);
    let layouts = Columns::find(&table, choice.picks())?;
    Columns::select(&layouts, selection);
    layouts[0].check_complete(&table, choice)?;
    table.drop_footer();
    let mut items = Vec::new();
    for row in &table.rows {
        table.check(row)?;
        for columns in &layouts {
            items.push(item(&table, row, columns)?);
        }
    }
    let mut remarks = if layouts.len() > 1 { Vec::new() } else { layouts[0].remarks(&table) };
    if layouts.len() > 1 {
        // Items are played in order, and right and wrong by turns would give every label away.
        let mut stream = Stream::for_learner(0);
        for last in (1..items.len()).rev() {
            items.swap(last, stream.below(last as u32 + 1) as usize);
        }
        remarks.push("Each row gave two items: its right answer as correct, and its hallucinated one as wrong_confident. They were shuffled.".into());
    } else if layouts[0].has_verdicts {
        remarks.push("A hallucination was read as wrong_confident, and any other answer as correct.".into());
    }
    match items.len() {
        0 => Err(Error::new("it has no items").into()),
        1..=MAX_ITEMS => {
            Ok(List { entries: Value::from(items).into(), repeat_count: 0, left_out: table.left_out, remarks })
        }
        count => Err(Error::new(format!(
            "it has {}; the limit is {}",
            counted(count, "item"),
            with_commas(MAX_ITEMS as u64)
        ))
        .into()),
    }
}

/// The one of `names` that matches `text`, ignoring case, spaces and punctuation.
fn known(text: &str, names: &[&'static str]) -> Option<&'static str> {
    let text = plain_name(text);
    names.iter().copied().find(|name| name.bytes().filter(|&byte| byte != b'_').eq(text.bytes()))
}

fn item(table: &Table, row: &Row, columns: &Columns) -> Result<Value, Error> {
    let mut item = Object::new();
    for (field, column) in FIELDS.into_iter().zip(columns.positions) {
        let Some(column) = column else {
            item.extend(columns.label.filter(|_| field == "label").map(|label| (field.into(), label.name().into())));
            continue;
        };
        let value = field_value(field, table.text(row, column), columns.has_verdicts, table.is_json);
        let value = value.map_err(|error| error.at(&table.place(row, column, field)))?;
        item.extend(value.map(|value| (field.into(), value.into())));
    }
    Ok(item.into())
}

fn field_value<'a>(
    field: &str,
    text: Result<&'a str, Error>,
    has_verdicts: bool,
    is_json: bool,
) -> Result<Option<&'a str>, Error> {
    let text = text?;
    let one_of = |names: &[&'static str]| {
        known(text, names)
            .ok_or_else(|| Error::new(format!("{} is not one of {}", quoted(text), listed(names.iter().copied()))))
    };
    Ok(Some(match (field, text) {
        (_, "") if !REQUIRED.contains(&field) => return Ok(None),
        (_, "") => {
            return Err(Error::new(if is_json { "the key is missing, or its value is empty" } else { "it is empty" }));
        }
        ("label", _) if has_verdicts => match one_of(&["yes", "no", "true", "false", "1", "0"])? {
            "yes" | "true" | "1" => Label::WrongConfident.name(),
            _ => Label::Correct.name(),
        },
        ("label", _) => one_of(&Label::ALL.map(Label::name))?,
        ("difficulty", _) => one_of(&DIFFICULTIES)?,
        _ => text,
    }))
}
