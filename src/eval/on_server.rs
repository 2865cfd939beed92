//! An evaluation on a server, where an episode may fail. A failed episode is counted, and is left out of every score.

use std::collections::HashMap;

use futures_util::StreamExt;

use super::runner::check_finite;
use super::{Evaluation, Report, Tally};
use crate::backend::{Backend, Session};
use crate::engine::Score;
use crate::player::{Player, Rollout, rollouts};
use crate::record::Record;

pub const SUCCESS_ON_A_SERVER: &str = "An episode counts as a success if its last observation says so, with a flag such as \
    success or won. Without such a flag, it counts if its last step pays.";
/// More sessions than this seldom make one server faster.
pub const USUAL_SESSIONS: usize = 32;
/// A server that fails this many episodes in a row is taken to be down.
const MOST_FAILURES_IN_A_ROW: u32 = 10;

/// The scores so far. An episode counts once every player has finished it.
pub struct ServerRun {
    names: Vec<String>,
    tally: Tally,
    waiting: HashMap<u64, Vec<Option<Score>>>,
}

impl ServerRun {
    pub fn new(names: Vec<String>) -> Self {
        Self { tally: Tally::new(names.len(), &[]), names, waiting: HashMap::new() }
    }

    pub fn add(&mut self, player: usize, episode: u64, score: Score) {
        let scores = self.waiting.entry(episode).or_insert_with(|| vec![None; self.names.len()]);
        scores[player] = Some(score);
        if let Some(scores) = scores.iter().cloned().collect::<Option<Vec<_>>>() {
            self.waiting.remove(&episode);
            self.tally.add(episode, &scores);
        }
    }

    /// Whether some players have finished the episode, and others have not.
    pub fn is_waiting(&self, episode: u64) -> bool {
        self.waiting.contains_key(&episode)
    }

    pub fn report(&self) -> Report {
        Report::new(&self.tally, self.names.iter().map(String::as_str))
    }
}

/// Plays these episodes, and tells `on_played` of each: its number, its player, and its score and record, or why it
/// failed. An error, from a reset or from `on_played`, ends the run.
pub async fn play_on_server<P: Player<Failure: Clone>>(
    evaluation: &Evaluation,
    backend: &dyn Backend,
    episodes: impl Iterator<Item = u64>,
    new_player: &impl Fn(&dyn Session) -> P,
    mut on_played: impl FnMut(u64, &P, Result<(Score, Record), P::Failure>) -> Result<(), P::Failure>,
) -> Result<(), P::Failure> {
    let mut played = rollouts(backend, evaluation.runner().starts(episodes, 1), usize::MAX, new_player);
    let mut failures_in_a_row = 0;
    while let Some(rollout) = played.next().await {
        let Rollout { number, start, actions, results, player, outcome } = rollout?;
        let outcome = outcome.and_then(|score| Ok(check_finite(&score).map(|()| score)?));
        failures_in_a_row = if outcome.is_err() { failures_in_a_row + 1 } else { 0 };
        let last_failure = outcome.as_ref().err().filter(|_| failures_in_a_row >= MOST_FAILURES_IN_A_ROW).cloned();
        on_played(
            number,
            &player,
            outcome.map(|score| (score, Record { results, ..evaluation.record(start, actions) })),
        )?;
        last_failure.map_or(Ok(()), Err)?;
    }
    Ok(())
}
