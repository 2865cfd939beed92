//! The short values of an observation, grouped by the names under which they stand.

use std::collections::BTreeMap;

use serde_json::Value;

use super::names::{ACTION_WORDS, Name, OFFER_WORDS, has_any, words};
use super::prose::looks_like_id;

/// Only this much of an observation is read, so that a large one costs no more than a small one.
const MOST_PARTS: usize = 1500;
const MOST_ITEMS: usize = 60;
const LONGEST_VALUE: usize = 80;
/// What has been played is no hint at what to play, and random play must not copy an answer that is shown.
const SHUNNED_WORDS: [&str; 14] = [
    "history",
    "previous",
    "last",
    "past",
    "completed",
    "processed",
    "taken",
    "used",
    "guess",
    "guessed",
    "correct",
    "expected",
    "answer",
    "solution",
];
const PRESENT_WORDS: [&str; 3] = ["current", "active", "pending"];
/// Their ids name the episode, and nothing in it.
const EPISODE_WORDS: [&str; 4] = ["episode", "session", "task", "scenario"];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Form {
    Member,
    Items,
    /// The values are the keys of an object.
    Keys,
}

pub struct Sighting {
    /// A bare `id` or `name` takes the name of its holder, so that the `id` in `items` is an item's.
    pub name: Name,
    holder: Vec<String>,
    pub form: Form,
    /// Whether it lists what may be sent.
    pub is_offer: bool,
    pub values: Vec<Value>,
}

/// Where a value stands: under `key`, in an object that stands under `holder`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Place<'a> {
    holder: &'a str,
    key: &'a str,
    form: Form,
}

struct Walk<'a> {
    groups: BTreeMap<Place<'a>, Vec<Value>>,
    room: usize,
}

pub fn sightings(roots: [&Value; 2]) -> Vec<Sighting> {
    let mut walk = Walk { groups: BTreeMap::new(), room: MOST_PARTS };
    for root in roots {
        walk.visit(root, Place { holder: "", key: "", form: Form::Member });
    }
    let sighting = |(Place { holder, key, form }, values)| {
        let (holder, own) = (words(holder), Name::new(key));
        let is_shunned = has_any(&holder, &SHUNNED_WORDS) || has_any(&own.words, &SHUNNED_WORDS);
        let name = if own.subject.is_empty() { Name::of_words([&holder[..], &own.words].concat()) } else { own };
        let is_listed = form != Form::Member || name.suffix.is_some();
        let is_offer = is_listed
            && (has_any(&name.words, &OFFER_WORDS) || (form == Form::Items && has_any(&holder, &OFFER_WORDS)));
        (is_offer || !is_shunned).then_some(Sighting { name, holder, form, is_offer, values })
    };
    walk.groups.into_iter().filter_map(sighting).collect()
}

impl<'a> Walk<'a> {
    // Given as separate arguments, the holder is lost when Rust 1.95 optimises this recursion.
    fn visit(&mut self, value: &'a Value, place: Place<'a>) {
        let Some(room) = self.room.checked_sub(1) else { return };
        self.room = room;
        match value {
            // A list of lists is a grid or a picture.
            Value::Array(items) => {
                for item in items.iter().take(MOST_ITEMS).take_while(|item| !item.is_array()) {
                    self.visit(item, Place { form: Form::Items, ..place });
                }
            }
            Value::Object(_) if !place.key.is_empty() && is_out_of_play(value) => {}
            Value::Object(members) => {
                for (name, member) in members.iter().take(MOST_ITEMS) {
                    if place.form == Form::Member && !place.key.is_empty() {
                        self.note(name.as_str().into(), Place { form: Form::Keys, ..place });
                    }
                    self.visit(member, Place { holder: place.key, key: name, form: Form::Member });
                }
            }
            Value::String(text) if text.is_empty() || text.len() > LONGEST_VALUE => {}
            Value::String(_) | Value::Number(_) => self.note(value.clone(), place),
            _ => {}
        }
    }

    fn note(&mut self, value: Value, place: Place<'a>) {
        self.groups.entry(place).or_default().push(value);
    }
}

/// Whether a thing says that nothing more can be done with it.
fn is_out_of_play(thing: &Value) -> bool {
    ["active", "is_active", "available", "is_available"].iter().any(|flag| thing[flag] == false)
        || ["resolved", "completed", "processed"].iter().any(|flag| thing[flag] == true || thing["status"] == *flag)
}

impl Sighting {
    /// How well it fits as a list of what the field may take, such as `allowed_fix_types` for `fix_type`.
    pub fn rank_as_offer(&self, field: &Name) -> Option<usize> {
        let is_about_field = || {
            field.head().is_some_and(|head| self.name.subject.contains(head))
                || (field.is_verb() && has_any(&self.name.words, &ACTION_WORDS))
        };
        (self.is_offer && is_about_field()).then(|| self.shared_words(field))
    }

    /// How well it fits as values of the field's kind, such as the `id` of `current_patient` for `patient_id`.
    /// Those that stand under the name of the action's `verb` fit best.
    pub fn rank_as_namesake(&self, field: &Name, verb: &[String]) -> Option<usize> {
        let is_about_field = match (field.head(), self.form) {
            (None, _) => self.name.words == field.words,
            (Some(head), Form::Keys) => self.name.subject.contains(head) && self.is_map(),
            (head, _) => self.name.head() == head,
        };
        if !is_about_field || self.name.is_sort() != field.is_sort() {
            return None;
        }
        let is_present = self.holder.is_empty() || has_any(&self.holder, &PRESENT_WORDS);
        let is_for_verb = !verb.is_empty() && self.holder == verb;
        let points =
            [(is_for_verb, 8), (self.name.suffix == field.suffix, 4), (self.form != Form::Keys, 2), (is_present, 1)];
        let rank: usize = points.into_iter().filter(|(holds, _)| *holds).map(|(_, points)| points).sum();
        Some(rank + 2 * self.shared_words(field))
    }

    /// Whether its values are the ids of things in the episode.
    pub fn has_ids(&self) -> bool {
        match self.form {
            Form::Keys => self.values.iter().all(|key| key.as_str().is_some_and(looks_like_id)),
            _ => self.name.suffix == Some("id") && !(self.holder.is_empty() && self.name.is_about(&EPISODE_WORDS)),
        }
    }

    /// Whether its keys are data, and not the fields of one thing.
    fn is_map(&self) -> bool {
        let is_field = |key: &Value| key.as_str().is_some_and(|key| ["id", "name", "status"].contains(&key));
        !has_any(&self.name.words, &PRESENT_WORDS) && !self.values.iter().any(is_field)
    }

    fn shared_words(&self, field: &Name) -> usize {
        field.words.iter().filter(|word| self.name.words.contains(word)).count()
    }
}

/// The values of the sightings that share the highest rank.
pub fn best(sightings: &[Sighting], rank: impl Fn(&Sighting) -> Option<usize>) -> Vec<Value> {
    let Some(top) = sightings.iter().filter_map(&rank).max() else { return Vec::new() };
    sightings.iter().filter(|own| rank(own) == Some(top)).flat_map(|own| own.values.clone()).collect()
}
