use serde_json::Value;

use super::{Row, Sheet, plain_name};
use crate::engine::json::{json_fault, plain_text};
use crate::engine::{Error, ErrorKind, quoted, with_commas};

/// Entries with different keys would otherwise make a table far larger than their file.
const MOST_CELLS: usize = 5_000_000;
const MOST_KEYS: usize = 200;

/// One JSON value, or one after another as in JSON Lines.
pub fn json_documents(text: &str) -> Result<Vec<Value>, Error> {
    let documents = serde_json::Deserializer::from_str(text).into_iter().collect::<Result<_, _>>();
    documents.map_err(|error| json_fault(&error, text).at(&format!("line {}", error.line())))
}

/// JSON objects as rows, numbered from 1, with their keys as the headings.
pub fn json_sheet(entries: &[Value]) -> Result<Sheet, Error> {
    let (mut sheet, mut keys, mut names) = (Sheet::default(), Row::default(), Vec::new());
    for (number, entry) in (1..).zip(entries) {
        let not_object = || Error::new(format!("entry {number} is not a JSON object"));
        let mut cells: Vec<Option<String>> = Vec::new();
        for (key, value) in entry.as_object().ok_or_else(not_object)? {
            let name = plain_name(key);
            let column = names.iter().position(|known| *known == name).unwrap_or_else(|| {
                names.push(name);
                keys.cells.push(key.clone());
                names.len() - 1
            });
            if names.len() > MOST_KEYS || names.len() * entries.len() > MOST_CELLS {
                let limits = format!("{MOST_KEYS} keys and {} values", with_commas(MOST_CELLS as u64));
                return Err(Error::of(
                    ErrorKind::TooLarge,
                    format!("its entries have too many keys; the limits are {limits}"),
                ));
            }
            cells.resize(cells.len().max(column + 1), None);
            if cells[column].replace(if value.is_null() { String::new() } else { plain_text(value) }).is_some() {
                return Err(Error::new(format!("entry {number} has the key {} twice", quoted(key))));
            }
            sheet.nested.extend((value.is_array() || value.is_object()).then_some((number, column)));
        }
        sheet.rows.extend(Row::new(number, cells.iter().map(|cell| cell.as_deref().unwrap_or_default())));
    }
    sheet.nested.sort_unstable();
    Ok(Sheet { keys: Some(keys), unit: "entry", ..sheet })
}
