//! Tells what a file holds by the keys of its first JSON object, even if the file is damaged or cut short.

use std::fmt;

use serde::de::{DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};

/// Several lines are tried, so that a damaged first line does not hide the file's kind.
const MOST_TRIED_LINES: usize = 20;
const MOST_KEYS: usize = 30;

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum FileKind {
    Records,
    Results,
    Agent,
    Lesson,
    /// JSON that is none of those, and so may be a list.
    OtherJson,
    Unknown,
}

impl FileKind {
    pub fn of(text: &str) -> Self {
        let text = text.trim_start();
        let later_lines = text.match_indices(['\n', '\r']).map(|(end, _)| &text[end + 1..]);
        let starts =
            [text].into_iter().chain(later_lines.filter(|rest| rest.starts_with(['{', '['])).take(MOST_TRIED_LINES));
        let other = if text.starts_with(['{', '[', '`']) { Self::OtherJson } else { Self::Unknown };
        starts.map(Self::of_first).find(|kind| *kind != Self::Unknown).unwrap_or(other)
    }

    fn of_first(text: &str) -> Self {
        let mut keys = Vec::new();
        // A parse error is ignored, since the keys before it are enough to go on.
        let _ = Keys(&mut keys).deserialize(&mut serde_json::Deserializer::from_str(text));
        let has = |key: &str| keys.iter().any(|own| own == key);
        if keys.len() > MOST_KEYS {
            // A dictionary of words, each with its count, has these keys too.
            Self::Unknown
        } else if has("record") && has("conversation") {
            Self::Results
        } else if has("kind") && (has("format") || has("knowledge")) {
            Self::Agent
        } else if has("title") && (has("format") || has("steps")) && keys.len() <= 4 {
            Self::Lesson
        } else if has("env") || (has("seed") && has("actions")) {
            Self::Records
        } else {
            Self::Unknown
        }
    }
}

/// Collects the keys of an object, or of the first object in a list, and skips their values.
struct Keys<'a>(&'a mut Vec<String>);

impl<'de> DeserializeSeed<'de> for Keys<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Keys<'_> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an object or a list")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Result<(), A::Error> {
        while let Some(key) = members.next_key()? {
            self.0.push(key);
            members.next_value::<IgnoredAny>()?;
        }
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        items.next_element_seed(self).map(drop)
    }
}

#[cfg(test)]
#[test]
fn a_file_is_known_by_its_own_keys_and_not_by_words_inside_it() {
    let results = include_str!("../../tests/fixtures/format-1/results.jsonl");
    for (text, kind) in [
        (results, FileKind::Results),
        (&format!("{{\"format\":1,\"exam\n{results}"), FileKind::Results),
        (include_str!("../../tests/fixtures/format-1/grid.agent.json"), FileKind::Agent),
        (
            r#"[{"env":"echo","actions":[{"arguments":{"record":1,"conversation":2,"kind":"agent"}}]}]"#,
            FileKind::Records,
        ),
        (r#"{"items":[{"question":"Why?"}]}"#, FileKind::OtherJson),
        (r#"{"question":"env","ai_response":"knowledge"}"#, FileKind::OtherJson),
        ("\"env\"\n\"kind\"\n", FileKind::Unknown),
    ] {
        assert_eq!(FileKind::of(text), kind, "{text}");
    }
}
