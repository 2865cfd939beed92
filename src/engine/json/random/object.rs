//! Which fields an action has. It starts from the required ones and the verb, and adds what that verb seems to need.

use serde_json::Value;

use super::Clues;
use super::names::{Name, has_any, last_mention, words};
use super::plausible::sent;
use super::prose::has_word;
use super::slot::{Slot, verb_of};
use super::values::Drawing;
use crate::engine::json::check::{required, requires};
use crate::engine::json::{Field, Object, fields, misfit};

/// An optional field may override the rest of an action, so one with no known use is given seldom.
const SELDOM: f64 = 0.1;
const SOMETIMES: f64 = 0.3;
const OFTEN: f64 = 0.7;
const NEARLY_ALWAYS: f64 = 0.95;
const NEED_WORDS: [&str; 3] = ["missing", "require", "required"];
const ENDS_OF_RANGES: [(&str, &str); 2] = [("start", "end"), ("min", "max")];

/// What an action does, and what is written about that.
struct Verb {
    words: Vec<String>,
    notes: Vec<String>,
    /// What else it might have done.
    others: Vec<Value>,
}

impl Drawing<'_, '_> {
    /// Adds what a listed action lacks. Only a bare verb may need more than the schema requires.
    pub fn completed(&mut self, schema: &Value, mut listed: Object) -> Object {
        for (key, value) in &mut listed {
            *value = self.filled_in(value, &Slot::field(schema, key));
        }
        let mut branches = Slot::whole(schema).branches().into_iter();
        let takes_listed =
            |branch: &&Value| listed.iter().all(|(key, value)| misfit(value, &branch["properties"][key], "").is_none());
        let branch = branches.find(takes_listed).filter(|own| fields(own).next().is_some()).unwrap_or(schema);
        let is_bare_verb = listed.len() == 1 && listed.values().all(Value::is_string);
        self.with_fields(branch, listed, None, is_bare_verb)
    }

    /// `outer_verb` is that of the action which the object is a part of.
    pub fn object(&mut self, schema: &Value, outer_verb: Option<&str>) -> Object {
        let verb = verb_of(schema).map(|key| (key.to_owned(), self.value(&Slot::field(schema, key))));
        self.with_fields(schema, verb.into_iter().collect(), outer_verb, true)
    }

    /// `given` has the verb, if the action has one.
    fn with_fields(&mut self, schema: &Value, given: Object, outer_verb: Option<&str>, adds_optional: bool) -> Object {
        let verb_key =
            verb_of(schema).filter(|key| given.contains_key(*key)).or(given.keys().next().map(String::as_str));
        let own_verb = verb_key.and_then(|key| given.get(key)?.as_str());
        let slot = |key| Slot::field(schema, key).of_verb(own_verb.or(outer_verb));
        let is_optional = |field: &Field| !requires(schema, field.name) && !given.contains_key(field.name);
        let adds_optional = adds_optional && fields(schema).any(|field| is_optional(&field));
        let verb = verb_key.zip(own_verb).filter(|_| adds_optional).map(|(key, verb)| Verb {
            words: words(verb),
            notes: words(&notes_on(verb, schema, self.clues)),
            others: self.clues.plausible_values(schema, key),
        });

        let mut members = Object::new();
        for field in fields(schema) {
            let value = if !is_optional(&field) {
                Some(given.get(field.name).cloned().unwrap_or_else(|| self.value(&slot(field.name))))
            } else if adds_optional && self.happens(chance_of(field, schema, verb.as_ref(), self.clues)) {
                Some(self.value(&slot(field.name))).filter(|value| value.as_object().is_none_or(|own| !own.is_empty()))
            } else {
                None
            };
            members.extend(value.map(|value| (field.name.to_owned(), value)));
        }
        if let Some(first) = fields(schema).next().filter(|_| members.is_empty()) {
            members.insert(first.name.into(), self.value(&slot(first.name)));
        }
        order_ranges(&mut members, schema);
        members.extend(given.clone());
        members
    }
}

