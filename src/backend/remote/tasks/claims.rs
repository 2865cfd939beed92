//! What a server says, or hints, of its tasks. None of it is taken on trust.

use serde_json::{Value, json};

use super::{is_task_name, task_rank};
use crate::backend::remote::{Network, leaves, words_of};
use crate::engine::json::check::{allows, alternatives};
use crate::engine::json::{Options, members, plain_text};
use crate::envs::registry::{INDEX, Task};

/// The options that are tried on a reset that does not say what it takes.
pub const USUAL_KEYS: [&str; 4] = ["task_id", "task", "task_name", "difficulty"];
const LEVELS: [&str; 4] = ["easy", "medium", "hard", "expert"];
/// The fields by which a list's entry may be known to a reset.
const NAME_FIELDS: [&str; 5] = ["task_id", "id", "name", "task", "task_name"];
/// A split with more tasks than this is one row of a table.
const MOST_LISTED: u64 = 20;
const MOST_SPLITS: usize = 20;
const MOST_GUESSES: usize = 40;

/// A split of OpenEnv's task routes.
pub struct Split {
    name: String,
    size: u64,
    /// Its tasks, if they are few.
    entries: Vec<Value>,
}

pub async fn splits(network: &dyn Network) -> Vec<Split> {
    let names = network.get("list_environments").await.unwrap_or_default();
    let is_plain = |name: &&str| name.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c));
    let Some(env) = names[0].as_str().filter(is_plain) else { return Vec::new() };
    let (listed, mut splits) = (network.get(&format!("{env}/splits")).await.unwrap_or_default(), Vec::new());
    for split in listed.as_array().into_iter().flatten().take(MOST_SPLITS) {
        let name = plain_text(split.get("name").unwrap_or(split));
        let ask = async |route: &str| {
            members(network.post(&format!("{env}/{route}"), json!({"split": name})).await.unwrap_or_default())
                .remove(route)
        };
        let size = ask("num_tasks").await.and_then(|size| size.as_u64());
        let entries = if size.is_none_or(|size| size <= MOST_LISTED) { ask("tasks").await } else { None };
        let entries = entries.and_then(|entries| entries.as_array().cloned()).unwrap_or_default();
        splits.push(Split { name, size: size.unwrap_or(entries.len() as u64), entries });
    }
    splits.retain(|split| split.size > 0);
    splits
}

/// The tasks of `splits`, if a reset takes `split` and `index`, as OpenEnv's guide has it.
pub fn indexed(splits: &[Split]) -> Vec<Task> {
    let mut tasks = Vec::new();
    for Split { name, size, entries } in splits {
        let whole = Task {
            name: name.clone(),
            split: Some(name.clone()),
            options: Options::from(members(json!({"split": name}))),
            size: Some(*size),
        };
        if *size > MOST_LISTED || entries.len() as u64 != *size {
            tasks.push(whole);
            continue;
        }
        let ids =
            names_in(entries, "id").into_iter().next().filter(|ids| ids.iter().all(|id| plain_text(id).len() <= 40));
        tasks.extend((0..*size).map(|index| {
            let id = ids.as_ref().map_or(index.to_string(), |ids| plain_text(&ids[index as usize]));
            let options = members(json!({"split": name, INDEX: index})).into();
            Task { name: format!("{name}/{id}"), options, size: None, ..whole.clone() }
        }));
    }
    tasks
}

pub fn entries_of(splits: &[Split]) -> Vec<Value> {
    splits.iter().flat_map(|split| split.entries.clone()).collect()
}

/// The entries of a `/tasks` route, or else the tasks that the server names at its root.
pub async fn listing(network: &dyn Network) -> Vec<Value> {
    match network.get("tasks").await {
        Ok(reply) => entries(reply.get("tasks").unwrap_or(&reply)),
        Err(_) => entries(&network.get("").await.unwrap_or_default()["tasks"]),
    }
}

/// The entries of a list such as `available_tasks` in a reset's result.
pub fn listing_in(result: &Value) -> Vec<Value> {
    let is_list = |(path, _): &(String, &Value)| words_of(path).ends_with(&["available".into(), "tasks".into()]);
    leaves(result, "").into_iter().find(is_list).map(|(_, list)| entries(list)).unwrap_or_default()
}

