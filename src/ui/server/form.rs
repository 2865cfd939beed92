//! The action form of a server, made from its schema or from one of its tools.

use std::collections::HashMap;

use serde_json::Value;

use crate::engine::json::check::{alternatives, expectation, requires};
use crate::engine::json::tool::{Effect, Tool};
use crate::engine::json::{Description, Field, Object, fields, finite_values, plain_text};
use crate::engine::{Error, quoted};

const MOST_FIELDS: usize = 50;
/// Where only the required fields are known, the form has one more input, for any others.
const OTHER_FIELDS: &str = "other fields";

#[derive(Default)]
pub struct ActionForm {
    /// The position of the chosen tool, on a server that has tools.
    pub tool: usize,
    texts: HashMap<(usize, String), String>,
}

pub struct FormField {
    pub name: String,
    pub text: String,
    /// What a menu offers. An empty text stands for leaving the field out.
    pub choices: Option<Vec<String>>,
    /// What it takes, in words.
    pub takes: String,
    pub description: String,
    pub is_long_text: bool,
}

impl ActionForm {
    pub fn tools(env: &Description) -> impl Iterator<Item = &Tool> {
        env.tools.iter().filter(|tool| matches!(tool.effect, Effect::Call))
    }

    pub(super) fn enter(&mut self, name: String, text: String) {
        self.texts.insert((self.tool, name), text);
    }

    pub fn fields(&self, env: &Description) -> Vec<FormField> {
        let schema = self.schema(env);
        let described = |field: Field| {
            let own = &schema["properties"][field.name];
            let is_required = requires(&schema, field.name);
            let blank = (!is_required).then(String::new);
            let choices = finite_values(own)
                .map(|values| blank.into_iter().chain(values.iter().map(plain_text)).collect::<Vec<_>>());
            let typed = self.texts.get(&(self.tool, field.name.to_owned())).cloned();
            let left_out =
                field.default().map_or("optional".into(), |default| format!("{} if empty", plain_text(default)));
            FormField {
                name: field.name.into(),
                text: typed.or_else(|| choices.as_ref()?.first().cloned()).unwrap_or_default(),
                choices,
                takes: [takes(own), if is_required { String::new() } else { left_out }]
                    .into_iter()
                    .filter(|part| !part.is_empty())
                    .collect::<Vec<_>>()
                    .join("; "),
                description: field.description().into(),
                is_long_text: field.takes("string")
                    && ["code", "script", "query", "sql", "content"].contains(&field.name),
            }
        };
        let others = (schema["x-learned"] == true).then(|| FormField {
            name: OTHER_FIELDS.into(),
            text: self.other_fields().into(),
            choices: None,
            takes: "optional, as JSON".into(),
            description: String::new(),
            is_long_text: false,
        });
        fields(&schema).take(MOST_FIELDS).map(described).chain(others).collect()
    }

    /// The server has the last word on whether the action fits. This only turns each text into the field's type.
    pub(super) fn action(&self, env: &Description) -> Result<Value, Error> {
        let (schema, mut members) = (self.schema(env), Object::new());
        for (field, FormField { name, text, .. }) in fields(&schema).zip(self.fields(env)) {
            let is_required = requires(&schema, &name);
            let choice = finite_values(&schema["properties"][&name])
                .and_then(|values| values.into_iter().find(|value| plain_text(value) == text));
            match choice {
                Some(choice) => drop(members.insert(name, choice)),
                None if text.is_empty() && !is_required => {}
                None if text.is_empty() && !field.takes("string") => {
                    return Err(Error::new(format!("{} needs a value", quoted(&name))));
                }
                None => drop(members.insert(name, field.read(&text))),
            }
        }
        if !self.other_fields().trim().is_empty() {
            let refusal = |_| Error::new(format!(r#"{OTHER_FIELDS} must be a JSON object, such as {{"x": 2}}"#));
            members.extend(serde_json::from_str::<Object>(self.other_fields()).map_err(refusal)?);
        }
        Ok(match Self::tools(env).nth(self.tool) {
            Some(tool) => tool.call(members),
            None => members.into(),
        })
    }

    /// Empties the text fields once their action has been played. Menus and code stay, to be used again.
    pub(super) fn clear_if_sent(&mut self, env: &Description, action: &Value) {
        if self.action(env).is_ok_and(|typed| typed == *action) {
            for field in self.fields(env).into_iter().filter(|field| field.choices.is_none() && !field.is_long_text) {
                self.texts.remove(&(self.tool, field.name));
            }
        }
    }

    fn other_fields(&self) -> &str {
        self.texts.get(&(self.tool, OTHER_FIELDS.into())).map_or("", String::as_str)
    }

    fn schema(&self, env: &Description) -> Value {
        let action = &env.schemas().action;
        Self::tools(env).nth(self.tool).map_or_else(|| action.clone(), |tool| tool.input_schema(action))
    }
}

/// As [`expectation`], with the bounds that only other people's schemas have.
fn takes(schema: &Value) -> String {
    let bounds =
        [("minimum", "at least"), ("exclusiveMinimum", "above"), ("maximum", "at most"), ("exclusiveMaximum", "below")];
    let has_one_end = |branch: &&Value| branch.get("minimum").is_none() || branch.get("maximum").is_none();
    let own = alternatives(schema).into_iter().filter(has_one_end).flat_map(|branch| {
        bounds.into_iter().filter_map(move |(keyword, words)| Some(format!("{words} {}", branch[keyword].as_f64()?)))
    });
    [expectation(schema)].into_iter().chain(own).collect::<Vec<_>>().join(", ")
}