/// How often an optional field is given.
fn chance_of(field: Field, schema: &Value, verb: Option<&Verb>, clues: &Clues) -> f64 {
    let was_missed =
        clues.refusals().any(|own| has_word(&own.reason, field.name) && sent(&own.action, field.name).is_none());
    let is_asked_for = clues.complaints().any(|text| has_word(text, field.name) && has_any(&words(text), &NEED_WORDS));
    let has_default = field.default().is_some_and(|own| own != "" && !own.is_array() && !own.is_object());
    let has_values = || !clues.plausible_values(schema, field.name).is_empty();
    // A text with a default and no choices is a setting, such as the name of the game.
    let is_setting = has_default && field.takes("string") && clues.plausible_values(schema, field.name).len() < 2;
    if was_missed || is_asked_for || verb.is_some_and(|verb| verb.needs(field)) {
        1.0
    } else if is_setting {
        0.0
    } else if clues.refused_in_a_row > 1 {
        // A refusal that names no field may be about one too many, or one too few.
        if clues.refused_in_a_row.is_multiple_of(2) { NEARLY_ALWAYS } else { SELDOM }
    } else if verb.is_none() && required(schema).next().is_none() {
        if field.takes("boolean") && has_default { SOMETIMES } else { NEARLY_ALWAYS }
    } else if verb.is_none() && (has_default && !field.choices().is_empty() || field.takes("array") && has_values()) {
        // A menu or a selection is a part of the move, which its default would leave the same every time.
        OFTEN
    } else if has_default || verb.is_some_and(|verb| verb.leaves_to_others(field)) {
        SELDOM
    } else if verb.is_none() || field.takes("boolean") {
        SOMETIMES
    } else if has_values() {
        NEARLY_ALWAYS
    } else if field.takes("string") && !Slot::field(schema, field.name).takes_prose() {
        // It may have choices that nothing names, and then a guess spoils the action.
        SOMETIMES
    } else {
        OFTEN
    }
}

impl Verb {
    fn needs(&self, field: Field) -> bool {
        let name = Name::new(field.name);
        // `resize` needs `new_size`, and `delay` needs `delay_steps`.
        let is_in_verb =
            name.head().is_some_and(|head| head.len() > 2 && self.words.iter().any(|word| word.contains(head)));
        is_in_verb
            || name.subject.first().is_some_and(|first| self.words.contains(first))
            || last_mention(&self.notes, &name.words).is_some()
            || last_mention(&words(field.description()), &self.words).is_some()
    }

    /// Whether the field's description says that it is for other verbs.
    fn leaves_to_others(&self, field: Field) -> bool {
        let is_named = |verb: &str| has_word(field.description(), verb);
        has_any(&words(field.description()), &["for", "when", "if", "with", "only"])
            && self.others.iter().filter_map(Value::as_str).any(is_named)
    }
}

/// The lines of the action's descriptions and of the instructions that name this verb, with the lines that continue them.
pub fn notes_on(verb: &str, schema: &Value, clues: &Clues) -> String {
    let own = schema["description"].as_str().into_iter().chain(fields(schema).map(Field::description));
    let (verb, mut notes) = (verb.to_lowercase(), String::new());
    for text in own.chain(clues.texts().iter().map(|own| own.text)) {
        let mut open_indent = None;
        for line in text.lines() {
            let indent = line.len() - line.trim_start().len();
            let continues = open_indent.is_some_and(|open| indent > open);
            if !continues {
                open_indent = has_word(&line.to_lowercase(), &verb).then_some(indent);
            }
            if open_indent.is_some() {
                notes.extend([line, "\n"]);
            }
        }
    }
    notes
}

/// Swaps `start_line` and `end_line`, and such pairs, where the start is the greater.
fn order_ranges(members: &mut Object, schema: &Value) {
    for (start, end) in
        fields(schema).flat_map(|field| ENDS_OF_RANGES.map(|(low, high)| (field.name, field.name.replace(low, high))))
    {
        let Some((first, last)) = members.get(start).cloned().zip(members.get(&end).cloned()) else { continue };
        let fits = |value: &Value, key: &str| misfit(value, &schema["properties"][key], "").is_none();
        if first.as_f64() > last.as_f64() && fits(&last, start) && fits(&first, &end) {
            members.extend([(start.to_owned(), last), (end, first)]);
        }
    }
}
