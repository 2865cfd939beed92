//! `eval --model`: a language model plays the episodes, several at a time.

mod arguments;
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
use http::Http;
use progress::Progress;
use results_file::ResultsFile;

use super::{Arguments, output};
use crate::backend::Registry;
use crate::cli::{remote, tell};
use crate::engine::{counted, with_commas};
use crate::eval::Evaluation;
use crate::llm::{Cause, Client, Failure, Finished, MODEL_METRICS, ModelEvaluation, Plan};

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
        if arguments.is_hackathon() {
            let (env, options) = all.setup.env_and_options();
            let _ = hackathon::print_failed_start(env, &options, &arguments.name().unwrap_or_default(), output);
        }
    })?;
    let started = Instant::now();
    let failure = run.play(runtime, output)?;
    run.summarise(all, started.elapsed().as_secs_f64(), output)?;
    failure.map_or(Ok(()), |failure| Err(io::Error::other(run.explain(&failure))))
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
        let (env, examples) = (setup.env, all.num_examples.unwrap_or(USUAL_EXAMPLES));
        let mut plan = Plan::new(Evaluation::new(setup, examples, policies)?, arguments.rollouts_per_example)?;
        plan.server = server;
        plan.play_ahead().await?;
        let mut scores = ModelEvaluation::new(plan, &client.settings.model);
        let path = arguments.results_path(env, &client.settings.model);
        all.check_outputs(path.as_deref())?;
        let mut resumed = HashSet::new();
        let file = path.map(|path| match arguments.is_resuming() {
            true => ResultsFile::resume(registry, path, &client.settings, &mut scores, &mut resumed),
            false => ResultsFile::create(path),
        });
        Ok(Self { arguments, file: file.transpose()?, client, scores, resumed })
    }

    /// Returns the failure that matters most, if there was one.
    fn play(&mut self, runtime: &Runtime, output: &mut impl Write) -> io::Result<Option<Failure>> {
        let Self { arguments, client, scores, file, resumed } = self;
        let (plan, at_a_time) = (scores.plan.clone(), usize::from(arguments.max_concurrent));
        let (progress, is_stopped) = (Progress::new(client, scores), Cell::new(false));
        let http = Http::new(&client.endpoint, at_a_time, &progress, &is_stopped);
        let numbers = (0..plan.rollout_count()).filter(|number| !resumed.contains(number));
        let (mut failures_in_a_row, mut worst) = (0, None);
        let on_finished = |finished: Finished| {
            let result = plan.result(&finished, &client.settings);
            file.iter_mut().try_for_each(|file| file.append(&result))?;
            scores.add(&finished)?;
            if arguments.is_hackathon() {
                progress.suspend(|| hackathon::print(&result, output))?;
            }
            progress.count_rollout(scores);
            failures_in_a_row = if finished.failure.is_some() { failures_in_a_row + 1 } else { 0 };
            if let Some(failure) = finished.failure.filter(|_| !is_stopped.get()) {
                is_stopped.set(failure.cause.ends_run() || failures_in_a_row >= MOST_FAILURES_IN_A_ROW);
                worst = Some(failure);
            }
            io::Result::Ok(())
        };
        let numbers = numbers.take_while(|_| !is_stopped.get());
        runtime.block_on(plan.play(numbers, at_a_time, client, &http, on_finished)).map(|()| worst)
    }

    fn summarise(&self, arguments: &Arguments, seconds: f64, output: &mut impl Write) -> io::Result<()> {
        let (scores, mut report) = (&self.scores, self.scores.report());
        let [prompt_tokens, completion_tokens] = scores.tokens;
        if arguments.json {
            // Programs that read this expect every player to have the same keys.
            for policy in report.policies.iter_mut().skip(1) {
                policy.metrics.extend(MODEL_METRICS.map(|name| (name.into(), Value::Null)));
            }
            let figures = json!({
                "model": self.client.settings.model, "errors": scores.errors, "not_started": self.not_started(),
                "prompt_tokens": prompt_tokens, "completion_tokens": completion_tokens,
            });
            let mut summary = output::as_json(&self.scores.plan.evaluation.setup, &report, seconds);
            output::add_missing(&mut summary, figures);
            writeln!(output, "{}", Value::from(summary))?;
        } else {
            let [errors, prompt, completion] = [scores.errors, prompt_tokens, completion_tokens].map(with_commas);
            let text = output::as_text(&self.scores.plan.evaluation.setup, &report, seconds)
                + &format!("\nerrors: {errors}, prompt tokens: {prompt}, completion tokens: {completion}");
            match self.arguments.is_hackathon() {
                true => tell(&text),
                false => writeln!(output, "{text}")?,
            }
        }
        output.flush()?;
        self.file.iter().for_each(|file| tell(&format!("The rollouts are in {}.", file.path().display())));
        output::write_csv(arguments.csv.as_deref(), &self.scores.plan.evaluation.setup, &report)
    }

    fn not_started(&self) -> u64 {
        self.scores.plan.rollout_count() - self.scores.episodes() - self.scores.errors
    }

    fn explain(&self, failure: &Failure) -> String {
        let advice = match failure.cause {
            Cause::Key if self.client.endpoint.key().is_some() => " Check the key.",
            Cause::Key => " No key was sent; name the variable that holds it with --api-key-var.",
            Cause::Quota => " The account has no credit left.",
            Cause::Address => " Check the model's name, and the address, which usually ends in /v1.",
            Cause::Tools => " This endpoint takes no tools; add --accept-text-moves.",
            Cause::Unreachable => " Check that the server is running, and its address.",
            Cause::TimedOut => " Raise --timeout, or lower --max-concurrent.",
            _ => "",
        };
        let unplayed = match self.not_started() {
            0 => String::new(),
            count => format!(", and the run stopped with {} not started", with_commas(count)),
        };
        let way_on = if self.file.is_some() { " --resume plays what is missing." } else { "" };
        format!("{} failed{unplayed}: {failure}.{advice}{way_on}", counted(self.scores.errors as usize, "rollout"))
    }
}
