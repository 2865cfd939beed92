//! Reads a word list as people save or paste it. Where a file has several columns that could be the words, it asks.

mod shapes;
#[cfg(test)]
mod tests;

use std::collections::HashSet;

use serde_json::Value;

use shapes::Listing;

use super::lexicon::{MAX_WORDS, checked_spelling};
use crate::engine::json::plain_text;
use crate::engine::{Error, counted, quoted, with_commas};
use crate::envs::registry::list::{List, ListOption, Unread};
use crate::files::rows::{Column, MOST_ROWS_ABOVE, Pick, Question, Row, plain_name, tidied};

pub const WORD_LIST: ListOption = ListOption {
    help: "Type or paste it, one word to a line. Or open a text, CSV, Excel or JSON file, or a dictionary.",
    read,
    caption: plain_text,
    interval_scope: |count| {
        let list = count.map_or("the built-in list".into(), |count| format!("this list of {}", counted(count, "word")));
        format!("The intervals hold for {list}, and say nothing about other words.")
    },
};

/// Headings that mark the words, best first. In a file of one column, all but the first two need a capital.
const HEADINGS: [&str; 14] = [
    "word",
    "words",
    "term",
    "terms",
    "lemma",
    "headword",
    "vocabulary",
    "vocab",
    "wort",
    "mot",
    "palabra",
    "palavra",
    "parola",
    "слово",
];
/// With "word" beside one of these, a single line is an empty table and not a list.
const OTHER_HEADINGS: [&str; 6] = ["meaning", "definition", "translation", "count", "frequency", "rank"];
/// Characters trimmed from around an entry: quotes, a list's brackets, and invisible marks.
const WRAPPING: [char; 10] = ['"', '\'', '“', '”', '‘', '’', '[', ']', '\u{feff}', '\u{200b}'];

fn read(text: &str, picks: &[Pick]) -> Result<List, Unread> {
    let pick = match picks {
        [] => None,
        [Pick { field: None, column }] => Some(column),
        _ => return Err(Error::new("a word list takes one column, given by its heading or its number").into()),
    };
    let mut listing = Listing::read(&tidied(text))?;
    let column = word_column(&mut listing, pick)?;
    Ok(words_of(listing, column)?)
}

/// Takes the title and the headings off the listing. `None` means that every cell is a word.
fn word_column(listing: &mut Listing, pick: Option<&Column>) -> Result<Option<usize>, Unread> {
    let width = listing.rows.iter().chain(&listing.heading).map(|row| row.cells.len()).max().unwrap_or(0);
    if let ([only], None) = (listing.rows.as_slice(), &listing.heading)
        && only.filled().any(|cell| plain_name(cell) == HEADINGS[0])
        && only.filled().any(|cell| OTHER_HEADINGS.contains(&plain_name(cell).as_str()))
    {
        return Err(Error::new("it has headings, and no words below them").into());
    }
    if listing.heading.is_none() {
        let known = if width > 1 || has_capitalised_top(&listing.rows) { HEADINGS.len() } else { 2 };
        let is_heading = |cell: &String| match pick {
            Some(Column::Headed(name)) => plain_name(cell) == plain_name(name),
            _ => HEADINGS[..known].contains(&plain_name(cell).as_str()),
        };
        match heading_position(&listing.rows, &is_heading) {
            Some(position) => listing.take_heading(position),
            None if listing.is_free || pick == Some(&Column::All) || (pick.is_none() && is_run_on(&listing.rows)) => {
                return Ok(None);
            }
            None => listing.drop_title(title_length(&listing.rows)),
        }
    }
    let Some(first) = listing.heading.as_ref().or(listing.rows.first()) else { return Ok(None) };
    match pick {
        Some(Column::All) => Ok(None),
        Some(column) => {
            let position = column.position(first, width)?;
            if column.has_heading() && listing.heading.is_none() {
                listing.take_heading(0);
            }
            Ok(Some(position))
        }
        None => {
            let named = |name| listing.heading.as_ref()?.cells.iter().position(|cell| plain_name(cell) == name);
            let named = HEADINGS.into_iter().find_map(named).filter(|&column| holds_words(&listing.rows, column));
            let found = named.or_else(|| only_column_with_letters(listing));
            let question = || Question::new(None, "the words", listing.heading.as_ref(), &listing.rows);
            found.map(Some).ok_or_else(|| Unread::Unclear(question()))
        }
    }
}

