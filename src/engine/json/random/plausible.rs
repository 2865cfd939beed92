//! The values that a field plausibly takes now, from the surest source to the least sure.

use serde_json::Value;

use super::names::{ACTION_WORDS, OFFER_WORDS, has_any, last_mention, words};
use super::prose::{Listing, examples_in, has_word, is_name_character, json_example, listings, looks_like_id};
use super::sightings::{Form, best};
use super::slot::Slot;
use super::{Clues, Refused};
use crate::engine::json::check::{allows, as_number, requires};
use crate::engine::json::{fields, finite_values, misfit, plain_text};

/// A list in an observation is about what this many words before it name.
const NEAR_WORDS: usize = 8;
const MOST_IDS_IN_TEXT: usize = 50;
const USUAL_VERBS: [&str; 3] = ["submit", "wait", "noop"];

type Source = fn(&Slot, &Clues) -> Vec<Value>;

/// Each with how often it is followed where it has values. The later ones get their turn, since any may mislead.
const SOURCES: [(Source, f64); 11] = [
    (from_refusals, 1.0),
    (offered, 1.0),
    (referred_to, 0.97),
    (described, 0.97),
    (told, 0.9),
    (any_ids, 0.95),
    (listed_namesakes, 0.95),
    (examples, 0.9),
    (namesakes, 0.6),
    (verbs_in_text, 0.8),
    (guessed_verbs, 0.9),
];

impl Clues<'_> {
    /// The values that the field `name` of the object `schema` plausibly takes now, without repeats. For a list they
    /// are those of an item. There are none for free text, or for numbers from a wide range.
    pub fn plausible_values(&self, schema: &Value, name: &str) -> Vec<Value> {
        let field = Slot::field(schema, name);
        let of_branch = |branch| {
            let slot = field.holding(branch);
            let slot = if allows(branch, "array") { slot.holding(&branch["items"]) } else { slot };
            let surest = self.candidates(&slot).next().map(|(values, _)| values);
            surest.or_else(|| finite_values(slot.schema)).unwrap_or_default()
        };
        field.branches().into_iter().flat_map(of_branch).collect()
    }

    /// The values of each source that has some, and how often to follow it. They all fit the slot.
    pub(super) fn candidates(&self, slot: &Slot) -> impl Iterator<Item = (Vec<Value>, f64)> {
        let is_closed = slot.schema["enum"].is_array();
        let takes_choices = !["object", "array", "boolean", "number"].iter().any(|kind| allows(slot.schema, kind));
        let sources: &[(Source, f64)] = match (is_closed, takes_choices) {
            (true, _) => &[(offered, 1.0), (enumerated, 1.0)],
            (false, true) => &SOURCES,
            (false, false) => &[],
        };
        sources.iter().filter_map(move |(source, trust)| {
            let mut values = Vec::new();
            for value in source(slot, self).into_iter().filter_map(|value| fitted(value, slot.schema)) {
                let was_just_blamed = self.refusals().take(self.refused_in_a_row).any(|own| own.blames(slot, &value));
                if !values.contains(&value) && (is_closed || !was_just_blamed) {
                    values.push(value);
                }
            }
            (!values.is_empty()).then_some((values, *trust))
        })
    }
}

impl Refused {
    /// Whether the field had this value, and the reason repeats it. "`move` needs `target`" does not blame the verb.
    fn blames(&self, slot: &Slot, value: &Value) -> bool {
        if sent(&self.action, slot.key) != Some(value) {
            return false;
        }
        let text = plain_text(value);
        let mut others = fields(slot.owner).map(|field| field.name).filter(|name| *name != slot.key && *name != text);
        has_word(&self.reason, &text) && !(slot.name.is_verb() && others.any(|name| has_word(&self.reason, name)))
    }
}

/// The value of the field with this name, at any depth.
pub fn sent<'a>(action: &'a Value, key: &str) -> Option<&'a Value> {
    match action {
        Value::Object(members) => members.get(key).or_else(|| members.values().find_map(|own| sent(own, key))),
        Value::Array(items) => items.iter().find_map(|item| sent(item, key)),
        _ => None,
    }
}

/// Text is read as a number where a number is due, and a number is written as text.
fn fitted(value: Value, schema: &Value) -> Option<Value> {
    let value = match value {
        Value::String(_) if allows(schema, "integer") => as_number(&value)?,
        Value::Number(number) if allows(schema, "string") => number.to_string().into(),
        other => other,
    };
    misfit(&value, schema, "").is_none().then_some(value)
}

fn choices_of(listing: &Listing) -> Vec<Value> {
    listing.choices.iter().map(|choice| choice.as_str().into()).collect()
}

