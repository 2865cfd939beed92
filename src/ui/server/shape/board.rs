//! Sorts a result's fields into the picture, the task, and what the step returned. The reset decides where a field
//! goes, so that nothing moves during an episode.

use serde_json::Value;

use super::{Shape, Width, has_prose, is_short, shape_of, width_of};
use crate::backend::remote::words_of;
use crate::engine::json::{LEGAL_LISTS, Schemas, StepResult, encoded_picture, offered_actions};

const MOST_FIELDS: usize = 200;
/// A task of more lines than this would push what the step returned out of view.
const MOST_STACKED_LINES: usize = 7;
const CHARS_IN_LINE: usize = 90;
const MESSAGE: &str = "message";
const METADATA: &str = "metadata.";
const FEEDBACK_WORDS: [&str; 4] = ["feedback", "reward", "rewards", "breakdown"];

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Arrangement {
    /// What the step returned follows a short task.
    Stacked,
    /// It has a column beside a long task.
    Beside,
    /// A picture is the board, and all else is small.
    Scene,
}

pub struct Board {
    pub arrangement: Arrangement,
    pub scene: Vec<Entry>,
    pub task: Vec<Entry>,
    pub returned: Vec<Entry>,
}

pub struct Entry {
    pub name: String,
    pub value: Value,
    pub shape: Shape,
    /// What to mark changes against.
    pub before: Option<Value>,
    /// The step that the value is from, if the later ones have left it out.
    pub kept_from: Option<usize>,
    pub width: Width,
}

impl Board {
    /// `results` runs from the reset to the step in view, so it is never empty.
    pub fn new(results: &[StepResult], schemas: &Schemas) -> Self {
        let (step, latest) = (results.len() - 1, &results[results.len() - 1]);
        let (reset, now) = (results[0].whole(), latest.whole());
        let before = step.checked_sub(1).map(|step| results[step].whole());
        let has_buttons = !offered_actions(&schemas.action, &reset["observation"]).is_empty();
        let mut names = names_in(results, &schemas.observation);
        names.retain(|name| !(has_buttons && LEGAL_LISTS.contains(&name.as_str())));
        let (mut returned_names, task_names): (Vec<_>, Vec<_>) =
            names.into_iter().partition(|name| is_returned(name, &reset));
        // A message that stated the task stays, and those that follow it are replies.
        let has_reply = has_prose(field(&reset, MESSAGE)) && field(&now, MESSAGE) != field(&reset, MESSAGE);
        if has_reply && task_names.iter().any(|name| name == MESSAGE) {
            returned_names.push(MESSAGE.into());
        }

        let is_figure = |name: &str| shape_of(name, field(&reset, name), &reset["observation"]).is_figure();
        let (figures, others): (Vec<&String>, Vec<&String>) = task_names.iter().partition(|name| is_figure(name));
        let is_long = lines_for(others.iter().map(|name| field(&reset, name))) > MOST_STACKED_LINES;
        let render = Entry::rendered(results);
        let arrangement = if render.is_some() || (!figures.is_empty() && !is_long) {
            Arrangement::Scene
        } else if is_long {
            Arrangement::Beside
        } else {
            Arrangement::Stacked
        };

        let task_entry = |name: &String| {
            let kept_from = if has_reply && name == MESSAGE { Some(0) } else { last_given(name, results) };
            let mut entry = match kept_from {
                Some(step) => Entry { kept_from: Some(step), ..Entry::of(name, &results[step].whole()) },
                None => Entry { before: before.as_ref().map(|old| field(old, name).clone()), ..Entry::of(name, &now) },
            };
            if entry.width != Width::Row {
                entry.width = width_of(name, field(&reset, name));
            }
            entry
        };
        let (scene, task) = match (render, arrangement) {
            (Some(render), _) => (vec![render], task_names.iter().map(task_entry).collect()),
            (None, Arrangement::Scene) => {
                (figures.into_iter().map(task_entry).collect(), others.into_iter().map(task_entry).collect())
            }
            (None, _) => (Vec::new(), task_names.iter().map(task_entry).collect()),
        };
        Self { arrangement, scene, task, returned: returned(&returned_names, &now) }
    }
}

impl Entry {
    fn new(name: &str, value: Value, holder: &Value) -> Self {
        let (shape, width) = (shape_of(name, &value, holder), width_of(name, &value));
        Self { name: name.into(), value, shape, before: None, kept_from: None, width }
    }

    fn of(name: &str, result: &Value) -> Self {
        Self::new(name, field(result, name).clone(), &result["observation"])
    }

    /// The latest of what a Gymnasium environment's `render()` gave.
    fn rendered(results: &[StepResult]) -> Option<Self> {
        let step = results.iter().rposition(|result| !is_blank(&result["render"]))?;
        let render = &results[step]["render"];
        let shape = match encoded_picture(render) {
            Some(picture) => Shape::Pictures(vec![picture]),
            None => Shape::Lines(render.as_str()?.into()),
        };
        let kept_from = Some(step).filter(|step| step + 1 < results.len());
        Some(Self { shape, kept_from, ..Self::new("render", Value::Null, &Value::Null) })
    }
}

fn field<'a>(result: &'a Value, name: &str) -> &'a Value {
    let observation = &result["observation"];
    observation.get(name).or_else(|| observation["metadata"].get(name.strip_prefix(METADATA)?)).unwrap_or(&Value::Null)
}

fn keys(object: &Value) -> impl Iterator<Item = &String> {
    object.as_object().into_iter().flat_map(|members| members.keys().take(MOST_FIELDS))
}

