//! `eval --model`: a language model plays the episodes, several at a time.

mod arguments;
mod columns;
mod ending;
mod hackathon;
mod http;
mod progress;
mod results_file;

use std::cell::Cell;
use std::collections::HashSet;
use std::io::{self, Write};
use std::rc::Rc;
use std::time::Instant;

use serde_json::{Value, json};
use tokio::runtime::Runtime;

pub use arguments::ModelArguments;
use ending::Ending;
use http::Http;
use progress::Progress;
use results_file::ResultsFile;

use super::{Arguments, output};
use crate::backend::Registry;
use crate::cli::{remote, tell};
use crate::engine::with_commas;
use crate::eval::Evaluation;
use crate::llm::{Client, Finished, MODEL_METRICS, ModelEvaluation, Plan};

const USUAL_EXAMPLES: u64 = 5;
/// An endpoint that fails this many rollouts in a row is taken to be down.
const MOST_FAILURES_IN_A_ROW: usize = 20;

struct Run<'a> {
    arguments: &'a ModelArguments,
    client: Client,
    scores: ModelEvaluation,
    file: Option<ResultsFile>,
    /// The numbers of the rollouts that the file already has.
    resumed: HashSet<u64>,
}

pub fn run(
    registry: &Registry,
    all: &Arguments,
    arguments: &ModelArguments,
    output: &mut impl Write,
) -> io::Result<()> {
    let runtime = remote::runtime()?;
    let outcome = run_on(&runtime, registry, all, arguments, output);
    // After an error, a request that nobody waits for must not hold up the exit.
    runtime.shutdown_background();
    outcome
}

fn run_on(
    runtime: &Runtime,
    registry: &Registry,
    all: &Arguments,
    arguments: &ModelArguments,
    output: &mut impl Write,
) -> io::Result<()> {
    let mut run = runtime.block_on(Run::prepare(registry, all, arguments)).inspect_err(|_| {
        if let Some(log) = arguments.hackathon_log() {
            let (env, options) = all.setup.env_and_options();
            let _ = log.print_failed_start(env, &options, &arguments.name().unwrap_or_default(), output);
        }
    })?;
    let started = Instant::now();
    let is_interrupted = run.play(runtime, output)?;
    run.summarise(all, started.elapsed().as_secs_f64(), output)?;
    let results_file = run.file.as_ref().map(ResultsFile::path);
    Ending { scores: &run.scores, endpoint: &run.client.endpoint, results_file, is_interrupted }.into_result()
}

impl<'a> Run<'a> {
    async fn prepare(registry: &Registry, all: &Arguments, arguments: &'a ModelArguments) -> io::Result<Self> {
        let mut setup = all.setup.record()?;
        let server = match setup.env.is_outside() {
            true => Some((Rc::new(all.server.connect(&mut setup).await?), all.server.step_limit())),
            false => None,
        };
        let policies = super::policies(registry, all, &mut setup)?;
        let client = arguments.client()?;
        let (env, examples) = (setup.env, all.example_count(USUAL_EXAMPLES));
        let mut plan = Plan::new(Evaluation::new(setup, examples, policies)?, arguments.rollouts_per_example)?;
        plan.server = server;
        columns::check(&arguments.state_columns, plan.evaluation.backend.any_episode())?;
        plan.play_ahead().await?;
        let mut scores = ModelEvaluation::new(plan, &client.settings.model);
        let path = arguments.results_path(env, &client.settings.model);
        all.check_outputs(path.as_deref())?;
        let mut resumed = HashSet::new();
        let file = path.map(|path| match arguments.is_resuming() {
            true => ResultsFile::resume(
                registry,
                path,
                &client.settings,
                &arguments.state_columns,
                &mut scores,
                &mut resumed,
            ),
            false => ResultsFile::create(path),
        });
        Ok(Self { arguments, file: file.transpose()?, client, scores, resumed })
    }

    /// Returns whether Ctrl-C cut the run short.
    fn play(&mut self, runtime: &Runtime, output: &mut impl Write) -> io::Result<bool> {
        let Self { arguments, client, scores, file, resumed } = self;
        let (plan, at_a_time) = (scores.plan.clone(), usize::from(arguments.max_concurrent));
        let (progress, is_stopped) = (Progress::new(client, scores, arguments.tui), Cell::new(false));
        let http = Http::new(&client.endpoint, at_a_time, &progress, &is_stopped);
        let numbers = (0..plan.rollout_count()).filter(|number| !resumed.contains(number));
        let mut failures_in_a_row = 0;
        let on_finished = |finished: Finished| {
            let mut result = plan.result(&finished, &client.settings);
            columns::add(&arguments.state_columns, &mut result)?;
            file.iter_mut().try_for_each(|file| file.append(&result))?;
            scores.add(&finished)?;
            if let Some(log) = arguments.hackathon_log() {
                progress.suspend(|| log.print(&result, output))?;
            }
            progress.count_rollout(scores);
            failures_in_a_row = if finished.failure.is_some() { failures_in_a_row + 1 } else { 0 };
            if let Some(failure) = finished.failure.filter(|_| !is_stopped.get()) {
                is_stopped.set(failure.cause.ends_run() || failures_in_a_row >= MOST_FAILURES_IN_A_ROW);
            }
            io::Result::Ok(())
        };
        let numbers = numbers.take_while(|_| !is_stopped.get());
        runtime.block_on(async {
            tokio::select! {
                biased;
                Ok(()) = tokio::signal::ctrl_c() => Ok(true),
                outcome = plan.play(numbers, at_a_time, client, &http, on_finished) => outcome.map(|()| false),
            }
        })
    }

    fn summarise(&self, arguments: &Arguments, seconds: f64, output: &mut impl Write) -> io::Result<()> {
        let (scores, mut report) = (&self.scores, self.scores.report());
        let [prompt_tokens, completion_tokens] = scores.tokens;
        if arguments.json {
            // Programs that read this expect every player to have the same keys.
            for policy in report.policies.iter_mut().skip(1) {
                policy.metrics.extend(MODEL_METRICS.map(|name| (name.into(), Value::Null)));
            }
            let by_cause = scores.failures.0.iter().map(|(count, failure)| (failure.cause.name(), *count));
            let figures = json!({
                "model": self.client.settings.model, "errors": scores.errors(), "errors_by_cause": by_cause.collect::<Value>(),
                "not_started": scores.unfinished(), "caveat": self.client.caveat(),
                "prompt_tokens": prompt_tokens, "completion_tokens": completion_tokens,
            });
            let mut summary = output::as_json(&self.scores.plan.evaluation.setup, &report, seconds);
            output::add_missing(&mut summary, figures);
            writeln!(output, "{}", Value::from(summary))?;
        } else {
            let [errors, prompt, completion] = [scores.errors(), prompt_tokens, completion_tokens].map(with_commas);
            let text = output::as_text(&self.scores.plan.evaluation.setup, &report, seconds)
                + &format!("\nerrors: {errors}, prompt tokens: {prompt}, completion tokens: {completion}");
            match self.arguments.hackathon_log().is_some() {
                true => tell(&text),
                false => writeln!(output, "{text}")?,
            }
        }
        output.flush()?;
        self.client.caveat().into_iter().for_each(tell);
        self.file.iter().for_each(|file| tell(&format!("The rollouts are in {}.", file.path().display())));
        output::write_csv(arguments.csv.as_deref(), &self.scores.plan.evaluation.setup, &report)
    }
}
