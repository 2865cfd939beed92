//! `eval --model`: a language model plays the episodes, several at a time.

mod advice;
mod arguments;
mod columns;
mod hackathon;
mod http;
mod progress;
mod results_file;

use std::collections::HashSet;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde_json::json;
use tokio_util::sync::CancellationToken;

pub use arguments::ModelArguments;
use http::Http;
use progress::Progress;
use results_file::{Destination, ResultsFile, Resumed};

use super::play::{Played, until_interrupted};
use super::{Arguments, Plan};
use crate::backend::remote::Connection;
use crate::backend::{Backend, LocalSession, Session};
use crate::engine::json::{Object, members};
use crate::engine::{Error, with_commas};
use crate::envs::registry::{Handle, Registry};
use crate::lab::eval::{Counts, Entrant, Evaluation, Model, Rollout, Runner, Tally};
use crate::lab::llm::{Client, RolloutResult, most_turns};
use crate::lab::player::Cause;
use crate::native::cli::tell;

pub const USUAL_EXAMPLES: u64 = 5;
const MOST_ROLLOUTS: u64 = 1_000_000;
/// The model's position among the players.
const FIRST: usize = 0;

pub struct ModelRun<'a> {
    arguments: &'a ModelArguments,
    client: Client,
    destination: Option<Destination>,
}

/// What a model's run used, and what it left behind.
#[derive(Default)]
pub struct Spent {
    model: String,
    /// Prompt and completion tokens, including those of failed rollouts.
    tokens: [u64; 2],
    /// Those of the run and of each rollout, once each.
    caveats: Vec<String>,
    /// The results file.
    pub path: Option<PathBuf>,
}

impl<'a> ModelRun<'a> {
    pub fn new(arguments: &'a ModelArguments, env: &Handle) -> io::Result<Self> {
        let client = arguments.client()?;
        Ok(Self { destination: arguments.destination(env, &client.settings.model), arguments, client })
    }

    pub fn check(&self, evaluation: &Evaluation) -> Result<(), Error> {
        if evaluation.episodes.saturating_mul(self.arguments.rollouts_per_example) > MOST_ROLLOUTS {
            return Err(Error::new(format!("a model's evaluation has 1 to {} rollouts", with_commas(MOST_ROLLOUTS))));
        }
        columns::check(&self.arguments.state_columns, evaluation)
    }

    /// The results file, if the user asked for one.
    pub fn named_path(&self) -> Option<&Path> {
        self.destination.as_ref().filter(|destination| destination.is_asked_for).map(|destination| &*destination.path)
    }

    pub fn most_sessions(&self, evaluation: &Evaluation) -> usize {
        usize::from(self.arguments.max_concurrent)
            .min((evaluation.episodes * self.arguments.rollouts_per_example) as usize)
    }

    /// Whether standard output has a log in it, so that the table must go elsewhere.
    pub fn owns_output(&self) -> bool {
        self.arguments.hackathon_log().is_some()
    }

    pub fn advice(&self, cause: Cause) -> String {
        advice::about(cause, &self.client.endpoint)
    }