/// A text that lists the action's fields offers no values.
fn lists_fields(listing: &Listing, slot: &Slot) -> bool {
    let is_field = |choice: &&String| slot.owner["properties"].get(choice).is_some() || choice.ends_with("_id");
    2 * listing.choices.iter().filter(is_field).count() > listing.choices.len()
}

fn enumerated(slot: &Slot, _: &Clues) -> Vec<Value> {
    slot.schema["enum"].as_array().cloned().unwrap_or_default()
}

fn from_refusals(slot: &Slot, clues: &Clues) -> Vec<Value> {
    let about_slot = clues.refusals_lists().iter().find(|(refused, listing)| {
        let is_blamed = |key| sent(&refused.action, key).is_some_and(|own| has_word(&refused.reason, &plain_text(own)));
        let is_meant = || is_blamed(slot.key) || (slot.is_main() && !fields(slot.owner).any(|own| is_blamed(own.name)));
        listing.is_marked && !lists_fields(listing, slot) && slot.is_named_last(&listing.lead).unwrap_or_else(is_meant)
    });
    // A list of ids goes out of date, and the observation does not.
    let is_stale = || clues.refused_in_a_row == 0 && !referred_to(slot, clues).is_empty();
    about_slot.filter(|_| !is_stale()).map(|(_, listing)| choices_of(listing)).unwrap_or_default()
}

fn offered(slot: &Slot, clues: &Clues) -> Vec<Value> {
    let named = best(clues.sightings(), |own| own.rank_as_offer(&slot.name));
    if !named.is_empty() || !slot.is_main() {
        return named;
    }
    // A bare `options` or `valid_actions` can only be meant for the main field.
    let is_bare = |word: &String| OFFER_WORDS.contains(&word.as_str()) || ACTION_WORDS.contains(&word.as_str());
    best(clues.sightings(), |own| {
        (own.is_offer && own.name.words.iter().all(is_bare) && own.values.len() > 1).then_some(0)
    })
}

fn referred_to(slot: &Slot, clues: &Clues) -> Vec<Value> {
    if slot.is_reference() { namesakes(slot, clues) } else { Vec::new() }
}

fn namesakes(slot: &Slot, clues: &Clues) -> Vec<Value> {
    namesakes_in(&[Form::Member, Form::Items, Form::Keys], slot, clues)
}

/// A list such as `services` says more about `service` than one service does.
fn listed_namesakes(slot: &Slot, clues: &Clues) -> Vec<Value> {
    // A list of numbers is more often a measurement.
    if allows(slot.schema, "integer") { Vec::new() } else { namesakes_in(&[Form::Items], slot, clues) }
}

fn namesakes_in(forms: &[Form], slot: &Slot, clues: &Clues) -> Vec<Value> {
    if slot.takes_prose() {
        return Vec::new();
    }
    let verb = words(slot.verb.unwrap_or_default());
    best(clues.sightings(), |own| own.rank_as_namesake(&slot.name, &verb).filter(|_| forms.contains(&own.form)))
}

/// The choices that a field's own description or pattern spells out.
pub fn described_choices(owner: &Value, name: &str) -> Vec<Value> {
    let slot = Slot::field(owner, name);
    let choices = if slot.takes_prose() || slot.is_reference() {
        Vec::new()
    } else {
        described(&slot, &Clues::of_observation(&Value::Null))
    };
    let branch = slot.branches().first().copied().unwrap_or(slot.schema);
    choices.into_iter().filter_map(|choice| fitted(choice, branch)).collect()
}

fn described(slot: &Slot, _: &Clues) -> Vec<Value> {
    let pattern = slot.schema["pattern"].as_str().unwrap_or_default();
    let branches: Vec<&str> = pattern.trim_matches(['^', '$', '(', ')']).trim_start_matches("?:").split('|').collect();
    if branches.iter().all(|word| !word.is_empty() && word.chars().all(|c| is_name_character(c) || c == ' ')) {
        return branches.into_iter().map(Value::from).collect();
    }
    if let Some(json) = json_example(slot.description) {
        return vec![json.into()];
    }
    // Ids that a description gives are only examples.
    if slot.is_reference() && slot.description.contains("e.g.") {
        return Vec::new();
    }
    let mut lists = listings(slot.description);
    let needs_mark = slot.is_reference() || slot.takes_prose() || lists.iter().any(|list| list.is_marked);
    lists.retain(|list| (list.is_marked || !needs_mark) && !lists_fields(list, slot));
    // A description may give a list for each verb.
    let is_for_verb = |list: &Listing| {
        let near = &list.lead[list.lead.len().saturating_sub(NEAR_WORDS / 2)..];
        slot.verb.is_some_and(|verb| last_mention(near, &words(verb)).is_some())
    };
    let longest = lists.iter().rev().max_by_key(|list| (is_for_verb(list), list.choices.len()));
    longest.map(choices_of).unwrap_or_default()
}

