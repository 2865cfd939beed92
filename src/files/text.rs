//! Turns the bytes of users' files into text. chardetng names the encoding, and encoding_rs decodes it.

use std::io::Read;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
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

/// For records, where a guess could change an episode. Bytes that are not Unicode become U+FFFD.
pub fn unicode_reader(input: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().encoding(Some(UTF_8)).bom_override(true).strip_bom(true).build(input)
}

/// As [`unicode_reader`], for a whole file.
pub fn unicode(bytes: &[u8]) -> String {
    UTF_8.decode(bytes).0.into_owned()
}

/// For files that people write in editors and spreadsheets, which may be in Windows-1252 too.
pub fn decode(bytes: &[u8]) -> Result<Decoded, Error> {
    if OFFICE_SIGNATURES.iter().any(|signature| bytes.starts_with(signature)) {
        return Err(Error::new("it is a spreadsheet or a document, not text; save a list as .xlsx, CSV or plain text"));
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    let (text, encoding, _) = detector.guess(Some(WESTERN_DOMAIN), Utf8Detection::Allow).decode(bytes);
    // Other old encodings are too alike to tell apart in a short list.
    if ![UTF_8, UTF_16LE, UTF_16BE, WINDOWS_1252].contains(&encoding) {
        return Err(Error::new("it is in an old encoding, or is not text; save it as UTF-8"));
    }
    let remark = "The file is not UTF-8, so it was read as Windows-1252. Check the accents.";
    Ok(Decoded { text: text.into_owned(), remark: (encoding == WINDOWS_1252).then(|| remark.into()) })
}
