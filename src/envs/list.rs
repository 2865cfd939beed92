//! A list that users bring in a file or paste, such as the word game's words.

use serde_json::Value;

use crate::engine::Error;

#[derive(Clone, Copy)]
pub struct ListOption {
    /// The option that takes the list.
    pub name: &'static str,
    pub help: &'static str,
    /// Text that tells a JSON file of this list from a file of records.
    pub json_key: Option<&'static str>,
    pub read: fn(&str) -> Result<List, Error>,
    /// What to show of an entry.
    pub caption: fn(&Value) -> String,
}

#[derive(Clone, Default, PartialEq, Debug)]
pub struct List {
    pub entries: Vec<Value>,
    pub repeat_count: usize,
    /// The entries that cannot be played: a line's number, and why.
    pub left_out: Vec<(usize, Error)>,
}

/// The text of a file, and a remark if its encoding had to be guessed.
pub fn decode(bytes: &[u8]) -> Result<(String, Option<&'static str>), Error> {
    let utf16 = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
        let units: Vec<u16> = bytes.as_chunks().0.iter().map(|&pair| unit(pair)).collect();
        Ok((String::from_utf16_lossy(&units), None))
    };
    match bytes {
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes),
        [b'P', b'K', 3, 4, ..] | [0xd0, 0xcf, 0x11, 0xe0, ..] => {
            Err(Error::new("it is a spreadsheet or a document, not text; save it as CSV or as plain text"))
        }
        _ => match (first_zero_of_utf16(bytes), str::from_utf8(bytes)) {
            (Some(zero), _) => utf16(bytes, if zero % 2 == 1 { u16::from_le_bytes } else { u16::from_be_bytes }),
            (None, Ok(text)) => Ok((text.into(), None)),
            (None, Err(_)) => western(bytes),
        },
    }
}

/// Without a mark, UTF-16 shows in the zero half of every line end.
fn first_zero_of_utf16(bytes: &[u8]) -> Option<usize> {
    let (units, rest) = bytes.as_chunks::<2>();
    let has_bare_line_end = units.iter().any(|unit| unit.contains(&b'\n') && !unit.contains(&0));
    bytes.iter().position(|&byte| byte == 0).filter(|_| rest.is_empty() && !has_bare_line_end)
}

/// Windows-1252, which Excel writes as "CSV" in western Europe and the Americas.
fn western(bytes: &[u8]) -> Result<(String, Option<&'static str>), Error> {
    const FROM_0X80: &str = "€\u{fffd}‚ƒ„…†‡ˆ‰Š‹Œ\u{fffd}Ž\u{fffd}\u{fffd}‘’“”•–—˜™š›œ\u{fffd}žŸ";
    // Mostly accents would mean another script, which would turn into letters that look playable.
    let count = |test: fn(&u8) -> bool| bytes.iter().filter(|byte| test(byte)).count();
    if count(|byte| !byte.is_ascii()) > 2 * count(u8::is_ascii_alphabetic) {
        return Err(Error::new("it is in an old encoding, or is not text; save it as UTF-8"));
    }
    let character = |&byte: &u8| {
        byte.checked_sub(0x80).and_then(|above| FROM_0X80.chars().nth(above.into())).unwrap_or(byte.into())
    };
    let remark = "The file is not UTF-8, so it was read as Windows-1252. Check the accents.";
    Ok((bytes.iter().map(character).collect(), Some(remark)))
}
