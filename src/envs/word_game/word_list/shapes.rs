//! Brings the shapes in which word lists are published into rows: plain and numbered lists, tables, frequency lists,
//! flashcards, Hunspell dictionaries and JSON.

use serde_json::Value;

use super::selection::names_the_words;
use super::{bare, has_letters};
use crate::engine::json::{Object, plain_text};
use crate::engine::{Error, quoted};
use crate::files::rows::{
    LeftOut, Row, Sheet, delimited_rows, json_documents, json_sheet, likely_delimiter, plain_name,
};

const SEPARATORS: [char; 7] = [',', ';', '\t', '|', '，', '、', '،'];
/// What people type between a word and its meaning, if most lines have it.
const TYPED_DELIMITERS: [&str; 6] = [" - ", " – ", " — ", "=", ":", "："];
/// A single line with more cells than this is no row of headings.
const MOST_HEADINGS: usize = 12;

pub fn sheet(text: &str) -> Result<Sheet, Error> {
    let start = text.trim_start();
    match start.starts_with(['[', '{']).then(|| json_documents(text)) {
        Some(Ok(documents)) => of_json(documents),
        // A list with single quotes, as Python prints it, is read as text.
        Some(Err(error)) if start.contains('{') => Err(error),
        _ => of_text(text),
    }
}

fn of_text(text: &str) -> Result<Sheet, Error> {
    let mut sheet = Sheet { unit: "line", ..Sheet::default() };
    let mut lines: Vec<&str> = text.split('\n').collect();
    let mut is_in_quotes = false;
    let mut is_left_out = |line: &str| {
        let is_left_out = !is_in_quotes && is_comment(line);
        is_in_quotes ^= !is_left_out && line.matches('"').count() % 2 == 1;
        is_left_out
    };
    for (number, line) in (1..).zip(&mut lines).filter(|(_, line)| is_left_out(line)) {
        sheet.skipped.push(LeftOut::row(number, format!("{} is a comment", quoted(std::mem::take(line)))));
    }
    let filled: Vec<(usize, &str)> =
        (1..).zip(lines.iter().copied()).filter(|(_, line)| !line.trim().is_empty()).collect();
    let is_in_most = |mark: &str| 2 * filled.iter().filter(|(_, line)| line.contains(mark)).count() > filled.len();
    let split = |cells: &dyn Fn(&str) -> Vec<&str>| {
        filled.iter().filter_map(|(number, line)| Row::new(*number, cells(line))).collect::<Vec<_>>()
    };
    let text = lines.join("\n");
    match filled.as_slice() {
        [(_, first), ..] if first.trim_start().starts_with('[') && text.trim_end().ends_with(']') => {
            return Ok(one_to_a_row(split(&|line| line.split(SEPARATORS).map(bare).collect())));
        }
        // Spaces separate words only where nothing else does, so that "ice cream" is not split unnoticed.
        [(_, only)] if !only.contains(SEPARATORS) && only.trim().contains(char::is_whitespace) => {
            return Ok(one_to_a_row(split(&|line| line.split_whitespace().collect())));
        }
        [(_, only)] if let Some(rows) = cards(only) => (sheet.rows, sheet.unit) = (rows, "card"),
        [_] => {
            let rows = split(&|line| line.split(SEPARATORS).map(bare).collect());
            let cells: Vec<&str> = rows.iter().flat_map(Row::filled).collect();
            let is_short = cells.len() <= MOST_HEADINGS;
            if cells.len() < 2 || (is_short && cells.into_iter().any(names_the_words)) {
                return Ok(Sheet { rows, ..sheet });
            }
            let remark = is_short.then(|| "Its one line was read as words, not as headings.".into());
            return Ok(Sheet { remark, ..one_to_a_row(rows) });
        }
        // A Hunspell dictionary starts with its size, and has flags after a slash.
        [(number, size), rest @ ..]
            if size.trim().parse::<u32>().is_ok() && rest.iter().any(|(_, line)| line.contains('/')) =>
        {
            sheet.rows = split(&|line| line.split(['/', '\t']).take(1).collect());
            sheet.rows.remove(0);
            sheet.skipped.push(LeftOut::row(*number, "it is the dictionary's size"));
            sheet.keys = only_words();
        }
        _ => match (likely_delimiter(&text), TYPED_DELIMITERS.into_iter().find(|mark| is_in_most(mark))) {
            (Some(delimiter), typed) if typed.is_none() || is_in_most(&char::from(delimiter).to_string()) => {
                (sheet.rows, sheet.unit) = (table(&text, delimiter)?, "row");
            }
            (_, Some(mark)) => sheet.rows = split(&|line| line.splitn(2, mark).collect()),
            _ => sheet.rows = split(&|line| line.split(SEPARATORS).collect()),
        },
    }
    split_at_spaces(&mut sheet.rows);
    Ok(sheet)
}

