//! Finds where a value departs from someone else's schema, after [`super::inlined`]. It knows the keywords that
//! Pydantic writes, except `pattern` and `format`. A test compares it with a full validator.

use serde_json::Value;

use super::check::{has_type, required};
use super::{plain_text, shown};

/// What is wrong with the first part of `value` that does not fit. `place` is what to call the value.
pub fn misfit(value: &Value, schema: &Value, place: &str) -> Option<String> {
    let is_not = |wanted: String| Some(format!("{place} is {}, and the schema says {wanted}", shown(value)));
    if let Some(branches) = schema["anyOf"].as_array()
        && let Some(faults) = branches.iter().map(|branch| misfit(value, branch, place)).collect::<Option<Vec<_>>>()
    {
        return faults.into_iter().nth(branches.iter().position(|branch| has_type(value, branch)).unwrap_or(0));
    }
    if !has_type(value, schema) {
        return is_not(plain_text(&schema["type"]));
    }
    let is_same = |choice: &Value| choice == value || (value.is_number() && choice.as_f64() == value.as_f64());
    if schema["enum"].as_array().is_some_and(|choices| !choices.iter().any(is_same)) {
        return is_not(format!("one of {}", shown(&schema["enum"])));
    }
    if let Some(keyword) = broken_bound(value, schema) {
        return is_not(format!("{keyword} {}", schema[keyword]));
    }
    match value {
        Value::Array(items) => items.iter().enumerate().find_map(|(position, item)| {
            misfit(
                item,
                schema["prefixItems"].get(position).unwrap_or(&schema["items"]),
                &format!("{place}[{position}]"),
            )
        }),
        Value::Object(members) => {
            let missing = required(schema).find(|name| !members.contains_key(*name));
            missing.map(|name| format!("{place} has no {name}, which the schema requires")).or_else(|| {
                members.iter().find_map(|(name, member)| {
                    match schema["properties"].get(name).unwrap_or(&schema["additionalProperties"]) {
                        Value::Bool(false) => Some(format!("{place} has {name}, which the schema does not list")),
                        own => misfit(member, own, &format!("{place}.{name}")),
                    }
                })
            })
        }
        _ => None,
    }
}

fn broken_bound(value: &Value, schema: &Value) -> Option<&'static str> {
    let (size, least, most) = match value {
        Value::String(text) => (text.chars().count() as f64, "minLength", "maxLength"),
        Value::Array(items) => (items.len() as f64, "minItems", "maxItems"),
        other => (other.as_f64()?, "minimum", "maximum"),
    };
    let breaks = |keyword: &'static str, test: fn(&f64, &f64) -> bool| {
        schema[keyword].as_f64().filter(|bound| test(&size, bound)).map(|_| keyword)
    };
    let exclusive = || breaks("exclusiveMinimum", f64::le).or(breaks("exclusiveMaximum", f64::ge));
    breaks(least, f64::lt).or(breaks(most, f64::gt)).or_else(|| exclusive().filter(|_| value.is_number()))
}
