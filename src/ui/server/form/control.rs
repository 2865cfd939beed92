//! Picks the control that suits a field's schema.

use serde_json::Value;

use crate::engine::decimal;
use crate::engine::json::check::{allows, alternatives, expectation};
use crate::engine::json::{fields, finite_values, plain_text};

const LONGEST_LINE: u64 = 40;
const WIDEST_SLIDER: f64 = 1e6;

#[derive(PartialEq, Debug)]
pub enum Control {
    Menu(Vec<Value>),
    Slider(Slider),
    Line,
    /// Free text, in a box that grows.
    Text,
    /// A list or an object, in a box that grows.
    Json,
}

/// The ends are round numbers within the field's bounds, so that every stop is one too.
#[derive(PartialEq, Debug)]
pub struct Slider {
    pub least: String,
    pub most: String,
    pub step: String,
    /// Zero, or else the middle.
    pub rest: String,
}

impl Control {
    pub fn of(schema: &Value) -> Self {
        let branches: Vec<&Value> = alternatives(schema).into_iter().filter(|own| own["type"] != "null").collect();
        let takes = |type_name| branches.iter().any(|own| allows(own, type_name));
        let only = branches.first().filter(|_| branches.len() == 1).map_or(&Value::Null, |only| *only);
        let is_brief = only["maxLength"].as_u64().is_some_and(|most| most <= LONGEST_LINE);
        if let Some(choices) = finite_values(schema).or_else(|| words_of_pattern(only["pattern"].as_str()?)) {
            Self::Menu(choices)
        } else if let Some(slider) = Slider::of(only) {
            Self::Slider(slider)
        } else if takes("string") && !is_brief {
            Self::Text
        } else if takes("string") || takes("number") || takes("integer") {
            Self::Line
        } else {
            Self::Json
        }
    }
}

impl Slider {
    fn of(schema: &Value) -> Option<Self> {
        let (least, most) = (schema["minimum"].as_f64()?, schema["maximum"].as_f64()?);
        let span = Some(most - least).filter(|span| (1.0 / WIDEST_SLIDER..=WIDEST_SLIDER).contains(span))?;
        let places = if allows(schema, "integer") { 0 } else { (2.0 - span.log10().floor()).max(0.0) as usize };
        let scale = 10f64.powi(places as i32);
        let rest = if (least..=most).contains(&0.0) { 0.0 } else { least + span / 2.0 };
        let [least, most, step, rest] =
            [(least * scale).ceil(), (most * scale).floor(), 1.0, rest * scale].map(|at| decimal(at / scale, places));
        Some(Self { least, most, step, rest })
    }
}

/// The words of a pattern such as `^(dig|mark)$`.
fn words_of_pattern(pattern: &str) -> Option<Vec<Value>> {
    let words = pattern.strip_prefix("^(")?.strip_suffix(")$")?.trim_start_matches("?:");
    let is_plain = words.chars().all(|c| c.is_alphanumeric() || "|_- ".contains(c));
    is_plain.then(|| words.split('|').map(Value::from).collect())
}

/// What a field takes, in words, with the bounds that only other people's schemas have. An object is shown by its keys.
pub fn takes(schema: &Value) -> String {
    if let Some(outline) = alternatives(schema).into_iter().find_map(outline) {
        return outline;
    }
    let bounds =
        [("minimum", "at least"), ("exclusiveMinimum", "above"), ("maximum", "at most"), ("exclusiveMaximum", "below")];
    let has_one_end = |branch: &&Value| branch.get("minimum").is_none() || branch.get("maximum").is_none();
    let own = alternatives(schema).into_iter().filter(has_one_end).flat_map(|branch| {
        bounds.into_iter().filter_map(move |(keyword, words)| Some(format!("{words} {}", branch[keyword].as_f64()?)))
    });
    [expectation(schema)].into_iter().chain(own).collect::<Vec<_>>().join(", ")
}

fn outline(schema: &Value) -> Option<String> {
    if let Some(items) = schema.get("items") {
        return Some(format!("[{}]", outline(items)?));
    }
    let member = |name: &str| {
        let choices = schema["properties"][name]["enum"].as_array();
        let choices = choices.map(|all| all.iter().map(plain_text).collect::<Vec<_>>().join("|"));
        format!("\"{name}\": {}", choices.map_or("…".into(), |choices| format!("\"{choices}\"")))
    };
    let members: Vec<String> = fields(schema).map(|field| member(field.name)).collect();
    (!members.is_empty()).then(|| format!("{{{}}}", members.join(", ")))
}
