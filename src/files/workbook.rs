//! Turns an Excel workbook into CSV, so that the readers of lists see only text. calamine reads the workbook.

use std::io::Cursor;

use calamine::{Data, Reader, SheetVisible, Xlsx};

use crate::engine::{Error, quoted};
use crate::files::documents::{MAX_RECORD_BYTES, check_size};
use crate::files::text::{self, Decoded};

const ZIP_SIGNATURE: &[u8] = b"PK\x03\x04";
const MOST_UNPACKED_BYTES: usize = 200_000_000;

pub fn is_workbook(bytes: &[u8]) -> bool {
    bytes.starts_with(ZIP_SIGNATURE)
}

/// The text of a list's file, which may be a workbook.
pub fn list_text(bytes: &[u8]) -> Result<Decoded, Error> {
    if !is_workbook(bytes) {
        return text::decode(bytes);
    }
    let unpacked = zip::ZipArchive::new(Cursor::new(bytes)).map_err(unreadable)?.decompressed_size();
    check_size("the unpacked workbook", unpacked.unwrap_or(0).min(u64::MAX.into()) as u64, MOST_UNPACKED_BYTES)?;
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(unreadable)?;
    let visible = workbook.sheets_metadata().iter().filter(|sheet| sheet.visible == SheetVisible::Visible);
    let names: Vec<String> = visible.map(|sheet| sheet.name.clone()).collect();
    for name in &names {
        let text = sheet_as_csv(&mut workbook, name)?;
        if !text.is_empty() {
            let remark = format!("The sheet {} was read. To use another, move it to the front.", quoted(name));
            return Ok(Decoded { text, remark: (names.len() > 1).then_some(remark) });
        }
    }
    Err(Error::new("its sheets are empty"))
}

/// It goes cell by cell, since one stray cell far out would make the sheet's whole rectangle too large to hold.
fn sheet_as_csv(workbook: &mut Xlsx<Cursor<&[u8]>>, name: &str) -> Result<String, Error> {
    let mut cells = workbook.worksheet_cells_reader(name).map_err(unreadable)?;
    let (mut text, mut row, mut column) = (String::new(), 0, 0);
    while let Some(cell) = cells.next_cell().map_err(unreadable)? {
        let ((its_row, its_column), value) = (cell.get_position(), Data::from(cell.get_value().clone()).to_string());
        if value.is_empty() {
            continue;
        }
        check_size("its sheet", text.len() as u64 + u64::from(its_row) + u64::from(its_column), MAX_RECORD_BYTES)?;
        if its_row != row {
            text += &"\n".repeat(its_row.abs_diff(row) as usize);
            (row, column) = (its_row, 0);
        }
        text += &",".repeat(its_column.abs_diff(column) as usize);
        column = its_column;
        let needs_quotes = value.contains([',', ';', '|', '\t', '"', '\n', '\r']);
        text += &if needs_quotes { format!("\"{}\"", value.replace('"', "\"\"")) } else { value };
    }
    Ok(text)
}

fn unreadable(cause: impl ToString) -> Error {
    Error::new(format!("it cannot be read as an .xlsx workbook ({}); save it as .xlsx or as CSV", cause.to_string()))
}
