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
    if rows.is_empty() {
        let text = "It seems to have headings, and no words below them. Where do the words start?";
        let columns = if selection.columns.is_empty() { top.columns_where(has_letters).collect() } else { Vec::new() };
        return Err(ask(text, columns, vec![top.number]));
    }
    if selection.columns.is_empty() {
        let is_settled = choice.first_row.is_some() || sheet.keys.is_some();
        let first_rows = if is_settled { Vec::new() } else { possible_first_rows(sheet, top) };
        return Err(ask("Which columns hold the words?", text_columns(rows), first_rows));
    }
    let has_word = |row: &Row| row.columns_where(is_word).any(|at| selection.columns.binary_search(&at).is_ok());
    let from_first_word = &rows[rows.iter().position(has_word).unwrap_or(rows.len())..];
    if first_row.is_none() && !takes_all(choice) && starts_with_title(from_first_word) {
        let first_rows = from_first_word.iter().take(3).map(|row| row.number).collect();
        return Err(ask("Where do the words start?", Vec::new(), first_rows));
    }
    selection.first_row = Some(rows[0].number);
    Ok(heading.filter(|heading| heading.number < rows[0].number))
}

pub fn names_the_words(cell: &str) -> bool {
    let cell = cell.to_lowercase();
    HEADINGS.split(' ').any(|heading| heading == cell)
}

pub fn takes_all(choice: &Choice) -> bool {
    choice.picks().iter().any(|pick| pick.column == Column::All)
}

/// Whether the first row differs from the next as a title would, by its capitals or by a blank row below it.
pub fn stands_out(rows: &[Row]) -> bool {
    has_own_capitals(rows) || stands_apart(rows)
}

/// The only row that can be the headings: the first of a table, or the first word of a list.
fn top_row(sheet: &Sheet) -> Option<&Row> {
    let has_word = |row: &&Row| row.filled().any(is_word);
    let of_table = sheet.rows.iter().filter(|row| has_several_texts(row)).find(has_word);
    of_table.or_else(|| sheet.rows.iter().find(has_word)).or(sheet.rows.first())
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
        && (stands_apart(from_top) || top.filled().any(|cell| cell.contains(char::is_numeric)));
    above.iter().filter(|row| row.filled().any(is_word)).nth(1).is_none()
        && ((top.filled().any(names_the_words) && !may_be_title) || (has_several_texts(top) && is_over_numbers()))
}

/// A title may read the same as a heading below it.
fn picked_heading<'a>(sheet: &'a Sheet, choice: &Choice) -> Option<&'a Row> {
    let above = choice.first_row.map_or(&sheet.rows[..], |first| sheet.split_at(first).0);
    let searched = above.iter().chain(&sheet.rows).take(above.len().min(MOST_ROWS_ABOVE) + 1);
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
    let words: Vec<&str> = sample.map(|(_, cell)| cell).filter(|cell| is_word(cell)).collect();
    if names.len() == 1 && 2 * words.iter().collect::<HashSet<_>>().len() > words.len() {
        return named;
    }
    let first_word = rows.iter().position(|row| row.filled().any(is_word));
    match text_columns(&rows[first_word.unwrap_or(0)..])[..] {
        [only] => vec![only],
        [] if !rows.is_empty() => vec![0],
        _ => Vec::new(),
    }
}

/// Below the row that is most like headings, that row itself, and the first row with a word.
fn possible_first_rows(sheet: &Sheet, top: &Row) -> Vec<usize> {
    let with_words =
        |count| sheet.rows.iter().take(MOST_ROWS_ABOVE).find(|row| row.columns_where(is_word).count() >= count);
    let from_headings = sheet.split_at(with_words(2).unwrap_or(top).number).1;
    let mut numbers: Vec<usize> =
        from_headings.iter().take(2).rev().chain(with_words(1)).map(|row| row.number).collect();
    numbers.dedup();
    numbers
}

/// Whether the first row could as well be a title or headings as an entry.
fn starts_with_title(rows: &[Row]) -> bool {
    let [first, below @ ..] = rows else { return false };
    let is_wide = |row: &Row| row.filled().nth(1).is_some();
    (!is_wide(first) && below.iter().take(MOST_ROWS_ABOVE).any(is_wide))
        || (has_own_capitals(rows) && (stands_apart(rows) || has_several_texts(first)))
}

fn has_own_capitals(rows: &[Row]) -> bool {
    let is_capitalised = |row: &Row| !row.filled().any(|cell| cell.starts_with(char::is_lowercase));
    let has_capital = |row: &Row| row.filled().any(|cell| cell.starts_with(char::is_uppercase));
    matches!(rows, [first, below @ ..] if has_capital(first) && is_capitalised(first) && !below.first().is_some_and(is_capitalised))
}

fn stands_apart(rows: &[Row]) -> bool {
    matches!(rows, [first, second, third, ..] if second.number - first.number > third.number - second.number)
}

fn has_several_texts(row: &Row) -> bool {
    row.columns_where(has_letters).nth(1).is_some()
}

fn text_columns(rows: &[Row]) -> Vec<usize> {
    let mut columns = BTreeSet::new();
    columns.extend(rows.iter().flat_map(|row| row.columns_where(has_letters)));
    columns.into_iter().collect()
}

fn ask(text: &str, columns: Vec<usize>, first_rows: Vec<usize>) -> Unread {
    Unread::Unclear(Question { text: text.into(), field: None, columns, first_rows })
}
