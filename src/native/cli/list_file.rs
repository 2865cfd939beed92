//! Reads the file of `--list`, and tells what became of it.

use std::io;
use std::path::Path;

use super::{files, tell};
use crate::engine::json::Shared;
use crate::engine::{Error, counted, excerpt, listed, quoted, with_commas};
use crate::envs::registry::list::{List, ListOption, Question, Reading, Selection, Unread};
use crate::files::rows::{Choice, Row, Sheet};

const MOST_LISTED_FAULTS: usize = 50;
const SHOWN_ROWS: usize = 8;
const SHOWN_COLUMNS: usize = 12;
const SHOWN_ENTRIES: usize = 3;

pub fn read(path: &Path, option: ListOption, choice: &Choice) -> io::Result<Shared> {
    let Reading { sheet, selection, list } = option.read(&files::read_list(path)?, choice);
    match list {
        Ok(list) => {
            tell_reading(path, &sheet, &list);
            Ok(list.entries)
        }
        Err(Unread::Refused(error)) => Err(files::refusal(path, error)),
        Err(Unread::Unclear(question)) => Err(files::refusal(path, unanswered(&question, &sheet, &selection))),
    }
}

fn unanswered(question: &Question, sheet: &Sheet, selection: &Selection) -> Error {
    let row = |row: &Row| {
        let place = if row.number == 0 { "keys".into() } else { sheet.place(row.number) };
        (place, row.cells.iter().take(SHOWN_COLUMNS).map(|cell| excerpt(cell)).collect::<Vec<_>>().join(" | "))
    };
    let top = aligned(sheet.keys.iter().chain(&sheet.rows).take(SHOWN_ROWS).map(row).collect());
    let readings = aligned(readings(question, sheet, selection));
    let hint = match question.field {
        _ if question.columns.is_empty() => "--first-row takes any row's number".into(),
        Some(field) => format!("--column {field}=HEADING works too"),
        None => "--column also takes a heading, or all for every cell, and may be repeated; --first-row takes any row"
            .into(),
    };
    Error::new(format!(
        "it can be read in more than one way. {}\n\n{top}\nAdd the flags of the reading that you mean:\n\n{readings}\n{hint}",
        question.text
    ))
}

/// The flags of each possible reading, and the cells that it starts with.
fn readings(question: &Question, sheet: &Sheet, selection: &Selection) -> Vec<(String, String)> {
    let each_or_settled = |open: &[usize]| -> Vec<Option<usize>> {
        if open.is_empty() { vec![None] } else { open.iter().copied().map(Some).take(SHOWN_COLUMNS).collect() }
    };
    let field = question.field.map(|field| format!("{field}=")).unwrap_or_default();
    let mut readings = Vec::new();
    for column in each_or_settled(&question.columns) {
        for first_row in each_or_settled(&question.first_rows) {
            let flags = [
                column.map(|column| format!("--column {field}{}", column + 1)),
                first_row.map(|number| format!("--first-row {number}")),
            ];
            let columns = if column.is_some() { column.as_slice() } else { &selection.columns };
            let rows = sheet.split_at(first_row.or(selection.first_row).unwrap_or(0)).1;
            let cells = rows.iter().flat_map(|row| row.cells_in(columns)).map(|(_, cell)| quoted(cell));
            let cells: Vec<String> = cells.take(SHOWN_ENTRIES + 1).collect();
            let shown = cells.iter().enumerate().map(|(at, cell)| if at < SHOWN_ENTRIES { cell.as_str() } else { "…" });
            readings.push((flags.into_iter().flatten().collect::<Vec<_>>().join(" "), listed(shown)));
        }
    }
    readings.retain(|(_, cells)| !cells.is_empty());
    readings
}

fn aligned(lines: Vec<(String, String)>) -> String {
    let width = lines.iter().map(|(name, _)| name.len()).max().unwrap_or(0);
    lines.iter().map(|(name, text)| format!("  {name:width$}   {text}\n")).collect()
}

fn tell_reading(path: &Path, sheet: &Sheet, list: &List) {
    let path = path.display();
    for remark in &list.remarks {
        tell(&format!("{path}: {remark}"));
    }
    for left_out in list.left_out.iter().take(MOST_LISTED_FAULTS) {
        tell(&format!("{path}, {}: left out, as {}", sheet.place(left_out.row), left_out.cause));
    }
    if !list.left_out.is_empty() || list.repeat_count > 0 {
        let [read, left_out] =
            [list.entries.entry_count().unwrap_or(0), list.left_out.len()].map(|count| with_commas(count as u64));
        tell(&format!(
            "{path}: {read} in play, {left_out} left out, {} counted once",
            counted(list.repeat_count, "repeat")
        ));
    }
}
