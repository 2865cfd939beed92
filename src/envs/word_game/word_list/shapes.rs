//! Brings the shapes in which word lists are published into rows: plain and numbered lists, tables, frequency lists,
//! flashcards, Hunspell dictionaries and JSON.

use serde_json::Value;

use super::{HEADINGS, has_letters};
use crate::engine::json::{Object, plain_text};
use crate::engine::{Error, quoted};
use crate::files::rows::{JsonTable, Row, delimited_rows, json_documents, likely_delimiter, plain_name};

const SEPARATORS: [char; 7] = [',', ';', '\t', '|', '，', '、', '،'];
/// What people type between a word and its meaning, if most lines have it.
const TYPED_DELIMITERS: [&str; 6] = [" - ", " – ", " — ", "=", ":", "："];

#[derive(Default)]
pub struct Listing {
    pub heading: Option<Row>,
    pub rows: Vec<Row>,
    /// Whether the rows mean nothing, so that every cell is a word.
    pub is_free: bool,
    pub remark: Option<String>,
    /// What a row's number counts.
    unit: &'static str,
    skipped: Vec<(usize, Error)>,
}

impl Listing {
    pub fn read(text: &str) -> Result<Self, Error> {
        let start = text.trim_start();
        match start.starts_with(['[', '{']).then(|| json_documents(text)) {
            Some(Ok(documents)) => Self::of_json(documents),
            // A list with single quotes, as Python prints it, is read as text.
            Some(Err(error)) if start.contains('{') => Err(error),
            _ => Self::of_text(text),
        }
    }

    /// The row at `position` becomes the heading, and those above it are a title.
    pub fn take_heading(&mut self, position: usize) {
        self.drop_title(position);
        let heading = self.rows.remove(0);
        self.leave_out(
            heading.number,
            Error::new(format!("{} looks like a heading", quoted(&heading.cells.join(", ")))),
        );
        self.heading = Some(heading);
    }

    pub fn drop_title(&mut self, length: usize) {
        let title =
            |row: Row| (row.number, Error::new(format!("{} looks like a title", quoted(&row.cells.join(", ")))));
        self.skipped.extend(self.rows.drain(..length).map(title));
    }

    pub fn leave_out(&mut self, number: usize, cause: Error) {
        self.skipped.push((number, cause));
    }

    /// Each with its place, from the top down.
    pub fn left_out(mut self) -> Vec<(String, Error)> {
        self.skipped.sort_by_key(|(number, _)| *number);
        self.skipped.into_iter().map(|(number, cause)| (format!("{} {number}", self.unit), cause)).collect()
    }

    fn of_text(text: &str) -> Result<Self, Error> {
        let mut listing = Self { unit: "line", ..Self::default() };
        let mut lines: Vec<&str> = text.split('\n').collect();
        let mut is_in_quotes = false;
        let mut is_left_out = |line: &str| {
            let is_left_out = !is_in_quotes && is_comment(line);
            is_in_quotes ^= !is_left_out && line.matches('"').count() % 2 == 1;
            is_left_out
        };
        for (number, line) in (1..).zip(&mut lines).filter(|(_, line)| is_left_out(line)) {
            listing.leave_out(number, Error::new(format!("{} is a comment", quoted(std::mem::take(line)))));
        }
        let filled: Vec<(usize, &str)> =
            (1..).zip(lines.iter().copied()).filter(|(_, line)| !line.trim().is_empty()).collect();
        let is_in_most = |mark: &str| 2 * filled.iter().filter(|(_, line)| line.contains(mark)).count() > filled.len();
        let split = |cells: &dyn Fn(&str) -> Vec<&str>| {
            filled.iter().filter_map(|(number, line)| Row::new(*number, cells(line))).collect::<Vec<_>>()
        };
        let text = lines.join("\n");
        match filled.as_slice() {
            // Spaces separate words only where nothing else does, so that "ice cream" is not split unnoticed.
            [(_, only)] if !only.contains(SEPARATORS) => {
                (listing.rows, listing.is_free) = (split(&|line| line.split_whitespace().collect()), true);
            }
            [(_, only)] if let Some(rows) = cards(only) => (listing.rows, listing.unit) = (rows, "card"),
            [(_, first), rest @ ..]
                if rest.is_empty() || (first.trim_start().starts_with('[') && text.trim_end().ends_with(']')) =>
            {
                (listing.rows, listing.is_free) = (split(&|line| line.split(SEPARATORS).collect()), true);
            }
            // A Hunspell dictionary starts with its size, and has flags after a slash.
            [(number, size), rest @ ..]
                if size.trim().parse::<u32>().is_ok() && rest.iter().any(|(_, line)| line.contains('/')) =>
            {
                listing.rows = split(&|line| line.split(['/', '\t']).take(1).collect());
                listing.rows.remove(0);
                listing.leave_out(*number, Error::new("it is the dictionary's size"));
            }
            _ => match (likely_delimiter(&text), TYPED_DELIMITERS.into_iter().find(|mark| is_in_most(mark))) {
                (Some(delimiter), typed) if typed.is_none() || is_in_most(&char::from(delimiter).to_string()) => {
                    (listing.rows, listing.unit) = (table(&text, delimiter)?, "row");
                }
                (_, Some(mark)) => listing.rows = split(&|line| line.splitn(2, mark).collect()),
                _ => listing.rows = split(&|line| line.split(SEPARATORS).collect()),
            },
        }
        if !listing.is_free {
            split_at_spaces(&mut listing.rows);
        }
        Ok(listing)
    }

    fn of_json(mut documents: Vec<Value>) -> Result<Self, Error> {
        let listing = Self { unit: "entry", ..Self::default() };
        let entries = match documents.as_mut_slice() {
            [Value::Array(entries)] => std::mem::take(entries),
            [Value::Object(members)] => {
                let Some((key, list)) = wrapped_list(members) else {
                    return Ok(Self {
                        heading: Row::new(0, ["keys", "values"]),
                        rows: keys_and_values(members),
                        ..listing
                    });
                };
                let remark = (key != "words").then(|| format!("The list under {} was read.", quoted(key)));
                return Ok(Self { remark, ..Self::of_json(vec![list.clone()])? });
            }
            _ => documents,
        };
        if entries.first().is_some_and(Value::is_object) {
            let JsonTable { heading, rows, .. } = JsonTable::of(&entries)?;
            return Ok(Self { heading: Some(heading), rows, ..listing });
        }
        let row = |(number, entry): (usize, &Value)| {
            let cells = entry.as_array().map_or(std::slice::from_ref(entry), Vec::as_slice);
            Row::new(number, cells.iter().map(cell_text).collect::<Vec<_>>().iter().map(String::as_str))
        };
        let is_free = !entries.iter().any(Value::is_array);
        // With a heading of its own, a first entry that reads "word" is not taken for one.
        let heading = Row::new(0, [HEADINGS[0]]).filter(|_| is_free);
        Ok(Self { heading, rows: (1..).zip(&entries).filter_map(row).collect(), ..listing })
    }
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