/// From a list in the description of the whole action, or in the text of an observation.
fn told(slot: &Slot, clues: &Clues) -> Vec<Value> {
    let is_main = slot.is_main();
    if slot.takes_prose() && !is_main {
        return Vec::new();
    }
    let is_about_slot = |listing: &&Listing| {
        let near = &listing.lead[listing.lead.len().saturating_sub(NEAR_WORDS)..];
        let offers =
            has_any(near, &OFFER_WORDS) || has_any(near, &ACTION_WORDS) || has_any(near, &["either", "choose"]);
        let is_meant = slot.is_named_last(near).unwrap_or(is_main && offers);
        is_meant && (listing.is_marked || !slot.takes_prose()) && !lists_fields(listing, slot)
    };
    let in_schema = listings(slot.owner["description"].as_str().unwrap_or_default());
    let found = in_schema.iter().find(is_about_slot).or_else(|| clues.told_lists().iter().find(is_about_slot));
    found.map(choices_of).unwrap_or_default()
}

fn any_ids(slot: &Slot, clues: &Clues) -> Vec<Value> {
    // No id will do for a `file_path` or a `target_region`.
    let wants_other = slot.name.is_reference() && slot.name.suffix != Some("id") && slot.name.head().is_some();
    if slot.is_reference() && !wants_other { ids(clues) } else { Vec::new() }
}

/// The ids in the observation's fields, or else in its text.
pub fn ids(clues: &Clues) -> Vec<Value> {
    let in_fields = best(clues.sightings(), |own| own.has_ids().then_some(0));
    if !in_fields.is_empty() {
        return in_fields;
    }
    let words =
        clues.texts().iter().filter(|own| !own.is_complaint).flat_map(|own| own.text.split(|c| !is_name_character(c)));
    words.filter(|word| looks_like_id(word)).take(MOST_IDS_IN_TEXT).map(Value::from).collect()
}

fn examples(slot: &Slot, _: &Clues) -> Vec<Value> {
    // Numbers are drawn from around their example.
    if !slot.is_reference() && allows(slot.schema, "integer") {
        return Vec::new();
    }
    let mut values = given_examples(slot);
    values.extend(examples_in(slot.description).into_iter().map(Value::from));
    values.retain(|value| slot.verb.is_none_or(|verb| value != verb));
    values
}

/// The examples in the schema of the field, and in that of its owner, and its default.
pub fn given_examples(slot: &Slot) -> Vec<Value> {
    fn examples_of(schema: &Value) -> impl Iterator<Item = &Value> {
        schema["examples"].as_array().into_iter().flatten().chain([&schema["example"]])
    }
    let field = &slot.owner["properties"][slot.key];
    let of_owner = examples_of(slot.owner).map(|whole| &whole[slot.key]);
    let all = examples_of(slot.schema).chain(examples_of(field)).chain(of_owner).chain([&field["default"]]);
    let items = all.flat_map(|example| example.as_array().map_or(std::slice::from_ref(example), Vec::as_slice));
    items.filter(|example| !example.is_null() && *example != "").cloned().collect()
}

/// Instructions write a verb as code does, as in "use classify_priority".
fn verbs_in_text(slot: &Slot, clues: &Clues) -> Vec<Value> {
    let texts = clues.texts().iter().filter(|_| slot.name.is_verb());
    let names = texts.flat_map(|own| own.text.split(|c| !is_name_character(c)));
    let is_field = |name: &str| slot.owner["properties"].get(name).is_some() || clues.observation.get(name).is_some();
    let verbs = names.filter(|name| name.contains('_') && !looks_like_id(name) && !is_field(name)).map(Value::from);
    verbs.filter(|verb| !clues.refusals().any(|refused| refused.blames(slot, verb))).collect()
}

/// Where nothing names the verbs, they are often named after their arguments.
fn guessed_verbs(slot: &Slot, clues: &Clues) -> Vec<Value> {
    let arguments: Vec<&str> =
        fields(slot.owner).map(|own| own.name).filter(|own| !requires(slot.owner, own) && *own != slot.key).collect();
    if !slot.name.is_verb() || arguments.is_empty() {
        return Vec::new();
    }
    let after_argument = |name: &str| if name.contains('_') { name.to_owned() } else { format!("submit_{name}") };
    let guesses = arguments.into_iter().map(after_argument).chain(USUAL_VERBS.map(String::from)).map(Value::from);
    guesses.filter(|guess| !clues.refusals().any(|refused| refused.blames(slot, guess))).collect()
}
