use std::borrow::Cow;
use std::sync::{Arc, LazyLock};

use serde_json::Value;

use super::check::check_members;
use super::tool::Tool;
use super::{Field, Options, Schemas, fields, plain_text, shown};
use crate::engine::{Error, ErrorKind};

const USUAL_TOOLS: &[Tool] = &[Tool::playing("take_action", "Takes one action.")];

type MakeSchemas = Box<dyn FnOnce() -> Schemas + Send>;
type MakeShared = Box<dyn FnOnce() -> Arc<Schemas> + Send>;

/// What a backend tells players and screens about its environment. It holds no rules.
pub struct Description {
    id: Arc<str>,
    pub title: String,
    pub summary: String,
    /// They are made when first needed, since a page shows one game and knows many.
    schemas: LazyLock<Arc<Schemas>, MakeShared>,
    pub short_names: Option<ShortNames>,
    /// What language models and MCP clients call.
    pub tools: Cow<'static, [Tool]>,
    /// Words that a player may give in place of the action ids, from 0.
    pub action_words: &'static [&'static str],
    /// Whether a model's reply must be exactly one tool call, unless the user allows text.
    pub needs_tool_call: bool,
}

/// Names for actions, where the value of an action's only field would not do.
#[derive(Clone, Copy)]
pub struct ShortNames {
    pub write: fn(&Value) -> Option<String>,
    pub read: fn(&str) -> Option<Value>,
}

impl Description {
    pub fn new(id: String, schemas: MakeSchemas) -> Self {
        Self {
            id: id.as_str().into(),
            title: id,
            summary: String::new(),
            schemas: LazyLock::new(Box::new(|| schemas().into())),
            short_names: None,
            tools: Cow::Borrowed(USUAL_TOOLS),
            action_words: &[],
            needs_tool_call: false,
        }
    }

    pub fn id(&self) -> &str {
        &self.id
    }

    pub fn shared_id(&self) -> Arc<str> {
        self.id.clone()
    }

    pub fn title(&self) -> &str {
        &self.title
    }

    pub fn summary(&self) -> &str {
        &self.summary
    }

    pub fn schemas(&self) -> &Schemas {
        &self.schemas
    }

    pub fn shared_schemas(&self) -> Arc<Schemas> {
        Arc::clone(&self.schemas)
    }

    pub fn option(&self, name: &str) -> Option<Field<'_>> {
        fields(&self.schemas.options).find(|field| field.name == name)
    }

    /// Leaves out the options that are at their defaults, for a short link.
    pub fn without_defaults(&self, mut options: Options) -> Options {
        options.retain(&|name, value| !value.is_null() && self.option(name).and_then(Field::default) != Some(value));
        options
    }

    /// An option that is null counts as left out, as Python callers expect of `None`.
    pub fn checked_options(&self, options: &Options) -> Result<Value, Error> {
        let mut options = options.to_object();
        options.retain(|name, value| !value.is_null() || self.option(name).is_none());
        check_members(&mut options, &self.schemas.options, "option").map(|()| options.into())
    }

    /// The action without its `metadata`, if it fits the schema.
    pub fn checked_action(&self, action: &Value) -> Result<Value, Error> {
        let mut members = action.as_object().cloned().ok_or_else(|| {
            let message =
                format!("an action must be a JSON object such as {}, not {}", self.action_named("…"), shown(action));
            Error::of(ErrorKind::InvalidAction, message)
        })?;
        check_members(&mut members, &self.schemas.action, "field")
            .map_err(|error| error.or_kind(ErrorKind::InvalidAction))?;
        members.remove("metadata");
        Ok(members.into())
    }

    /// What an action goes by in links and on buttons: the environment's own name for it, the value of its only
    /// field, or else its JSON.
    pub fn short_name(&self, action: &Value) -> String {
        let own = (self.short_names)
            .and_then(|names| (names.write)(action).filter(|name| (names.read)(name).as_ref() == Some(action)));
        // Text that only looks like one of the environment's own names must not pass for that action.
        let is_own_name = |value: &Value| self.action_of_own_name(value.as_str().unwrap_or_default()).is_some();
        own.unwrap_or_else(|| {
            match action.as_object().filter(|members| members.len() == 1).and_then(|members| members.values().next()) {
                Some(value) if !is_own_name(value) => plain_text(value),
                _ => action.to_string(),
            }
        })
    }

    /// The inverse of [`Description::short_name`].
    pub fn action_named(&self, name: &str) -> Value {
        let own_fields = || fields(&self.schemas.action);
        let whole =
            || serde_json::from_str(name).ok().filter(|action: &Value| action.is_object() && own_fields().count() > 1);
        let only_field = || own_fields().take(1).map(|field| (field.name, field.read(name))).collect();
        self.action_of_own_name(name).or_else(whole).unwrap_or_else(only_field)
    }

    /// The action that the environment itself calls `name`, such as silent_failure's `flag`.
    pub fn action_of_own_name(&self, name: &str) -> Option<Value> {
        (self.short_names?.read)(name)
    }
}
