//! An object whose schema names no fields. Its keys come from complaints, descriptions and the observation.

use serde_json::{Value, json};

use super::Clues;
use super::names::{Name, has_any};
use super::object::notes_on;
use super::plausible::{given_examples, ids};
use super::prose::{braced, is_name_character, listings, quotations};
use super::sightings::{Form, best};
use super::slot::Slot;
use super::values::Drawing;
use crate::engine::json::check::{required, strings};
use crate::engine::json::{Object, plain_text};

const MOST_KEYS: usize = 12;
const KEY_WORDS: [&str; 6] = ["field", "key", "param", "parameter", "arg", "argument"];
const FILLERS: [&str; 10] = ["a", "an", "the", "is", "are", "or", "required", "invalid", "in", ""];

impl Drawing<'_, '_> {
    pub fn free_object(&mut self, slot: &Slot) -> Object {
        let (clues, each) = (self.clues, &slot.schema["additionalProperties"]);
        if *each == false {
            return Object::new();
        }
        let notes = slot.verb.map(|verb| notes_on(verb, slot.owner, clues)).unwrap_or_default();
        let example = given_examples(slot).into_iter().find(|own| own.as_object().is_some_and(|own| !own.is_empty()));
        let example = example.or_else(|| [&notes, slot.description].into_iter().find_map(json_in)).unwrap_or_default();
        let sources: [&dyn Fn() -> Vec<String>; 5] = [
            &|| slot.verb.map(|verb| catalogued_keys(verb, clues.observation, 0)).unwrap_or_default(),
            &|| {
                example
                    .as_object()
                    .into_iter()
                    .flatten()
                    .map(|(key, _)| key.clone())
                    .filter(|_| !is_map(slot))
                    .collect()
            },
            &|| observed_keys(slot, clues),
            &|| keys_in(&notes),
            &|| keys_in(slot.description),
        ];
        let mut keys = missed_keys(clues);
        keys.extend(sources.iter().map(|source| source()).find(|keys| !keys.is_empty()).unwrap_or_default());
        keys.retain(|key| !key.is_empty() && key.chars().all(is_name_character));
        keys.retain(|key| slot.owner["properties"].get(key).is_none() && slot.verb != Some(key));
        keys.truncate(MOST_KEYS);

        let schema_of = |key: &str| match &example[key] {
            _ if each.as_object().is_some_and(|own| !own.is_empty()) => each.clone(),
            Value::Bool(_) => json!({"type": "boolean"}),
            Value::Number(own) => json!({"type": if own.is_f64() { "number" } else { "integer" }, "example": own}),
            Value::String(own) => json!({"type": "string", "description": own, "example": own}),
            Value::Null if key.ends_with("_ids") => json!({"type": "array", "items": {"type": "string"}}),
            Value::Null => json!({"type": "string"}),
            whole => json!({"enum": [whole]}),
        };
        let keys = required(slot.schema).chain(keys.iter().map(String::as_str));
        let properties: Object = keys.map(|key| (key.to_owned(), schema_of(key))).collect();
        let schema = json!({"properties": properties, "description": slot.description});
        let value_of = |key: &String| (key.clone(), self.value(&Slot::field(&schema, key)));
        properties.keys().map(value_of).collect()
    }
}

/// Whether it gives a value for each of some things, as opposed to having fields.
fn is_map(slot: &Slot) -> bool {
    let speaks_of_map =
        ["id ->", "id →", "id to ", "ids to "].iter().any(|own| slot.description.to_lowercase().contains(own));
    speaks_of_map || slot.schema["additionalProperties"].get("enum").is_some()
}

fn json_in(text: &str) -> Option<Value> {
    let rest = braced(text)?.replace('\'', "\"");
    let example: Value = serde_json::Deserializer::from_str(&rest).into_iter().next()?.ok()?;
    // An example of a whole action has the object inside it.
    let inner = example.as_object()?.values().find(|member| member.is_object());
    Some(inner.unwrap_or(&example).clone())
}

/// The parameters in the verb's entry of a catalogue, which is a list of named entries or a map from their names.
fn catalogued_keys(verb: &str, value: &Value, depth: usize) -> Vec<String> {
    let keys_of = |own: &Value| match own.get("properties").unwrap_or(own) {
        Value::Object(members) => members.keys().cloned().collect(),
        list => strings(list).map(String::from).collect::<Vec<_>>(),
    };
    let parameters = |entry: &Value| {
        let mut members = entry.as_object().into_iter().flatten();
        members.find(|(key, _)| Name::new(key).is_about(&KEY_WORDS)).map(|(_, own)| keys_of(own))
    };
    let within = |own: &Value| Some(catalogued_keys(verb, own, depth + 1)).filter(|keys| !keys.is_empty());
    let keys = match value {
        _ if depth > 3 => None,
        Value::Object(members) if members.contains_key(verb) => {
            parameters(&value[verb]).or(Some(keys_of(&value[verb])))
        }
        Value::Object(_) if value["name"] == verb => parameters(value),
        Value::Object(members) => members.values().find_map(within),
        Value::Array(items) => items.iter().take_while(|item| item.is_object()).find_map(within),
        _ => None,
    };
    keys.unwrap_or_default()
}

/// Those of a list such as `required_fields` or of a like-named object, or for a map the ids of things.
fn observed_keys(slot: &Slot, clues: &Clues) -> Vec<String> {
    let mut keys = best(clues.sightings(), |own| match own.form {
        Form::Keys if own.name.head().is_some() && own.name.head() == slot.name.head() => Some(1),
        Form::Items | Form::Keys if has_any(&own.name.words, &KEY_WORDS) => Some(0),
        _ => None,
    });
    if keys.is_empty() && is_map(slot) {
        keys = ids(clues);
    }
    keys.iter().map(plain_text).collect()
}

/// The names before the colons of a template such as `{a: int, "b": …}`, or else a list of keys.
fn keys_in(text: &str) -> Vec<String> {
    if let Some(template) = braced(text) {
        let key =
            |member: &str| member.split(':').next().unwrap_or_default().trim_matches([' ', '"', '\'', '}']).to_owned();
        return template.split(['{', ',']).map(key).collect();
    }
    let listed = listings(text).into_iter().find(|list| list.is_marked && has_any(&list.lead, &KEY_WORDS));
    listed.map_or_else(|| quotations(text).into_iter().map(|(_, key)| key.into()).collect(), |list| list.choices)
}

/// The keys in "x: Field required", "missing key 'x'" and "requires x".
fn missed_keys(clues: &Clues) -> Vec<String> {
    let is_key = |token: &&&str| {
        !FILLERS.contains(*token) && !Name::new(token).words.iter().all(|word| KEY_WORDS.contains(&word.as_str()))
    };
    let mut keys = Vec::new();
    for text in clues.refusals().map(|own| own.reason.as_str()).chain(clues.complaints()) {
        let tokens: Vec<&str> = text.split(' ').map(|token| token.trim_matches(|c| !is_name_character(c))).collect();
        for (place, token) in tokens.iter().enumerate() {
            let follows_missing = place > 0 && tokens[place - 1].eq_ignore_ascii_case("missing");
            let key = match token.to_ascii_lowercase().as_str() {
                "missing" | "requires" => tokens[place + 1..].iter().find(is_key),
                "required" if !follows_missing => tokens[..place].iter().rfind(is_key),
                _ => None,
            };
            keys.extend(key.and_then(|path| path.rsplit('.').next()).map(String::from));
        }
    }
    keys
}
