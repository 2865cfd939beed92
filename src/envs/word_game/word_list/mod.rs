//! Reads a word list as people save or paste it. Where a file can be read in more than one way, it asks.

mod selection;
mod shapes;
#[cfg(test)]
mod tests;

use std::collections::HashSet;

use serde_json::Value;

use selection::{select, takes_all, word_that_stands_out};

use super::lexicon::{MAX_WORDS, checked_spelling};
use crate::engine::{Error, counted, quoted, with_commas};
use crate::envs::registry::list::{List, ListOption, Selection, Unread};
use crate::files::rows::{Choice, LeftOut, Row, Sheet, tidied};

pub const WORD_LIST: ListOption = ListOption {
    help: "Type or paste it, one word to a line. Or open a text, CSV, Excel or JSON file, or a dictionary.",
    sheet: |text| shapes::sheet(&tidied(text)),
    list,
    interval_scope: |count| {
        let list = count.map_or("the built-in list".into(), |count| format!("this list of {}", counted(count, "word")));
        format!("The intervals hold for {list}, and say nothing about other words.")
    },
};

/// Characters trimmed from around an entry: quotes, a list's brackets, and invisible marks.
const WRAPPING: [char; 10] = ['"', '\'', '“', '”', '‘', '’', '[', ']', '\u{feff}', '\u{200b}'];

fn list(sheet: &Sheet, choice: &Choice, selection: &mut Selection) -> Result<List, Unread> {
    let heading = select(sheet, choice, selection)?;
    let ((above, rows), columns) = (sheet.split_at(selection.first_row.unwrap_or(0)), &selection.columns);
    let mut left_out = sheet.skipped.clone();
    left_out.extend(above.iter().map(|row| {
        let is_heading = heading.is_some_and(|heading| heading.number == row.number);
        let cause = if is_heading { "is a heading" } else { "stands above the words" };
        LeftOut::row(row.number, format!("{} {cause}", quoted(&row.cells.join(", "))))
    }));
    let first_fault = left_out.len();
    let table_heading = heading.filter(|heading| heading.cells.len() > 1);
    let is_turkish = is_turkish(rows, columns);
    let (mut words, mut seen, mut repeat_count) = (Vec::new(), HashSet::new(), 0);
    for (position, row) in rows.iter().enumerate() {
        if let Some(cause) = why_no_entry(row, position + 1 == rows.len(), columns, table_heading) {
            left_out.push(LeftOut::row(row.number, cause));
            continue;
        }
        for (column, cell) in row.cells_in(columns) {
            let spelling = if choice.is_struck(cell) {
                Err(Error::new(format!("{} is struck out", quoted(cell))))
            } else {
                checked_spelling(&if is_turkish { bare(cell).replace('I', "ı") } else { bare(cell).into() })
            };
            match spelling {
                Ok(spelling) if seen.insert(spelling.clone()) => words.push((column, spelling)),
                Ok(_) => repeat_count += 1,
                Err(cause) => left_out.push(LeftOut { row: row.number, column: Some(column), cause }),
            }
        }
    }
    if words.is_empty() {
        let none = "it has no word that can be played";
        let explained = |fault: &LeftOut| fault.cause.clone().at(&format!("{none}. See {}", sheet.place(fault.row)));
        return Err(left_out.get(first_fault).map_or(Error::new(none), explained).into());
    } else if words.len() > MAX_WORDS {
        let (count, limit) = (counted(words.len(), "word"), with_commas(MAX_WORDS as u64));
        return Err(Error::new(format!("it has {count}; the limit is {limit}")).into());
    }
    if !takes_all(choice) {
        // Blocks that stand side by side are read one after the other.
        words.sort_by_key(|(column, _)| *column);
    }
    left_out.sort_by_key(|left_out| left_out.row);

    let mut remarks = Vec::from_iter(sheet.remark.clone());
    if let (Some(heading), None) = (table_heading, &choice.picks) {
        remarks.push(format!("The column {} was read.", quoted(heading.cell(columns[0]))));
    }
    if is_turkish && rows_with(rows, columns, &['I']) > 0 {
        remarks.push("The list looks Turkish, so a capital I was read as ı.".into());
    }
    let is_start_known = heading.is_some() || choice.first_row.is_some();
    if let Some(cell) = word_that_stands_out(rows, columns).filter(|cell| !is_start_known && !choice.is_struck(cell)) {
        let advice = "If it is a title, choose a later first row.";
        remarks.push(format!("{} stands out at the top, and was read as a word. {advice}", quoted(cell)));
    }
    let entries = Value::from_iter(words.into_iter().map(|(_, word)| word)).into();
    Ok(List { entries, repeat_count, left_out, remarks })
}

fn why_no_entry(row: &Row, is_last: bool, columns: &[usize], heading: Option<&Row>) -> Option<&'static str> {
    let is_total = || row.is_total() && row.columns_where(has_letters).count() == 1;
    if heading.is_some_and(|heading| heading.cells == row.cells) {
        Some("it repeats the headings")
    } else if is_last && is_total() && (heading.is_some() || row.cells.len() > 1) {
        Some("it is a line of totals")
    } else if row.cells_in(columns).next().is_none() {
        Some("its cell in the words' column is empty")
    } else if columns[0] > 0 && heading.is_some_and(|heading| row.cells.len() > heading.cells.len()) {
        Some("it has more cells than there are headings; a cell may need quotes")
    } else {
        None
    }
}

/// In Turkish, I is the capital of ı and not of i. A few borrowed names do not make a list Turkish.
fn is_turkish(rows: &[Row], columns: &[usize]) -> bool {
    // Older Romanian text has ş too.
    10 * rows_with(rows, columns, &['İ', 'ı', 'Ğ', 'ğ', 'Ş', 'ş']) >= rows.len()
        && rows_with(rows, columns, &['Ă', 'ă', 'Ţ', 'ţ']) == 0
}

fn rows_with(rows: &[Row], columns: &[usize], letters: &[char]) -> usize {
    rows.iter().filter(|row| row.cells_in(columns).any(|(_, cell)| cell.contains(letters))).count()
}

fn is_word(cell: &str) -> bool {
    checked_spelling(bare(cell)).is_ok()
}

fn bare(entry: &str) -> &str {
    entry.trim_matches(|c: char| c.is_whitespace() || WRAPPING.contains(&c))
}

/// A number such as `1e-5` has none.
fn has_letters(cell: &str) -> bool {
    let is_number = cell.starts_with(|c: char| c.is_ascii_digit()) && cell.parse::<f64>().is_ok();
    cell.contains(char::is_alphabetic) && !is_number
}
