//! Turns an observation into numbers. A feature gets its place when it first comes up, so nothing need be known ahead.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::engine::json::{LEGAL_LISTS, count_numbers};
use crate::engine::{Error, Input, with_commas};

/// Features that come up after this many are left out.
pub const MOST_FEATURES: usize = 4096;
/// Words share this many features, so that they cannot crowd out the rest.
const WORD_FEATURES: u64 = 2048;
/// `metadata` is where answers leak, and the others say nothing of the position.
const LEFT_OUT: [&str; 9] =
    ["reward", "done", "truncated", "metadata", "seed", "episode_id", "session_id", "timestamp", "uuid"];
const LONGEST_TEXT: usize = 2000;
const LONGEST_CHOICE: usize = 24;
const LONGEST_PICTURE: usize = 400;
const MOST_NUMBERS: usize = 2000;
/// A whole number is also a choice, as a cell's number is, unless it is larger than this or one of very many.
const LARGEST_CHOICE: u64 = 1000;
const MOST_CHOICES_IN_A_GRID: usize = 256;
const MOST_DEVIATIONS: f64 = 5.0;
const MOST_NAMED_FIELDS: usize = 64;

#[derive(Clone, Default, PartialEq, Debug, Serialize, Deserialize)]
pub struct Features {
    /// Whether the whole observation is one feature, as a table wants it.
    is_whole: bool,
    /// By the hash of what each stands for. Agents' files depend on that hash.
    known: BTreeMap<u64, Feature>,
    /// Each field's name, and what it is taken as.
    pub fields: Vec<(String, String)>,
}

/// Its row, and for a number the count, the mean and the sum of squared deviations of its values so far.
#[derive(Clone, Copy, PartialEq, Debug, Serialize, Deserialize)]
struct Feature(u32, f64, f64, f64);

#[derive(Clone, Copy)]
enum Reading {
    /// It is there, with this weight.
    On(f32),
    Number(f64),
}

impl Features {
    pub fn new(is_whole: bool) -> Self {
        Self { is_whole, ..Self::default() }
    }

    /// Row 0 is always on, and so is the first layer's bias.
    pub fn count(&self) -> usize {
        self.known.len() + 1
    }

    /// Whether it could have been learned, since it may come from a file.
    pub fn is_sound(&self) -> bool {
        self.known.len() <= MOST_FEATURES
            && self.known.values().all(|own| (own.0 as usize) < self.count() && own.3 >= 0.0)
    }

    /// Takes in new features, and notes how the numbers vary.
    pub fn adapt(&mut self, observation: &Value) -> Result<(), Error> {
        for (name, value) in fields_of(observation) {
            if self.fields.len() < MOST_NAMED_FIELDS && !self.fields.iter().any(|(known, _)| known == name) {
                self.fields.extend(kind_of(value).map(|kind| (name.clone(), kind.into())));
            }
        }
        let mut is_full = false;
        read(observation, self.is_whole, &mut |key, reading| {
            let row = self.count();
            if row > MOST_FEATURES && !self.known.contains_key(&key) {
                return is_full = true;
            }
            let Feature(_, count, mean, squares) = self.known.entry(key).or_insert(Feature(row as u32, 0.0, 0.0, 0.0));
            if let Reading::Number(value) = reading {
                let deviation = value - *mean;
                *count += 1.0;
                *mean += deviation / *count;
                *squares += deviation * (value - *mean);
            }
        });
        if is_full && self.is_whole {
            let most = with_commas(MOST_FEATURES as u64);
            return Err(Error::new(format!(
                "it has over {most} different observations, which is too many for a table; use PPO"
            )));
        }
        Ok(())
    }

    pub fn observe(&self, observation: &Value, inputs: &mut Vec<Input>) {
        inputs.extend((!self.is_whole).then_some((0, 1.0)));
        read(observation, self.is_whole, &mut |key, reading| match (self.known.get(&key), reading) {
            (None, _) => {}
            (Some(&Feature(row, ..)), Reading::On(weight)) => inputs.push((row, weight)),
            (Some(&Feature(row, count, mean, squares)), Reading::Number(value)) => {
                let score = (value - mean) / (squares / count).sqrt();
                inputs.extend(score.is_finite().then(|| (row, score.clamp(-MOST_DEVIATIONS, MOST_DEVIATIONS) as f32)));
            }
        });
    }
}

fn fields_of(object: &Value) -> impl Iterator<Item = (&String, &Value)> {
    let is_read =
        |(name, _): &(&String, &Value)| !LEFT_OUT.contains(&name.as_str()) && !LEGAL_LISTS.contains(&name.as_str());
    object.as_object().into_iter().flatten().filter(is_read)
}

