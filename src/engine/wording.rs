//! Small pieces of English, and numbers as people read them.

const EXCERPT_CHARS: usize = 48;

/// The start of someone's text, short and on one line, so that a message stays readable.
pub fn excerpt(text: &str) -> String {
    let mut chars = text.chars().map(|c| match c {
        '\t' => '⇥',
        '\n' | '\r' => '↵',
        _ if c.is_control() => '\u{fffd}',
        _ => c,
    });
    let mut start: String = chars.by_ref().take(EXCERPT_CHARS).collect();
    if chars.next().is_some() {
        start.push('…');
    }
    start
}

pub fn quoted(text: &str) -> String {
    format!("\"{}\"", excerpt(text))
}

/// One character for a message. One that cannot be seen is named.
pub fn character_name(c: char) -> String {
    match c {
        ' ' => "a space".into(),
        '\t' => "a tab".into(),
        '\n' | '\r' => "a line break".into(),
        _ if c.is_control() || c.is_whitespace() => format!("the invisible character U+{:04X}", u32::from(c)),
        _ => format!("\"{c}\""),
    }
}

pub fn listed<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    names.into_iter().collect::<Vec<_>>().join(", ")
}

/// `1 step`, `2 steps`.
pub fn counted(count: usize, noun: &str) -> String {
    amount(&with_commas(count as u64), noun)
}

/// As [`counted`], for a figure that is already written: `1 point`, `0.5 points`.
pub fn amount(figure: &str, noun: &str) -> String {
    format!("{figure} {noun}{}", if figure.trim_start_matches('-') == "1" { "" } else { "s" })
}

/// To at most this many decimals, without trailing zeros or a sign on zero.
pub fn decimal(value: f64, places: usize) -> String {
    let text = format!("{value:.places$}");
    let text = if places > 0 { text.trim_end_matches('0').trim_end_matches('.') } else { &text };
    if text == "-0" { "0" } else { text }.to_owned()
}

/// To this many decimals, or to three digits if it is too small for that.
pub fn legible(value: f64, places: usize) -> String {
    // Formatting to a precision would add much to the page's first load, so the small build never does it.
    if cfg!(feature = "full") && value != 0.0 && !(1e-6..1e15).contains(&value.abs()) {
        return format!("{value:.2e}");
    }
    let mut scale = 1.0;
    for place in 0..15 {
        let digits = value.abs() * scale;
        // Beyond 15 digits, scaling would change the number.
        if (place < places || digits < 100.0) && digits < 1e14 {
            scale *= 10.0;
        }
    }
    ((value * scale).round() / scale + 0.0).to_string()
}

/// A reward, a return or a metric of an episode, as Play writes them all.
pub fn figure(value: f64) -> String {
    legible(value, 4)
}

/// `1,000,000`.
pub fn with_commas(count: u64) -> String {
    match count {
        0..1000 => count.to_string(),
        _ => format!("{},{:03}", with_commas(count / 1000), count % 1000),
    }
}

#[cfg(test)]
#[test]
fn numbers_are_written_for_people() {
    assert_eq!(
        [decimal(0.30004, 3), decimal(-0.0001, 2), decimal(100.0, 2), decimal(100.0, 0)],
        ["0.3", "0", "100", "100"]
    );
    assert!(
        (0..1000).map(|more| 123_456_789_012_345_u64 + more).all(|whole| figure(whole as f64) == whole.to_string())
    );
    assert_eq!(
        [0.1 + 0.2, 2.0 / 3.0, -0.000012345, 1234.5, 0.0, 3e-12, 1e300].map(|value| legible(value, 4)),
        ["0.3", "0.6667", "-0.0000123", "1234.5", "0", "3.00e-12", "1.00e300"]
    );
    assert_eq!([with_commas(999), with_commas(1_002_030)], ["999", "1,002,030"]);
}
