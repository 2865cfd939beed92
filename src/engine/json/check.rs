//! Checks input against a schema, for messages that name the field and what it takes.
//!
//! It knows the keywords that the environments' options and actions use. A full validator would
//! outweigh the rest of the page; the contract tests compare this one with one.

use serde_json::Value;

use super::Object;
use crate::engine::{Error, counted, excerpt, listed, quoted};

/// Checks the members of an object. `noun` says what a member is called, such as `option`.
pub fn check_members(members: &mut Object, schema: &Value, noun: &str) -> Result<(), Error> {
    let Some(properties) = schema.get("properties").and_then(Value::as_object) else { return Ok(()) };
    for (name, value) in members.iter_mut() {
        let property = properties.get(name).ok_or_else(|| unknown_member(name, schema, noun))?;
        check(value, property, name)?;
    }
    match required(schema).find(|name| !members.contains_key(*name)) {
        Some(name) => Err(missing_member(name, noun)),
        None => Ok(()),
    }
}

pub fn unknown_member(name: &str, schema: &Value, noun: &str) -> Error {
    let names = schema["properties"].as_object().into_iter().flatten().map(|(name, _)| name.as_str());
    let known = match listed(names) {
        names if names.is_empty() => "there are none".into(),
        names => format!("the {noun}s are {names}"),
    };
    Error::new(format!("unknown {noun} {}; {known}", quoted(name)))
}

pub fn missing_member(name: &str, noun: &str) -> Error {
    Error::new(format!("the {noun} {} is missing", quoted(name)))
}

/// Checks a value, and rewrites `6.0` as `6` where an integer is due: JSON Schema accepts `6.0`, but serde does not.
pub fn check(value: &mut Value, schema: &Value, name: &str) -> Result<(), Error> {
    let refusal = |value: &Value| Error::new(format!("{name} must be {}, not {}", expectation(schema), shown(value)));
    let Some(schema) = alternatives(schema).into_iter().find(|choice| has_type(value, choice)) else {
        return Err(refusal(value));
    };
    let size = match &*value {
        Value::Array(items) => Some(items.len() as f64),
        other => other.as_f64(),
    };
    let (least, most) = bounds(schema);
    let out_of_bounds = size.is_some_and(|size| least.is_some_and(|n| size < n) || most.is_some_and(|n| size > n));
    if out_of_bounds || schema["enum"].as_array().is_some_and(|choices| !choices.contains(value)) {
        return Err(refusal(value));
    }
    match value {
        Value::Number(number) if allows(schema, "integer") => {
            *value = number.as_i64().or(number.as_f64().map(|whole| whole as i64)).into();
        }
        Value::Array(items) => {
            for (position, item) in items.iter_mut().enumerate() {
                check(item, &schema["items"], &format!("{name}[{position}]"))?;
            }
        }
        Value::Object(members) => check_members(members, schema, "field").map_err(|error| error.at(name))?,
        _ => {}
    }
    Ok(())
}

/// Converts a value to the schema's type as Pydantic does: `"yes"` to true, or `"2"` to 2.
pub fn convert(value: &Value, schema: &Value) -> Option<Value> {
    if allows(schema, "boolean") {
        let word = value.as_str().map(str::to_ascii_lowercase).or_else(|| Some(value.as_f64()?.to_string()))?;
        let is_among = |words: [&str; 6]| words.contains(&word.as_str());
        let (yes, no) = (["1", "on", "t", "true", "y", "yes"], ["0", "off", "f", "false", "n", "no"]);
        return (is_among(yes) || is_among(no)).then(|| is_among(yes).into());
    }
    (allows(schema, "integer") || allows(schema, "number")).then(|| as_number(value))?
}

/// The number that a string or a boolean stands for, such as 2 for `"2"` and 1 for `true`.
pub fn as_number(value: &Value) -> Option<Value> {
    match value {
        Value::Bool(flag) => Some(u8::from(*flag).into()),
        Value::String(text) => text.trim().parse().ok().map(Value::Number),
        _ => None,
    }
}

/// The schema itself, or the branches of its `anyOf`.
pub fn alternatives(schema: &Value) -> Vec<&Value> {
    match schema["anyOf"].as_array() {
        Some(branches) => branches.iter().flat_map(alternatives).collect(),
        None => vec![schema],
    }
}

pub fn allows(schema: &Value, type_name: &str) -> bool {
    schema["type"] == type_name || strings(&schema["type"]).any(|name| name == type_name)
}

/// The names of the fields that an object must have.
pub fn required(schema: &Value) -> impl Iterator<Item = &str> {
    strings(&schema["required"])
}

pub fn requires(schema: &Value, name: &str) -> bool {
    required(schema).any(|required| required == name)
}

pub fn strings(list: &Value) -> impl Iterator<Item = &str> {
    list.as_array().into_iter().flatten().filter_map(Value::as_str)
}

pub fn has_type(value: &Value, schema: &Value) -> bool {
    let type_name = match value {
        Value::Null => "null",
        Value::Bool(_) => "boolean",
        Value::Number(_) if is_whole(value) && allows(schema, "integer") => "integer",
        Value::Number(_) => "number",
        Value::String(_) => "string",
        Value::Array(_) => "array",
        Value::Object(_) => "object",
    };
    schema["type"].is_null() || allows(schema, type_name)
}

fn is_whole(value: &Value) -> bool {
    value.as_f64().is_some_and(|number| number.fract() == 0.0)
}

/// The schema's minimum and maximum for a number, or for the length of a list.
fn bounds(schema: &Value) -> (Option<f64>, Option<f64>) {
    let bound = |of_number: &str, of_list: &str| schema[of_number].as_f64().or(schema[of_list].as_f64());
    (bound("minimum", "minItems"), bound("maximum", "maxItems"))
}

/// What a schema takes, in words: `a whole number from 2 to 20`.
pub fn expectation(schema: &Value) -> String {
    let words: Vec<String> = alternatives(schema).into_iter().filter_map(expectation_of_one).collect();
    words.join(", or ")
}

fn expectation_of_one(schema: &Value) -> Option<String> {
    if schema["enum"].is_array() {
        return Some(format!("one of {}", listed(strings(&schema["enum"]))));
    }
    let kinds = [
        ("integer", "a whole number"),
        ("number", "a number"),
        ("array", "a list"),
        ("string", "text"),
        ("boolean", "true or false"),
        ("object", "a JSON object"),
    ];
    let (type_name, kind) = kinds.into_iter().find(|(type_name, _)| allows(schema, type_name))?;
    Some(match (type_name, bounds(schema)) {
        ("array", (Some(least), Some(most))) if least == most => {
            format!("a list of {}", counted(most as usize, "item"))
        }
        ("array", (least, Some(most))) => format!("a list of {} to {most} items", least.unwrap_or(0.0)),
        (_, (Some(least), Some(most))) => format!("{kind} from {least} to {most}"),
        _ => kind.to_owned(),
    })
}

/// A value as a message quotes it.
pub fn shown(value: &Value) -> String {
    match value {
        Value::Array(items) if items.len() > 4 => format!("a list of {} items", items.len()),
        other => excerpt(&other.to_string()),
    }
}

pub fn read_seed(value: &Value) -> Result<u64, Error> {
    // Above 2^53 a float no longer says which integer was meant.
    let exact_float = value.as_f64().filter(|seed| is_whole(value) && (0.0..9e15).contains(seed));
    value.as_u64().or(exact_float.map(|seed| seed as u64)).ok_or_else(|| {
        Error::new(format!("the seed must be a whole number from 0 to {}, not {}", u64::MAX, shown(value)))
    })
}