/// Whether the first row has a capital and the next few do not, as a heading would.
fn has_capitalised_top(rows: &[Row]) -> bool {
    let capitals: Vec<bool> = rows.iter().take(6).map(|row| row.cell(0).starts_with(char::is_uppercase)).collect();
    matches!(capitals.as_slice(), [true, below @ ..] if below.len() > 1 && !below.contains(&true))
}

/// A column headed "Words" may hold counts, and one headed "Term" a school's terms, which repeat.
fn holds_words(rows: &[Row], column: usize) -> bool {
    let distinct = |column: usize| {
        let cells = rows.iter().take(200).map(|row| row.cell(column));
        cells.filter_map(|cell| checked_spelling(bare(cell)).ok()).collect::<HashSet<_>>().len()
    };
    let width = rows.first().map_or(0, |row| row.cells.len());
    (0..width).all(|other| 3 * distinct(column) >= 2 * distinct(other))
}

/// A row that names the words is a heading only at the top or under a title, since "word" is a word too.
fn heading_position(rows: &[Row], is_heading: &dyn Fn(&String) -> bool) -> Option<usize> {
    let position = rows.iter().take(MOST_ROWS_ABOVE + 1).position(|row| row.cells.iter().any(is_heading))?;
    let (above, [heading, below @ ..]) = rows.split_at(position) else { return None };
    let stands_apart = |last: &Row| last.number + 1 < heading.number && below[0].number == heading.number + 1;
    let is_title = |row: &Row| {
        row.filled().count() < heading.filled().count()
            || row.filled().all(|cell| checked_spelling(bare(cell)).is_err())
    };
    (!below.is_empty() && (above.iter().all(is_title) || above.last().is_some_and(stands_apart))).then_some(position)
}

/// Whether this is a plain list in which someone typed a few words on one line. A title would have capitals or spaces.
fn is_run_on(rows: &[Row]) -> bool {
    let mut wide = rows.iter().filter(|row| row.filled().count() > 1);
    let is_typed = |row: &Row| {
        row.filled().all(|cell| checked_spelling(bare(cell)).is_ok())
            && row.filled().any(|cell| cell.starts_with(char::is_lowercase))
    };
    wide.next().is_some_and(is_typed) && wide.next().is_none()
}

/// The number of rows with a single cell that stand above a table.
fn title_length(rows: &[Row]) -> usize {
    let is_wide = |row: &Row| row.filled().count() > 1;
    let first_wide = rows.iter().take(MOST_ROWS_ABOVE + 1).position(is_wide).unwrap_or(0);
    let is_table = rows.len() > first_wide + 1 && rows[first_wide..].iter().take(MOST_ROWS_ABOVE).all(is_wide);
    if is_table { first_wide } else { 0 }
}

/// The column of words in a plain or numbered list, or beside counts. A first row with text over the numbers is a heading.
fn only_column_with_letters(listing: &mut Listing) -> Option<usize> {
    let lettered = |row: &Row| -> Vec<usize> { (0..row.cells.len()).filter(|&at| has_letters(row.cell(at))).collect() };
    let body = &listing.rows[usize::from(listing.heading.is_none() && listing.rows.len() > 1)..];
    let column = body.iter().find_map(|row| lettered(row).pop()).unwrap_or(0);
    if body.iter().any(|row| lettered(row).iter().any(|other| *other != column)) {
        return None;
    }
    let first = listing.rows.first().filter(|_| listing.heading.is_none()).map(lettered).unwrap_or_default();
    match first.iter().find(|other| **other != column) {
        Some(&other) if body.iter().all(|row| row.cell(other).is_empty()) => return None,
        Some(_) => listing.take_heading(0),
        None => {}
    }
    Some(column)
}

