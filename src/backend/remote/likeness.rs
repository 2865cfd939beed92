//! Compares what a server gave on two occasions, without the parts that no replay could repeat.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use serde_json::Value;

use crate::engine::counted;
use crate::engine::json::shown;

/// A field with one of these in its name tells the time, or names one occasion.
const PASSING_WORDS: [&str; 12] =
    ["time", "timestamp", "elapsed", "duration", "latency", "seconds", "ms", "ts", "at", "date", "uuid", "pid"];
const PASSING_IDS: [&str; 7] = ["episode", "session", "request", "run", "trace", "call", "instance"];
/// How much of a text is quoted before the place where it differs from another.
const LEADING_CHARS: usize = 16;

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
    let change = |one: String, other: String| Some(format!("{path} was {one} and then {other}"));
    match (one, other) {
        _ if one == other => None,
        (Value::Object(own), Value::Object(others)) => (own.keys().chain(others.keys()))
            .filter(|name| one[*name] != other[*name] && !is_passing(name))
            .find_map(|name| differing_part(&one[name], &other[name], &joined(path, name))),
        (Value::Array(own), Value::Array(others)) if own.len() == others.len() => (own.iter().zip(others).enumerate())
            .find_map(|(position, (own, other))| differing_part(own, other, &format!("{path}[{position}]"))),
        (Value::Array(own), Value::Array(others)) if shown(one) == shown(other) => {
            let list = |items: &[Value]| format!("a list of {}", counted(items.len(), "item"));
            change(list(own), list(others))
        }
        (Value::String(own), Value::String(others)) => {
            let (own_at, other_at) = first_difference(own, others)?;
            change(quoted_near(own, own_at), quoted_near(others, other_at))
        }
        _ => change(shown(one), shown(other)),
    }
}

/// A number that is the same for two observations unless they differ in more than ids and clocks.
pub fn task_of(first_observation: &Value) -> u64 {
    let mut hasher = DefaultHasher::new();
    hash_lasting(first_observation, &mut hasher);
    hasher.finish()
}

fn hash_lasting(value: &Value, hasher: &mut DefaultHasher) {
    match value {
        Value::Object(members) => {
            // An environment that repeats its seed has not made another task by that.
            let is_lasting =
                |(name, member): &(&String, &Value)| !member.is_null() && *name != "seed" && !is_passing(name);
            for (name, member) in members.iter().filter(is_lasting).collect::<BTreeMap<_, _>>() {
                name.hash(hasher);
                hash_lasting(member, hasher);
            }
        }
        Value::Array(items) => {
            items.len().hash(hasher);
            for item in items {
                hash_lasting(item, hasher);
            }
        }
        Value::String(text) => lasting_words(text).for_each(|(_, word)| word.hash(hasher)),
        other => other.hash(hasher),
    }
}

/// Where in each text, in bytes, its lasting words first differ from the other's.
fn first_difference(one: &str, other: &str) -> Option<(usize, usize)> {
    fn words_and_end(text: &str) -> impl Iterator<Item = (usize, Option<&str>)> {
        lasting_words(text).map(|(at, word)| (at, Some(word))).chain([(text.len(), None)])
    }
    let ((own_at, own), (other_at, others)) = words_and_end(one).zip(words_and_end(other)).find(|(a, b)| a.1 != b.1)?;
    let chars = own.unwrap_or_default().chars().zip(others.unwrap_or_default().chars());
    let alike: usize = chars.take_while(|(a, b)| a == b).map(|(c, _)| c.len_utf8()).sum();
    Some((own_at + alike, other_at + alike))
}

/// Prompts and boards often begin alike, so a quote of their start would not show the difference.
fn quoted_near(text: &str, at: usize) -> String {
    match text[..at].char_indices().nth_back(LEADING_CHARS - 1) {
        Some((start @ 1.., _)) => shown(&format!("…{}", &text[start..]).into()),
        _ => shown(&text.into()),
    }
}

fn is_passing(name: &str) -> bool {
    match words_of(name).as_slice() {
        [.., owner, last] if last == "id" => PASSING_IDS.contains(&owner.as_str()),
        words => words.iter().any(|word| PASSING_WORDS.contains(&word.as_str())),
    }
}

/// The words of a text and where they start, other than random ids and times such as `2026-01-31T09:00:00`.
fn lasting_words(text: &str) -> impl Iterator<Item = (usize, &str)> {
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
    let words = text.split([' ', '\n']).scan(0, |at, word| Some((std::mem::replace(at, *at + word.len() + 1), word)));
    words.filter(move |(_, word)| !is_id(word))
}
