//! Finds the tasks that a server has, and the reset option that picks one.
//!
//! Servers list their tasks in many ways, or not at all, and few say how to ask for one. So a list is only a claim, and
//! a few resets show whether it holds.

mod claims;
#[cfg(test)]
mod tests;
mod trial;

use serde_json::Value;

use claims::{USUAL_KEYS, guesses, listing, splits};
use trial::Trial;

use super::{Client, Network, Refusal, words_of};
use crate::engine::json::{Options, plain_text};
use crate::envs::registry::{INDEX, Task};

/// An option or a field with one of these in its name tells tasks apart. The likeliest comes first.
const TASK_WORDS: [&str; 6] = ["task", "scenario", "case", "difficulty", "level", "split"];
const MOST_TASKS: usize = 1000;

#[derive(Default)]
pub struct Found {
    pub tasks: Vec<Task>,
    /// Why there may be tasks that are not among them, as a sentence.
    pub caveat: Option<&'static str>,
    /// Whether a reset fails unless it is given a task.
    pub is_required: bool,
}

pub fn is_task_name(name: &str) -> bool {
    task_rank(name).is_some()
}

/// `max_tasks` and `task_count` are about tasks, and name none.
fn task_rank(name: &str) -> Option<usize> {
    let words = words_of(name);
    let (first, rest) = words.split_first()?;
    let is_name =
        rest.iter().all(|word| ["id", "name", "type", "key"].iter().chain(&TASK_WORDS).any(|own| own == word));
    TASK_WORDS.iter().position(|word| word == first).filter(|_| is_name)
}

/// The tasks that `options` leave open. Options that pick a task in a way of their own leave none.
pub fn tasks_under(tasks: &[Task], options: &Options) -> Vec<Task> {
    let agrees = |task: &&Task| {
        options.iter().all(|(name, given)| task.options.get(name).map_or(!is_task_name(name), |own| own == given))
    };
    let narrowed = |task: &Task| Task { size: task.size.filter(|_| options.get(INDEX).is_none()), ..task.clone() };
    tasks.iter().filter(agrees).map(narrowed).collect()
}

/// `reset` is the schema of the options that the server's reset lists, if it says. `client`'s session is used up.
pub async fn find(
    network: &dyn Network,
    client: &mut Client,
    reset: &Value,
    options: &Options,
) -> Result<Found, Refusal> {
    let mut trial = Trial::new(network, client, options);
    let (splits, listing) = (splits(network).await, listing(network).await);
    let tasks = match trial.of_splits(&splits).await? {
        Some(tasks) => tasks,
        None => {
            by_option(&mut trial, reset, if splits.is_empty() { listing.clone() } else { claims::entries_of(&splits) })
                .await?
        }
    };
    let caveat = if trial.is_out_of_time() {
        Some("Its resets are too slow to look for its tasks, so it plays those that it picks itself.")
    } else {
        let is_listed = listing.len() > 1 || !splits.is_empty();
        (tasks.is_empty() && is_listed).then_some(
            "It lists tasks, but no reset option was seen to pick one, so it plays those that it picks itself.",
        )
    };
    if tasks.is_empty() || trial.is_out_of_time() {
        return Ok(Found { caveat, ..Found::default() });
    }
    Ok(Found { tasks, caveat, is_required: trial.reset(&[]).await?.is_err() })
}

async fn by_option(trial: &mut Trial<'_>, reset: &Value, mut listing: Vec<Value>) -> Result<Vec<Task>, Refusal> {
    let mut keys: Vec<&str> =
        reset["properties"].as_object().into_iter().flatten().map(|(name, _)| name.as_str()).collect();
    keys.retain(|name| is_task_name(name));
    keys.sort_by_key(|name| task_rank(name));
    if let Some((key, values)) = keys.iter().find_map(|key| Some((key, claims::enumerated(&reset["properties"][key])?)))
    {
        return Ok(tasks_of(key, values));
    }
    let is_declared = !keys.is_empty();
    if !is_declared && reset["additionalProperties"] == false {
        return Ok(Vec::new());
    }
    let usual = trial.reset(&[]).await?.unwrap_or_default();
    if listing.is_empty() {
        listing = claims::listing_in(&usual);
    }
    let shown = claims::shown_tasks(&usual);
    if !is_declared {
        if listing.is_empty() && shown.is_empty() && !trial.notices_any(&USUAL_KEYS, &usual).await? {
            return Ok(Vec::new());
        }
        let named = shown.iter().map(|(name, _)| name.as_str()).filter(|name| !USUAL_KEYS.contains(name));
        keys.extend(USUAL_KEYS.into_iter().chain(named));
    }
    for key in &keys {
        for names in claims::names_in(&listing, key) {
            if trial.confirms(key, &names).await? {
                return Ok(tasks_of(key, names));
            }
        }
    }
    // A reset that takes a task, beside a list of tasks, needs no more proof.
    if let Some((key, names)) = keys
        .first()
        .filter(|_| is_declared)
        .and_then(|key| Some((key, claims::names_in(&listing, key).into_iter().next()?)))
        && trial.reset(&[(key, &names[0])]).await?.is_ok()
    {
        return Ok(tasks_of(key, names));
    }
    for key in &keys {
        let own = &reset["properties"][key];
        let usual = own.get("default").filter(|own| !own.is_null()).or(claims::usual_task(&shown, key));
        for names in guesses(own, usual, trial.refusal_of_unknown(key).await?.as_deref()) {
            let real = trial.real_ones(key, names, usual).await?;
            if real.len() > 1 {
                return Ok(tasks_of(key, real));
            }
        }
        // A server with one episode for all may remember the last name that it was given.
        if let Some(usual) = usual {
            trial.reset(&[(key, usual)]).await?.ok();
        }
    }
    Ok(Vec::new())
}

fn tasks_of(key: &str, names: Vec<Value>) -> Vec<Task> {
    let task = |value: Value| {
        let name = plain_text(&value);
        let mut options = Options::default();
        options.set(key, value.into());
        Task { split: (key == "split").then(|| name.clone()), name, options, size: None }
    };
    names.into_iter().take(MOST_TASKS).map(task).collect()
}
