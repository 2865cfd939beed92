//! `--state-columns`: further fields for each saved rollout, as verifiers saves them.

use serde_json::Value;

use crate::engine::json::{AnyEpisode, Object, members};
use crate::engine::{Error, listed, quoted};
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

/// `episode` is any episode of the run, if the rules are at hand.
pub fn check(names: &[String], episode: Option<&AnyEpisode>) -> Result<(), Error> {
    let own = episode
        .into_iter()
        .flat_map(|episode| [episode.state(), episode.metrics()])
        .flat_map(members)
        .map(|(name, _)| name);
    let mut known: Vec<String> =
        own.chain(OF_EVERY_ROLLOUT.into_iter().chain(MODEL_METRICS).map(String::from)).collect();
    known.sort();
    known.dedup();
    match names.iter().find(|name| !known.contains(name) && !ALWAYS_SAVED.contains(&name.as_str())) {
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
    known.extend(members(result.record.session()?.episode.state()));
    let wanted = names.iter().filter(|name| !ALWAYS_SAVED.contains(&name.as_str()));
    result.columns.extend(wanted.map(|name| (name.clone(), known.get(name).cloned().unwrap_or(Value::Null))));
    Ok(())
}
