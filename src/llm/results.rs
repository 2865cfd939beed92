//! Results files: a line of JSON for each rollout. See docs/formats.md.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::conversation::{Conversation, Role};
use super::dialogue::Dialogue;
use super::prompt::Settings;
use crate::backend::Registry;
use crate::engine::{Error, excerpt};
use crate::json::{Object, metrics_json, to_json};
use crate::record::{Record, check_format, documents, json_line};

const FORMAT: u64 = 1;
/// The limit on one rollout, and on a file opened in the page.
pub const MAX_RESULTS_BYTES: usize = 128_000_000;

/// `R` is the record, which is JSON until a registry has found its environment.
#[derive(Clone, PartialEq, Debug, Serialize, Deserialize)]
pub struct RolloutResult<R = Record> {
    format: u64,
    /// Which episode of the evaluation, from 0.
    pub example: u64,
    /// Which try at that episode, from 0.
    pub rollout: u64,
    /// Why the rollout ended: `error` if the endpoint failed.
    pub termination_reason: String,
    pub error: Option<String>,
    /// `None` after an error, which does not count as a loss.
    pub metrics: Option<Object>,
    pub settings: Settings,
    pub record: R,
    #[serde(flatten)]
    pub conversation: Conversation,
    /// Further fields that the user asked to have saved.
    #[serde(flatten)]
    pub columns: Object,
}

impl RolloutResult {
    /// `error` is why the rollout is unfinished.
    pub fn new(
        [example, number]: [u64; 2],
        record: Record,
        dialogue: &Dialogue,
        settings: &Settings,
        error: Option<String>,
    ) -> Self {
        let score = dialogue.score();
        let usual =
            [("reward", score.total_reward), ("solved", score.is_solved.into()), ("penalty", dialogue.penalty())];
        let mut conversation = dialogue.conversation.clone();
        conversation.messages.iter_mut().for_each(|message| message.echo = None);
        Self {
            format: FORMAT,
            example,
            rollout: number,
            termination_reason: dialogue.ending().unwrap_or("error").into(),
            metrics: error.is_none().then(|| metrics_json(usual.into_iter().chain(score.metrics))),
            error,
            settings: settings.clone(),
            record,
            conversation,
            columns: Object::new(),
        }
    }

    /// The result as a line of JSON, including the line end.
    pub fn to_line(&self) -> String {
        json_line(&to_json(&self.clone().with_record(self.record.to_value()))) + "\n"
    }

    /// Rebuilds the dialogue by replaying the record.
    pub fn to_dialogue(&self) -> Result<Dialogue, Error> {
        Ok(Dialogue::new(&self.record.session()?, self.record.actions.clone(), self.conversation.clone()))
    }

    /// How many turns fall within the first `steps` of `other`, which may be a branch or another episode.
    pub fn turns_within(&self, other: &Record, steps: usize) -> usize {
        let own = &self.record;
        let is_same = (own.env, own.seed, &own.options) == (other.env, other.seed, &other.options);
        if is_same { self.conversation.turns_within(&own.actions, &other.actions[..steps]) } else { 0 }
    }

    pub fn metric(&self, name: &str) -> Option<f64> {
        self.metrics.as_ref()?.get(name)?.as_f64()
    }

    fn read(registry: &Registry, value: Value) -> Result<Self, Error> {
        if value.get("conversation").is_none() {
            return Err(Error::new("this is not a rollout, since it has no conversation"));
        }
        check_format(&value["format"])?;
        let damaged = |cause: String| Error::new(format!("it is damaged: {}", excerpt(&cause)));
        let mut result = RolloutResult::<Value>::deserialize(value).map_err(|error| damaged(error.to_string()))?;
        let record = Record::from_value(registry, result.record.take()).map_err(|error| damaged(error.to_string()))?;
        let Conversation { messages, turns } = &result.conversation;
        if messages.iter().filter(|message| message.role == Role::Assistant).count() != turns.len() {
            return Err(Error::new("it is damaged: its turns do not match its conversation"));
        }
        Ok(result.with_record(record))
    }
}

impl<R> RolloutResult<R> {
    fn with_record<Other>(self, record: Other) -> RolloutResult<Other> {
        let Self {
            format, example, rollout, termination_reason, error, metrics, settings, conversation, columns, ..
        } = self;
        RolloutResult {
            format,
            example,
            rollout,
            termination_reason,
            error,
            metrics,
            settings,
            record,
            conversation,
            columns,
        }
    }
}

/// Each result, or why it cannot be read, with the number of its line.
pub fn read_results(
    registry: &Registry,
    lines: impl Iterator<Item = String>,
) -> impl Iterator<Item = (usize, Result<RolloutResult, Error>)> {
    documents(lines, MAX_RESULTS_BYTES)
        .map(|(line, value)| (line, value.and_then(|value| RolloutResult::read(registry, value))))
}
