//! A Python policy that plays in its environment's own interpreter, which is many times faster than passing each step
//! through the runner. The other end is python/page/playground/episodes.py.
//!
//! That loop knows no rule of scoring. It hands back what each episode showed and paid, and gives up as soon as anything
//! goes wrong. The runner then starts over.

use serde::Deserialize;
use serde_json::{Value, json};

use crate::backend::remote::{Network, task_of};
use crate::backend::{LocalSession, Start};
use crate::engine::json::{AnyEpisode, LEGAL_LISTS, Observed, StepResult, WIN_FLAGS, read_reward};
use crate::engine::{Error, Stream};

use super::{Evaluation, Tally};
use crate::backend::python::{Fault, PythonEnvironment, prepare};
use crate::lab::player::{Failure, Outcome, Scored, Wasted};
use crate::record::Record;

/// A batch of episodes grows until it takes about this long.
const BATCH_SECONDS: f64 = 0.1;
/// Every one of the first episodes gets a record. Later ones get one if the table points to them.
const ALWAYS_RECORDED: u64 = 100;
/// The fields of a last observation that scoring reads, beside the flags and the user's own.
const SCORED_FIELDS: [&str; 4] = ["success", "truncated", "info", "metadata"];

#[derive(Deserialize)]
struct Batch {
    /// The first observations that earlier batches did not have.
    new_tasks: Vec<Value>,
    /// Each episode's position among all the tasks, its rewards, and its last result.
    episodes: Vec<(usize, Vec<Value>, Value)>,
}

#[derive(Deserialize)]
struct Recorded {
    actions: Vec<Value>,
    results: Vec<Value>,
}

/// What a caller hears of a run.
pub trait Batches {
    /// Without records, no episode is played twice.
    fn wants_records(&self) -> bool;
    /// Returns whether the run is to go on.
    fn receive(&mut self, records: Vec<(u64, Record)>, tally: &Tally) -> bool;
}

type OnBatch<'a> = &'a mut dyn Batches;

impl PythonEnvironment {
    /// Adds a policy's episodes to `tally`, as those of the player at this position. Returns false if it gave up.
    /// `load` is the request that loads the policy.
    pub async fn play(
        &self,
        load: &Value,
        evaluation: &Evaluation,
        player: usize,
        tally: &mut Tally,
        on_batch: OnBatch<'_>,
    ) -> bool {
        let mut played = 0;
        match self.play_batches(load, evaluation, player, tally, &mut played, on_batch).await {
            Ok(()) => true,
            // The runner would meet the same fault, and only after another interpreter had started.
            Err(fault) if fault.policy_line().is_some() || fault.is_fatal => {
                let failure = Failure::from(fault);
                tally.add(player, played, &Err(failure.clone()));
                tally.seats[player].stop = Some(failure);
                true
            }
            Err(_) => false,
        }
    }

    async fn play_batches(
        &self,
        load: &Value,
        evaluation: &Evaluation,
        player: usize,
        tally: &mut Tally,
        played: &mut u64,
        on_batch: OnBatch<'_>,
    ) -> Result<(), Fault> {
        prepare(self.sandbox(), Vec::new(), load["code"].as_str().into_iter()).await?;
        self.ask::<Value>(load.clone()).await?;
        let scored_fields: Vec<&str> =
            WIN_FLAGS.into_iter().chain(SCORED_FIELDS).chain(evaluation.scoring.success.field()).collect();
        let (options, step_limit) = (evaluation.setup.options.to_object(), evaluation.step_limit);
        let request = json!({
            "do": "start_run", "options": options, "step_limit": step_limit,
            "scored_fields": scored_fields, "legal_lists": LEGAL_LISTS,
        });
        self.ask::<Value>(request).await?;
        let (mut starts, mut tasks, mut size) = (evaluation.starts(), Vec::new(), 1);
        while *played < evaluation.episodes {
            let (numbers, started) = (*played..evaluation.episodes.min(*played + size), self.now());
            let batch: Vec<Start> = numbers.clone().map(|number| starts.start(number)).collect();
            let sent = |Start { seed, options }: &Start| {
                (*seed, Stream::for_policy(*seed, 0).next_seed() as u32, options.to_object())
            };
            let sent: Vec<_> = batch.iter().map(sent).collect();
            let Batch { new_tasks, episodes } = self.ask(json!({"do": "play", "starts": sent})).await?;
            size *= if self.now() - started < BATCH_SECONDS { 2 } else { 1 };
            tasks.extend(new_tasks.iter().map(task_of));
            for (number, (task, rewards, last)) in numbers.clone().zip(episodes) {
                let scored = score(evaluation, &rewards, last).map_err(|failure| Error::new(failure.message))?;
                tally.add(player, number, &Ok(Scored { task: tasks.get(task).copied(), ..scored }));
            }
            let notable = tally.notable(player);
            let wanted: Vec<u64> = numbers
                .clone()
                .filter(|number| {
                    on_batch.wants_records() && (*number < ALWAYS_RECORDED || notable.contains(&Some(*number)))
                })
                .collect();
            let positions: Vec<u64> = wanted.iter().map(|number| number - numbers.start).collect();
            let recorded: Vec<Recorded> = if wanted.is_empty() {
                Vec::new()
            } else {
                self.ask(json!({"do": "records", "positions": positions})).await?
            };
            let record = |(number, Recorded { actions, results }): (u64, Recorded)| {
                let results = Some(results.into_iter().map(StepResult::from).collect());
                (
                    number,
                    Record { results, ..evaluation.record(batch[(number - numbers.start) as usize].clone(), actions) },
                )
            };
            let is_whole = |(_, recorded): &(u64, Recorded)| recorded.results.len() == recorded.actions.len() + 1;
            if !on_batch.receive(wanted.into_iter().zip(recorded).filter(is_whole).map(record).collect(), tally) {
                break;
            }
            *played = numbers.end;
        }
        Ok(())
    }
}

fn score(evaluation: &Evaluation, rewards: &[Value], last: Value) -> Outcome {
    rewards.iter().try_for_each(|reward| read_reward(reward).map(drop))?;
    let env = evaluation.setup.env.clone();
    let observed = Observed::summed_up(env.shared_schemas(), rewards, last.into(), evaluation.step_limit);
    let session = LocalSession { episode: AnyEpisode::new(env.shared_id(), Box::new(observed)), env };
    evaluation.scoring.score(&session, Wasted::default(), None)
}