/// An object lists its keys.
fn entries(list: &Value) -> Vec<Value> {
    match list {
        Value::Array(entries) => entries.clone(),
        other => members(other.clone()).into_iter().map(|(name, _)| name.into()).collect(),
    }
}

/// Each way in which the option `key` might name all of `entries`.
pub fn names_in(entries: &[Value], key: &str) -> Vec<Vec<Value>> {
    let mut ways: Vec<Vec<Value>> = Vec::new();
    for field in [key].into_iter().chain(NAME_FIELDS) {
        let name = |entry: &Value| {
            Some(entry.get(field).unwrap_or(entry)).filter(|own| own.is_string() || own.is_number()).cloned()
        };
        let names: Vec<Value> = entries.iter().map(name).collect::<Option<_>>().unwrap_or_default();
        let are_distinct = names.iter().enumerate().all(|(position, name)| !names[..position].contains(name));
        if !names.is_empty() && are_distinct && !ways.contains(&names) {
            ways.push(names);
        }
    }
    ways
}

pub fn enumerated(schema: &Value) -> Option<Vec<Value>> {
    let values = alternatives(schema).into_iter().filter_map(|branch| branch["enum"].as_array()).flatten();
    Some(values.filter(|value| !value.is_null()).cloned().collect::<Vec<_>>()).filter(|values| !values.is_empty())
}

/// The fields of a result and its state that name its task, the likeliest first.
pub fn shown_tasks(result: &Value) -> Vec<(String, Value)> {
    let named = |(path, value): (String, &Value)| {
        let name = path.rsplit('.').next().unwrap_or_default().trim_start_matches("current_");
        let is_word = value.is_u64() || value.as_str().is_some_and(|text| !text.is_empty() && !text.contains(' '));
        (is_task_name(name) && is_word).then(|| (name.to_owned(), value.clone()))
    };
    let mut shown: Vec<_> = leaves(result, "").into_iter().filter_map(named).collect();
    shown.sort_by_key(|(name, _)| (task_rank(name), name.clone()));
    shown.dedup();
    shown
}

/// The task that a reset plays unasked, as the option `key` would name it.
pub fn usual_task<'a>(shown: &'a [(String, Value)], key: &str) -> Option<&'a Value> {
    shown.iter().find(|(name, _)| name == key).or(shown.first()).map(|(_, value)| value)
}

/// Lists of names to try, the likeliest first: the words of a refusal or a description, and the usual task's siblings.
pub fn guesses(schema: &Value, usual: Option<&Value>, refusal: Option<&str>) -> Vec<Vec<Value>> {
    let takes_number =
        usual.map_or_else(|| alternatives(schema).into_iter().any(|own| allows(own, "integer")), Value::is_u64);
    if takes_number {
        return vec![(0..10).map(Value::from).collect()];
    }
    let words = |text: &str| {
        let mut words: Vec<Value> = Vec::new();
        for word in
            text.split(|c: char| !c.is_alphanumeric() && !"_-./".contains(c)).map(|word| word.trim_matches(['.', '-']))
        {
            if !word.is_empty()
                && !words.iter().any(|known| known.as_str().is_some_and(|known| known.eq_ignore_ascii_case(word)))
            {
                words.push(word.into());
            }
        }
        // A list comes at a sentence's end.
        words.split_off(words.len().saturating_sub(MOST_GUESSES))
    };
    let mut lists: Vec<Vec<Value>> =
        [refusal, schema["description"].as_str()].into_iter().flatten().map(words).collect();
    let usual = usual.and_then(Value::as_str).unwrap_or_default();
    for spelling in [str::to_lowercase, str::to_uppercase] {
        if let Some(level) = LEVELS.map(spelling).into_iter().find(|level| usual.contains(level) && usual != level) {
            lists.push(LEVELS.map(|other| usual.replace(&level, &spelling(other)).into()).into());
        }
    }
    if let Some(stem) = usual.strip_suffix('1') {
        lists.push((1..10).map(|number| format!("{stem}{number}").into()).collect());
    }
    lists.push(LEVELS.map(Value::from).into());
    lists
}
