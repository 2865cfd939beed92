//! The action form of a server, made from its schema or from one of its tools.

mod control;
#[cfg(test)]
mod tests;

use std::collections::HashMap;

pub use control::Control;
use serde_json::{Value, json};

use crate::engine::json::check::{allows, requires};
use crate::engine::json::tool::{Effect, Tool};
use crate::engine::json::{Description, Field, Object, fields, plain_text};
use crate::engine::{Error, quoted};

const MOST_FIELDS: usize = 50;
const LONGEST_VECTOR: u64 = 24;
/// Where only the required fields are known, the form has one more input, for any others.
const OTHER_FIELDS: &str = "other fields";
const CODE_NAMES: [&str; 5] = ["code", "script", "query", "sql", "content"];

#[derive(Default)]
pub struct ActionForm {
    /// The position of the chosen tool, on a server that has tools.
    pub tool: usize,
    texts: HashMap<(usize, String), String>,
}

/// One input. A short list of numbers has one for each item, named as in `action[0]`.
pub struct FormField {
    pub name: String,
    pub text: String,
    pub control: Control,
    /// What it takes, in words.
    pub takes: String,
    pub is_required: bool,
    /// What the server takes if it is left empty.
    pub default: Option<String>,
    pub description: String,
    place: Place,
    /// What the text stands for, or `None` if it is left empty.
    value: Option<Value>,
}

/// Where an input's value goes in the action.
enum Place {
    Member,
    ItemOf(String),
    OtherMembers,
}

impl FormField {
    pub fn is_code(&self) -> bool {
        self.control == Control::Text && CODE_NAMES.contains(&self.name.as_str())
    }

    /// The name of the action's member that it fills, unless it stands for all that the schema does not name.
    pub fn member(&self) -> Option<&str> {
        match &self.place {
            Place::Member => Some(&self.name),
            Place::ItemOf(list) => Some(list),
            Place::OtherMembers => None,
        }
    }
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
        let mut inputs = Vec::new();
        for field in fields(&schema).take(MOST_FIELDS) {
            let Some(items) = vector(field.name, &schema) else {
                inputs.push(self.input(field, &schema));
                continue;
            };
            for (position, item) in fields(&items).enumerate() {
                let mut input = FormField { place: Place::ItemOf(field.name.into()), ..self.input(item, &items) };
                if position == 0 && input.description.is_empty() {
                    input.description = field.description().into();
                }
                inputs.push(input);
            }
        }
        if schema["x-learned"] == true {
            let others = json!({"properties": {OTHER_FIELDS: {"type": "object"}}});
            let input = |field| FormField { place: Place::OtherMembers, ..self.input(field, &others) };
            inputs.extend(fields(&others).map(input));
        }
        inputs
    }

    /// Whether the schema has fields that none of these buttons fills.
    pub fn has_more_than(&self, env: &Description, buttons: &[Value]) -> bool {
        let is_filled = |name: &str| buttons.iter().any(|button| button.get(name).is_some());
        fields(&self.schema(env)).any(|field| !is_filled(field.name))
    }

    /// The server has the last word on whether the action fits. This only turns each text into the field's type.
    pub(super) fn action(&self, env: &Description) -> Result<Value, Error> {
        let members = filled(Object::new(), &self.fields(env))?;
        Ok(match Self::tools(env).nth(self.tool) {
            Some(tool) => tool.call(members),
            None => members.into(),
        })
    }

    /// Empties the boxes whose text has been played. Menus, sliders and code stay, to be used again.
    pub(super) fn clear_if_sent(&mut self, env: &Description, action: &Value) {
        let sent = match Self::tools(env).nth(self.tool) {
            Some(tool) if action["tool_name"] == *tool.name => &action["arguments"],
            _ => action,
        };
        for input in self.fields(env) {
            let was_sent = match (&input.place, &input.value) {
                (Place::Member, Some(value)) => sent.get(&input.name) == Some(value),
                (Place::OtherMembers, Some(Value::Object(own))) => own.iter().all(|(name, own)| sent[name] == *own),
                _ => false,
            };
            if was_sent && !matches!(input.control, Control::Menu(_) | Control::Slider(_)) && !input.is_code() {
                self.texts.remove(&(self.tool, input.name));
            }
        }
    }

    /// `holder` is the schema that has the field.
    fn input(&self, field: Field, holder: &Value) -> FormField {
        let (own, is_required) = (&holder["properties"][field.name], requires(holder, field.name));
        let control = Control::of(own);
        let untouched = || match &control {
            Control::Menu(choices) if is_required => choices.first().map(plain_text).unwrap_or_default(),
            Control::Slider(slider) if is_required => slider.rest.clone(),
            _ if is_required => field.default().map(plain_text).unwrap_or_default(),
            _ => String::new(),
        };
        let text = self.texts.get(&(self.tool, field.name.to_owned())).cloned().unwrap_or_else(untouched);
        let value = match &control {
            _ if text.is_empty() && !is_required => None,
            _ if text.trim().is_empty() && !field.takes("string") => None,
            Control::Menu(choices) => choices.iter().find(|own| plain_text(own) == text).cloned(),
            _ => Some(read(field, &text)),
        };
        let default = field.default().map(plain_text).filter(|text| !["", "[]", "{}"].contains(&text.as_str()));
        FormField {
            name: field.name.into(),
            takes: control::takes(own),
            is_required,
            default,
            description: field.description().into(),
            place: Place::Member,
            text,
            control,
            value,
        }
    }

    fn schema(&self, env: &Description) -> Value {
        let action = &env.schemas().action;
        Self::tools(env).nth(self.tool).map_or_else(|| action.clone(), |tool| tool.input_schema(action))
    }
}

