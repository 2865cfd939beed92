//! A record without actions is a set-up. These hand one to the lab, and turn what it played back into records.

use serde_json::Value;

use super::Record;
use crate::engine::Error;
use crate::lab::compare::{Entrant, Evaluation, Report, Transcript};
use crate::lab::learn::{Memory, Training};

impl Record {
    pub(crate) fn evaluation(&self, episodes: u64, entrants: Vec<Entrant>) -> Result<Evaluation, Error> {
        Evaluation::new(&self.env.lab, self.env.reset(self.seed, &self.options)?, self.seed, episodes, entrants)
    }

    /// `seed` is the learner's. The record's own only picks the world, where the options leave that open.
    pub(crate) fn training(&self, memory: Memory, seed: u64) -> Result<Training, Error> {
        Training::new(&self.env.lab, &self.env.reset(0, &self.world()?.reset_options())?, memory, seed)
    }

    pub(crate) fn of_episode(&self, transcript: Transcript) -> Self {
        let Transcript { seed, options: added, actions } = transcript;
        let mut options = self.options.clone();
        options.extend(added);
        Self { env: self.env, seed, options, actions }
    }

    /// Lines of JSON, episode by episode, each with the name of its policy.
    pub(crate) fn lines_of(&self, evaluation: &Evaluation) -> impl Iterator<Item = Result<String, Error>> {
        let mut runner = evaluation.runner();
        let plays =
            (0..evaluation.episodes).flat_map(|index| evaluation.entrants.iter().map(move |entrant| (index, entrant)));
        plays
            .map(move |(index, entrant)| Ok(self.of_episode(runner.transcript(index, entrant)?).line_of(&entrant.name)))
    }

    pub(crate) fn line_of(&self, policy: &str) -> String {
        format!("{{\"policy\":{},{}\n", Value::from(policy), &self.to_json()[1..])
    }

    pub(crate) fn csv_of(&self, report: &Report) -> String {
        let options = Value::from(self.options.clone()).to_string();
        report.csv(&[("env", self.env.id().into()), ("seed", self.seed.to_string()), ("options", options)])
    }
}
