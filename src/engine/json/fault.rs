use crate::engine::{Error, ErrorKind, excerpt};

/// Says what is wrong with `text`. The parser's line number is left out, since `text` may be part of a file.
pub fn json_fault(error: &serde_json::Error, text: &str) -> Error {
    if error.is_eof() {
        return Error::of(ErrorKind::Malformed, "the JSON is cut short");
    }
    let full = error.to_string();
    let line = text.lines().nth(error.line().saturating_sub(1)).unwrap_or_default();
    let cause = match full.split(" at line ").next().unwrap_or_default() {
        cause if !cause.starts_with("control character") => cause,
        _ if error.column() == 0 => "a line break between quotes must be written as \\n",
        _ if line.as_bytes().get(error.column() - 1) == Some(&b'\t') => "a tab between quotes must be written as \\t",
        _ => "there is an invisible control character between quotes",
    };
    let near = &line[line.floor_char_boundary(error.column().saturating_sub(16))..];
    Error::of(ErrorKind::Malformed, format!("this is not valid JSON ({cause}) near `{}`", excerpt(near.trim())))
}
