//! What is typed into Play's forms: the seed, the action and the options.

use serde_json::Value;

use super::{Form, Play};
use crate::engine::Error;
use crate::engine::json::{Field, Options, fields, plain_text, read_seed};
use crate::record::{Timeline, number_or_text};
use crate::ui::shell::Fresh;

impl Play {
    pub(super) fn edit(&mut self, form: Form, name: &str, text: String) {
        self.drafts.retain(|draft| (draft.0, draft.1.as_str()) != (form, name));
        self.drafts.push((form, name.into(), text));
        self.own_list.is_shown |=
            form == Form::Options && self.timeline.env().option(name).is_some_and(Field::is_secret);
    }

    pub fn typed_action(&self) -> Value {
        let typed = fields(&self.timeline.env().schemas().action).map(|field| (field, self.action_text(field)));
        // Past the first, a field that is left empty is left out.
        let filled: Vec<_> =
            typed.enumerate().filter(|(at, (_, text))| *at == 0 || !text.is_empty()).map(|(_, typed)| typed).collect();
        let named = match filled.as_slice() {
            [(field, text)] if !field.takes_only_choices() => self.named_action(&text.trim().to_ascii_lowercase()),
            _ => None,
        };
        named.unwrap_or_else(|| filled.iter().map(|(field, text)| (field.name, field.read(text))).collect())
    }

    pub(super) fn clear_action(&mut self) {
        self.drafts.retain(|(form, name, _)| *form != Form::Action || is_menu(&self.timeline, name));
    }

    /// Whether the action's field with this name is picked from a menu.
    pub fn has_menu(&self, name: &str) -> bool {
        is_menu(&self.timeline, name)
    }

    /// Whether `field` is hidden state that must not be shown now.
    pub fn conceals(&self, field: Field) -> bool {
        field.is_hidden() && !self.is_revealed
    }

    pub fn seed_text(&self) -> String {
        self.draft(Form::Seed, "seed").unwrap_or_else(|| self.timeline.record().seed.to_string())
    }

    pub fn option_text(&self, field: Field) -> String {
        self.draft(Form::Options, field.name)
            .or_else(|| self.options().get(field.name).map(|value| plain_text(value)))
            .unwrap_or_default()
    }

    pub fn action_text(&self, field: Field) -> String {
        let first_choice = || field.choices().first().filter(|_| self.has_menu(field.name)).map(|&name| name.into());
        self.draft(Form::Action, field.name).or_else(first_choice).unwrap_or_default()
    }

    /// Whether the field holds text that the episode in view was not started with.
    pub fn is_unapplied(&self, field: Field) -> bool {
        let applied = self.options().get(field.name).map(|value| &**value).or(field.default()).unwrap_or_default();
        self.typed(field).is_some_and(|typed| {
            Some(&typed).filter(|typed| !typed.is_null()).or(field.default()).unwrap_or_default() != applied
        })
    }

    pub fn is_seed_unapplied(&self) -> bool {
        self.seed_text().trim() != self.timeline.record().seed.to_string()
    }

    fn draft(&self, form: Form, name: &str) -> Option<String> {
        self.drafts.iter().find(|draft| (draft.0, draft.1.as_str()) == (form, name)).map(|(.., text)| text.clone())
    }

    /// An empty field asks for a fresh seed.
    pub(super) fn typed_seed(&self, fresh: &mut Fresh) -> Result<u64, Error> {
        let text = self.seed_text();
        if text.trim().is_empty() { Ok(fresh.seed()) } else { read_seed(&number_or_text(&text)) }
    }

    fn typed(&self, field: Field) -> Option<Value> {
        self.draft(Form::Options, field.name).map(|text| field.read_typed(&text))
    }

    pub fn typed_options(&self) -> Options {
        self.with_typed(&|_| true)
    }

    /// A list that has been typed and not yet applied is the user's own too.
    pub(super) fn typed_list(&self) -> Options {
        self.with_typed(&|name| self.timeline.env().list_name() == Some(name))
    }

    fn with_typed(&self, is_wanted: &dyn Fn(&str) -> bool) -> Options {
        let (env, mut options) = (self.timeline.env(), self.options().clone());
        for field in fields(&env.schemas().options).filter(|field| is_wanted(field.name)) {
            if let Some(typed) = self.typed(field) {
                options.set(field.name, typed.into());
            }
        }
        env.without_defaults(options)
    }

    /// The name that the log gives a button's action, such as `flag`, means that action when it is typed.
    fn named_action(&self, name: &str) -> Option<Value> {
        self.timeline
            .env()
            .action_of_own_name(name)
            .map(|action| if name.contains('-') { action } else { self.dialled(action) })
    }
}

/// A menu keeps its choice after a step, so that the same move can be made again. An action with one field has buttons
/// for its choices, so its form takes any text, and can show what becomes of a malformed action.
fn is_menu(timeline: &Timeline, name: &str) -> bool {
    let all = || fields(&timeline.env().schemas().action);
    all().count() > 1 && all().any(|field| field.name == name && field.takes_only_choices())
}
