use std::sync::OnceLock;

use futures_util::{FutureExt, StreamExt};
use serde_json::Value;

use super::{Report, Runner, Tally};
use crate::backend::{LocalBackend, Start};
use crate::engine::{Error, Score, with_commas};
use crate::json::Policy;
use crate::player::rollouts;
use crate::record::Record;

/// Which episodes to play, and the policies that play them.
pub struct Evaluation {
    /// The environment, the options and the evaluation's seed. It has no actions.
    pub setup: Record,
    pub backend: LocalBackend,
    pub episodes: u64,
    pub policies: Vec<Policy>,
    /// On a server, the policy's play of each episode. It is played before a model's run, which it is shown beside.
    pub played_ahead: OnceLock<Vec<(Score, Record)>>,
}

impl Evaluation {
    pub fn new(setup: Record, episodes: u64, policies: Vec<Policy>) -> Result<Self, Error> {
        let evaluation = Self {
            backend: LocalBackend::new(setup.env, setup.options.clone())?,
            setup,
            episodes,
            policies,
            played_ahead: OnceLock::new(),
        };
        let most = evaluation.runner().episode_limit();
        if !(1..=most).contains(&episodes) {
            return Err(Error::new(format!("these options allow 1 to {} episodes, not {episodes}", with_commas(most))));
        }
        Ok(evaluation)
    }

    /// A new runner. Each thread needs its own.
    pub fn runner(&self) -> Runner {
        Runner::new(&self.setup, self.backend.any_episode().clone())
    }

    pub fn empty_tally(&self) -> Tally {
        Tally::new(self.policies.len(), self.setup.env.solved_only_metrics)
    }

    pub fn report(&self, tally: &Tally) -> Report {
        self.report_on(tally, self.policies.iter().map(|policy| policy.name.as_str()))
    }

    pub fn report_on<'a>(&self, tally: &Tally, players: impl Iterator<Item = &'a str>) -> Report {
        let Record { env, options, .. } = &self.setup;
        let count = env.list_name().and_then(|name| options.get(name)?.entry_count());
        Report {
            interval_scope: env.list_option.map(|list| (list.interval_scope)(count)),
            ..Report::new(tally, players)
        }
    }

    /// Plays all the episodes in one piece.
    #[cfg(test)]
    pub fn run(&self) -> Result<Report, Error> {
        let mut tally = self.empty_tally();
        self.runner().play(0..self.episodes, &self.policies, &mut tally).map(|()| self.report(&tally))
    }

    pub fn record(&self, start: Start, actions: Vec<Value>) -> Record {
        let options = self.setup.options.with(start.options);
        Record { actions, ..Record::new(self.setup.env, start.seed, options) }
    }

    /// How `policy` plays the episode that begins at `start`.
    pub fn policy_record(&self, start: Start, policy: &Policy) -> Result<Record, Error> {
        let played = rollouts(&self.backend, [(0, start)].into_iter(), 1, &|_| policy).next().now_or_never();
        let rollout = played.flatten().expect("neither a registered game nor a policy ever waits")?;
        rollout.outcome.map(|_| self.record(rollout.start, rollout.actions))
    }

    /// A line of JSON for each policy's play of the episode that begins at `start`.
    pub fn policy_lines(&self, start: Start) -> impl Iterator<Item = Result<String, Error>> {
        self.policies.iter().map(move |policy| Ok(self.policy_record(start.clone(), policy)?.line_of(&policy.name)))
    }

    /// The lines of [`Evaluation::policy_lines`] for every episode in turn.
    pub fn lines(&self) -> impl Iterator<Item = Result<String, Error>> {
        let mut runner = self.runner();
        (0..self.episodes).flat_map(move |episode| self.policy_lines(runner.start(episode)))
    }
}
