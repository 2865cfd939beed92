//! A lesson's text may have `code` and **bold**. Any other use of those marks, as in 2**3, is plain text.

#[derive(Clone, Copy, PartialEq, Debug)]
pub struct Span<'a> {
    pub text: &'a str,
    pub is_code: bool,
    pub is_bold: bool,
}

const BOLD: &str = "**";

pub fn spans(text: &str) -> Vec<Span<'_>> {
    let (mut spans, mut start, mut bold_until) = (Vec::new(), 0, None);
    let mut add = |text, is_code, is_bold| spans.push(Span { text, is_code, is_bold });
    let marks = marks(text);
    for (position, &(at, code)) in marks.iter().enumerate() {
        let is_bold = bold_until.is_some();
        if code.is_none() && bold_until.take_if(|end| *end == at).is_none() {
            let later = marks[position + 1..].iter().filter(|(_, code)| code.is_none());
            let end = later.map(|(end, _)| *end).find(|&end| can_close(text, end));
            match end.filter(|&end| !is_bold && end > at + BOLD.len() && can_open(text, at)) {
                Some(end) => bold_until = Some(end),
                None => continue,
            }
        }
        add(&text[start..at], false, is_bold);
        add(code.unwrap_or_default(), true, is_bold);
        // Two backticks take as much room as one mark for bold.
        start = at + code.map_or(0, str::len) + BOLD.len();
    }
    add(&text[start..], false, false);
    spans.retain(|span| !span.text.is_empty());
    spans
}

/// Where each piece of code starts, with its text, and where each `**` outside code does.
fn marks(text: &str) -> Vec<(usize, Option<&str>)> {
    let (mut marks, mut at) = (Vec::new(), 0);
    while let Some(next) = text[at..].chars().next() {
        let code = text[at..].strip_prefix('`').and_then(|rest| rest.split_once('`')).map(|(code, _)| code);
        let code = code.filter(|code| !code.is_empty());
        if code.is_some() || text[at..].starts_with(BOLD) {
            marks.push((at, code));
            at += code.map_or(0, str::len) + BOLD.len();
        } else {
            at += next.len_utf8();
        }
    }
    marks
}

fn can_open(text: &str, at: usize) -> bool {
    !text[..at].ends_with(|c: char| c.is_ascii_alphanumeric() || c == ')')
        && !text[at + BOLD.len()..].starts_with(char::is_whitespace)
}

fn can_close(text: &str, at: usize) -> bool {
    !text[..at].ends_with(char::is_whitespace)
        && !text[at + BOLD.len()..].starts_with(|c: char| c.is_ascii_alphanumeric() || c == '(')
}