/// `None` while the field is empty.
fn kind_of(value: &Value) -> Option<&'static str> {
    Some(match value {
        Value::Null => return None,
        Value::Bool(_) => "a flag",
        Value::Number(_) => "a number",
        Value::String(text) if text.len() > LONGEST_TEXT => "too long to use",
        Value::String(text) if is_picture(text) => "characters",
        Value::String(text) if text.contains(' ') => "words",
        Value::String(text) => (!text.is_empty()).then_some("a choice")?,
        Value::Array(items) => match (items.first()?, count_numbers(value)) {
            (_, Some(count)) if count > MOST_NUMBERS => "too large to use",
            (Value::Array(_), _) => "a grid",
            (_, Some(_)) => "numbers",
            _ => "a list",
        },
        Value::Object(_) => "its fields",
    })
}

/// FNV-1a, going on from `key`.
fn mixed(key: u64, bytes: &[u8]) -> u64 {
    bytes.iter().chain(&[0xff]).fold(key, |hash, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
}

const ROOT_KEY: u64 = 0xcbf2_9ce4_8422_2325;

fn read(observation: &Value, is_whole: bool, take: &mut dyn FnMut(u64, Reading)) {
    if !is_whole {
        return read_part(observation, ROOT_KEY, true, take);
    }
    // A sum does not depend on the order of the fields.
    let mut whole = 0u64;
    read_part(observation, ROOT_KEY, true, &mut |key, reading| {
        let value = if let Reading::Number(value) = reading { value } else { 0.0 };
        whole = whole.wrapping_add(mixed(key.swap_bytes(), &value.to_le_bytes()));
    });
    take(whole, Reading::On(1.0));
}

fn read_part(value: &Value, key: u64, has_choices: bool, take: &mut dyn FnMut(u64, Reading)) {
    match value {
        Value::Null => {}
        Value::Bool(flag) => take(mixed(key, &[u8::from(*flag)]), Reading::On(1.0)),
        Value::Number(number) => {
            take(key, Reading::Number(number.as_f64().unwrap_or(0.0).clamp(-1e100, 1e100)));
            if let Some(whole) = number.as_i64().filter(|whole| has_choices && whole.unsigned_abs() <= LARGEST_CHOICE) {
                take(mixed(key, &whole.to_le_bytes()), Reading::On(1.0));
            }
        }
        Value::String(text) => read_text(text, key, take),
        Value::Array(items) if is_set(items) => items.iter().for_each(|item| read_part(item, key, false, take)),
        Value::Array(items) => {
            let numbers = count_numbers(value).unwrap_or(0);
            for (position, item) in (0u32..).zip(items).take_while(|_| numbers <= MOST_NUMBERS).take(MOST_NUMBERS) {
                read_part(
                    item,
                    mixed(key, &position.to_le_bytes()),
                    has_choices && numbers <= MOST_CHOICES_IN_A_GRID,
                    take,
                );
            }
        }
        Value::Object(_) => {
            for (name, member) in fields_of(value) {
                read_part(member, mixed(key, name.as_bytes()), has_choices, take);
            }
        }
    }
}

/// Different words, such as the letters that were tried. In any other list, the place of an item matters.
fn is_set(items: &[Value]) -> bool {
    let is_word =
        |item: &Value| item.as_str().is_some_and(|text| !text.is_empty() && text.chars().all(char::is_alphanumeric));
    items.iter().enumerate().all(|(position, item)| is_word(item) && !items[..position].contains(item))
}

fn words_in(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())
}

/// A masked word or a drawn board, in which the place of a character matters.
fn is_picture(text: &str) -> bool {
    let is_prose = text.split(' ').filter(|word| word.len() > 2 && word.chars().all(char::is_alphabetic)).count() > 1;
    text.len() <= LONGEST_PICTURE
        && text.trim_end_matches(['.', '\n']).contains(['_', '#', '.', '|', '*', '\n'])
        && !is_prose
}

fn read_text(text: &str, key: u64, take: &mut dyn FnMut(u64, Reading)) {
    if text.len() <= LONGEST_CHOICE {
        take(mixed(key, text.as_bytes()), Reading::On(1.0));
    }
    if is_picture(text) {
        for (position, character) in (0u32..).zip(text.chars()) {
            take(mixed(mixed(key, &position.to_le_bytes()), &u32::from(character).to_le_bytes()), Reading::On(1.0));
        }
    } else if text.len() <= LONGEST_TEXT && (text.len() > LONGEST_CHOICE || words_in(text).nth(1).is_some()) {
        // A long text must not drown out the other fields.
        let weight = (3.0 / (words_in(text).count() as f32).sqrt()).min(1.0);
        for word in words_in(text) {
            take((mixed(key, word.to_lowercase().as_bytes()) >> 20) % WORD_FEATURES, Reading::On(weight));
        }
    }
}
