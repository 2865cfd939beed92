//! A model's episode without an endpoint, for the tests and the fuzzer.

use super::{Chat, Settings};
use crate::record::Record;

pub fn chat(record: Record) -> Chat {
    Chat::start(record, Settings { accept_text_moves: true, ..Settings::default() }).expect("the record can be played")
}
