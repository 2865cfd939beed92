//! Values that fit a schema: usual ones to play with, and those at its edges.

use serde_json::{Value, json};

use super::pick;
use super::text::{named_choices, random_text};
use crate::engine::json::check::{allows, alternatives, required, requires};
use crate::engine::json::{Object, fields};
use crate::engine::{Chance, Stream};

/// How many values are drawn from where a number has no upper bound, or no lower one.
const OPEN_RANGE: f64 = 9.0;
/// Lists of lists could otherwise ask for more values than there is memory.
const MOST_VALUES: u64 = 1000;

/// `name` is the field's, which with `observation` hints at the text that it wants.
pub fn random_value(schema: &Value, name: &str, observation: &Value, stream: &mut Stream) -> Value {
    value_within(schema, name, observation, stream, &mut { MOST_VALUES })
}

fn value_within(schema: &Value, name: &str, observation: &Value, stream: &mut Stream, room: &mut u64) -> Value {
    *room = room.saturating_sub(1);
    let mut branches = alternatives(schema);
    branches.retain(|branch| branch["type"] != "null");
    let Some(&branch) = pick(&branches, stream) else { return Value::Null };
    if let Some(choice) = branch["enum"].as_array().and_then(|choices| pick(choices, stream)) {
        return choice.clone();
    }
    let (low, high) = range(branch);
    if allows(branch, "object") || branch["properties"].is_object() {
        random_object(branch, observation, stream, room).into()
    } else if allows(branch, "integer") {
        json!((low + (stream.fraction() * (high - low + 1.0)).floor()) as i64)
    } else if allows(branch, "number") {
        json!(
            ((low + stream.fraction() * (high - low)) * 100.0)
                .round()
                .clamp(100.0 * low, (100.0 * high).max(100.0 * low))
                / 100.0
        )
    } else if allows(branch, "boolean") {
        (stream.below(2) == 1).into()
    } else if allows(branch, "array") {
        let (least, most) = (branch["minItems"].as_u64().unwrap_or(1), branch["maxItems"].as_u64().unwrap_or(u64::MAX));
        let length = least.saturating_add(stream.below(3).into()).min(most).min(*room) as usize;
        let item = |position: usize| branch["prefixItems"].get(position).unwrap_or(&branch["items"]);
        (0..length).map(|position| value_within(item(position), name, observation, stream, room)).collect()
    } else {
        random_text(branch, schema["description"].as_str().unwrap_or_default(), name, observation, stream).into()
    }
}

/// An optional field is given half the time, unless it is a setting, such as a game's name or a free object.
fn random_object(schema: &Value, observation: &Value, stream: &mut Stream, room: &mut u64) -> Object {
    let is_all_optional = required(schema).next().is_none();
    let mut members = Object::new();
    for field in fields(schema) {
        let has_usual_text =
            field.takes("string") && field.choices().is_empty() && field.default().is_some_and(|text| text != "");
        // Where nothing is required, a text with named choices is the move itself.
        let is_move = is_all_optional && named_choices(field.description()).len() > 1;
        let is_setting = field.takes("object") || (has_usual_text && !is_move);
        let chance = match (requires(schema, field.name), is_all_optional, is_setting) {
            (true, ..) => 1.0,
            (false, _, true) => 0.0,
            (false, true, _) => 0.9,
            (false, false, _) => 0.5,
        };
        if stream.fraction() < chance {
            members.insert(
                field.name.into(),
                value_within(&schema["properties"][field.name], field.name, observation, stream, room),
            );
        }
    }
    members
}

/// The values that a field's schema allows and that its author is most likely to have forgotten.
pub fn edge_values(schema: &Value) -> Vec<Value> {
    let of_branch = |branch: &Value| -> Vec<Value> {
        let (low, high) = range(branch);
        let (has_low, has_high) = (
            bound(branch, "minimum", "exclusiveMinimum", 0.0).is_some(),
            bound(branch, "maximum", "exclusiveMaximum", 0.0).is_some(),
        );
        let beyond =
            [(!has_low).then_some([-1.0, -1e6]), (!has_high).then_some([100.0, 1e6])].into_iter().flatten().flatten();
        let inside = |number: &f64| (!has_low || *number >= low) && (!has_high || *number <= high);
        let numbers = [low, high, 0.0].into_iter().chain(beyond).filter(inside);
        if branch["enum"].is_array() {
            branch["enum"].as_array().cloned().unwrap_or_default()
        } else if allows(branch, "integer") {
            numbers.map(|number| json!(number as i64)).collect()
        } else if allows(branch, "number") {
            numbers.map(Value::from).collect()
        } else if allows(branch, "boolean") {
            vec![true.into(), false.into()]
        } else if allows(branch, "array") {
            vec![json!([])]
        } else if allows(branch, "null") {
            vec![Value::Null]
        } else if allows(branch, "string") {
            ["", " ", "A", "7", "?", "two words", "é", "-1"]
                .map(Value::from)
                .into_iter()
                .chain(["x".repeat(300).into()])
                .collect()
        } else {
            Vec::new()
        }
    };
    alternatives(schema).into_iter().flat_map(of_branch).collect()
}

/// The lowest and the highest number to draw.
fn range(schema: &Value) -> (f64, f64) {
    let step = if allows(schema, "integer") { 1.0 } else { 0.01 };
    match (bound(schema, "minimum", "exclusiveMinimum", step), bound(schema, "maximum", "exclusiveMaximum", -step)) {
        (Some(low), Some(high)) => (low, high.max(low)),
        (Some(low), None) => (low, low + OPEN_RANGE),
        (None, Some(high)) => (if high > 0.0 { 0.0 } else { high - OPEN_RANGE }, high),
        (None, None) => (0.0, OPEN_RANGE),
    }
}

fn bound(schema: &Value, inclusive: &str, exclusive: &str, step_inwards: f64) -> Option<f64> {
    schema[inclusive].as_f64().or(schema[exclusive].as_f64().map(|bound| bound + step_inwards))
}