fn words_of(mut listing: Listing, column: Option<usize>) -> Result<List, Error> {
    let (rows, mut remarks) = (std::mem::take(&mut listing.rows), Vec::from_iter(listing.remark.take()));
    if let Some((heading, column)) = listing.heading.as_ref().filter(|heading| heading.cells.len() > 1).zip(column) {
        remarks.push(format!("The column {} was read.", quoted(heading.cell(column))));
    }
    let is_turkish = is_turkish(&rows, column);
    let (mut words, mut seen, mut repeat_count) = (Vec::<Value>::new(), HashSet::new(), 0);
    for (position, row) in rows.iter().enumerate() {
        if let Some(cause) = why_not_a_word(row, position + 1 == rows.len(), column, &listing) {
            listing.leave_out(row.number, Error::new(cause));
            continue;
        }
        for cell in entries(row, column) {
            match checked_spelling(&if is_turkish { cell.replace('I', "ı") } else { cell.into() }) {
                Ok(spelling) if seen.insert(spelling.clone()) => words.push(spelling.into()),
                Ok(_) => repeat_count += 1,
                Err(error) => listing.leave_out(row.number, error),
            }
        }
    }
    if is_turkish && rows.iter().any(|row| entries(row, column).any(|cell| cell.contains('I'))) {
        remarks.push("The list looks Turkish, so a capital I was read as ı.".into());
    }
    if let ([first, second, third, ..], None) = (rows.as_slice(), &listing.heading)
        && (has_capitalised_top(&rows) || (first.number + 1 < second.number && second.number + 1 == third.number))
        && let Some(cell) = entries(first, column).find(|cell| checked_spelling(cell).is_ok())
    {
        remarks.push(format!(
            "{} stands out at the top, and was read as a word. If it is a title, remove it.",
            quoted(cell)
        ));
    }
    match (words.len(), listing.left_out()) {
        (0, left_out) => Err(left_out.first().map_or(Error::new("it has no words"), |(place, error)| {
            error.clone().at(&format!("it has no word that can be played. See {place}"))
        })),
        (1..=MAX_WORDS, left_out) => Ok(List { entries: Value::from(words).into(), repeat_count, left_out, remarks }),
        (count, _) => Err(Error::new(format!(
            "it has {}; the limit is {}",
            counted(count, "word"),
            with_commas(MAX_WORDS as u64)
        ))),
    }
}

fn entries(row: &Row, column: Option<usize>) -> impl Iterator<Item = &str> {
    let cells = row.cells.iter().skip(column.unwrap_or(0)).take(column.map_or(usize::MAX, |_| 1));
    cells.map(|cell| bare(cell)).filter(|cell| !cell.is_empty())
}

fn why_not_a_word(row: &Row, is_last: bool, column: Option<usize>, listing: &Listing) -> Option<&'static str> {
    let (column, heading) = (column?, listing.heading.as_ref().filter(|heading| heading.cells.len() > 1));
    if heading.is_some_and(|heading| heading.cells == row.cells) {
        Some("it repeats the headings")
    } else if is_last && row.is_total() && (heading.is_some() || row.cells.len() > 1) {
        Some("it is a line of totals")
    } else if row.cell(column).is_empty() {
        Some("its cell in the words' column is empty")
    } else if column > 0 && heading.is_some_and(|heading| row.cells.len() > heading.cells.len()) {
        Some("it has more cells than there are headings; a cell may need quotes")
    } else {
        None
    }
}

/// In Turkish, I is the capital of ı and not of i. A few borrowed names do not make a list Turkish.
fn is_turkish(rows: &[Row], column: Option<usize>) -> bool {
    let count_with =
        |letters: &[char]| rows.iter().filter(|row| entries(row, column).any(|cell| cell.contains(letters))).count();
    // Older Romanian text has ş too.
    10 * count_with(&['İ', 'ı', 'Ğ', 'ğ', 'Ş', 'ş']) >= rows.len() && count_with(&['Ă', 'ă', 'Ţ', 'ţ']) == 0
}

fn bare(entry: &str) -> &str {
    entry.trim_matches(|c: char| c.is_whitespace() || WRAPPING.contains(&c))
}

/// A number such as `1e-5` has none.
fn has_letters(cell: &str) -> bool {
    let is_number = cell.starts_with(|c: char| c.is_ascii_digit()) && cell.parse::<f64>().is_ok();
    cell.contains(char::is_alphabetic) && !is_number
}
