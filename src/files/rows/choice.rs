//! What a user chooses of a sheet, on the command line or in the page.

use super::{Row, plain_name};
use crate::engine::{Error, counted, quoted};

const MOST_NAMED_COLUMNS: usize = 30;

/// What is `None` is left to the game's reader, which asks if the sheet does not settle it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Choice {
    pub picks: Option<Vec<Pick>>,
    /// The number of the first row to read.
    pub first_row: Option<usize>,
    /// The words that are struck out, in lower case. They are not kept by place, so they outlast an edit of the text.
    pub struck: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Pick {
    /// The field of an entry that the column holds, or `None` where an entry is a single cell.
    pub field: Option<String>,
    pub column: Column,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Column {
    Headed(String),
    At(usize),
    All,
}

impl Choice {
    pub fn picks(&self) -> &[Pick] {
        self.picks.as_deref().unwrap_or_default()
    }

    pub fn is_struck(&self, cell: &str) -> bool {
        !self.struck.is_empty() && self.struck.contains(&cell.to_lowercase())
    }

    /// Whether a column is picked by this heading.
    pub fn names(&self, cell: &str) -> bool {
        self.picks().iter().any(|pick| pick.column.is_headed(cell))
    }

    #[cfg(test)]
    pub fn of(picks: &[&str], first_row: Option<usize>) -> Self {
        let picks = (!picks.is_empty()).then(|| picks.iter().map(|pick| Pick::read(pick)).collect());
        Self { picks, first_row, struck: Vec::new() }
    }
}

impl Pick {
    /// Reads `English`, `2` or `all`, with or without a field and `=` before it.
    pub fn read(text: &str) -> Self {
        let (field, column) = text.split_once('=').map_or((None, text), |(field, column)| (Some(field.into()), column));
        let column = match column.parse::<usize>() {
            Ok(number @ 1..) => Column::At(number - 1),
            _ if column == "all" => Column::All,
            _ => Column::Headed(column.into()),
        };
        Self { field, column }
    }
}

impl Column {
    /// At least one position, given the table's first row and its greatest width. A heading may stand over several.
    pub fn positions(&self, first: &Row, width: usize) -> Result<Vec<usize>, Error> {
        match self {
            Self::Headed(name) => {
                let found: Vec<usize> = first.columns_where(|cell| self.is_headed(cell)).collect();
                if !found.is_empty() {
                    return Ok(found);
                }
                let cells = (1..=MOST_NAMED_COLUMNS).zip(&first.cells);
                let columns = cells.map(|(number, cell)| format!("{number} {}", quoted(cell))).collect::<Vec<_>>();
                Err(Error::new(format!("no column is headed {}; the columns are {}", quoted(name), columns.join(", "))))
            }
            Self::At(position) if *position < width => Ok(vec![*position]),
            Self::At(position) => {
                Err(Error::new(format!("it has {}, so there is no column {}", counted(width, "column"), position + 1)))
            }
            Self::All => Ok((0..width.max(1)).collect()),
        }
    }

    fn is_headed(&self, cell: &str) -> bool {
        matches!(self, Self::Headed(name) if !cell.is_empty() && plain_name(name) == plain_name(cell))
    }
}
