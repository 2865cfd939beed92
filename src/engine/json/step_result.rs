//! What a server gave for a reset or a step, in a form that is cheap to keep.

use std::borrow::Cow;
use std::ops::Deref;
use std::sync::Arc;

use serde_json::Value;

use super::{LEGAL_LISTS, Shared};

/// A parsed array takes some thirty times the memory of its text, so one with more numbers than this is kept as text.
const MOST_PARSED_NUMBERS: usize = 2000;

/// It has `observation`, `reward` and `done`. A record may keep more beside them, which docs/formats.md lists.
///
/// It dereferences to an outline, in which a short text stands for each large array of numbers. Equal arrays have equal
/// texts, so outlines can be compared. [`StepResult::whole`] has the arrays.
#[derive(Clone, PartialEq)]
pub struct StepResult(Arc<Contents>);

#[derive(PartialEq)]
struct Contents {
    outline: Value,
    /// The whole result, if the outline leaves something out.
    json: Option<Box<str>>,
}

impl StepResult {
    pub fn whole(&self) -> Cow<'_, Value> {
        match &self.0.json {
            Some(json) => Cow::Owned(serde_json::from_str(json).unwrap_or_default()),
            None => Cow::Borrowed(&self.0.outline),
        }
    }

    /// What a record has for a reset that failed.
    pub fn of_failed_reset(message: &str) -> Self {
        serde_json::json!({"observation": {}, "reward": null, "done": true, "error": message}).into()
    }
}

/// How many numbers an array holds, at any depth. `None` if it holds anything else.
pub fn count_numbers(value: &Value) -> Option<usize> {
    match value {
        Value::Array(items) => items.iter().map(count_numbers).sum(),
        Value::Number(_) | Value::Bool(_) => Some(1),
        _ => None,
    }
}

/// Calls `visit` on each large array of numbers. A list of legal actions is always needed, and is passed over.
fn for_large_arrays(value: &mut Value, visit: &mut dyn FnMut(&mut Value, usize)) {
    match (count_numbers(value), value) {
        (Some(count), value) if count > MOST_PARSED_NUMBERS => visit(value, count),
        (None, Value::Array(items)) => items.iter_mut().for_each(|item| for_large_arrays(item, visit)),
        (None, Value::Object(members)) => {
            for (_, member) in members.iter_mut().filter(|(name, _)| !LEGAL_LISTS.contains(&name.as_str())) {
                for_large_arrays(member, visit);
            }
        }
        _ => {}
    }
}

impl From<Value> for StepResult {
    fn from(mut outline: Value) -> Self {
        let mut is_large = false;
        for_large_arrays(&mut outline, &mut |_, _| is_large = true);
        let json = is_large.then(|| outline.to_string().into());
        if is_large {
            for_large_arrays(&mut outline, &mut |array, count| {
                *array = format!("{count} numbers (hash {})", Shared::from(array.take()).fingerprint().hash).into();
            });
        }
        Self(Arc::new(Contents { outline, json }))
    }
}

impl Deref for StepResult {
    type Target = Value;

    fn deref(&self) -> &Value {
        &self.0.outline
    }
}

#[cfg(feature = "full")]
impl serde::Serialize for StepResult {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.0.json {
            Some(json) => {
                let raw: &serde_json::value::RawValue =
                    serde_json::from_str(json).map_err(serde::ser::Error::custom)?;
                raw.serialize(serializer)
            }
            None => self.0.outline.serialize(serializer),
        }
    }
}
