//! A place in an action that wants a value.

use serde_json::Value;

use super::names::{Name, has_any, words};
use crate::engine::json::check::alternatives;
use crate::engine::json::fields;

/// Fields with such names take any words.
const PROSE_WORDS: [&str; 21] = [
    "query",
    "reason",
    "reasoning",
    "rationale",
    "justification",
    "explanation",
    "description",
    "summary",
    "comment",
    "note",
    "reply",
    "response",
    "message",
    "text",
    "draft",
    "body",
    "content",
    "report",
    "title",
    "thought",
    "feedback",
];

#[derive(Clone)]
pub struct Slot<'a> {
    pub key: &'a str,
    pub name: Name,
    pub schema: &'a Value,
    pub description: &'a str,
    /// The schema of the object that it is a field of.
    pub owner: &'a Value,
    /// What the action does, once that has been drawn.
    pub verb: Option<&'a str>,
}

impl<'a> Slot<'a> {
    pub fn whole(schema: &'a Value) -> Self {
        Self::field(&Value::Null, "").holding(schema)
    }

    pub fn field(owner: &'a Value, key: &'a str) -> Self {
        let schema = &owner["properties"][key];
        Self { key, name: Name::new(key), schema, description: description_of(schema), owner, verb: None }
    }

    /// As an argument of `verb`. A bare `value` is named by that: the value of `set_priority` is a priority.
    pub fn of_verb(self, verb: Option<&'a str>) -> Self {
        let named_by_verb = verb.filter(|_| ["value", "argument", "arg"].contains(&self.key));
        let name = named_by_verb.map(|verb| Name::of_words(words(verb).into_iter().skip(1).collect()));
        Self { name: name.filter(|name| !name.words.is_empty()).unwrap_or(self.name), verb, ..self }
    }

    /// The same field, for one of its branches or items.
    pub fn holding(&self, schema: &'a Value) -> Self {
        let description = if self.description.is_empty() { description_of(schema) } else { self.description };
        Self { schema, description, ..self.clone() }
    }

    /// What it takes, other than null.
    pub fn branches(&self) -> Vec<&'a Value> {
        let mut branches = alternatives(self.schema);
        branches.retain(|branch| branch["type"] != "null");
        branches
    }

    /// Whether a list of choices that names no field is meant for it: it is the verb, or else the only open text.
    pub fn is_main(&self) -> bool {
        let mut texts = fields(self.owner).filter(|field| field.takes("string") && field.choices().is_empty());
        let is_only_text = texts.next().is_some_and(|field| field.name == self.key) && texts.next().is_none();
        verb_of(self.owner).map_or(is_only_text && self.verb.is_none(), |verb| verb == self.key)
    }

    pub fn takes_prose(&self) -> bool {
        self.name.suffix.is_none() && self.name.is_about(&PROSE_WORDS)
    }

    pub fn is_reference(&self) -> bool {
        let is_described_so = || has_any(&words(&self.description.replace("IDs", "ids")), &["id"]);
        self.name.is_reference() || (!self.takes_prose() && !self.name.is_verb() && is_described_so())
    }

    /// Whether, of all its owner's fields, it is the one that `lead` names last. `None` if that names none.
    pub fn is_named_last(&self, lead: &[String]) -> Option<bool> {
        let own = self.name.mention_in(lead);
        let last = fields(self.owner).filter_map(|field| Name::new(field.name).mention_in(lead)).chain(own).max()?;
        Some(own == Some(last))
    }
}

fn description_of(schema: &Value) -> &str {
    schema["description"].as_str().unwrap_or_default()
}

/// The field that says what an action does, so that the others are its arguments.
pub fn verb_of(schema: &Value) -> Option<&str> {
    let verbs = fields(schema).filter(|field| field.takes("string") || !field.choices().is_empty());
    verbs.map(|field| field.name).find(|name| Name::new(name).is_verb())
}
