//! Compares what a server gave on two occasions, without the parts that no replay could repeat.

use serde_json::Value;

use crate::json::shown;

/// A field with one of these in its name tells the time, or names one occasion.
const PASSING_WORDS: [&str; 12] =
    ["time", "timestamp", "elapsed", "duration", "latency", "seconds", "ms", "ts", "at", "date", "uuid", "pid"];
const PASSING_IDS: [&str; 7] = ["episode", "session", "request", "run", "trace", "call", "instance"];

/// The words of a name such as `target_word`, `targetWord` or `metadata.debug`, in lower case.
pub fn words_of(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    for c in name.chars() {
        spaced.extend((c.is_uppercase() && spaced.ends_with(char::is_lowercase)).then_some(' '));
        spaced.push(c);
    }
    spaced.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
}

/// Each part of `value` that is not an object, with its path. A list counts as one part.
pub fn leaves<'a>(value: &'a Value, path: &str) -> Vec<(String, &'a Value)> {
    let Value::Object(members) = value else { return vec![(path.into(), value)] };
    members.iter().flat_map(|(name, member)| leaves(member, &joined(path, name))).collect()
}

fn joined(path: &str, name: &str) -> String {
    if path.is_empty() { name.into() } else { format!("{path}.{name}") }
}

/// The first part in which two results differ, in words. The state that is kept beside them is not compared.
pub fn difference(one: &Value, other: &Value) -> Option<String> {
    ["done", "reward", "observation"].into_iter().find_map(|key| differing_part(&one[key], &other[key], key))
}

/// As [`difference`], for any two values. `path` is what to call them.
pub fn differing_part(one: &Value, other: &Value, path: &str) -> Option<String> {
    match (one, other) {
        _ if one == other => None,
        (Value::Object(own), Value::Object(others)) => (own.keys().chain(others.keys()))
            .filter(|name| one[*name] != other[*name] && !is_passing(name))
            .find_map(|name| differing_part(&one[name], &other[name], &joined(path, name))),
        (Value::Array(own), Value::Array(others)) if own.len() == others.len() => (own.iter().zip(others).enumerate())
            .find_map(|(position, (own, other))| differing_part(own, other, &format!("{path}[{position}]"))),
        (Value::String(own), Value::String(others)) if lasting_words(own).eq(lasting_words(others)) => None,
        _ => Some(format!("{path} was {} and then {}", shown(one), shown(other))),
    }
}

fn is_passing(name: &str) -> bool {
    match words_of(name).as_slice() {
        [.., owner, last] if last == "id" => PASSING_IDS.contains(&owner.as_str()),
        words => words.iter().any(|word| PASSING_WORDS.contains(&word.as_str())),
    }
}

/// The words of a text, other than random ids and times such as `2026-01-31T09:00:00`.
fn lasting_words(text: &str) -> impl Iterator<Item = &str> {
    let is_id = |word: &str| {
        let digits = word.split(|c: char| !c.is_ascii_hexdigit() && !"-:T.".contains(c));
        digits.into_iter().any(|run| {
            run.len() >= 16
                && run.contains(|c: char| !c.is_ascii_digit() && c != '.')
                && run.bytes().filter(u8::is_ascii_digit).count() >= 4
                && !run.contains("..")
                && !run.contains("--")
        })
    };
    text.split([' ', '\n']).filter(move |word| !is_id(word))
}
