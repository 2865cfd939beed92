//! Text for a field that takes any. Its schema's prose and the observation are the only hints at what it means.

use serde_json::Value;

use super::pick;
use crate::engine::{Chance, Stream};

const USUAL_WORDS: [&str; 12] =
    ["up", "down", "left", "right", "yes", "no", "look", "hello", "1", "2", "crane", "print(1)"];
const LONGEST_TEXT: u64 = 1000;

pub fn random_text(schema: &Value, description: &str, name: &str, observation: &Value, stream: &mut Stream) -> String {
    let (least, most) = (schema["minLength"].as_u64().unwrap_or(0), schema["maxLength"].as_u64().unwrap_or(u64::MAX));
    let (prose, pattern) =
        (format!("{name} {description}").to_lowercase(), schema["pattern"].as_str().unwrap_or_default());
    let examples = schema["examples"].as_array().into_iter().flatten().filter_map(Value::as_str);
    let named: Vec<&str> = examples.chain(named_choices(description)).chain(alternatives_of(pattern)).collect();
    let has_blanks = observation
        .as_object()
        .into_iter()
        .flatten()
        .any(|(_, value)| value.as_str().is_some_and(|text| text.contains("__") || text.contains("_ _")));
    let wants_letter =
        most == 1 || prose.contains("letter") || prose.contains("character") || (name == "guess" && has_blanks);

    let alphabet = if pattern.contains("0-9") || pattern.contains("\\d") {
        b'0'..=b'9'
    } else if pattern.contains("A-Z") && !pattern.contains("a-z") {
        b'A'..=b'Z'
    } else {
        b'a'..=b'z'
    };
    let mut letters = |count: u64| -> String {
        (0..count.min(LONGEST_TEXT))
            .map(|_| char::from(alphabet.start() + stream.below(alphabet.len() as u32) as u8))
            .collect()
    };
    let spelled = letters(least.max(repeat_count(pattern)).max(1));
    let word = if !named.is_empty() && (!wants_letter || !pattern.is_empty()) && stream.below(10) > 0 {
        pick(&named, stream)
    } else if wants_letter || !pattern.is_empty() || stream.below(3) == 0 {
        None
    } else {
        pick(&USUAL_WORDS, stream)
    };
    // An example in JSON stands for its variants too.
    let word = word.map(|word| {
        if word.starts_with('{') && stream.below(2) == 0 { word.replace("true", "false") } else { word.to_string() }
    });
    word.filter(|word| (least..=most).contains(&(word.chars().count() as u64))).unwrap_or(spelled)
}

/// The choices that a description gives: JSON, words in quotes, or a list such as "one of: a, b or c".
pub fn named_choices(description: &str) -> Vec<&str> {
    if let Some(json) =
        description.find('{').zip(description.rfind('}')).and_then(|(start, end)| description.get(start..=end))
    {
        return vec![json];
    }
    let is_short = |text: &&str| (1..=30).contains(&text.len()) && text.trim() == *text;
    let in_quotes = |mark: char| {
        description.split(mark).skip(1).step_by(2).take(description.matches(mark).count() / 2).filter(is_short)
    };
    let quoted: Vec<&str> = ['"', '\'', '`'].into_iter().flat_map(in_quotes).collect();
    let list = description.rsplit([':', '(']).next().unwrap_or_default().trim_end_matches(['.', ')']);
    let parts =
        list.split([',', '|', '/']).flat_map(|part| part.split(" or ")).map(str::trim).filter(|part| !part.is_empty());
    let mut listed: Vec<&str> = parts.collect();
    // Without a colon or a bracket, the first has the sentence's beginning before it, and phrases are only prose.
    let most_words = if description.contains([':', '(']) && listed.len() > 2 { 3 } else { 1 };
    if let Some(first) = listed.first_mut()
        && first.split(' ').count() > most_words
    {
        *first = first.rsplit(' ').next().unwrap_or_default();
    }
    let is_list = listed.len() > 1 && listed.iter().all(|part| part.split(' ').count() <= most_words);
    if quoted.is_empty() && is_list { listed } else { quoted }
}

/// The words of a pattern such as `^(up|down)$`.
fn alternatives_of(pattern: &str) -> Vec<&str> {
    let words: Vec<&str> = pattern.trim_matches(['^', '$', '(', ')']).trim_start_matches("?:").split('|').collect();
    let is_word = |word: &&str| !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || c == '_');
    if words.iter().all(is_word) { words } else { Vec::new() }
}

/// The 5 of a pattern such as `^[a-z]{5}$`.
fn repeat_count(pattern: &str) -> u64 {
    pattern.split_once('{').and_then(|(_, rest)| rest.split([',', '}']).next()?.parse().ok()).unwrap_or(0)
}
