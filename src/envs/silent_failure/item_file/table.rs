//! The rows of an item file under their headings, and the words for a place among them.

use serde_json::Value;

use super::headings::{REQUIRED, is_heading};
use super::known;
use crate::engine::{Error, excerpt, quoted};
use crate::envs::silent_failure::items::Label;
use crate::files::rows::{
    Column, DELIMITERS, JsonTable, MOST_ROWS_ABOVE, Pick, Row, delimited_rows, json_documents, likely_delimiter,
    plain_name,
};

#[derive(Default)]
pub struct Table {
    pub heading: Option<Row>,
    pub rows: Vec<Row>,
    pub is_json: bool,
    /// The rows that hold no item, such as a title.
    pub left_out: Vec<(String, Error)>,
    nested: Vec<(usize, usize)>,
}

impl Table {
    pub fn read(text: &str, picks: &[Pick]) -> Result<Self, Error> {
        let is_json = text.trim_start().trim_start_matches('[').trim_start().starts_with('{') || text.trim() == "[]";
        let table = if is_json { Self::of_json(text)? } else { Self::of_csv(text, picks) };
        if table.rows.is_empty() && (is_json || table.heading.is_none()) {
            Err(Error::new("it has no items"))
        } else {
            Ok(table)
        }
    }

    /// Reads a list, an object that holds the list, or one object after another.
    fn of_json(text: &str) -> Result<Self, Error> {
        let mut entries = Vec::new();
        for mut document in json_documents(text)? {
            match wrapped_list(&mut document)?.unwrap_or(document) {
                Value::Array(several) => entries.extend(several),
                one => entries.push(one),
            }
        }
        let JsonTable { heading, rows, mut nested } = JsonTable::of(&entries)?;
        nested.sort_unstable();
        Ok(Self { heading: Some(heading), rows, nested, is_json: true, ..Self::default() })
    }

    fn of_csv(text: &str, picks: &[Pick]) -> Self {
        let is_picked = |cell: &str| {
            picks
                .iter()
                .any(|pick| matches!(&pick.column, Column::Headed(name) if plain_name(name) == plain_name(cell)))
        };
        let has_headings = |row: Row| {
            row.filled().filter(|cell| is_heading(cell) || is_picked(cell)).count() >= 2 && !row.filled().any(is_label)
        };
        let top = |delimiter| delimited_rows(text, delimiter).take(MOST_ROWS_ABOVE + 1);
        let headed =
            DELIMITERS.into_iter().find_map(|delimiter| Some((delimiter, top(delimiter).position(has_headings)?)));
        let (delimiter, title_length) = headed.unwrap_or_else(|| {
            let delimiter = likely_delimiter(text).unwrap_or(b',');
            (delimiter, top(delimiter).position(|row| row.filled().count() >= REQUIRED.len()).unwrap_or(0))
        });
        let mut rows = delimited_rows(text, delimiter).peekable();
        let mut table = Self::default();
        for row in rows.by_ref().take(title_length) {
            table.leave_out(&row, "it stands above the headings");
        }
        let has_heading = headed.is_some() || picks.iter().any(|pick| pick.column.has_heading());
        table.heading =
            rows.next_if(|row| has_heading || (row.filled().any(is_heading) && !row.filled().any(is_label)));
        for row in rows {
            if table.heading.as_ref().is_some_and(|heading| heading.cells == row.cells) {
                table.leave_out(&row, "it repeats the headings")
            } else {
                table.rows.push(row)
            }
        }
        table
    }

    /// Totals and notes below the items have no label. A single cell right under the last item may be an unfinished
    /// one, so it counts as a note only after a blank row or a total.
    pub fn drop_footer(&mut self) {
        let may_be_footer = |row: &Row| (row.is_total() || row.filled().count() == 1) && !row.filled().any(is_label);
        let Some(last) = self.rows.iter().rposition(|row| self.is_json || !may_be_footer(row)) else { return };
        if self.rows.get(last + 1).is_some_and(|next| next.is_total() || next.number > self.rows[last].number + 1) {
            for row in &self.rows.split_off(last + 1) {
                self.leave_out(row, "it stands below the items, and is not one");
            }
        }
    }