fn of_json(mut documents: Vec<Value>) -> Result<Sheet, Error> {
    let sheet = Sheet { unit: "entry", ..Sheet::default() };
    let entries = match documents.as_mut_slice() {
        [Value::Array(entries)] => std::mem::take(entries),
        [Value::Object(members)] => {
            let Some((key, list)) = wrapped_list(members) else {
                return Ok(Sheet { keys: Row::new(0, ["keys", "values"]), rows: keys_and_values(members), ..sheet });
            };
            let remark = (key != "words").then(|| format!("The list under {} was read.", quoted(key)));
            return Ok(Sheet { remark, ..of_json(vec![list.clone()])? });
        }
        _ => documents,
    };
    if entries.first().is_some_and(Value::is_object) {
        return json_sheet(&entries);
    }
    let row = |(number, entry): (usize, &Value)| {
        let cells = entry.as_array().map_or(std::slice::from_ref(entry), Vec::as_slice);
        Row::new(number, cells.iter().map(cell_text).collect::<Vec<_>>().iter().map(String::as_str))
    };
    let keys = only_words().filter(|_| !entries.iter().any(Value::is_array));
    Ok(Sheet { keys, rows: (1..).zip(&entries).filter_map(row).collect(), ..sheet })
}

/// For a shape that holds nothing but words, so that a first entry that reads "word" is not taken for a heading.
fn only_words() -> Option<Row> {
    Row::new(0, ["word"])
}

/// For text whose lines mean nothing.
fn one_to_a_row(lines: Vec<Row>) -> Sheet {
    let rows = (1..).zip(lines.iter().flat_map(Row::filled)).filter_map(|(number, cell)| Row::new(number, [cell]));
    Sheet { keys: only_words(), rows: rows.collect(), unit: "entry", ..Sheet::default() }
}

/// Anki's settings start with `#`, and Excel's with `sep=`. A heading may be `#` too.
fn is_comment(line: &str) -> bool {
    line.strip_prefix('#').is_some_and(|rest| !rest.starts_with(SEPARATORS))
        || (line.starts_with("sep=") && line.len() == 5)
}

fn table(text: &str, delimiter: u8) -> Result<Vec<Row>, Error> {
    let rows: Vec<Row> = delimited_rows(text, delimiter).collect();
    match rows.iter().rfind(|row| row.cells.iter().any(|cell| cell.contains('\n'))) {
        Some(row) if text.matches('"').count() % 2 == 1 => {
            Err(Error::new("a quote is never closed, so the cell holds the rows after it")
                .at(&format!("row {}", row.number)))
        }
        _ => Ok(rows),
    }
}

/// Frequency lists and numbered lists have their numbers after or before a space. If most rows still have several
/// words without those, the spaces are what separates the columns.
fn split_at_spaces(rows: &mut [Row]) {
    let is_usual =
        |rows: &[Row], test: &dyn Fn(&Row) -> bool| 2 * rows.iter().filter(|row| test(row)).count() > rows.len();
    let has_space = |row: &Row| row.cell(0).contains(char::is_whitespace);
    if !is_usual(rows, &has_space) {
        return;
    }
    for cell in rows.iter_mut().map(|row| &mut row.cells[0]).filter(|cell| has_letters(cell)) {
        *cell = cell.split_whitespace().filter(|part| has_letters(part)).collect::<Vec<_>>().join(" ");
    }
    if is_usual(rows, &|row| has_space(row) && row.cells.len() == 1) {
        for row in rows.iter_mut() {
            row.cells = row.cells.iter().flat_map(|cell| cell.split(' ')).map(String::from).collect();
        }
    }
}

/// The list in an object whose other members only describe it. In a dictionary, "words" is an entry like any other.
fn wrapped_list(members: &Object) -> Option<(&String, &Value)> {
    const MOST_MEMBERS: usize = 12;
    let lists: Vec<_> = members.iter().filter(|(_, value)| value.is_array() || value.is_object()).collect();
    let named =
        lists.iter().find(|(key, _)| ["words", "wordlist", "terms", "vocabulary"].contains(&plain_name(key).as_str()));
    let only = lists.first().filter(|(_, value)| lists.len() == 1 && value.is_array());
    named.or(only).copied().filter(|_| members.len() <= MOST_MEMBERS)
}

/// Flashcards on one line have one separator within a card and another between cards, as in `cat,gato;dog,perro`.
fn cards(line: &str) -> Option<Vec<Row>> {
    let mut separators = line.chars().filter(|c| SEPARATORS.contains(c));
    let within = separators.next()?;
    let between = separators.find(|other| *other != within)?;
    let rows: Vec<Row> =
        (1..).zip(line.split(between)).filter_map(|(number, card)| Row::new(number, card.split(within))).collect();
    (rows.len() > 1 && rows.iter().all(|row| row.cells.len() > 1)).then_some(rows)
}

/// An object of words and their counts or meanings, or of groups and their words.
fn keys_and_values(members: &Object) -> Vec<Row> {
    let pairs = members.iter().flat_map(|(key, value)| {
        let values = value.as_array().filter(|values| !values.is_empty());
        values.map_or(std::slice::from_ref(value), Vec::as_slice).iter().map(move |value| (key, cell_text(value)))
    });
    (1..).zip(pairs).filter_map(|(number, (key, value))| Row::new(number, [key.as_str(), &value])).collect()
}

/// `null` and `true` would otherwise be read as words.
fn cell_text(value: &Value) -> String {
    if value.is_null() || value.is_boolean() { String::new() } else { plain_text(value) }
}
