//! Keeps an answer from being read off a link at a glance. This is not encryption.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use serde_json::Value;

use crate::engine::json::Object;
use crate::engine::{Chance, Error, Stream};

/// Scrambles the options behind a checksum. The checksum keys the mask, so that similar words look different, and it
/// detects damage, which could otherwise turn the answer into another word.
pub fn write(options: Object) -> String {
    let mut json = Value::from(options).to_string().into_bytes();
    let sum = checksum(&json);
    mask(&mut json, sum);
    URL_SAFE_NO_PAD.encode([&sum.to_be_bytes(), json.as_slice()].concat())
}

pub fn read(text: &str) -> Result<Object, Error> {
    let read = || {
        let mut bytes = URL_SAFE_NO_PAD.decode(text).ok()?;
        let (sum, json) = bytes.split_first_chunk_mut()?;
        let sum = u32::from_be_bytes(*sum);
        mask(json, sum);
        match serde_json::from_str(str::from_utf8(json).ok()?) {
            Ok(Value::Object(options)) if checksum(json) == sum => Some(options),
            _ => None,
        }
    };
    read().ok_or_else(|| Error::new("\"hidden\" is damaged; the link may be cut short"))
}

fn mask(bytes: &mut [u8], key: u32) {
    let mut stream = Stream::for_environment(key.into(), 0);
    for byte in bytes {
        *byte ^= stream.below(256) as u8;
    }
}

/// 32-bit FNV-1a.
fn checksum(bytes: &[u8]) -> u32 {
    bytes.iter().fold(0x811c_9dc5, |sum, &byte| (sum ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}
