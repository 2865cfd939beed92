use super::Row;

/// Where two split a file equally well, the earlier is taken, since a comma is the most likely to be part of a cell.
pub const DELIMITERS: [u8; 4] = *b"\t;|,";
const SAMPLED_ROWS: usize = 200;

/// The rows that are not empty. `text` has been [`tidied`](super::tidied).
pub fn delimited_rows(text: &str, delimiter: u8) -> impl Iterator<Item = Row> {
    let reader =
        csv::ReaderBuilder::new().delimiter(delimiter).has_headers(false).flexible(true).from_reader(text.as_bytes());
    let rows = reader.into_records().flatten().scan(0, |number, record| {
        let start = record.position().map_or(0, |position| position.byte() as usize);
        *number += 1 + text.as_bytes()[start..].iter().take_while(|&&byte| byte == b'\n').count();
        Some(Row::new(*number, &record))
    });
    rows.flatten()
}

/// The delimiter that splits the most rows near the top, or `None` if the text has none.
pub fn likely_delimiter(text: &str) -> Option<u8> {
    // The wrong delimiter cuts a quoted cell in two, and leaves its closing quote behind.
    let is_cut = |cell: &String| cell.matches('"').count() % 2 == 1;
    let is_split = |row: &Row| row.cells.len() > 1 && !row.cells.iter().any(is_cut);
    let split_rows = |delimiter: &u8| delimited_rows(text, *delimiter).take(SAMPLED_ROWS).filter(is_split).count();
    DELIMITERS.into_iter().rev().filter(|&delimiter| text.contains(char::from(delimiter))).max_by_key(split_rows)
}
