//! Results files: a line of JSON for each rollout. See docs/formats.md.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::conversation::{Conversation, Role};
use super::dialogue::Dialogue;
use super::prompt::Settings;
use crate::backend::Session;
use crate::engine::json::{Object, members, metrics_json};
use crate::engine::{Error, excerpt, rounded};
use crate::envs::registry::Registry;
use crate::files::documents::{documents, json_line};
use crate::lab::player::{GAVE_UP, MOST_WASTED_TURNS, Outcome, Scored, Scoring, SuccessRule, Wasted};
use crate::record::{Record, check_format};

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
    /// Why the rollout ended: `error` if it has no score.
    pub termination_reason: String,
    pub error: Option<String>,
    /// `None` after an error, which does not count as a loss.
    pub metrics: Option<Object>,
    /// For a forfeit, the most that it could earn.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub floor: Option<f64>,
    /// The user's rule, by which `solved` was judged.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub success_rule: String,
    /// All that bears on the score, as sentences.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub caveats: Vec<String>,
    pub settings: Settings,
    pub record: R,
    #[serde(flatten)]
    pub conversation: Conversation,
    /// Further fields that the user asked to have saved.
    #[serde(flatten)]
    pub columns: Object,
}

impl RolloutResult {
    /// There is no dialogue if the reset failed.
    pub fn new(
        [example, number]: [u64; 2],
        record: Record,
        dialogue: Option<&Dialogue>,
        outcome: &Outcome,
        settings: &Settings,
    ) -> Self {
        let mut conversation = dialogue.map(|dialogue| dialogue.conversation.clone()).unwrap_or_default();
        for message in &mut conversation.messages {
            message.echo = None;
        }
        let ending = dialogue.and_then(Dialogue::ending).filter(|_| outcome.is_ok());
        let caveats = dialogue.iter().flat_map(|dialogue| &dialogue.caveats).map(ToString::to_string);
        let mut result = Self {
            format: FORMAT,
            example,
            rollout: number,
            termination_reason: ending.unwrap_or("error").into(),
            error: outcome.as_ref().err().map(ToString::to_string),
            metrics: None,
            floor: None,
            success_rule: String::new(),
            caveats: caveats.collect(),
            settings: settings.clone(),
            record,
            conversation,
            columns: Object::new(),
        };
        if let (Ok(scored), Some(dialogue)) = (outcome, dialogue) {
            result.set_score(scored, dialogue.episode_return());
        }
        result
    }

    /// `episode_return` is what the record alone earns.
    fn set_score(&mut self, Scored { score, floor, parts, .. }: &Scored, episode_return: f64) {
        let solved = score.is_solved.map(u8::from);
        let mut metrics = members(json!({"reward": score.total_reward, "solved": solved}));
        metrics.extend(metrics_json([("penalty", rounded(score.total_reward - episode_return))]));
        metrics.extend(metrics_json(score.metrics.iter().copied()));
        metrics.extend(parts.iter().map(|(name, paid)| (name.clone(), json!(paid))));
        (self.metrics, self.floor) = (Some(metrics), *floor);
    }

    /// Takes the score that the rollout has under the rules of the run that resumes it.
    pub fn rescore(&mut self, scored: &Scored, scoring: &Scoring) -> Result<(), Error> {
        self.set_score(scored, self.record.session()?.progress().total_reward);
        self.success_rule = scoring.success.to_string();
        Ok(())
    }

    /// Adds what the whole run knows. `caveats` go before the rollout's own.
    pub fn of_run(mut self, scoring: &Scoring, caveats: impl Iterator<Item = String>) -> Self {
        self.caveats.splice(..0, caveats);
        Self { success_rule: scoring.success.to_string(), ..self }
    }

    /// The result as a line of JSON, including the line end.
    pub fn to_line(&self) -> String {
        json_line(&self.clone().with_record(self.record.to_stored())) + "\n"
    }

    /// Its score as it was saved, with success judged by `rule`, or else by its own rule. `None` if it has no score.
    pub fn scored(&self, rule: Option<&SuccessRule>) -> Result<Option<Scored>, Error> {
        let Some(total_reward) = self.metric("reward") else { return Ok(None) };
        let session = self.record.session()?;
        let dialogue = Dialogue::new(&session, self.record.actions.clone(), self.conversation.clone());
        if session.env().has_rules() && dialogue.ending().is_none() {
            return Err(Error::new("its rollout is unfinished"));
        }
        let success = rule.map_or_else(|| SuccessRule::read(&self.success_rule), |rule| Ok(rule.clone()))?;
        let is_saved_right = self.record.env.has_rules() && success.to_string() == self.success_rule;
        let reset = self.record.kept_results().and_then(<[_]>::first).map(|reset| &**reset);
        let scoring = Scoring { success, ..Scoring::default() };
        let gave_up = self.floor.is_some() || self.termination_reason == GAVE_UP;
        // The run's step limit is not saved, so a forfeit is told by what was saved of it.
        let wasted = Wasted { in_a_row: if gave_up { MOST_WASTED_TURNS } else { 0 }, ..dialogue.wasted() };
        let Ok(mut scored) = scoring.score(&session, wasted, reset) else { return Ok(None) };
        (scored.score.total_reward, scored.floor) = (total_reward, self.floor);
        scored.score.is_cut_off |= session.progress().ending.is_none() && !gave_up;
        scored.score.metrics.extend(dialogue.metrics());
        if is_saved_right {
            scored.score.is_solved = Some(self.metric("solved") == Some(1.0));
        }
        Ok(Some(scored))
    }

    /// How many turns fall within the first `steps` of `other`, which may be a branch or another episode.
    pub fn turns_within(&self, other: &Record, steps: usize) -> usize {
        let own = &self.record;
        let is_same = own.has_same_start(other);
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
            format,
            example,
            rollout,
            termination_reason,
            error,
            metrics,
            floor,
            success_rule,
            caveats,
            settings,
            conversation,
            columns,
            ..
        } = self;
        RolloutResult {
            format,
            example,
            rollout,
            termination_reason,
            error,
            metrics,
            floor,
            success_rule,
            caveats,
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
