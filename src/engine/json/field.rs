//! One property of a schema, and its value as text: the same in a link, a form and a short name.

use serde_json::Value;

use super::check::{allows, alternatives, expectation, strings};

#[derive(Clone, Copy)]
pub struct Field<'a> {
    pub name: &'a str,
    schema: &'a Value,
}

/// The properties of an object's schema, without `metadata` and others that are accepted and ignored.
pub fn fields(schema: &Value) -> impl Iterator<Item = Field<'_>> {
    let properties = schema["properties"].as_object().into_iter().flatten();
    properties
        .map(|(name, schema)| Field { name, schema })
        .filter(|field| field.name != "metadata" && field.schema["x-ignored"] != true)
}

/// Plain text for a string, JSON otherwise.
pub fn plain_text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

impl<'a> Field<'a> {
    pub fn description(self) -> &'a str {
        self.schema["description"].as_str().unwrap_or_default()
    }

    pub fn expectation(self) -> String {
        expectation(self.schema)
    }

    pub fn default(self) -> Option<&'a Value> {
        self.schema.get("default").filter(|value| !value.is_null())
    }

    pub fn example(self) -> Option<&'a Value> {
        self.schema["examples"].get(0)
    }

    /// The names that the field's schema lists. The field may take other values too.
    pub fn choices(self) -> Vec<&'a str> {
        alternatives(self.schema).into_iter().flat_map(|schema| strings(&schema["enum"])).collect()
    }

    pub fn takes_only_choices(self) -> bool {
        self.schema["enum"].is_array()
    }

    /// Whether the field takes a number from 0 to 1.
    pub fn takes_share(self) -> bool {
        allows(self.schema, "number") && self.schema["minimum"] == 0 && self.schema["maximum"] == 1
    }

    pub fn takes_list_of_text(self) -> bool {
        alternatives(&self.schema["items"]).into_iter().any(|schema| allows(schema, "string"))
    }

    pub fn takes(self, type_name: &str) -> bool {
        alternatives(self.schema).into_iter().any(|schema| allows(schema, type_name))
    }

    /// Whether the field is hidden state, which the page shows only on request.
    pub fn is_hidden(self) -> bool {
        self.schema["x-hidden"] == true
    }

    /// Whether the field could give the answer away, so that links must scramble it.
    pub fn is_spoiler(self) -> bool {
        self.is_hidden() || self.is_secret()
    }

    /// Whether it gives answers away without being the answer itself, as a word list does.
    pub fn is_secret(self) -> bool {
        self.schema["x-spoiler"] == true
    }

    /// The inverse of [`plain_text`]. It also reads what people type: a list without its brackets or
    /// quotes, and numbers such as `.5` and `2/3`. Anything else stays text, for the checker to refuse.
    pub fn read(self, text: &str) -> Value {
        let json = |text: &str| serde_json::from_str::<Value>(text).ok();
        let read = if self.takes("array") {
            self.read_list(text.trim())
        } else if self.takes("integer") || self.takes("number") {
            json(text).or_else(|| read_loose_number(text))
        } else if self.takes("string") {
            json(text).filter(|value| value.is_object() && self.takes("object"))
        } else {
            json(text)
        };
        read.unwrap_or_else(|| text.into())
    }

    /// Reads text that was typed in a form. Empty text gives null, which leaves the option out.
    pub fn read_typed(self, text: &str) -> Value {
        if text.trim().is_empty() { Value::Null } else { self.read(text.trim()) }
    }

    fn read_list(self, text: &str) -> Option<Value> {
        if let Ok(list @ (Value::Array(_) | Value::Null)) = serde_json::from_str(text) {
            return Some(list);
        }
        if self.takes_list_of_text() && !text.starts_with(['[', '{']) {
            let is_separator = |c: char| matches!(c, ',' | ';' | '\u{feff}') || c.is_whitespace();
            return Some(text.split(is_separator).filter(|item| !item.is_empty()).collect());
        }
        serde_json::from_str(&format!("[{text}]")).ok()
    }
}

fn read_loose_number(text: &str) -> Option<Value> {
    // Numbers are parsed as JSON, since `str::parse` would add a second float parser, of 11 kB, to the page.
    let number = |text: &str| {
        let (sign, digits) = text.trim().strip_prefix('-').map_or(("", text.trim()), |digits| ("-", digits));
        let zero = if digits.starts_with('.') { "0" } else { "" };
        serde_json::from_str::<Value>(&format!("{sign}{zero}{digits}")).ok()?.as_f64()
    };
    let value = match text.split_once('/') {
        Some((above, below)) => number(above)? / number(below)?,
        None => number(text)?,
    };
    value.is_finite().then(|| value.into())
}
