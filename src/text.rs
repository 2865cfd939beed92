//! Turns the bytes of users' files into text. encoding_rs does the decoding, and follows a byte-order mark.

use std::io::Read;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::engine::Error;

/// chardetng favours the encoding that is usual for a domain. Any western one makes short western lists come out right.
const WESTERN_DOMAIN: &[u8] = b"fr";
const OFFICE_SIGNATURES: [&[u8]; 2] = [b"PK\x03\x04", b"\xd0\xcf\x11\xe0"];

pub struct Decoded {
    pub text: String,
    /// What to tell the user if something was a guess, such as the encoding.
    pub remark: Option<String>,
}

/// Reads `input` as UTF-8. A file without a byte-order mark is taken to be in `unmarked`.
fn reader_from(input: impl Read, unmarked: &'static Encoding) -> impl Read {
    DecodeReaderBytesBuilder::new().encoding(Some(unmarked)).bom_override(true).strip_bom(true).build(input)
}

/// For records, where a guess could change an episode. Bytes that are not Unicode become U+FFFD.
pub fn unicode_reader(input: impl Read) -> impl Read {
    reader_from(input, UTF_8)
}

/// As [`unicode_reader`], for a whole file.
pub fn unicode(bytes: &[u8]) -> String {
    text_from(bytes, UTF_8)
}

/// For files that people write in editors and spreadsheets, which may be in Windows-1252 too.
pub fn decode(bytes: &[u8]) -> Result<Decoded, Error> {
    if OFFICE_SIGNATURES.iter().any(|signature| bytes.starts_with(signature)) {
        return Err(Error::new("it is a spreadsheet or a document, not text; save a list as .xlsx, CSV or plain text"));
    }
    let encoding =
        Encoding::for_bom(bytes).map(|(marked, _)| marked).or(unmarked_utf_16(bytes)).unwrap_or_else(|| guess(bytes));
    // Other old encodings are too alike to tell apart in a short list.
    if ![UTF_8, UTF_16LE, UTF_16BE, WINDOWS_1252].contains(&encoding) {
        return Err(Error::new("it is in an old encoding, or is not text; save it as UTF-8"));
    }
    let remark = "The file is not UTF-8, so it was read as Windows-1252. Check the accents.";
    Ok(Decoded { text: text_from(bytes, encoding), remark: (encoding == WINDOWS_1252).then(|| remark.into()) })
}

fn guess(bytes: &[u8]) -> &'static Encoding {
    // chardetng would say the same, but only after trying every other encoding on the whole file.
    if Encoding::utf8_valid_up_to(bytes) == bytes.len() {
        return UTF_8;
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    detector.guess(Some(WESTERN_DOMAIN), Utf8Detection::Deny)
}

fn text_from(bytes: &[u8], unmarked: &'static Encoding) -> String {
    std::io::read_to_string(reader_from(bytes, unmarked)).unwrap_or_default()
}

/// Such files must keep opening, and chardetng never guesses UTF-16. It shows in the zero half of every line end.
fn unmarked_utf_16(bytes: &[u8]) -> Option<&'static Encoding> {
    let (units, rest) = bytes.as_chunks::<2>();
    let has_bare_line_end = units.iter().any(|unit| unit.contains(&b'\n') && !unit.contains(&0));
    let zero = bytes.iter().position(|&byte| byte == 0).filter(|_| rest.is_empty() && !has_bare_line_end)?;
    Some(if zero % 2 == 1 { UTF_16LE } else { UTF_16BE })
}
