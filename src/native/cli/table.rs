//! Tables for a terminal.

use crate::lab::eval::Cell;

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
