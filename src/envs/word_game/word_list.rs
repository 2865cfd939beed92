//! Reads a word list as people save or paste it.

use std::collections::HashSet;

use super::lexicon::checked_spelling;
use crate::engine::{Error, quoted};
use crate::envs::list::{List, ListOption};

pub const WORD_LIST: ListOption = ListOption { name: "words", read };

const SEPARATORS: [char; 7] = [',', ';', '\t', '|', '，', '、', '،'];
/// Around an entry, these are the file's and not the word's: quotes, a JSON array's brackets, and invisible marks.
const WRAPPING: [char; 12] = ['"', '\'', '“', '”', '‘', '’', '[', ']', '\u{feff}', '\u{200b}', '\u{1a}', '\0'];

fn read(text: &str) -> Result<List, Error> {
    let text = text.replace("\r\n", "\n");
    let lines = (1..)
        .zip(text.split(['\n', '\r']))
        .filter(|(_, line)| line.split(SEPARATORS).any(|cell| !bare(cell).is_empty()));
    let lines: Vec<(usize, &str)> = lines.collect();
    // Elsewhere a space may be inside an entry, and "ice cream" should not become two words unnoticed.
    let is_spaced = matches!(lines[..], [(_, only)] if !only.contains(SEPARATORS));

    let (mut list, mut seen) = (List::default(), HashSet::new());
    for &(number, line) in &lines {
        let entries = line.split(|c: char| SEPARATORS.contains(&c) || (is_spaced && c.is_whitespace())).map(bare);
        let entries: Vec<&str> = entries.filter(|entry| !entry.is_empty()).collect();
        if seen.is_empty() && lines.len() > 1 && is_heading(&entries) {
            list.left_out.push((number, Error::new(format!("{} looks like a heading", quoted(line.trim())))));
            continue;
        }
        for entry in entries {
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

fn is_heading(entries: &[&str]) -> bool {
    matches!(entries, [only] if only.eq_ignore_ascii_case("word") || only.eq_ignore_ascii_case("words"))
}
