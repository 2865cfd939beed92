//! Reads a word list as people save or paste it.

use std::collections::HashSet;

use super::lexicon::checked_spelling;
use crate::backend::list::{List, ListOption};
use crate::engine::{Error, quoted};
use crate::json::plain_text;

pub const WORD_LIST: ListOption = ListOption {
    name: "words",
    help: "Type or paste it, one to a line or between commas. Or open a text or CSV file.",
    json_key: None,
    read,
    caption: plain_text,
};

const SEPARATORS: [char; 7] = [',', ';', '\t', '|', '，', '、', '،'];
/// Characters trimmed from around an entry: quotes, a JSON array's brackets, and invisible marks.
const WRAPPING: [char; 12] = ['"', '\'', '“', '”', '‘', '’', '[', ']', '\u{feff}', '\u{200b}', '\u{1a}', '\0'];

fn read(text: &str) -> Result<List, Error> {
    let text = text.replace("\r\n", "\n");
    let lines = (1..)
        .zip(text.split(['\n', '\r']))
        .filter(|(_, line)| line.split(SEPARATORS).any(|cell| !bare(cell).is_empty()));
    let lines: Vec<(usize, &str)> = lines.collect();
    // Spaces separate words only in a single line without other separators, so that "ice cream" is not split unnoticed.
    let is_spaced = matches!(lines[..], [(_, only)] if !only.contains(SEPARATORS));

    let cells =
        |line| str::split(line, move |c: char| SEPARATORS.contains(&c) || (is_spaced && c.is_whitespace())).map(bare);

    let (mut list, mut seen) = (List::default(), HashSet::new());
    let column = word_column(&lines.iter().map(|&(_, line)| cells(line).collect()).collect::<Vec<_>>());
    if column.is_some() {
        let (number, line) = lines[0];
        list.left_out.push((number, Error::new(format!("{} looks like a heading", quoted(line.trim())))));
    }
    for &(number, line) in &lines[usize::from(column.is_some())..] {
        let entries = cells(line).skip(column.unwrap_or(0)).take(column.map_or(usize::MAX, |_| 1));
        for entry in entries.filter(|entry| !entry.is_empty()) {
            match checked_spelling(entry) {
                Ok(spelling) if seen.insert(spelling.clone()) => list.entries.push(spelling.into()),
                Ok(_) => list.repeat_count += 1,
                Err(error) => list.left_out.push((number, error)),
            }
        }
    }
    match (list.entries.first(), list.left_out.first()) {
        (Some(_), _) => Ok(list),
        (None, Some((line, error))) => {
            Err(error.clone().at(&format!("it has no word that can be played. Line {line}")))
        }
        (None, None) => Err(Error::new("it has no words")),
    }
}

fn bare(entry: &str) -> &str {
    entry.trim_matches(|c: char| c.is_whitespace() || WRAPPING.contains(&c))
}

/// The column headed "word" or "words", if the rows are a table that has one.
fn word_column(rows: &[Vec<&str>]) -> Option<usize> {
    let [heading, body @ ..] = rows else { return None };
    let column =
        heading.iter().position(|cell| cell.eq_ignore_ascii_case("word") || cell.eq_ignore_ascii_case("words"));
    column.filter(|_| !body.is_empty() && body.iter().all(|row| row.len() == heading.len()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::decode;

    fn opened(bytes: &[u8]) -> Result<List, Error> {
        read(&decode(bytes)?.text)
    }

    #[test]
    fn lists_as_people_save_them_read_as_the_clean_one() {
        let clean = "apple\nété\nœuf\n";
        let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect::<Vec<_>>();
        let texts = [
            clean,
            "\u{feff}Apple\r\n\r\nÉTÉ\r\nŒuf",
            "apple\rété\rœuf\r\u{1a}",
            "apple, été,œuf,,\n",
            "\"apple\";\"été\"\n;\n\"œuf\";\"APPLE\"",
            " apple\te\u{301}te\u{301}\u{a0}\tœuf",
            "apple été  œuf\n\n",
            "apple\0\nété\nœuf\n",
            "[\n  \"apple\",\n  \"été\",\n  \"œuf\"\n]",
        ];
        let encoded = [
            utf16(&format!("\u{feff}{clean}"), u16::to_le_bytes),
            utf16(&format!("\u{feff}{clean}"), u16::to_be_bytes),
            utf16(clean, u16::to_le_bytes),
            utf16(clean, u16::to_be_bytes),
            b"apple\r\n\xe9t\xe9\r\n\x9cuf\r\n".into(),
        ];
        for bytes in texts.map(Vec::from).into_iter().chain(encoded) {
            let list = opened(&bytes).unwrap();
            assert_eq!(
                (list.entries, list.left_out),
                (vec!["apple".into(), "été".into(), "œuf".into()], vec![]),
                "{bytes:?}"
            );
        }
    }

    #[test]
    fn what_cannot_be_played_is_listed_with_its_line() {
        let list = read("Word\r\n\r\napple\r\nice cream\r\nr2d2\r\npear\r\nApple").unwrap();
        assert_eq!((list.entries, list.repeat_count), (vec!["apple".into(), "pear".into()], 1));
        let faults: Vec<String> = list.left_out.iter().map(|(line, error)| format!("{line} {error}")).collect();
        assert_eq!(
            faults,
            [
                r#"1 "Word" looks like a heading"#,
                r#"4 "ice cream" has a space, which is not a letter"#,
                r#"5 "r2d2" has "2", which is not a letter"#,
            ]
        );
    }

    #[test]
    fn a_table_gives_only_its_column_of_words() {
        assert_eq!(read("rank;Word;note\n1;apple;red\n2;pear;").unwrap().entries, ["apple", "pear"]);
    }

    #[test]
    fn what_is_no_list_is_refused() {
        let refusal = |bytes| opened(bytes).unwrap_err().to_string();
        assert_eq!(refusal(b" ,\n"), "it has no words");
        assert!(refusal(b"\n12\n34").contains("Line 2"));
        assert!(refusal(b"PK\x03\x04word").contains("spreadsheet"));
        // Windows-1251, which would read as accented Latin letters.
        assert!(refusal(b"\xe0\xe3\xe5\xed\xf2\n").contains("old encoding"));
    }
}