/// In the schema's order, with the members of `metadata` last. `done` and `reward` are in the score already.
fn names_in(results: &[StepResult], schema: &Value) -> Vec<String> {
    let observations = || results.iter().map(|result| &result["observation"]);
    let mut names: Vec<String> = Vec::new();
    for observation in observations().take(1).chain(observations().skip(results.len().saturating_sub(2))) {
        let is_own = |name: &&String| match name.as_str() {
            "metadata" | "done" => false,
            "reward" => observation["reward"].is_object(),
            _ => true,
        };
        let of_metadata = keys(&observation["metadata"])
            .filter(|name| observation.get(name) != Some(&observation["metadata"][name]))
            .map(|name| format!("{METADATA}{name}"));
        for name in keys(observation).filter(is_own).cloned().chain(of_metadata) {
            if !names.contains(&name) {
                names.push(name);
            }
        }
    }
    let place = |name: &String| keys(&schema["properties"]).position(|own| own == name).unwrap_or(MOST_FIELDS);
    names.sort_by_cached_key(|name| (name.starts_with(METADATA), place(name)));
    names
}

fn is_unset(value: &Value) -> bool {
    value.is_null() || value == "" || value.as_object().is_some_and(|members| members.is_empty())
}

fn is_blank(value: &Value) -> bool {
    is_unset(value) || value.as_array().is_some_and(Vec::is_empty)
}

/// A field tells how a step went if the reset left it unset, or if its name says so.
fn is_returned(name: &str, reset: &Value) -> bool {
    let words = words_of(name);
    let words: Vec<&str> = words.iter().map(String::as_str).collect();
    let is_named_so = match words[..] {
        ["info"] | ["last", "action" | "step" | "tool", ..] => true,
        [.., "score"] => field(reset, name).as_f64() == Some(0.0),
        // Where there is no other text, this one states the task.
        [MESSAGE | "result"] => {
            keys(&reset["observation"]).any(|other| other != name && has_prose(field(reset, other)))
        }
        _ => words.iter().any(|word| FEEDBACK_WORDS.contains(word)),
    };
    is_named_so || is_unset(field(reset, name))
}

/// The latest step that gave a field, if the step in view does not. Many environments state the task only at the reset,
/// or end on an empty observation. A list or a word that is emptied along the way has really changed.
fn last_given(name: &str, results: &[StepResult]) -> Option<usize> {
    let now = results.last().filter(|now| is_blank(field(now, name)))?;
    let step = results.iter().rposition(|result| !is_blank(field(result, name)))?;
    let given = field(&results[step], name);
    let is_left_out = now["observation"].get(name).is_none();
    let is_statement = given.is_string() && (has_prose(given) || encoded_picture(given).is_some());
    (now["done"] == true || is_left_out || is_statement).then_some(step)
}

/// Roughly how many lines these values take.
fn lines_for<'a>(values: impl Iterator<Item = &'a Value>) -> usize {
    let (short, long): (Vec<&Value>, Vec<&Value>) = values.partition(|value| is_short(value));
    let lines_of = |value: &Value| match value {
        Value::String(text) => text.lines().map(|line| 1 + line.len() / CHARS_IN_LINE).sum(),
        Value::Object(members) => lines_for(members.values()),
        Value::Array(items) if items.iter().all(is_short) => 1 + items.len() / 10,
        other => other.as_array().map_or(1, Vec::len),
    };
    2 * short.len().div_ceil(5) + long.into_iter().map(|value| 1 + lines_of(value)).sum::<usize>()
}

/// The named fields, the reward's parts and `info`. Each is there once, and words come before figures.
fn returned(names: &[String], now: &Value) -> Vec<Entry> {
    let mut entries: Vec<Entry> = Vec::new();
    let mut add = |name: &str, value: &Value, holder: &Value| {
        let is_repeat = entries.iter().any(|own| own.value == *value && (own.name == name || !is_short(value)));
        if !is_blank(value) && !is_repeat {
            entries.push(Entry::new(name, said_by_tool(value).unwrap_or_else(|| value.clone()), holder));
        }
    };
    let observation = &now["observation"];
    for name in names.iter().filter(|name| *name != "info" || !observation["info"].is_object()) {
        let value = field(now, name);
        let has_failed = value["is_error"] == true && said_by_tool(value).is_some();
        add(if has_failed { "error" } else { name }, value, observation);
    }
    if now["reward"].is_object() {
        add("reward", &now["reward"], now);
    }
    for info in [&observation["info"], &now["info"]] {
        for name in keys(info).filter(|name| observation.get(name) != Some(&info[name])) {
            add(name, &info[name], info);
        }
    }
    entries.sort_by_key(|entry| !entry.value.is_string());
    entries
}

/// MCP gives a tool's answer up to three times over: as data, as structured content, and as blocks of text or pictures.
fn said_by_tool(result: &Value) -> Option<Value> {
    let blocks = result["content"].as_array()?;
    let flag_or_twin = ["is_error", "isError", "structured_content", "structuredContent"];
    flag_or_twin.into_iter().find_map(|name| result.get(name))?;
    let mut said: Vec<Value> =
        blocks.iter().map(|block| block.get("text").or(block.get("data")).unwrap_or(block).clone()).collect();
    let is_all_text = blocks.iter().all(|block| block.get("text").is_some());
    let forms = ["data", "structured_content", "structuredContent"].map(|name| &result[name]);
    Some(match forms.into_iter().find(|data| is_all_text && !data.is_null()) {
        Some(data) => data.clone(),
        None if said.len() == 1 => said.remove(0),
        None => said.into(),
    })
}
