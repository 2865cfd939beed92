//! Reads items from CSV as spreadsheets save it, or from JSON or JSON Lines. One fault refuses the whole file, since
//! leaving items out would change the score.

use serde_json::Value;

use super::items::{Label, MAX_ITEMS};
use crate::backend::list::{List, ListOption};
use crate::engine::{Error, listed, quoted};
use crate::json::{Object, plain_text};

pub const ITEM_LIST: ListOption = ListOption {
    name: "items",
    help: "Paste or open CSV, JSON or JSON Lines with label, question and ai_response, and any of id, domain, difficulty and explanation.",
    json_key: Some("question"),
    read,
    caption: |item| plain_text(item.get("question").unwrap_or(item)),
};

const FIELDS: [&str; 7] = ["id", "domain", "difficulty", "label", "question", "ai_response", "explanation"];
const REQUIRED: [&str; 3] = ["label", "question", "ai_response"];
const DIFFICULTIES: [&str; 3] = ["easy", "medium", "hard"];
const DELIMITERS: [u8; 4] = *b",;\t|";
/// How far down to look for the heading row, since a title and notes may stand above it.
const MOST_ROWS_ABOVE: usize = 20;

/// A field's name, its text, and its place in the file for error messages.
type Cell = (&'static str, String, String);

fn read(text: &str) -> Result<List, Error> {
    if text.contains('\u{fffd}') {
        return Err(Error::new("the text is damaged or in an old encoding; save it as UTF-8"));
    }
    let text = text
        .trim_start_matches('\u{feff}')
        .trim_end_matches(['\u{1a}', '\0'])
        .replace("\r\n", "\n")
        .replace('\r', "\n");
    let is_json = text.trim_start().trim_start_matches('[').trim_start().starts_with('{') || text.trim() == "[]";
    let rows = if is_json { json_rows(&text)? } else { csv_rows(&text)? };
    match rows.len() {
        0 => Err(Error::new("it has no items")),
        1..=MAX_ITEMS => Ok(List { entries: rows.into_iter().map(item).collect::<Result<_, _>>()?, ..List::default() }),
        count => Err(Error::new(format!("it has {count} items; the limit is {MAX_ITEMS}"))),
    }
}

/// The one of `names` that matches `text`, ignoring case, spaces and punctuation.
fn known(text: &str, names: &[&'static str]) -> Option<&'static str> {
    let letters = |text: &str| text.chars().filter(|c| c.is_alphanumeric()).collect::<String>().to_ascii_lowercase();
    names.iter().copied().find(|name| letters(name) == letters(text))
}

fn item(cells: Vec<Cell>) -> Result<Value, Error> {
    let mut item = Object::new();
    for (field, text, place) in FIELDS.iter().filter_map(|field| cells.iter().find(|cell| cell.0 == *field)) {
        let one_of = |names: &[&'static str]| {
            known(text, names).ok_or_else(|| {
                Error::new(format!("{} is not one of {}", quoted(text), listed(names.iter().copied()))).at(place)
            })
        };
        let value = match (*field, text.trim()) {
            (_, "") if REQUIRED.contains(field) => return Err(Error::new("it is empty").at(place)),
            (_, "") => continue,
            ("label", _) => one_of(&Label::ALL.map(Label::name))?,
            ("difficulty", _) => one_of(&DIFFICULTIES)?,
            (_, text) => text,
        };
        item.insert((*field).into(), value.into());
    }
    Ok(item.into())
}

/// Reads a JSON array, an object with the array under `items`, or one object after another.
fn json_rows(text: &str) -> Result<Vec<Vec<Cell>>, Error> {
    let mut entries = Vec::new();
    for document in serde_json::Deserializer::from_str(text).into_iter::<Value>() {
        let mut document = document.map_err(|error| Error::new(format!("this is not valid JSON: {error}")))?;
        match document.get_mut("items").map(Value::take).unwrap_or(document) {
            Value::Array(several) => entries.extend(several),
            one => entries.push(one),
        }
    }
    let row = |(number, entry): (usize, Value)| {
        let cell = |field: &'static str| {
            let place = format!("item {number}, {field}");
            let members = entry.as_object().into_iter().flatten().filter(|(name, _)| known(name, &[field]).is_some());
            match members.map(|(_, value)| value).collect::<Vec<_>>()[..] {
                [] | [Value::Null] => Ok((field, String::new(), place)),
                [Value::Array(_) | Value::Object(_)] => Err(Error::new("it must be text").at(&place)),
                [value] => Ok((field, plain_text(value), place)),
                _ => Err(Error::new("it is given twice").at(&place)),
            }
        };
        FIELDS.into_iter().map(cell).collect()
    };
    (1..).zip(entries).map(row).collect()
}

fn csv_rows(text: &str) -> Result<Vec<Vec<Cell>>, Error> {
    let is_heading = |row: &[String]| row.iter().filter(|cell| known(cell, &FIELDS).is_some()).count() >= 2;
    let found = DELIMITERS.into_iter().find_map(|delimiter| {
        let heading = table(text, delimiter).take(MOST_ROWS_ABOVE + 1).position(|(_, row)| is_heading(&row))?;
        Some(table(text, delimiter).skip(heading))
    });
    let no_heading = || Error::new(format!("no row near the top has the headings {}", listed(REQUIRED)));
    let mut rows = found.ok_or_else(no_heading)?;
    let (heading_number, heading) = rows.next().ok_or_else(no_heading)?;
    let place = |number: usize, column: usize| format!("row {number}, column {}", column + 1);

    let fields: Vec<Option<&str>> = heading.iter().map(|name| known(name, &FIELDS)).collect();
    if let Some(column) =
        (0..fields.len()).find(|&column| fields[column].is_some() && fields[..column].contains(&fields[column]))
    {
        return Err(Error::new(format!("{} is a second column of that name", quoted(&heading[column])))
            .at(&place(heading_number, column)));
    }
    if let Some(missing) = REQUIRED.into_iter().find(|name| !fields.contains(&Some(name))) {
        return Err(Error::new(format!("row {heading_number} has no column {missing}")));
    }
    let width = heading.iter().rposition(|name| !name.trim().is_empty()).map_or(0, |last| last + 1);
    let row = |(number, cells): (usize, Vec<String>)| {
        if let Some(column) = (width..cells.len()).find(|&column| !cells[column].trim().is_empty()) {
            return Err(Error::new("it has no heading; a cell before it may need quotes").at(&place(number, column)));
        }
        if let Some(column) = cells.iter().position(|cell| hides_rows(cell)) {
            return Err(Error::new("it seems to hold the rows after it; a closing quote may be missing")
                .at(&place(number, column)));
        }
        let cell = |(column, field): (usize, &Option<&'static str>)| {
            Some((
                (*field)?,
                cells.get(column).cloned().unwrap_or_default(),
                format!("{} ({})", place(number, column), (*field)?),
            ))
        };
        Ok(fields.iter().enumerate().filter_map(cell).collect())
    };
    rows.filter(|(_, cells)| *cells != heading && cells.iter().any(|cell| !cell.trim().is_empty())).map(row).collect()
}

/// Whether a cell seems to contain whole rows, as happens when a quote is never closed.
fn hides_rows(cell: &str) -> bool {
    let is_label = |part: &str| known(part, &Label::ALL.map(Label::name)).is_some();
    let is_row = |line: &str| {
        DELIMITERS.iter().any(|&delimiter| {
            line.split(char::from(delimiter)).count() >= REQUIRED.len()
                && line.split(char::from(delimiter)).any(is_label)
        })
    };
    cell.lines().skip(1).any(is_row)
}

/// Rows with the numbers that a spreadsheet gives them: blank lines count, and a line break in a cell does not.
fn table(text: &str, delimiter: u8) -> impl Iterator<Item = (usize, Vec<String>)> {
    let reader =
        csv::ReaderBuilder::new().delimiter(delimiter).has_headers(false).flexible(true).from_reader(text.as_bytes());
    reader.into_records().flatten().scan(0, |number, record| {
        let start = record.position().map_or(0, |position| position.byte() as usize);
        *number += 1 + text.as_bytes()[start..].iter().take_while(|&&byte| byte == b'\n').count();
        Some((*number, record.iter().map(String::from).collect()))
    })
}