    pub async fn play(
        &self,
        registry: &Registry,
        plan: &Plan<'_>,
        backend: &dyn Backend,
        interrupt: &CancellationToken,
        output: &mut impl Write,
    ) -> io::Result<Played> {
        let (Self { arguments, client, .. }, evaluation) = (self, &plan.evaluation);
        let (rollouts_per_example, at_a_time) = (arguments.rollouts_per_example, usize::from(arguments.max_concurrent));
        let progress = Progress::new(evaluation.episodes * rollouts_per_example, arguments.tui);
        let http = Http::new(&client.endpoint, at_a_time, &progress);
        let model = Model { client, transport: &http, rollouts_per_example, at_a_time, journal: None };
        let entrants: Vec<Entrant> = [Entrant::Model(model)].into_iter().chain(plan.entrants()).collect();
        let runner = Runner::new(evaluation, backend, &entrants, false);
        let (mut tally, mut numbers) = (runner.empty_tally(), HashSet::new());
        let mut spent = Spent { model: client.settings.model.clone(), ..Spent::default() };
        let mut on_kept = |number, result: &RolloutResult| {
            spent.add(result.conversation.tokens(), result);
            numbers.insert(number)
        };
        let resumed = Resumed { registry, evaluation, model, runner: &runner, columns: &arguments.state_columns };
        let opened = ResultsFile::of(self.destination.as_ref(), &resumed, &mut tally, &mut on_kept).await;
        let mut file = opened.inspect_err(|_| log_failed_start(plan.arguments, output))?;
        progress.begin(client, numbers.len() as u64, most_requests(plan));

        let of_server = plan.connection.iter().flat_map(Connection::caveats).collect::<Vec<_>>();
        let on_rollout = |rollout: Rollout, tally: &Tally| {
            if rollout.player != FIRST {
                return Ok(());
            }
            let mut result = rollout.to_result(model, &evaluation.scoring, &of_server);
            columns::add(&arguments.state_columns, &mut result)?;
            if let Some(file) = &mut file {
                file.append(&result)?;
            }
            spent.add(rollout.dialogue.map(|dialogue| dialogue.tokens()).unwrap_or_default(), &result);
            if let Some(log) = arguments.hackathon_log() {
                progress.suspend(|| log.print(&result, output))?;
            }
            progress.count_rollout(rollout.outcome.is_ok(), || evaluation.report(tally));
            Ok(())
        };
        let is_done = |player, number| player == FIRST && numbers.contains(&number);
        until_interrupted(&runner, plan, &is_done, &mut tally, interrupt, on_rollout).await?;
        spent.caveats.retain(|caveat| !of_server.contains(caveat));
        spent.path = file.and_then(ResultsFile::finish);
        Ok(Played { spent: Some(spent), ..Played::of(tally) })
    }
}

/// The most requests that one rollout can take, apart from retries.
fn most_requests(Plan { arguments, evaluation, .. }: &Plan) -> u64 {
    let Some(local) = &evaluation.local else { return arguments.server.usage().step_limit.into() };
    most_turns(&LocalSession { env: evaluation.setup.env.clone(), episode: local.any_episode().clone() }.terms())
}

/// The hackathon's log must have its lines even if the run fails before its first request.
pub fn log_failed_start(arguments: &Arguments, output: &mut impl Write) {
    let Some((model, log)) = arguments.model.as_ref().and_then(|model| Some((model, model.hackathon_log()?))) else {
        return;
    };
    let (env, options) = arguments.setup.env_and_options();
    let _ = log.print_failed_start(&env, &options, &model.name().unwrap_or_default(), output);
}

impl Spent {
    fn add(&mut self, tokens: [u64; 2], result: &RolloutResult) {
        for (total, count) in self.tokens.iter_mut().zip(tokens) {
            *total += count;
        }
        for caveat in &result.caveats {
            if !self.caveats.contains(caveat) {
                self.caveats.push(caveat.clone());
            }
        }
    }

    pub fn figures(&self) -> Object {
        let [prompt_tokens, completion_tokens] = self.tokens;
        let caveat = (!self.caveats.is_empty()).then(|| self.caveats.join(" "));
        members(
            json!({"model": self.model, "caveat": caveat, "prompt_tokens": prompt_tokens, "completion_tokens": completion_tokens}),
        )
    }

    pub fn line(&self, counts: &Counts) -> String {
        let [errors, prompt, completion] = [counts.errors(), self.tokens[0], self.tokens[1]].map(with_commas);
        format!("errors: {errors}, prompt tokens: {prompt}, completion tokens: {completion}")
    }

    pub fn tell(&self) {
        for caveat in &self.caveats {
            tell(caveat);
        }
        if let Some(path) = &self.path {
            tell(&format!("The rollouts are in {}.", path.display()));
        }
    }
}
