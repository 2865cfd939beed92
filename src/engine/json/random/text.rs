//! Text for a field that nothing gives choices for, and for the gaps of a template.

use serde_json::Value;

use super::names::{has_any, words};
use super::pick;
use super::prose::is_name_character;
use super::slot::Slot;
use super::values::Drawing;
use crate::engine::Chance;
use crate::engine::json::{misfit, plain_text};

const USUAL_WORDS: [&str; 12] =
    ["up", "down", "left", "right", "yes", "no", "look", "hello", "1", "2", "crane", "print(1)"];
/// What fields with these names most often take.
const USUAL_CHOICES: [(&[&str], &[&str]); 3] = [
    (&["priority", "severity", "urgency", "risk"], &["low", "medium", "high"]),
    (&["decision", "verdict"], &["approve", "reject"]),
    (&["direction"], &["up", "down", "left", "right"]),
];
/// They say nothing, so that a grader has no reason to pay for them.
const FILLER_WORDS: [&str; 12] =
    ["this", "is", "some", "plain", "text", "about", "one", "thing", "and", "then", "another", "here"];
const SHORTEST_SENTENCE: usize = 30;
const LONGEST_TEXT: u64 = 1000;
const MOST_GAPS: usize = 12;

impl Drawing<'_, '_> {
    pub fn text(&mut self, slot: &Slot) -> String {
        let schema = slot.schema;
        let (least, most) =
            (schema["minLength"].as_u64().unwrap_or(0), schema["maxLength"].as_u64().unwrap_or(u64::MAX));
        let pattern = schema["pattern"].as_str().unwrap_or_default();
        let about = words(&format!("{} {}", slot.key, slot.description));
        let text = if !pattern.is_empty() || self.wants_letter(slot) {
            None
        } else if let Some((_, choices)) = USUAL_CHOICES.iter().find(|(names, _)| has_any(&slot.name.words, names))
            && self.happens(0.9)
        {
            Some(self.stream.choose(choices).to_owned())
        } else if has_any(&about, &["sql"]) && (!slot.takes_prose() || slot.name.is_about(&["query"])) {
            Some(format!("SELECT {}", self.stream.below(10)))
        } else if slot.takes_prose() && !(slot.is_main() && self.happens(0.5)) {
            Some(self.sentence(SHORTEST_SENTENCE.max(least.min(LONGEST_TEXT) as usize)))
        } else {
            pick(&USUAL_WORDS, self.stream).map(|word| word.to_string()).filter(|_| self.happens(0.7))
        };
        let fitting = text.filter(|text| (least..=most).contains(&(text.len() as u64)));
        fitting.unwrap_or_else(|| self.spelled(pattern, least.max(repeat_count(pattern)).max(1).min(most)))
    }

    fn wants_letter(&self, slot: &Slot) -> bool {
        let prose = format!("{} {}", slot.key, slot.description).to_lowercase();
        let names_one = prose.split([' ', '_', ',', '.']).any(|word| word == "letter" || word == "character");
        let mut texts = self.clues.observation.as_object().into_iter().flatten().filter_map(|(_, own)| own.as_str());
        names_one || (slot.key == "guess" && texts.any(|text| text.contains("__") || text.contains("_ _")))
    }

    fn sentence(&mut self, least: usize) -> String {
        let mut sentence = String::from("Well,");
        while sentence.len() < least {
            sentence.extend([" ", self.stream.choose(&FILLER_WORDS)]);
        }
        sentence + "."
    }

    fn spelled(&mut self, pattern: &str, length: u64) -> String {
        let alphabet = if pattern.contains("0-9") || pattern.contains("\\d") {
            b'0'..=b'9'
        } else if pattern.contains("A-Z") && !pattern.contains("a-z") {
            b'A'..=b'Z'
        } else {
            b'a'..=b'z'
        };
        let letter = |_| char::from(alphabet.start() + self.stream.below(alphabet.len() as u32) as u8);
        (0..length.min(LONGEST_TEXT)).map(letter).collect()
    }

    /// Fills the gaps of a template such as `take <item>` or `go {north|south}`. Any other value stays as it is.
    pub fn filled_in(&mut self, value: &Value, slot: &Slot) -> Value {
        let Some(mut rest) = value.as_str().filter(|text| text.contains(['<', '{'])) else { return value.clone() };
        let mut filled = String::new();
        for _ in 0..MOST_GAPS {
            let Some((before, gap, after)) = first_gap(rest) else { break };
            filled.extend([before, &self.gap(gap)]);
            rest = after;
        }
        filled += rest;
        // An example in JSON stands for its variants too.
        if filled.starts_with('{') && self.happens(0.5) {
            filled = filled.replace("true", "false");
        }
        Some(filled.into()).filter(|own| misfit(own, slot.schema, "").is_none()).unwrap_or_else(|| value.clone())
    }

    fn gap(&mut self, gap: &str) -> String {
        if gap.contains('|') {
            return self.stream.choose(&gap.split('|').collect::<Vec<_>>()).trim().into();
        }
        let slot = Slot::field(&Value::Null, gap);
        let plausible = self.clues.plausible_values(slot.owner, gap);
        pick(&plausible, self.stream).map_or_else(|| self.text(&slot), plain_text)
    }
}

/// The text before the first gap, the gap's name, and the text after it.
fn first_gap(text: &str) -> Option<(&str, &str, &str)> {
    text.match_indices(['<', '{']).find_map(|(start, mark)| {
        let inside = &text[start + 1..];
        let length = inside.find(|c| !is_name_character(c) && c != ' ' && c != '|')?;
        let after = inside[length..].strip_prefix(if mark == "<" { '>' } else { '}' })?;
        // In `<answer>…</answer>`, they are tags.
        let is_tag = text.contains(&format!("</{}>", &inside[..length]));
        (length > 0 && !is_tag).then_some((&text[..start], &inside[..length], after))
    })
}

/// The 5 of a pattern such as `^[a-z]{5}$`.
fn repeat_count(pattern: &str) -> u64 {
    pattern.split_once('{').and_then(|(_, rest)| rest.split([',', '}']).next()?.parse().ok()).unwrap_or(0)
}
