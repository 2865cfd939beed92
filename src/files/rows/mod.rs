//! The rows of a file that a user brings, whether it is CSV or JSON, and what the user chooses of them.

mod choice;
mod delimited;
mod json;
mod sheet;

pub use choice::{Choice, Column, Pick};
pub use delimited::{DELIMITERS, delimited_rows, likely_delimiter};
pub use json::{json_documents, json_sheet};
pub use sheet::{LeftOut, Sheet};

/// How far down to look for the headings, since a title and notes may stand above them.
pub const MOST_ROWS_ABOVE: usize = 20;

#[derive(Clone, Default)]
pub struct Row {
    /// As a spreadsheet numbers it: blank lines count, and a line break in a cell does not.
    pub number: usize,
    /// They are trimmed, and the last is not empty.
    pub cells: Vec<String>,
}

impl Row {
    /// `None` if every cell is empty.
    pub fn new<'a>(number: usize, cells: impl IntoIterator<Item = &'a str>) -> Option<Self> {
        let trimmed = |cell: &str| cell.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}').to_owned();
        let mut cells: Vec<String> = cells.into_iter().map(trimmed).collect();
        cells.truncate(cells.iter().rposition(|cell| !cell.is_empty())? + 1);
        Some(Self { number, cells })
    }

    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }

    pub fn filled(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().map(String::as_str).filter(|cell| !cell.is_empty())
    }

    pub fn columns_where(&self, test: impl Fn(&str) -> bool) -> impl Iterator<Item = usize> {
        (0..self.cells.len()).filter(move |&column| test(&self.cells[column]))
    }

    /// The filled cells in `columns`, which are in order, each with its column.
    pub fn cells_in(&self, columns: &[usize]) -> impl Iterator<Item = (usize, &str)> {
        let cells = columns.iter().map_while(|&column| Some((column, self.cells.get(column)?.as_str())));
        cells.filter(|(_, cell)| !cell.is_empty())
    }

    /// Whether this is a spreadsheet's line of totals.
    pub fn is_total(&self) -> bool {
        let is_total =
            |cell: &str| ["Total", "TOTAL", "Totals", "Grand Total", "Sum"].contains(&cell.trim_end_matches(':'));
        self.filled().next().is_some_and(is_total)
    }
}

/// `text` with one kind of line end, and without the marks, comments and code fences that tools put around a file's content.
/// Lines keep their numbers.
pub fn tidied(text: &str) -> String {
    let text =
        text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n").replace(['\u{1a}', '\0'], "");
    let is_wrapping =
        |line: &&str| line.trim().is_empty() || ["```", "//"].iter().any(|mark| line.trim_start().starts_with(mark));
    let above: Vec<&str> = text.split_inclusive('\n').take_while(is_wrapping).collect();
    let content = &text[above.iter().map(|line| line.len()).sum()..];
    let is_fenced = above.iter().any(|line| line.contains("```"));
    "\n".repeat(above.len()) + if is_fenced { content.trim_end().trim_end_matches('`') } else { content }
}

/// A heading or a key without its case, spaces and punctuation, so that `AI Response` is `ai_response`.
pub fn plain_name(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).collect::<String>().to_lowercase()
}
