//! Draws a value for a slot: a plausible one if there are any, and otherwise any that fits.

use serde_json::{Value, json};

use super::bounds::{is_unbounded, range};
use super::names::has_any;
use super::plausible::given_examples;
use super::prose::range_in;
use super::slot::Slot;
use super::{Clues, pick};
use crate::engine::json::check::allows;
use crate::engine::json::fields;
use crate::engine::{Chance, Stream};

/// Lists of lists could otherwise ask for more values than there is memory.
const MOST_VALUES: u64 = 1000;
/// Beyond this many values, an action is a large array, and clues would cost more than they help.
const MOST_INFORMED_VALUES: u64 = 100;
/// After this many refusals in a row, even the surest source may be wrong.
const REFUSALS_BEFORE_DOUBT: usize = 4;
const TRUST_IN_DOUBT: f64 = 0.7;

/// Numbers with such names seldom take 0.
const COUNT_WORDS: [&str; 7] = ["quantity", "amount", "count", "unit", "size", "duration", "line"];
const USUAL_COUNTS: (f64, f64) = (1.0, 9.0);

pub struct Drawing<'a, 'c> {
    pub clues: &'a Clues<'c>,
    pub stream: &'a mut Stream,
    drawn: u64,
}

impl<'a, 'c> Drawing<'a, 'c> {
    pub fn new(clues: &'a Clues<'c>, stream: &'a mut Stream) -> Self {
        Self { clues, stream, drawn: 0 }
    }

    pub fn happens(&mut self, chance: f64) -> bool {
        self.stream.fraction() < chance
    }

    pub fn value(&mut self, slot: &Slot) -> Value {
        self.drawn += 1;
        let Some(&branch) = pick(&slot.branches(), self.stream) else { return Value::Null };
        let slot = &slot.holding(branch);
        if let Some(value) = self.plausible(slot) {
            value
        } else if fields(branch).next().is_some() {
            self.object(branch, slot.verb).into()
        } else if allows(branch, "object") || branch["properties"].is_object() {
            self.free_object(slot).into()
        } else if allows(branch, "integer") || allows(branch, "number") {
            self.number(slot)
        } else if allows(branch, "boolean") {
            (self.stream.below(2) == 1).into()
        } else if allows(branch, "array") {
            self.list(slot).into()
        } else {
            self.text(slot).into()
        }
    }

    pub fn plausible(&mut self, slot: &Slot) -> Option<Value> {
        let (clues, choices) = (self.clues, slot.schema["enum"].as_array());
        if self.drawn > MOST_INFORMED_VALUES {
            return pick(choices?, self.stream).cloned();
        }
        let is_in_doubt = clues.refused_in_a_row >= REFUSALS_BEFORE_DOUBT && choices.is_none();
        let most_trust = if is_in_doubt { TRUST_IN_DOUBT } else { 1.0 };
        let (values, _) = clues.candidates(slot).find(|(_, trust)| self.happens(trust.min(most_trust)))?;
        let value = pick(&values, self.stream)?;
        Some(if choices.is_some() { value.clone() } else { self.filled_in(value, slot) })
    }

    fn number(&mut self, slot: &Slot) -> Value {
        let is_whole = allows(slot.schema, "integer");
        let example = given_examples(slot).iter().filter_map(Value::as_f64).find(|example| *example != 0.0);
        let around = |example: f64| {
            let reach = if is_whole { (example.abs() / 2.0).ceil() } else { example.abs() / 2.0 };
            (example - reach, example + reach)
        };
        let of_count =
            has_any(&slot.name.words, &COUNT_WORDS).then_some(USUAL_COUNTS).filter(|_| is_unbounded(slot.schema));
        let (low, high) = range(slot.schema, range_in(slot.description).or(example.map(around)).or(of_count));
        let share = self.stream.fraction();
        if is_whole {
            return json!((low.ceil() + (share * (high.floor() - low.ceil() + 1.0)).floor()) as i64);
        }
        let rounded = ((low + share * (high - low)) * 100.0).round() / 100.0;
        json!(rounded.max(low).min(high))
    }

    fn list(&mut self, slot: &Slot) -> Vec<Value> {
        let schema = slot.schema;
        let (least, most) = (schema["minItems"].as_u64().unwrap_or(1), schema["maxItems"].as_u64().unwrap_or(u64::MAX));
        let room = MOST_VALUES.saturating_sub(self.drawn);
        let length = least.saturating_add(self.stream.below(3).into()).min(most).min(room);
        let mut items = Vec::new();
        for _ in 0..length {
            let item = self.value(&slot.holding(schema["prefixItems"].get(items.len()).unwrap_or(&schema["items"])));
            let is_needless_repeat = item.is_string() && items.len() as u64 >= least && items.contains(&item);
            if !is_needless_repeat {
                items.push(item);
            }
        }
        items
    }
}
