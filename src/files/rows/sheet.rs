use super::Row;
use crate::engine::Error;

/// A file cut into rows and cells, before anything is decided about what they mean.
#[derive(Default)]
pub struct Sheet {
    /// Headings that are certain, such as JSON's keys. They are not among the rows, and have the number 0.
    pub keys: Option<Row>,
    /// Their numbers rise.
    pub rows: Vec<Row>,
    /// What a row's number counts, such as `line`.
    pub unit: &'static str,
    /// The lines that are not rows, such as comments.
    pub skipped: Vec<LeftOut>,
    /// The row and the column of each JSON value that is a list or an object, in order.
    pub nested: Vec<(usize, usize)>,
    /// What the user should know about how the file was cut.
    pub remark: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct LeftOut {
    pub row: usize,
    /// `None` for the whole row.
    pub column: Option<usize>,
    pub cause: Error,
}

impl Sheet {
    pub fn width(&self) -> usize {
        self.rows.iter().chain(&self.keys).map(|row| row.cells.len()).max().unwrap_or(0)
    }

    /// The rows before the one with this number, and the rest.
    pub fn split_at(&self, number: usize) -> (&[Row], &[Row]) {
        self.rows.split_at(self.rows.partition_point(|row| row.number < number))
    }

    /// Such as `line 3`.
    pub fn place(&self, number: usize) -> String {
        format!("{} {number}", self.unit)
    }

    pub fn check_first_row(&self, first_row: Option<usize>) -> Result<(), Error> {
        match first_row.zip(self.rows.last()) {
            Some((first, last)) if first > last.number => {
                Err(Error::new(format!("it ends at {}, so it cannot be read from {first}", self.place(last.number))))
            }
            _ => Ok(()),
        }
    }
}

impl LeftOut {
    pub fn row(row: usize, cause: impl Into<String>) -> Self {
        Self { row, column: None, cause: Error::new(cause.into()) }
    }
}
