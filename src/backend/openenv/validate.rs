//! Checks an object as OpenEnv's Pydantic models do: with their conversions, and their names for what is wrong.

use serde_json::Value;

use super::Fault;
use super::fault::{MOST_ISSUES, issue};
use crate::engine::Error;
use crate::engine::json::Object;
use crate::engine::json::check::{allows, check, convert, has_type, missing_member, required, unknown_member};

/// `noun` says what a member is called, such as `field`.
pub fn validate(members: &mut Object, schema: &Value, noun: &str) -> Result<(), Fault> {
    let properties = &schema["properties"];
    let missing = required(schema).filter(|name| !members.contains_key(*name));
    let mut issues: Vec<Value> = missing
        .map(|name| issue("missing", Some(name), missing_member(name, noun).to_string(), &members.clone().into()))
        .collect();
    let wrong = members.iter_mut().filter_map(|(name, value)| {
        let (kind, error) = match properties.get(name) {
            None => ("extra_forbidden", unknown_member(name, schema, noun)),
            Some(property) => check_converted(value, property, name).err()?,
        };
        Some(issue(kind, Some(name), error.to_string(), value))
    });
    issues.extend(wrong.take(MOST_ISSUES));
    if issues.is_empty() { Ok(()) } else { Err(Fault::invalid(issues)) }
}

fn check_converted(value: &mut Value, schema: &Value, name: &str) -> Result<(), (&'static str, Error)> {
    if !has_type(value, schema)
        && let Some(converted) = convert(value, schema)
    {
        *value = converted;
    }
    check(value, schema, name).map_err(|error| (kind_of_fault(value, schema), error))
}

fn kind_of_fault(value: &Value, schema: &Value) -> &'static str {
    if schema["enum"].is_array() {
        return "enum";
    }
    if has_type(value, schema) {
        return match value.as_f64() {
            Some(number) if schema["minimum"].as_f64().is_some_and(|least| number < least) => "greater_than_equal",
            Some(_) => "less_than_equal",
            None => "value_error",
        };
    }
    let types = ["integer", "number", "boolean", "string", "array", "object"];
    match (types.into_iter().find(|name| allows(schema, name)), value) {
        (Some("integer"), Value::Number(_)) => "int_from_float",
        (Some("integer"), Value::String(_)) => "int_parsing",
        (Some("integer"), _) => "int_type",
        (Some("number"), Value::String(_)) => "float_parsing",
        (Some("number"), _) => "float_type",
        (Some("boolean"), Value::String(_) | Value::Number(_)) => "bool_parsing",
        (Some("boolean"), _) => "bool_type",
        (Some("string"), _) => "string_type",
        (Some("array"), _) => "list_type",
        _ => "dict_type",
    }
}

/// Removes a member that has been validated as an object. An absent one gives an empty object.
pub fn take_object(members: &mut Object, name: &str) -> Object {
    if let Some(Value::Object(inner)) = members.swap_remove(name) { inner } else { Object::new() }
}

/// Removes a member, and returns its text. `None` if it is absent or not text.
pub fn take_text(members: &mut Object, name: &str) -> Option<String> {
    if let Some(Value::String(text)) = members.shift_remove(name) { Some(text) } else { None }
}
