//! Finds moves that are written as text. It does not guess from prose: a move must be set apart to count.

use serde_json::Value;

use super::moves::action_from;
use super::reply::read_arguments;
use crate::json::tool::find_tool;
use crate::json::{Description, fields};

/// Only this much of a reply's end is searched. Moves come last, and the bound keeps the search quick.
const SEARCHED_BYTES: usize = 8000;
const LABELS: [&str; 7] = ["action", "action_id", "answer", "final answer", "guess", "move", "next move"];
const MARKS: [char; 8] = ['*', '`', '"', '\'', '“', '”', '‘', '’'];

/// The actions that `text` may name, likeliest first. Some may turn out to be invalid.
pub fn written_actions(env: &Description, text: &str) -> Vec<Value> {
    let text = &text[text.ceil_char_boundary(text.len().saturating_sub(SEARCHED_BYTES))..];
    let mut actions = Vec::new();
    json_objects(text).iter().for_each(|object| collect_actions(env, object, &mut actions));
    actions.reverse();

    let last_line = text.lines().map(str::trim).rfind(|line| !line.is_empty() && !line.starts_with("```"));
    let names = [called_argument(env, text), last_line.map(without_label), last_line.and_then(only_marked_word)];
    actions.extend(names.into_iter().flatten().filter_map(|name| action_named(env, bare(name))));
    actions
}

/// The outermost JSON objects in `text`, in order.
fn json_objects(mut text: &str) -> Vec<Value> {
    let mut objects = Vec::new();
    while let Some(start) = text.find('{') {
        let mut values = serde_json::Deserializer::from_str(&text[start..]).into_iter();
        let length = match values.next() {
            Some(Ok(object)) => {
                objects.push(object);
                values.byte_offset()
            }
            _ => 1,
        };
        text = &text[start + length..];
    }
    objects
}

/// Collects the actions in `value`, at any depth: tool calls that the endpoint did not parse, or bare arguments.
fn collect_actions(env: &Description, value: &Value, actions: &mut Vec<Value>) {
    let as_call = || {
        let tool = find_tool(env.tools, value["name"].as_str()?).ok()?;
        action_from(env, tool, &read_arguments(value.get("arguments").unwrap_or(&value["parameters"]))?)
    };
    match (as_call().or_else(|| action_from(env, env.tools.first()?, value.as_object()?)), value) {
        (Some(action), _) => actions.push(action),
        (None, Value::Object(members)) => members.values().for_each(|inner| collect_actions(env, inner, actions)),
        (None, Value::Array(items)) => items.iter().for_each(|inner| collect_actions(env, inner, actions)),
        _ => {}
    }
}

/// The argument of the last call that is written as code, such as `DR` in `play_move(action="DR")`.
fn called_argument<'a>(env: &Description, text: &'a str) -> Option<&'a str> {
    let (_, rest) = text.rsplit_once(&format!("{}(", env.tools.first()?.name))?;
    rest.split_once(')')?.0.rsplit(['=', ':']).next()
}

fn without_label(line: &str) -> &str {
    let labelled =
        line.split_once([':', '=']).filter(|(label, _)| LABELS.contains(&bare(label).to_lowercase().as_str()));
    labelled.map_or(line, |(_, rest)| rest)
}

/// The word in quotes, in bold or in capitals, if the line has just one.
fn only_marked_word(line: &str) -> Option<&str> {
    let is_marked = |word: &&str| {
        let (word, letters) = (word.trim_end_matches(['.', ',', '!']), bare(word));
        (word.starts_with(MARKS) && word.ends_with(MARKS))
            || (letters.len() > 1 && letters.chars().all(|letter| letter.is_ascii_uppercase()))
    };
    let mut marked = line.split_whitespace().filter(is_marked).map(bare);
    marked.next().filter(|first| marked.all(|other| other == *first))
}

fn bare(text: &str) -> &str {
    text.trim_matches(|c: char| c.is_whitespace() || MARKS.contains(&c) || matches!(c, '.' | ',' | '!'))
}

/// Reads `name` as the tool's only argument, or as one of the environment's short names if the tool has its own schema.
fn action_named(env: &Description, name: &str) -> Option<Value> {
    let tool = env.tools.first()?;
    if tool.parameters.is_some() {
        return Some(env.action_named(&name.to_lowercase()));
    }
    let field = fields(&env.schemas().action).next()?;
    action_from(env, tool, &[(field.name.to_owned(), name.into())].into_iter().collect())
}
