//! Asking which column to read, and the answer.

use super::{Row, plain_name};
use crate::engine::{Error, counted, excerpt, quoted};

const PREVIEW_ROWS: usize = 5;
const PREVIEW_COLUMNS: usize = 30;

/// What a file does not say about itself.
#[derive(Clone, Debug, PartialEq)]
pub struct Question {
    /// The field of an entry that needs a column, or `None` where an entry is a single cell.
    pub field: Option<&'static str>,
    /// What the column holds, such as `the words`.
    pub holds: &'static str,
    /// The first rows, all of one length.
    pub preview: Vec<Vec<String>>,
    /// Whether the first row holds headings, or at least looks as if it does.
    pub has_heading: bool,
    pub is_heading_certain: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Pick {
    /// As [`Question::field`].
    pub field: Option<String>,
    pub column: Column,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Column {
    Headed(String),
    At {
        position: usize,
        has_heading: bool,
    },
    /// Every cell is an entry.
    All,
}

impl Question {
    /// `heading` is the row of headings if one is known. Otherwise it may be the first of `rows`.
    pub fn new(field: Option<&'static str>, holds: &'static str, heading: Option<&Row>, rows: &[Row]) -> Self {
        let shown: Vec<&Row> = heading.into_iter().chain(rows).take(PREVIEW_ROWS).collect();
        let width = shown.iter().map(|row| row.cells.len()).max().unwrap_or(0).min(PREVIEW_COLUMNS);
        let preview = shown.iter().map(|row| (0..width).map(|column| excerpt(row.cell(column))).collect()).collect();
        let is_capitalised = |row: &Row| row.filled().all(|cell| cell.starts_with(char::is_uppercase));
        let looks_headed = matches!(rows, [first, second, ..] if is_capitalised(first) && !is_capitalised(second));
        Self {
            field,
            holds,
            preview,
            has_heading: heading.is_some() || looks_headed,
            is_heading_certain: heading.is_some(),
        }
    }

    /// Each column's number and its first cell, for a message.
    pub fn columns(&self) -> String {
        let first = self.preview.iter().take(1).flatten();
        (1..).zip(first).map(|(number, cell)| format!("{number} {}", quoted(cell))).collect::<Vec<_>>().join(", ")
    }
}

impl Pick {
    /// Reads `English`, `2` or `all`, with or without a field and `=` before it.
    pub fn read(text: &str) -> Self {
        let (field, column) = text.split_once('=').map_or((None, text), |(field, column)| (Some(field.into()), column));
        let column = match column.parse::<usize>() {
            Ok(number @ 1..) => Column::At { position: number - 1, has_heading: false },
            _ if column == "all" => Column::All,
            _ => Column::Headed(column.into()),
        };
        Self { field, column }
    }
}

impl Column {
    /// The column's position, given the table's first row and its greatest width.
    pub fn position(&self, first: &Row, width: usize) -> Result<usize, Error> {
        match self {
            Self::Headed(name) => {
                first.cells.iter().position(|cell| plain_name(cell) == plain_name(name)).ok_or_else(|| {
                    let columns = Question::new(None, "", Some(first), &[]).columns();
                    Error::new(format!("no column is headed {}; the columns are {columns}", quoted(name)))
                })
            }
            Self::At { position, .. } if *position < width => Ok(*position),
            Self::At { position, .. } => {
                Err(Error::new(format!("it has {}, so there is no column {}", counted(width, "column"), position + 1)))
            }
            Self::All => Err(Error::new("a field is read from one column, not from all")),
        }
    }

    pub fn has_heading(&self) -> bool {
        matches!(self, Self::Headed(_) | Self::At { has_heading: true, .. })
    }
}
