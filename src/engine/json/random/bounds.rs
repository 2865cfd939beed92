//! How far a schema lets a value go.

use serde_json::{Value, json};

use crate::engine::json::check::{allows, alternatives};

/// How many values are drawn from where a number has no upper bound, or no lower one.
const OPEN_RANGE: f64 = 9.0;

/// The values that a field's schema allows and that its author is most likely to have forgotten.
pub fn edge_values(schema: &Value) -> Vec<Value> {
    let of_branch = |branch: &Value| -> Vec<Value> {
        let (low, high) = range(branch, None);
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

/// The lowest and the highest number to draw. `usual` stands in for the bounds that the schema lacks.
pub fn range(schema: &Value, usual: Option<(f64, f64)>) -> (f64, f64) {
    let step = if allows(schema, "integer") { 1.0 } else { 0.01 };
    let (low, high) =
        (bound(schema, "minimum", "exclusiveMinimum", step), bound(schema, "maximum", "exclusiveMaximum", -step));
    let usual =
        usual.filter(|(least, most)| low.is_none_or(|low| low <= *most) && high.is_none_or(|high| high >= *least));
    match (low.or(usual.map(|(least, _)| least)), high.or(usual.map(|(_, most)| most))) {
        (Some(low), Some(high)) => (low, high.max(low)),
        (Some(low), None) => (low, low + OPEN_RANGE),
        (None, Some(high)) => (if high > 0.0 { 0.0 } else { high - OPEN_RANGE }, high),
        (None, None) => (0.0, OPEN_RANGE),
    }
}

pub fn is_unbounded(schema: &Value) -> bool {
    ["minimum", "exclusiveMinimum", "maximum", "exclusiveMaximum"].iter().all(|keyword| schema[keyword].is_null())
}

fn bound(schema: &Value, inclusive: &str, exclusive: &str, step_inwards: f64) -> Option<f64> {
    schema[inclusive].as_f64().or(schema[exclusive].as_f64().map(|bound| bound + step_inwards))
}