/// A button's action, together with all that the form holds for other fields.
pub fn with_typed(button: &Value, inputs: &[FormField]) -> Result<Value, Error> {
    let Some(members) = button.as_object() else { return Ok(button.clone()) };
    let others = inputs.iter().filter(|input| input.member().is_none_or(|name| !members.contains_key(name)));
    filled(members.clone(), others).map(Value::from)
}

fn filled<'a>(mut members: Object, inputs: impl IntoIterator<Item = &'a FormField>) -> Result<Object, Error> {
    for input in inputs {
        match (&input.place, input.value.clone()) {
            (_, None) if !input.is_required => {}
            (_, None) => return Err(Error::new(format!("{} needs a value", quoted(&input.name)))),
            (Place::Member, Some(value)) => drop(members.insert(input.name.clone(), value)),
            (Place::ItemOf(list), Some(value)) => {
                if let Value::Array(items) = members.entry(list).or_insert(json!([])) {
                    items.push(value);
                }
            }
            (Place::OtherMembers, Some(Value::Object(others))) => members.extend(others),
            (Place::OtherMembers, Some(_)) => {
                return Err(Error::new(format!(r#"{OTHER_FIELDS} must be a JSON object, such as {{"x": 2}}"#)));
            }
        }
    }
    Ok(members)
}

/// A list of texts may be typed with one on each line.
fn read(field: Field, text: &str) -> Value {
    if field.takes_list_of_text() && text.contains('\n') && !text.trim_start().starts_with('[') {
        return text.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
    }
    field.read(text)
}

/// If the field is a short list of numbers that must be given, the schema of an object with a field for each.
fn vector(name: &str, holder: &Value) -> Option<Value> {
    let list = &holder["properties"][name];
    let length =
        list["maxItems"].as_u64().filter(|most| list["minItems"] == *most && (1..=LONGEST_VECTOR).contains(most))?;
    if !requires(holder, name) && fields(holder).count() > 1 {
        return None;
    }
    let mut items = Object::new();
    for position in 0..length as usize {
        let mut item = list["prefixItems"].get(position).unwrap_or(&list["items"]).clone();
        if !allows(&item, "number") && !allows(&item, "integer") {
            return None;
        }
        item["default"] = 0.into();
        items.insert(format!("{name}[{position}]"), item);
    }
    Some(json!({"required": items.keys().collect::<Vec<_>>(), "properties": items}))
}
