//! `--state-columns`: further fields for each saved rollout, as verifiers saves them.

use serde_json::Value;

use crate::backend::LocalBackend;
use crate::engine::json::{Object, fields, members, told};
use crate::engine::{Error, listed, quoted};
use crate::lab::eval::Evaluation;
use crate::lab::llm::{MODEL_METRICS, RolloutResult};

/// Every saved rollout has these fields already.
const ALWAYS_SAVED: [&str; 10] = [
    "format",
    "example",
    "rollout",
    "termination_reason",
    "error",
    "metrics",
    "settings",
    "record",
    "conversation",
    "turns",
];
const OF_EVERY_ROLLOUT: [&str; 7] =
    ["episode_id", "step_count", "reward", "solved", "total_reward", "turn_count", "penalty"];

pub fn check(names: &[String], evaluation: &Evaluation) -> Result<(), Error> {
    let (episode, schemas) = (evaluation.local.as_ref().map(LocalBackend::any_episode), evaluation.setup.env.schemas());
    let observation = &schemas.observation;
    // A server that does not describe its observation may have any field.
    if episode.is_none() && fields(observation).all(|field| ["done", "reward"].contains(&field.name)) {
        return Ok(());
    }
    let own = episode.into_iter().flat_map(|episode| [episode.state(), episode.metrics()]).flat_map(members);
    let own = own.chain(members(observation["properties"].clone())).map(|(name, _)| name);
    let holders = ["info", "metadata"].into_iter().filter(|_| episode.is_none()).map(String::from);
    let own = own.chain(holders);
    let mut known: Vec<String> =
        own.chain(OF_EVERY_ROLLOUT.into_iter().chain(MODEL_METRICS).map(String::from)).collect();
    known.sort();
    known.dedup();
    match names.iter().find(|name| {
        !known.iter().any(|own| Some(own.as_str()) == name.split('.').next()) && !ALWAYS_SAVED.contains(&name.as_str())
    }) {
        Some(name) => Err(Error::new(format!(
            "unknown state column {}; the columns are {}",
            quoted(name),
            listed(known.iter().map(String::as_str))
        ))),
        None => Ok(()),
    }
}

pub fn add(names: &[String], result: &mut RolloutResult) -> Result<(), Error> {
    if names.is_empty() {
        return Ok(());
    }
    let mut known: Object = result.metrics.clone().unwrap_or_default();
    known.insert("total_reward".into(), result.metric("reward").into());
    known.insert("turn_count".into(), result.conversation.turns.len().into());
    let episode = result.record.session()?.episode;
    known.extend(members(episode.state()));
    let last = episode.given_result().map_or_else(|| episode.result(), |last| last.whole().into_owned());
    let value_of = |name: &String| {
        known
            .get(name)
            .or(last.get(name).filter(|_| name == "info"))
            .or(told(&last, name))
            .or(name.strip_prefix("info.").and_then(|inner| told(&last, inner)))
    };
    let wanted = names.iter().filter(|name| !ALWAYS_SAVED.contains(&name.as_str()));
    result.columns.extend(wanted.map(|name| (name.clone(), value_of(name).cloned().unwrap_or(Value::Null))));
    Ok(())
}
