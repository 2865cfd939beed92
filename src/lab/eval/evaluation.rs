use serde_json::Value;

use super::notes::scope_of_tasks;
use super::{Report, Seat, Starts, Tally, TaskReport};
use crate::backend::remote::tasks_under;
use crate::backend::{LocalBackend, Start};
use crate::engine::json::{Field, shown};
use crate::engine::{Error, excerpt, with_commas};
use crate::envs::registry::Task;
use crate::envs::registry::briefing::USUAL_STEP_LIMIT;
use crate::lab::player::Scoring;
use crate::record::Record;

/// Which episodes to play, and how they are scored.
pub struct Evaluation {
    /// The environment, the options and the evaluation's seed. It has no actions.
    pub setup: Record,
    pub episodes: u64,
    pub scoring: Scoring,
    /// The episodes take these in turn. Without any, the environment picks its own.
    pub tasks: Vec<Task>,
    /// The steps after which an episode that runs elsewhere is cut off.
    pub step_limit: u32,
    /// The backend of an environment whose rules are at hand. Any other gets one from its connection.
    pub local: Option<LocalBackend>,
}

impl Evaluation {
    pub fn new(setup: Record, episodes: u64, scoring: Scoring) -> Result<Self, Error> {
        let local = setup.env.has_rules().then(|| LocalBackend::new(&setup.env, setup.options.clone())).transpose()?;
        let tasks = tasks_under(&setup.env.tasks, &setup.options);
        let evaluation = Self { setup, episodes, scoring, tasks, step_limit: USUAL_STEP_LIMIT.1, local };
        let most = evaluation.starts().episode_limit();
        if !(1..=most).contains(&episodes) {
            return Err(Error::new(format!("these options allow 1 to {} episodes, not {episodes}", with_commas(most))));
        }
        Ok(evaluation)
    }

    /// Each thread needs its own.
    pub fn starts(&self) -> Starts {
        Starts::new(&self.setup, self.local.as_ref(), self.tasks.clone())
    }

    pub fn tally(&self, seats: Vec<Seat>) -> Tally {
        let mut tally = Tally::new(seats);
        tally.is_judged_by_return = self.scoring.success.is_about_return();
        tally.by_task(self.tasks.len())
    }

    /// Whether [`Starts::play_typed`] can stand in for the runner, where only policies play.
    pub fn allows_typed_loop(&self) -> bool {
        self.local.is_some() && self.scoring == Scoring::default()
    }

    pub fn record(&self, start: Start, actions: Vec<Value>) -> Record {
        let options = self.setup.options.with(start.options);
        Record { actions, ..Record::new(&self.setup.env, start.seed, options) }
    }

    /// What is played, such as `grid_world, seed 0, size 3`.
    pub fn subject(&self) -> String {
        format!("{}, {}", self.setup.env.id(), conditions(&self.setup))
    }

    pub fn report(&self, tally: &Tally) -> Report {
        let Record { env, options, .. } = &self.setup;
        let mut report = Report::new(tally, self.episodes, env.solved_only_metrics);
        let list_length = env.list_name().and_then(|name| options.get(name)?.entry_count());
        let examples =
            report.counts.iter().zip(&tally.seats).map(|(own, seat)| own.scored.div_ceil(seat.rollouts)).max();
        let of_tasks = report
            .distinct_tasks
            .zip(examples)
            .and_then(|(distinct, examples)| scope_of_tasks(distinct, examples, tally.heeds_seed));
        report.interval_scope = env.list_option.map(|list| (list.interval_scope)(list_length)).or(of_tasks);
        let of_task = |(position, (task, own)): (usize, (&Task, &Tally))| {
            let examples = self.episodes.saturating_sub(position as u64).div_ceil(self.tasks.len() as u64);
            TaskReport::new(task, own, examples, tally)
        };
        report.tasks = self.tasks.iter().zip(&tally.of_tasks).enumerate().map(of_task).collect();
        report
    }
}

/// The seed, the task and the other options that were given.
pub fn conditions(setup: &Record) -> String {
    let Record { env, seed, options, .. } = setup;
    let usual_task = env
        .option("task")
        .and_then(Field::default)
        .filter(|_| options.get("task").is_none() && env.own_list(options).is_none());
    let given =
        usual_task.map(|task| ("task", task)).into_iter().chain(options.iter().map(|(name, value)| (name, &**value)));
    let write = |(name, value): (&str, &Value)| {
        // An option such as the hidden word would spoil a game that is played afterwards.
        let is_spoiler = env.option(name).is_some_and(Field::is_spoiler) && !value.is_array();
        format!(
            ", {} {}",
            excerpt(name),
            if is_spoiler { "given".into() } else { value.as_str().map_or_else(|| shown(value), excerpt) }
        )
    };
    format!("seed {seed}{}", given.map(write).collect::<String>())
}
