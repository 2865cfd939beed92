//! The actions of an environment that is known only by its schema and its observations, where they can be listed.

use serde_json::Value;

use super::check::{allows, alternatives, has_type, required, requires};
use super::{Field, Object, fields, plain_text, shown};
use crate::engine::{Error, ErrorKind};

pub const LEGAL_LISTS: [&str; 6] =
    ["legal_actions", "legal_moves", "valid_actions", "valid_moves", "available_actions", "action_mask"];
/// Of several fields that a listed choice fits, it goes to one whose schema names it, or else to one with such a word
/// in its name.
const ACTION_WORDS: [&str; 4] = ["action", "move", "tool", "command"];
const MOST_COMBINATIONS: usize = 32;

/// The whole actions that the observation lists, or else those that the schema allows, if they are few.
pub fn offered_actions(schema: &Value, observation: &Value) -> Vec<Value> {
    let is_whole = |action: &Value| required(schema).all(|name| action.get(name).is_some());
    match listed_actions(schema, observation) {
        listed if listed.is_empty() => combinations(schema).unwrap_or_default(),
        listed => listed.into_iter().filter(is_whole).collect(),
    }
}

/// Every way to fill the required fields, or the only field if none is required.
fn combinations(schema: &Value) -> Option<Vec<Value>> {
    if schema.get("anyOf").is_some() {
        return None;
    }
    let mut names: Vec<&str> = required(schema).collect();
    if names.is_empty() && fields(schema).count() == 1 {
        names.extend(fields(schema).map(|field| field.name));
    }
    let mut actions = vec![Object::new()];
    for name in Some(names).filter(|names| !names.is_empty())? {
        let values = finite_values(&schema["properties"][name]);
        let values = values.filter(|values| values.len() * actions.len() <= MOST_COMBINATIONS)?;
        let with =
            |action: &Object, value: &Value| action.clone().into_iter().chain([(name.into(), value.clone())]).collect();
        actions = actions.iter().flat_map(|action| values.iter().map(move |value| with(action, value))).collect();
    }
    Some(actions.into_iter().map(Value::from).collect())
}

/// All the values of a field other than null, if they are few.
pub fn finite_values(schema: &Value) -> Option<Vec<Value>> {
    finite_values_up_to(schema, MOST_COMBINATIONS)
}

/// As [`finite_values`], where a range may have this many whole numbers.
pub fn finite_values_up_to(schema: &Value, most: usize) -> Option<Vec<Value>> {
    let of_branch = |branch: &Value| -> Option<Vec<Value>> {
        let bound = |inclusive: &str, exclusive: &str, inwards: f64| {
            branch[inclusive].as_f64().or(branch[exclusive].as_f64().map(|bound| bound + inwards))
        };
        match branch["enum"].as_array() {
            Some(choices) => Some(choices.iter().filter(|choice| !choice.is_null()).cloned().collect()),
            None if allows(branch, "integer") => {
                let (low, high) =
                    (bound("minimum", "exclusiveMinimum", 1.0)?, bound("maximum", "exclusiveMaximum", -1.0)?);
                (high - low < most as f64).then(|| (low as i64..=high as i64).map(Value::from).collect())
            }
            None if allows(branch, "boolean") => Some(vec![true.into(), false.into()]),
            None => (branch["type"] == "null").then(Vec::new),
        }
    };
    alternatives(schema).into_iter().map(of_branch).collect::<Option<Vec<_>>>().map(|values| values.concat())
}

/// The actions that the observation lists. Each fills one field, so an action may need more.
pub fn listed_actions(schema: &Value, observation: &Value) -> Vec<Value> {
    let Some(listed) = LEGAL_LISTS.into_iter().find_map(|name| listed_choices(name, observation[name].as_array()?))
    else {
        return Vec::new();
    };
    let mut takers: Vec<Field> = fields(schema).collect();
    let names_action = |name: &str| name.split('_').any(|part| ACTION_WORDS.iter().any(|word| part.starts_with(word)));
    takers.sort_by_key(|field| (field.choices().is_empty(), !names_action(field.name), !requires(schema, field.name)));
    let action = |choice: Value| {
        if is_made_of(&choice, schema) {
            return Some(choice);
        }
        // An entry of a catalogue, with its description and its parameters, stands for its name.
        let choice = choice.get("name").cloned().unwrap_or(choice);
        let fits = |own: &Value| match own["enum"].as_array() {
            Some(choices) => choices.contains(&choice),
            None if choice.is_object() => is_made_of(&choice, own),
            None => has_type(&choice, own),
        };
        let field =
            takers.iter().find(|field| alternatives(&schema["properties"][field.name]).into_iter().any(fits))?;
        Some([(field.name, choice)].into_iter().collect())
    };
    listed.into_iter().filter_map(action).collect()
}

/// Whether `value` is an object that has only fields of `schema`.
fn is_made_of(value: &Value, schema: &Value) -> bool {
    value.as_object().is_some_and(|own| own.keys().all(|name| schema["properties"].get(name).is_some()))
}

/// Refuses an action that is not among those that the observation lists, if it lists any.
pub fn check_listed(schema: &Value, observation: &Value, action: &Value) -> Result<(), Error> {
    let listed = listed_actions(schema, observation);
    let is_part = |listed: &Value| {
        let mut parts = listed.as_object().into_iter().flatten();
        parts.all(|(name, choice)| action.get(name).is_none_or(|given| given.is_null() || stands_for(choice, given)))
    };
    if listed.is_empty() || listed.iter().any(is_part) {
        return Ok(());
    }
    Err(Error::of(ErrorKind::InvalidAction, format!("{} is not one of the legal actions", shown(action))))
}

/// A listed text may be a verb that takes arguments, as `click` is in `click(3)`, or a form such as `search <words>`.
fn stands_for(choice: &Value, given: &Value) -> bool {
    let Some(text) = choice.as_str() else {
        return choice == given || choice.as_f64().is_some_and(|number| plain_text(given).parse() == Ok(number));
    };
    let (text, given) = (text.to_lowercase(), plain_text(given).trim().to_lowercase());
    let verb = text.split(['<', '{']).next().unwrap_or_default();
    given
        .strip_prefix(verb)
        .is_some_and(|rest| verb != text || rest.is_empty() || rest.starts_with([' ', '(', '[', ':']))
}

/// A mask holds either the legal indices, or a flag for every index.
fn listed_choices(name: &str, entries: &[Value]) -> Option<Vec<Value>> {
    let is_flag = |entry: &Value| entry.is_boolean() || *entry == 0 || *entry == 1;
    let has_flags = name == "action_mask"
        && entries.iter().all(is_flag)
        && (entries.len() > 2 || entries.iter().all(Value::is_boolean));
    let set = || {
        (0..)
            .zip(entries)
            .filter(|(_, flag)| **flag == true || **flag == 1)
            .map(|(index, _): (u32, _)| index.into())
            .collect()
    };
    (!entries.is_empty()).then(|| if has_flags { set() } else { entries.into() })
}
