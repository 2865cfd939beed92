//! The running results of an evaluation in which code or a language model plays beside the policies.

use std::collections::HashMap;

use super::runner::{check_finite, score_of};
use super::{Evaluation, Examples, Report, Runner, Tally};
use crate::backend::Start;
use crate::engine::{Error, Score};

/// A player whose rollouts are played elsewhere, and handed in as they finish.
pub struct Challenger {
    pub name: String,
    /// Whether the report lists it before the policies, and not after them.
    pub is_first: bool,
    /// How many times the challenger plays each episode.
    pub rollouts_per_episode: u64,
}

pub struct Scoreboard {
    challenger: Option<Challenger>,
    runner: Runner,
    tally: Tally,
    /// The policies' scores in episodes that the challenger will play again, and how many more times it will.
    waiting: HashMap<u64, (Vec<Score>, u64)>,
    /// Each player's rollouts by episode. It is empty unless the challenger plays each episode several times.
    examples: Vec<Examples>,
}

impl Scoreboard {
    pub fn new(evaluation: &Evaluation, challenger: Option<Challenger>) -> Self {
        let players = evaluation.policies.len() + usize::from(challenger.is_some());
        let tally = Tally::new(players, evaluation.setup.env.solved_only_metrics);
        let has_repeats = challenger.as_ref().is_some_and(|challenger| challenger.rollouts_per_episode > 1);
        let examples = vec![Examples::default(); if has_repeats { players } else { 0 }];
        Self { challenger, runner: evaluation.runner(), tally, waiting: HashMap::new(), examples }
    }

    /// The number of episodes that each player has been scored on.
    pub fn episodes(&self) -> u64 {
        self.tally.episodes
    }

    /// Lets the policies play up to `count` more episodes. This is for an evaluation without a challenger.
    pub fn play_policies(&mut self, evaluation: &Evaluation, count: u64) -> Result<(), Error> {
        let episodes = self.episodes()..evaluation.episodes.min(self.episodes() + count);
        self.runner.play(episodes, &evaluation.policies, &mut self.tally)
    }

    /// Adds the challenger's score in one rollout, and the policies' scores in the same episode. The policies thus play
    /// only the episodes that the challenger finishes.
    pub fn add(&mut self, evaluation: &Evaluation, number: u64, start: &Start, score: Score) -> Result<(), Error> {
        let Some(Challenger { is_first, rollouts_per_episode, .. }) = self.challenger else { return Ok(()) };
        let index = number / rollouts_per_episode;
        let (mut scores, remaining) = match self.waiting.remove(&index) {
            Some(known) => known,
            None if evaluation.policies.is_empty() => (Vec::new(), 1),
            None if evaluation.setup.env.is_outside() => {
                let played = evaluation.played_ahead.get().and_then(|played| played.get(index as usize));
                (vec![played.ok_or_else(|| Error::new("the random policy has not played this episode"))?.0.clone()], 1)
            }
            None => {
                let episode = evaluation.backend.episode(start)?;
                let scores = evaluation.policies.iter().map(|policy| score_of(policy, index, &mut episode.clone()));
                (scores.collect::<Result<_, _>>()?, rollouts_per_episode)
            }
        };
        if remaining > 1 {
            self.waiting.insert(index, (scores.clone(), remaining - 1));
        }
        check_finite(&score)?;
        scores.insert(if is_first { 0 } else { scores.len() }, score);
        self.tally.add(number, &scores);
        self.examples
            .iter_mut()
            .zip(scores)
            .for_each(|(own, score)| own.add(index, score.total_reward, score.is_solved));
        Ok(())
    }

    pub fn report(&self, evaluation: &Evaluation) -> Report {
        let mut names: Vec<&str> = evaluation.policies.iter().map(|policy| policy.name.as_str()).collect();
        if let Some(Challenger { name, is_first, .. }) = &self.challenger {
            names.insert(if *is_first { 0 } else { names.len() }, name);
        }
        let mut report = evaluation.report_on(&self.tally, names.into_iter());
        report.group_by_example(&self.examples);
        report
    }
}
