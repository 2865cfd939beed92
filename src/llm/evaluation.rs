//! A model's evaluation: which rollouts there are, and the table that they and the policies beside them make.

use std::collections::BTreeMap;
use std::rc::Rc;

use futures_util::StreamExt;

use super::dialogue::most_turns;
use super::{Client, Dialogue, Failure, FailureCounts, ModelPlayer, RolloutResult, Settings, Transport};
use crate::backend::{Backend, LocalSession, Session, Start};
use crate::engine::{Error, with_commas};
use crate::eval::{Challenger, Evaluation, Report, Scoreboard, USUAL_SESSIONS, play_on_server};
use crate::json::Outcome;
use crate::player::{Rollout, rollouts};
use crate::record::Record;
use crate::remote::{Connection, RandomPlayer, RemoteBackend, Usage};

const MOST_ROLLOUTS: u64 = 1_000_000;

/// Which rollouts a model is to play. They are numbered example by example, from 0.
#[derive(Clone)]
pub struct Plan {
    pub evaluation: Rc<Evaluation>,
    per_example: u64,
    /// For an environment that runs elsewhere, its server and the steps after which an episode is cut off.
    pub server: Option<(Rc<Connection>, u32)>,
}

/// A rollout that has ended, well or badly.
#[derive(Clone)]
pub struct Finished {
    pub number: u64,
    pub start: Start,
    pub dialogue: Dialogue,
    /// What a server gave for the reset and for each action.
    pub results: Option<Vec<Outcome>>,
    pub failure: Option<Failure>,
}

pub struct ModelEvaluation {
    pub plan: Plan,
    scoreboard: Scoreboard,
    /// Prompt and completion tokens, including those of failed rollouts.
    pub tokens: [u64; 2],
    pub failures: FailureCounts,
}

impl Plan {
    pub fn new(evaluation: Evaluation, per_example: u64) -> Result<Self, Error> {
        if !(1..=MOST_ROLLOUTS).contains(&evaluation.episodes.saturating_mul(per_example)) {
            return Err(Error::new(format!("a model's evaluation has 1 to {} rollouts", with_commas(MOST_ROLLOUTS))));
        }
        Ok(Self { evaluation: Rc::new(evaluation), per_example, server: None })
    }

    pub fn rollout_count(&self) -> u64 {
        self.evaluation.episodes * self.per_example
    }

    /// The most requests that one rollout can take, apart from retries.
    pub fn most_turns(&self) -> u64 {
        let episode = self.evaluation.backend.any_episode().clone();
        let usual = most_turns(&LocalSession { env: self.evaluation.setup.env, episode }.terms());
        self.server.as_ref().map_or(usual, |(_, step_limit)| (*step_limit).into())
    }

    /// The number of the given try at the given example, if the plan has it.
    pub fn number(&self, example: u64, rollout: u64) -> Option<u64> {
        (example < self.evaluation.episodes && rollout < self.per_example).then(|| example * self.per_example + rollout)
    }

    /// Plays the rollouts with these numbers, which must rise, and hands each to `on_finished` as it ends.
    pub async fn play<E: From<Error>>(
        &self,
        numbers: impl Iterator<Item = u64>,
        at_a_time: usize,
        client: &Client,
        transport: &impl Transport,
        mut on_finished: impl FnMut(Finished) -> Result<(), E>,
    ) -> Result<(), E> {
        let starts = self.evaluation.runner().starts(numbers, self.per_example);
        let new_player = |session: &dyn Session| ModelPlayer::new(session, client, transport);
        self.play_ahead().await?;
        let remote = self.remote_backend(at_a_time).await?;
        let backend = remote.as_ref().map_or(&self.evaluation.backend as &dyn Backend, |remote| remote);
        let mut played = rollouts(backend, starts, at_a_time, &new_player);
        while let Some(rollout) = played.next().await {
            let Rollout { number, start, results, player, outcome, .. } = rollout?;
            on_finished(Finished { number, start, dialogue: player.dialogue, results, failure: outcome.err() })?;
        }
        Ok(())
    }

    /// On a server, lets the random policy play every episode, if it is entered and has not done so yet.
    pub async fn play_ahead(&self) -> Result<(), Error> {
        let evaluation = &*self.evaluation;
        if evaluation.policies.is_empty() || evaluation.played_ahead.get().is_some() {
            return Ok(());
        }
        let Some(backend) = self.remote_backend(USUAL_SESSIONS).await? else { return Ok(()) };
        let mut played = BTreeMap::new();
        let keep = |episode, _: &_, outcome: Result<_, Error>| outcome.map(|own| drop(played.insert(episode, own)));
        let outcome =
            play_on_server(evaluation, &backend, 0..evaluation.episodes, &|_| RandomPlayer::default(), keep).await;
        backend.close().await;
        outcome.map_err(|error| error.at("the random policy"))?;
        evaluation.played_ahead.get_or_init(|| played.into_values().collect());
        Ok(())
    }

    async fn remote_backend(&self, most_sessions: usize) -> Result<Option<RemoteBackend>, Error> {
        let setup = &self.evaluation.setup;
        let Some((connection, step_limit)) = &self.server else {
            return if setup.env.is_outside() { Err(Error::new("connect to the server first")) } else { Ok(None) };
        };
        let most_sessions = most_sessions.min(self.rollout_count() as usize);
        connection
            .backend(&setup.options, Usage { most_sessions, step_limit: *step_limit, keeps_results: true })
            .await
            .map(Some)
    }

    /// The line of a results file for this rollout.
    pub fn result(
        &self,
        Finished { number, start, dialogue, results, failure }: &Finished,
        settings: &Settings,
    ) -> RolloutResult {
        let place = [number / self.per_example, number % self.per_example];
        let record =
            Record { results: results.clone(), ..self.evaluation.record(start.clone(), dialogue.actions.clone()) };
        RolloutResult::new(place, record, dialogue, settings, failure.as_ref().map(Failure::to_string))
    }
}

impl ModelEvaluation {
    pub fn new(plan: Plan, model: &str) -> Self {
        // The report tells players apart by name.
        let is_taken = plan.evaluation.policies.iter().any(|policy| policy.name == model);
        let name = if is_taken { format!("{model} (model)") } else { model.into() };
        let challenger = Challenger { name, is_first: true, rollouts_per_episode: plan.per_example };
        Self {
            scoreboard: Scoreboard::new(&plan.evaluation, Some(challenger)),
            plan,
            tokens: [0, 0],
            failures: FailureCounts::default(),
        }
    }

    /// A rollout that failed counts as an error, and is left out of every score.
    pub fn add(&mut self, Finished { number, start, dialogue, failure, .. }: &Finished) -> Result<(), Error> {
        self.tokens.iter_mut().zip(dialogue.conversation.tokens()).for_each(|(total, count)| *total += count);
        if let Some(failure) = failure {
            self.failures.add(failure);
            return Ok(());
        }
        self.scoreboard.add(&self.plan.evaluation, *number, start, dialogue.score())
    }

    /// The number of rollouts that have been scored.
    pub fn episodes(&self) -> u64 {
        self.scoreboard.episodes()
    }

    /// The number of rollouts that have failed.
    pub fn errors(&self) -> u64 {
        self.failures.total()
    }

    /// The number of rollouts that have been neither scored nor failed.
    pub fn unfinished(&self) -> u64 {
        self.plan.rollout_count() - self.episodes() - self.errors()
    }

    /// The report, with the model as its first player.
    pub fn report(&self) -> Report {
        self.scoreboard.report(&self.plan.evaluation)
    }
}
