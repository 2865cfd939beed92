//! The rows of an item file under their headings, and the words for a place among them.

use serde_json::Value;

use super::headings::{REQUIRED, is_heading};
use super::known;
use crate::engine::{Error, excerpt, quoted};
use crate::envs::silent_failure::items::Label;
use crate::files::rows::{
    Choice, DELIMITERS, LeftOut, MOST_ROWS_ABOVE, Row, Sheet, delimited_rows, json_documents, json_sheet,
    likely_delimiter, tidied,
};

pub struct Table<'a> {
    pub heading: Option<&'a Row>,
    pub rows: Vec<&'a Row>,
    pub is_json: bool,
    /// The rows that hold no item, such as a title.
    pub left_out: Vec<LeftOut>,
    nested: &'a [(usize, usize)],
}

pub fn sheet(text: &str) -> Result<Sheet, Error> {
    if text.contains('\u{fffd}') {
        return Err(Error::new("the text is damaged or in an old encoding; save it as UTF-8"));
    }
    let text = &tidied(text);
    if text.trim_start().trim_start_matches('[').trim_start().starts_with('{') || text.trim() == "[]" {
        return of_json(text);
    }
    let has_headings = |delimiter: &u8| {
        delimited_rows(text, *delimiter)
            .take(MOST_ROWS_ABOVE + 1)
            .any(|row| heading_count(&row, &Choice::default()) > 1)
    };
    let delimiter = DELIMITERS.into_iter().find(has_headings).or_else(|| likely_delimiter(text)).unwrap_or(b',');
    Ok(Sheet { rows: delimited_rows(text, delimiter).collect(), unit: "row", ..Sheet::default() })
}

/// Reads a list, an object that holds the list, or one object after another.
fn of_json(text: &str) -> Result<Sheet, Error> {
    let mut entries = Vec::new();
    for mut document in json_documents(text)? {
        match wrapped_list(&mut document)?.unwrap_or(document) {
            Value::Array(several) => entries.extend(several),
            one => entries.push(one),
        }
    }
    json_sheet(&entries)
}

impl<'a> Table<'a> {
    pub fn of(sheet: &'a Sheet, choice: &Choice) -> Result<Self, Error> {
        let top = || sheet.rows.iter().take(MOST_ROWS_ABOVE + 1);
        let first_wide = top().find(|row| row.filled().count() >= REQUIRED.len()).or(sheet.rows.first());
        let first_wide = first_wide.ok_or_else(|| Error::new("it has no items"))?;
        let heading = (sheet.keys.as_ref())
            .or_else(|| top().find(|row| heading_count(row, choice) > 1))
            .or(Some(first_wide).filter(|row| heading_count(row, choice) > 0))
            .filter(|heading| choice.first_row.is_none_or(|first| heading.number < first));
        let first_row = choice.first_row.unwrap_or(heading.map_or(first_wide.number, |heading| heading.number + 1));
        let (above, rows) = sheet.split_at(first_row);
        let is_json = sheet.keys.is_some();
        let mut table = Self { heading, rows: Vec::new(), is_json, left_out: Vec::new(), nested: &sheet.nested };
        for row in above.iter().filter(|row| heading.is_none_or(|heading| heading.number != row.number)) {
            table.leave_out(row, "it stands above the items");
        }
        for row in rows {
            if heading.is_some_and(|heading| heading.cells == row.cells) {
                table.leave_out(row, "it repeats the headings")
            } else {
                table.rows.push(row)
            }
        }
        Ok(table)
    }

    /// Totals and notes below the items have no label. A single cell right under the last item may be an unfinished
    /// one, so it counts as a note only after a blank row or a total.
    pub fn drop_footer(&mut self) {
        let may_be_footer = |row: &Row| (row.is_total() || row.filled().count() == 1) && !row.filled().any(is_label);
        let Some(last) = self.rows.iter().rposition(|row| self.is_json || !may_be_footer(row)) else { return };
        if self.rows.get(last + 1).is_some_and(|next| next.is_total() || next.number > self.rows[last].number + 1) {
            for row in self.rows.split_off(last + 1) {
                self.leave_out(row, "it stands below the items, and is not one");
            }
            self.left_out.sort_by_key(|left_out| left_out.row);
        }
    }

    fn leave_out(&mut self, row: &Row, cause: &str) {
        self.left_out.push(LeftOut::row(row.number, cause));
    }

    pub fn first_row(&self) -> &Row {
        self.heading.unwrap_or_else(|| self.rows[0])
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

    pub fn text(&self, row: &'a Row, column: usize) -> Result<&'a str, Error> {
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

/// A row with a label in it is an item, whatever else it holds.
fn heading_count(row: &Row, choice: &Choice) -> usize {
    if row.filled().any(is_label) {
        0
    } else {
        row.filled().filter(|cell| is_heading(cell) || choice.names(cell)).count()
    }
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