    fn leave_out(&mut self, row: &Row, cause: &str) {
        self.left_out.push((format!("row {}", row.number), Error::new(cause)));
    }

    pub fn first_row(&self) -> &Row {
        self.heading.as_ref().unwrap_or_else(|| &self.rows[0])
    }

    pub fn width(&self) -> usize {
        self.first_row().cells.len()
    }

    pub fn columns_headed(&self, names: &[&'static str]) -> Vec<usize> {
        let headings = self.heading.iter().flat_map(|heading| heading.cells.iter().enumerate());
        headings.filter(|(_, heading)| known(heading, names).is_some()).map(|(column, _)| column).collect()
    }

    pub fn second_column(&self, column: usize) -> Error {
        let heading = self.first_row();
        Error::new(format!("{} is a second column of that name", quoted(heading.cell(column))))
            .at(&cell_place(heading, column))
    }

    /// Refuses a row of CSV whose cells have slipped.
    pub fn check(&self, row: &Row) -> Result<(), Error> {
        let beyond = (self.width()..row.cells.len()).find(|&column| !row.cell(column).is_empty());
        match (beyond, row.cells.iter().position(|cell| !self.is_json && hides_rows(cell))) {
            (Some(column), _) => {
                Err(Error::new("it has no heading; a cell before it may need quotes").at(&cell_place(row, column)))
            }
            (_, Some(column)) => Err(Error::new("it seems to hold the rows after it; a closing quote may be missing")
                .at(&cell_place(row, column))),
            _ => Ok(()),
        }
    }

    pub fn text<'a>(&self, row: &'a Row, column: usize) -> Result<&'a str, Error> {
        match self.nested.binary_search(&(row.number, column)) {
            Ok(_) => Err(Error::new("it must be text")),
            Err(_) => Ok(row.cell(column)),
        }
    }

    pub fn place(&self, row: &Row, column: usize, field: &str) -> String {
        if self.is_json {
            format!("item {}, {}", row.number, excerpt(self.first_row().cell(column)))
        } else {
            format!("{} ({field})", cell_place(row, column))
        }
    }
}

/// Takes the list out of an object that is not an item itself.
fn wrapped_list(document: &mut Value) -> Result<Option<Value>, Error> {
    let members = document.as_object_mut().filter(|members| !members.keys().any(|key| known(key, &REQUIRED).is_some()));
    let mut lists: Vec<_> =
        members.into_iter().flatten().filter(|(_, value)| value.get(0).is_some_and(Value::is_object)).collect();
    if lists.iter().any(|(key, _)| *key == "items") {
        lists.retain(|(key, _)| *key == "items");
    }
    match lists.as_mut_slice() {
        [(first, _), (second, _), ..] => Err(Error::new(format!(
            "it has several lists, under {} and {}; keep the one to play",
            quoted(first),
            quoted(second)
        ))),
        lists => Ok(lists.first_mut().map(|(_, list)| list.take())),
    }
}

fn cell_place(row: &Row, column: usize) -> String {
    format!("row {}, column {}", row.number, column + 1)
}

fn is_label(cell: &str) -> bool {
    known(cell, &Label::ALL.map(Label::name)).is_some()
}

/// Whether a cell seems to contain whole rows, as happens when a quote is never closed.
fn hides_rows(cell: &str) -> bool {
    let is_row = |line: &str| {
        let cells = |delimiter: u8| line.split(char::from(delimiter));
        DELIMITERS
            .into_iter()
            .any(|delimiter| cells(delimiter).count() >= REQUIRED.len() && cells(delimiter).any(is_label))
    };
    cell.lines().skip(1).any(is_row)
}
