//! Results files: a line of JSON for each rollout. See docs/formats.md.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::conversation::{Conversation, Role};
use super::prompt::Settings;
use super::rollout::Rollout;
use crate::engine::{Error, excerpt};
use crate::protocol::{Object, metrics_json, shown, to_json};
use crate::record::{Record, documents, json_line};

const FORMAT: u64 = 1;
/// The limit on one rollout, and on a file opened in the page.
pub const MAX_RESULTS_BYTES: usize = 128_000_000;

#[derive(Clone, PartialEq, Debug, Serialize, Deserialize)]
pub struct RolloutResult {
    format: u64,
    /// Which episode of the evaluation, from 0.
    pub example: u64,
    /// Which try at it, from 0.
    pub rollout: u64,
    /// `error` if the endpoint failed.
    pub termination_reason: String,
    pub error: Option<String>,
    /// Nothing after an error, which is no loss.
    pub metrics: Option<Object>,
    pub settings: Settings,
    #[serde(with = "as_json")]
    pub record: Record,
    #[serde(flatten)]
    pub conversation: Conversation,
}

impl RolloutResult {
    /// `error` is why the rollout is unfinished.
    pub fn new([example, number]: [u64; 2], rollout: &Rollout, settings: &Settings, error: Option<String>) -> Self {
        let score = rollout.score();
        let usual =
            [("reward", score.total_reward), ("solved", score.is_solved.into()), ("penalty", rollout.penalty())];
        Self {
            format: FORMAT,
            example,
            rollout: number,
            termination_reason: rollout.ending().unwrap_or("error").into(),
            metrics: error.is_none().then(|| metrics_json(usual.into_iter().chain(score.metrics))),
            error,
            settings: settings.clone(),
            record: rollout.record.clone(),
            conversation: rollout.conversation.clone(),
        }
    }

    /// With its line end.
    pub fn to_line(&self) -> String {
        json_line(&to_json(self)) + "\n"
    }

    /// Replays the record.
    pub fn to_rollout(&self) -> Result<Rollout, Error> {
        Rollout::new(self.record.clone(), self.conversation.clone())
    }

    pub fn metric(&self, name: &str) -> Option<f64> {
        self.metrics.as_ref()?.get(name)?.as_f64()
    }

    fn read(value: Value) -> Result<Self, Error> {
        if value.get("conversation").is_none() {
            return Err(Error::new("this is not a rollout, since it has no conversation"));
        }
        if value["format"] != FORMAT {
            let format = shown(&value["format"]);
            return Err(Error::new(format!(
                "format {format} is unknown; this version reads results of format {FORMAT}"
            )));
        }
        let result = Self::deserialize(value)
            .map_err(|error| Error::new(format!("it is damaged: {}", excerpt(&error.to_string()))))?;
        let Conversation { messages, turns } = &result.conversation;
        if messages.iter().filter(|message| message.role == Role::Assistant).count() != turns.len() {
            return Err(Error::new("it is damaged: its turns do not match its conversation"));
        }
        Ok(result)
    }
}

/// Each result, or why it cannot be read, with the number of its line.
pub fn read_results(
    lines: impl Iterator<Item = String>,
) -> impl Iterator<Item = (usize, Result<RolloutResult, Error>)> {
    documents(lines, MAX_RESULTS_BYTES).map(|(line, value)| (line, value.and_then(RolloutResult::read)))
}

/// `Record` is public, and has no serde traits to promise.
mod as_json {
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use super::{Record, Value};

    pub fn serialize<S: Serializer>(record: &Record, serializer: S) -> Result<S::Ok, S::Error> {
        record.to_value().serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Record, D::Error> {
        Record::from_value(Value::deserialize(deserializer)?).map_err(D::Error::custom)
    }
}
