//! Finds the JSON objects in a file: one to a line, or spread over lines as editors and `jq` save JSON.

use std::collections::VecDeque;
use std::iter::{self, Fuse};
use std::mem;

use serde_json::Value;

use crate::engine::json::json_fault;
use crate::engine::{Error, ErrorKind};

/// The limit on one record, and on a file opened in the page.
pub const MAX_RECORD_BYTES: usize = 16_000_000;
const FENCE: &str = "```";

/// Yields each object of up to `limit` bytes, or why it cannot be read, with the number of the line where it starts.
/// A damaged line does not affect the others.
pub fn documents(
    lines: impl Iterator<Item = String>,
    limit: usize,
) -> impl Iterator<Item = (usize, Result<Value, Error>)> {
    let mut reader = Reader { lines: (1..).zip(lines).fuse(), put_back: VecDeque::new(), limit };
    iter::from_fn(move || reader.next_document()).flat_map(|(number, document)| {
        let values = match document {
            Ok(Value::Array(values)) if values.first().is_some_and(Value::is_object) => {
                values.into_iter().map(Ok).collect()
            }
            other => vec![other],
        };
        values.into_iter().map(move |value| (number, value))
    })
}

/// `value` as one line of JSON, without a line end.
pub fn json_line(value: &impl serde::Serialize) -> String {
    // An unescaped U+FFFD would be read back as a sign of damage.
    serde_json::to_string(value).unwrap_or_default().replace('\u{fffd}', "\\ufffd")
}

/// Refuses a size over `limit`. `subject`, such as "the record", starts the error message.
pub fn check_size(subject: &str, bytes: u64, limit: usize) -> Result<(), Error> {
    if bytes > limit as u64 {
        Err(Error::of(ErrorKind::TooLarge, format!("{subject} is too large; the limit is {} MB", limit / 1_000_000)))
    } else {
        Ok(())
    }
}

type Line = (usize, String);

struct Reader<I> {
    lines: Fuse<I>,
    /// Lines that were read as the rest of a document, but turned out not to belong to it.
    put_back: VecDeque<Line>,
    limit: usize,
}

impl<I: Iterator<Item = Line>> Reader<I> {
    fn next_document(&mut self) -> Option<(usize, Result<Value, Error>)> {
        let limit = self.limit;
        let parse_json = |text: &str| parse_within(text, limit);
        let is_filled = |(_, line): &Line| !without_fence(trimmed(line)).is_empty();
        // Lines that were put back are parsed one by one, since joining them again could take quadratic time.
        if let Some((number, line)) = iter::from_fn(|| self.put_back.pop_front()).find(is_filled) {
            return Some((number, parse_json(&line)));
        }
        let (number, mut text) = self.lines.find(is_filled)?;
        // Reading on after a whole record would keep a program at the other end of a pipe waiting.
        let (mut depth, mut continuation) = (depth_change(&text), VecDeque::new());
        while depth > 0 && text.len() <= limit {
            let Some((number, line)) = self.lines.next() else { break };
            depth += depth_change(&line);
            text.extend(["\n", &line]);
            continuation.push_back((number, line));
        }

        let document = parse_json(&text);
        // Whole records among the lines show that this is JSON Lines with a line cut short.
        let is_record = |(_, line): &Line| line.contains("\"env\"") && parse_json(line).is_ok();
        if document.is_err() && continuation.iter().any(is_record) {
            self.put_back = continuation;
            return Some((number, parse_json(text.lines().next().unwrap_or_default())));
        }
        Some((number, document))
    }
}

/// Brackets opened less brackets closed.
fn depth_change(line: &str) -> i64 {
    let change = |byte| i64::from(matches!(byte, b'{' | b'[')) - i64::from(matches!(byte, b'}' | b']'));
    outside_strings(line.as_bytes()).map(change).sum()
}

/// The bytes of a JSON text that are not part of a string.
pub fn outside_strings(json: &[u8]) -> impl Iterator<Item = u8> {
    let (mut in_string, mut is_escaped) = (false, false);
    json.iter().copied().filter(move |&byte| {
        let was_escaped = mem::take(&mut is_escaped);
        match byte {
            _ if was_escaped => {}
            b'\\' => is_escaped = true,
            b'"' => in_string = !in_string,
            _ => return !in_string,
        }
        false
    })
}

/// Joining files leaves byte-order marks at the start of lines, and old tools end a file with Ctrl-Z.
fn trimmed(text: &str) -> &str {
    text.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}' || c == '\u{1a}')
}

pub fn parse_json(text: &str) -> Result<Value, Error> {
    parse_within(text, MAX_RECORD_BYTES)
}

fn parse_within(text: &str, limit: usize) -> Result<Value, Error> {
    check_size("the record", text.len() as u64, limit)?;
    let text = json_part(text);
    // Decoders put U+FFFD in place of bytes they cannot read, so the record would replay a different episode.
    if text.contains('\u{fffd}') {
        return Err(Error::of(ErrorKind::Malformed, "the text is damaged or in an old encoding; save it as UTF-8"));
    }
    serde_json::from_str(text).map_err(|error| json_fault(&error, text))
}

/// The slice of `text` that [`parse_json`] reads.
pub fn json_part(text: &str) -> &str {
    without_fence(trimmed(text))
}

/// Chat programs put JSON between lines of backticks.
fn without_fence(text: &str) -> &str {
    match text.strip_prefix(FENCE) {
        Some(rest) => rest.trim_start_matches(char::is_alphanumeric).trim_end_matches('`'),
        None => text,
    }
}
