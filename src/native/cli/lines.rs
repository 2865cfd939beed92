//! Reads text line by line in bounded memory, with any line ends and any Unicode encoding that a byte-order mark names.

use std::io::{self, BufRead, BufReader, Read};

use crate::files::text::unicode_reader;

pub struct Lines<'a> {
    reader: BufReader<Box<dyn Read + 'a>>,
    /// A line longer than this is cut just past it, so that the caller can tell.
    limit: usize,
    /// Whether the rest of a line that was cut still has to be skipped.
    must_skip_line: bool,
    after_carriage_return: bool,
}

impl<'a> Lines<'a> {
    pub fn new(input: impl Read + 'a, limit: usize) -> Self {
        let reader = BufReader::new(Box::new(unicode_reader(input)) as _);
        Self { reader, limit, must_skip_line: false, after_carriage_return: false }
    }

    /// The next line, or `None` at the end. Bytes that are not text become U+FFFD.
    pub fn next_line(&mut self) -> io::Result<Option<String>> {
        let mut line = Vec::new();
        loop {
            let buffer = self.reader.fill_buf()?;
            if buffer.is_empty() {
                return Ok((!line.is_empty()).then(|| String::from_utf8_lossy(&line).into_owned()));
            }
            let end = buffer.iter().position(|byte| matches!(byte, b'\n' | b'\r'));
            let length = end.unwrap_or(buffer.len());
            let ends_nothing_new = self.must_skip_line || (self.after_carriage_return && buffer[0] == b'\n');
            if !ends_nothing_new {
                line.extend_from_slice(&buffer[..length]);
            }
            self.after_carriage_return = buffer.get(length) == Some(&b'\r');
            self.reader.consume(length + usize::from(end.is_some()));

            let is_cut = line.len() > self.limit;
            self.must_skip_line = end.is_none() && (self.must_skip_line || is_cut);
            if is_cut || (end.is_some() && !ends_nothing_new) {
                return Ok(Some(String::from_utf8_lossy(&line).into_owned()));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lines(input: impl Read, limit: usize) -> Vec<String> {
        let mut lines = Lines::new(input, limit);
        std::iter::from_fn(|| lines.next_line().unwrap()).collect()
    }

    #[test]
    fn every_line_end_counts_once() {
        assert_eq!(lines(&b"a\r\nb\rc\n\nd"[..], 100), ["a", "b", "c", "", "d"]);
        assert_eq!(lines(b"abcd\r".chain(&b"\nb\r\n"[..]), 100), ["abcd", "b"]);
    }

    #[test]
    fn an_overlong_line_is_cut_and_the_next_is_whole() {
        let read = lines(io::repeat(b'x').take(100_000).chain(&b"\nnext"[..]), 10);
        assert_eq!(read.len(), 2);
        assert!((11..20_000).contains(&read[0].len()));
        assert_eq!(read[1], "next");
    }
}
