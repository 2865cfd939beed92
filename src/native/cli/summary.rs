//! What a command found, for a terminal and for a notebook.

use serde::Serialize;
use serde_json::Value;

use crate::lab::eval::Cell;
use crate::record::Record;

#[derive(Serialize)]
#[serde(untagged)]
pub enum Paragraph {
    Text(String),
    /// Its first row has the headings.
    Table(Vec<Vec<Cell>>),
}

/// All that the Python package shows of a run.
#[derive(Default)]
pub struct Summary {
    /// What `--json` prints.
    pub figures: Value,
    pub paragraphs: Vec<Paragraph>,
    /// The episodes that are worth a look, each with the names that it is asked for by.
    pub episodes: Vec<([String; 2], Record)>,
}

/// Empty paragraphs are left out.
pub fn as_text(paragraphs: &[Paragraph]) -> String {
    let text = |paragraph: &Paragraph| match paragraph {
        Paragraph::Text(text) => text.trim_end().to_owned(),
        Paragraph::Table(rows) => aligned(rows.clone()).trim_end().to_owned(),
    };
    paragraphs.iter().map(text).filter(|text| !text.is_empty()).collect::<Vec<_>>().join("\n\n") + "\n"
}

/// A line for each row, with its cells in columns.
pub fn aligned(rows: Vec<Vec<Cell>>) -> String {
    let cell = |(figure, note): Cell| if note.is_empty() { figure } else { format!("{figure} ({note})") };
    let table: Vec<Vec<String>> = rows.into_iter().map(|row| row.into_iter().map(cell).collect()).collect();
    let width = |column: usize| table.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let line = |row: &Vec<String>| {
        let cells: Vec<String> =
            row.iter().enumerate().map(|(column, cell)| format!("{cell:0$}", width(column))).collect();
        format!("{}\n", cells.join("   ").trim_end())
    };
    table.iter().map(line).collect()
}
