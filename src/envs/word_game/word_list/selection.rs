//! Which cells of a sheet are the words. The rule: they are under the heading "word", or in the only column of text.
//! Whatever neither that nor the user settles is asked.

use std::collections::{BTreeSet, HashSet};

use super::{has_letters, is_word};
use crate::engine::Error;
use crate::envs::registry::list::{Question, Selection, Unread};
use crate::files::rows::{Choice, Column, MOST_ROWS_ABOVE, Row, Sheet};

/// "Word" and its other names.
const HEADINGS: &str = "word words term terms lemma headword vocabulary vocab wort mot palabra palavra parola слово";
const SAMPLED_ROWS: usize = 200;
const OFFERED_ROWS: usize = 4;

/// Returns the row of headings, if one is known.
pub fn select<'a>(sheet: &'a Sheet, choice: &Choice, selection: &mut Selection) -> Result<Option<&'a Row>, Unread> {
    let top = top_row(sheet).ok_or_else(|| Error::new("it has no words"))?;
    let heading = sheet.keys.as_ref().or_else(|| picked_heading(sheet, choice));
    let heading = heading.or(Some(top).filter(|top| is_heading(sheet, top)));
    let first_row = choice.first_row.or(heading.map(|heading| heading.number + 1));
    let rows = sheet.split_at(first_row.unwrap_or(0)).1;
    selection.first_row = rows.first().map(|row| row.number).filter(|_| first_row.is_some());

    selection.columns = match &choice.picks {
        Some(_) => picked_columns(sheet, choice, heading.unwrap_or(top))?,
        None => evident_columns(heading, rows),
    };
    let question = if rows.is_empty() {
        "It seems to have headings, and no words below them. Where do the words start?"
    } else if selection.columns.is_empty() {
        "Which columns hold the words?"
    } else if first_row.is_none() && !takes_all(choice) && starts_with_title(from_first_word(rows)) {
        "Where do the words start?"
    } else {
        selection.first_row = Some(rows[0].number);
        return Ok(heading.filter(|heading| heading.number < rows[0].number));
    };
    let columns = if selection.columns.is_empty() { text_columns(&sheet.rows) } else { Vec::new() };
    let offered = if choice.first_row.is_some() || sheet.keys.is_some() { 0 } else { OFFERED_ROWS };
    let first_rows = from_first_word(&sheet.rows).iter().take(offered).map(|row| row.number).collect();
    Err(Unread::Unclear(Question { text: question.into(), field: None, columns, first_rows }))
}

pub fn names_the_words(cell: &str) -> bool {
    let cell = cell.to_lowercase();
    HEADINGS.split(' ').any(|heading| heading == cell)
}

pub fn takes_all(choice: &Choice) -> bool {
    choice.picks().iter().any(|pick| pick.column == Column::All)
}

/// The first word, if its row differs from the next as a title would: by its capitals, or by a blank row below it.
pub fn word_that_stands_out<'a>(rows: &'a [Row], columns: &[usize]) -> Option<&'a str> {
    let rows = Some(from_first_word(rows)).filter(|rows| has_own_capitals(rows) || stands_apart(rows))?;
    rows[0].cells_in(columns).map(|(_, cell)| cell).find(|cell| is_word(cell))
}

/// The only row that can be the headings: the first of a table, or the first word of a list.
fn top_row(sheet: &Sheet) -> Option<&Row> {
    let of_table = sheet.rows.iter().find(|row| has_several_texts(row) && has_word(row));
    of_table.or(from_first_word(&sheet.rows).first())
}

