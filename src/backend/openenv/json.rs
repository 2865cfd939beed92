//! Reads a message at a bounded cost.

use serde_json::Value;

use super::{Code, Fault};
use crate::engine::json::{Object, shown};
use crate::files::documents::outside_strings;

/// A parsed value takes up to forty times the bytes of its text, so size alone is too loose a bound.
const MOST_VALUES: usize = 1_000_000;

/// Parses a message, which must be a JSON object. serde_json itself limits the depth to 128.
pub fn parse_object(bytes: &[u8]) -> Result<Object, Fault> {
    let refusal = |message: String| Fault::new(Code::InvalidJson, message);
    let openers = || outside_strings(bytes).filter(|byte| matches!(byte, b',' | b'[' | b'{'));
    if bytes.len() > MOST_VALUES && openers().nth(MOST_VALUES).is_some() {
        return Err(refusal(format!("the message holds too many values; the limit is {MOST_VALUES}")));
    }
    // Windows tools put a byte-order mark before a body that is sent from a file.
    match serde_json::from_slice(bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes)) {
        Ok(Value::Object(members)) => Ok(members),
        Ok(other) => Err(refusal(format!("the message must be a JSON object, not {}", shown(&other)))),
        Err(error) => Err(refusal(format!("the message is not valid JSON: {error}"))),
    }
}
