//! A model's evaluation: which rollouts there are, and the table that they and the policies beside them make.

use std::iter;

use serde_json::Value;

use super::rollout::{MODEL_METRICS, Rollout, most_turns};
use crate::engine::Error;
use crate::lab::compare::{Entrant, Report, Runner, Tally, Transcript};
use crate::lab::with_commas;
use crate::record::Record;

const MOST_ROLLOUTS: u64 = 1_000_000;

/// Rollouts are numbered example by example, from 0.
pub struct Trial {
    setup: Record,
    runner: Box<dyn Runner>,
    /// Of the examples so far. Kept, since a set of episodes is slow to go back in.
    starts: Vec<Transcript>,
    model: String,
    policies: Vec<Entrant>,
    examples: u64,
    per_example: u64,
    /// Of one rollout.
    pub most_turns: u64,
    tally: Tally,
    /// Prompt and completion tokens, of failed rollouts too.
    pub tokens: [u64; 2],
    pub errors: u64,
}

impl Trial {
    pub fn new(
        setup: &Record,
        model: &str,
        policies: Vec<Entrant>,
        [examples, per_example]: [u64; 2],
    ) -> Result<Self, Error> {
        let mut runner = setup.evaluation(examples, Vec::new())?.runner();
        if !(1..=MOST_ROLLOUTS).contains(&examples.saturating_mul(per_example)) {
            return Err(Error::new(format!("a model's evaluation has 1 to {} rollouts", with_commas(MOST_ROLLOUTS))));
        }
        // The report tells players apart by name.
        let is_taken = policies.iter().any(|policy| policy.name == model);
        Ok(Self {
            setup: setup.clone(),
            tally: runner.empty_tally(1 + policies.len()),
            most_turns: most_turns(setup.env, &runner.session(0)),
            runner,
            starts: Vec::new(),
            model: if is_taken { format!("{model} (model)") } else { model.into() },
            policies,
            examples,
            per_example,
            tokens: [0, 0],
            errors: 0,
        })
    }

    pub fn rollout_count(&self) -> u64 {
        self.examples * self.per_example
    }

    /// The example, and which try at it.
    pub fn place(&self, number: u64) -> [u64; 2] {
        [number / self.per_example, number % self.per_example]
    }

    /// The inverse of [`Trial::place`].
    pub fn number(&self, [example, rollout]: [u64; 2]) -> Option<u64> {
        (example < self.examples && rollout < self.per_example).then(|| example * self.per_example + rollout)
    }

    /// Without actions.
    pub fn start(&mut self, number: u64) -> Record {
        let example = number / self.per_example;
        self.starts.extend((self.starts.len() as u64..=example).map(|example| self.runner.start(example)));
        self.setup.of_episode(self.starts[example as usize].clone())
    }

    /// A policy's play of the same episode.
    pub fn policy_record(&mut self, position: usize, number: u64) -> Result<Record, Error> {
        Ok(self.setup.of_episode(self.runner.transcript(number / self.per_example, &self.policies[position])?))
    }

    /// An unfinished rollout counts as an error. The policies play only the episodes that count.
    pub fn add(&mut self, number: u64, rollout: &Rollout) -> Result<(), Error> {
        self.tokens.iter_mut().zip(rollout.conversation.tokens()).for_each(|(total, count)| *total += count);
        if rollout.ending().is_none() {
            self.errors += 1;
            return Ok(());
        }
        let mut scores = self.runner.scores(number / self.per_example, &self.policies)?;
        scores.insert(0, rollout.score());
        self.tally.add(number, &scores);
        Ok(())
    }

    pub fn episodes(&self) -> u64 {
        self.tally.episodes
    }

    /// The model comes first.
    pub fn report(&self) -> Report {
        let names = iter::once(&self.model).chain(self.policies.iter().map(|policy| &policy.name));
        let mut report = Report::new(&self.tally, names.map(String::as_str));
        for policy in report.policies.iter_mut().skip(1) {
            policy.metrics.extend(MODEL_METRICS.map(|name| (name.into(), Value::Null)));
        }
        report
    }
}