/// A heading names the words, or is text over numbers. It has no more than a title above it, and is not one itself.
fn is_heading(sheet: &Sheet, top: &Row) -> bool {
    let (above, from_top) = sheet.split_at(top.number);
    let below = &from_top[1..];
    let is_over_numbers = || {
        let is_filled = |column| below.iter().any(|row| !row.cell(column).is_empty());
        text_columns(below).len() == 1 && top.columns_where(has_letters).all(is_filled)
    };
    // As in "Vocabulary, Unit 3".
    let may_be_title = has_several_texts(top)
        && !top.filled().any(|cell| cell.eq_ignore_ascii_case("word"))
        && (stands_apart(from_top)
            || has_own_capitals(below)
            || top.filled().any(|cell| cell.contains(char::is_numeric)));
    above.iter().filter(|row| has_word(row)).nth(1).is_none()
        && ((top.filled().any(names_the_words) && !may_be_title) || (has_several_texts(top) && is_over_numbers()))
}

/// A title may read the same as a heading below it.
fn picked_heading<'a>(sheet: &'a Sheet, choice: &Choice) -> Option<&'a Row> {
    let searched = sheet.rows.iter().take(MOST_ROWS_ABOVE + 1);
    searched.filter(|row| row.filled().any(|cell| choice.names(cell))).min_by_key(|row| !has_several_texts(row))
}

fn picked_columns(sheet: &Sheet, choice: &Choice, first: &Row) -> Result<Vec<usize>, Error> {
    let (mut columns, width) = (BTreeSet::new(), sheet.width());
    for pick in choice.picks() {
        if pick.field.is_some() {
            return Err(Error::new("words have no fields; give a column by its heading or its number"));
        }
        columns.extend(pick.column.positions(first, width)?);
    }
    Ok(columns.into_iter().collect())
}

/// Empty if the rule does not decide.
fn evident_columns(heading: Option<&Row>, rows: &[Row]) -> Vec<usize> {
    let named: Vec<usize> = heading.iter().flat_map(|heading| heading.columns_where(names_the_words)).collect();
    let names: HashSet<String> =
        heading.iter().flat_map(|heading| named.iter().map(|&at| heading.cell(at).to_lowercase())).collect();
    // A column headed "Words" may hold counts, and one headed "Term" a school's terms, which repeat.
    let sample = rows.iter().take(SAMPLED_ROWS).flat_map(|row| row.cells_in(&named));
    let cells: Vec<&str> = sample.map(|(_, cell)| cell).collect();
    let words: Vec<&&str> = cells.iter().filter(|cell| is_word(cell)).collect();
    if names.len() == 1 && (cells.is_empty() || 2 * HashSet::<_>::from_iter(&words).len() > words.len()) {
        return named;
    }
    match text_columns(from_first_word(rows))[..] {
        [] => vec![0],
        [only] => vec![only],
        _ => Vec::new(),
    }
}

/// Whether the first row could as well be a title or headings as an entry.
fn starts_with_title(rows: &[Row]) -> bool {
    let [first, below @ ..] = rows else { return false };
    let is_wide = |row: &Row| row.filled().nth(1).is_some();
    (!is_wide(first) && below.iter().take(MOST_ROWS_ABOVE).any(is_wide))
        || (has_own_capitals(rows) && (stands_apart(rows) || has_several_texts(first)))
}

fn has_own_capitals(rows: &[Row]) -> bool {
    let starts = |row: &Row, test: fn(char) -> bool| row.filled().any(|cell| cell.starts_with(test));
    let is_capitalised = |row: &Row| starts(row, char::is_uppercase) && !starts(row, char::is_lowercase);
    rows.first().is_some_and(is_capitalised) && !rows.get(1).is_some_and(is_capitalised)
}

fn stands_apart(rows: &[Row]) -> bool {
    matches!(rows, [first, second, third, ..] if second.number - first.number > third.number - second.number)
}

fn has_several_texts(row: &Row) -> bool {
    row.columns_where(has_letters).nth(1).is_some()
}

fn text_columns(rows: &[Row]) -> Vec<usize> {
    BTreeSet::from_iter(rows.iter().flat_map(|row| row.columns_where(has_letters))).into_iter().collect()
}

/// All the rows if none has a word.
fn from_first_word(rows: &[Row]) -> &[Row] {
    &rows[rows.iter().position(has_word).unwrap_or(0)..]
}

fn has_word(row: &Row) -> bool {
    row.filled().any(is_word)
}
