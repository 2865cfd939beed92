//! `eval --model`: a language model plays the episodes, several at a time.

mod arguments;
mod hackathon;
mod http;
mod progress;
mod results_file;

use std::collections::HashSet;
use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc;
use std::thread;
use std::time::Instant;

use futures_util::FutureExt;
use serde_json::{Value, json};

pub use arguments::ModelArguments;
use http::Http;
use progress::Progress;
use results_file::ResultsFile;

use super::{Arguments, output};
use crate::cli::{files, tell};
use crate::engine::counted;
use crate::lab::with_commas;
use crate::model::{Cause, Client, Failure, Rollout, RolloutResult, Trial};
use crate::record::Record;

const USUAL_EXAMPLES: u64 = 5;
/// An endpoint that fails this many rollouts in a row is taken to be down.
const MOST_FAILURES_IN_A_ROW: usize = 20;

struct Run<'a> {
    arguments: &'a ModelArguments,
    setup: Record,
    client: Client,
    trial: Trial,
    file: Option<ResultsFile>,
    /// The numbers of the rollouts that the file already has.
    resumed: HashSet<u64>,
}

pub fn run(all: &Arguments, arguments: &ModelArguments, output: &mut impl Write) -> io::Result<()> {
    let mut run = Run::prepare(all, arguments).inspect_err(|_| {
        if arguments.is_hackathon() {
            let (env, options) = all.setup.env_and_options();
            let _ = hackathon::print_failed_start(env, &options, &arguments.name().unwrap_or_default(), output);
        }
    })?;
    let started = Instant::now();
    let failure = run.play(output)?;
    run.summarise(all, started.elapsed().as_secs_f64(), output)?;
    failure.map_or(Ok(()), |failure| Err(io::Error::other(run.explain(&failure))))
}

impl<'a> Run<'a> {
    fn prepare(all: &Arguments, arguments: &'a ModelArguments) -> io::Result<Self> {
        let mut setup = all.setup.record()?;
        let policies = super::entrants(all, &mut setup)?;
        let client = arguments.client()?;
        let counts = [all.num_examples.unwrap_or(USUAL_EXAMPLES), arguments.rollouts_per_example];
        let mut trial = Trial::new(&setup, &client.settings.model, policies, counts).map_err(io::Error::other)?;
        all.csv.iter().try_for_each(|path| files::check_writable(path))?;
        let mut resumed = HashSet::new();
        let file =
            arguments.results_path(setup.env, &client.settings.model).map(|path| match arguments.is_resuming() {
                true => ResultsFile::resume(path, &client.settings, &mut trial, &mut resumed),
                false => ResultsFile::create(path),
            });
        Ok(Self { arguments, setup, file: file.transpose()?, client, trial, resumed })
    }

    /// Returns the failure that matters most, if there was one.
    fn play(&mut self, output: &mut impl Write) -> io::Result<Option<Failure>> {
        let Self { arguments, client, trial, file, resumed, .. } = self;
        let client = &*client;
        let (progress, is_stopped) = (Progress::new(client, trial), AtomicBool::new(false));
        let http = Http::new(&client.endpoint, arguments.max_concurrent.into(), &progress, &is_stopped);
        let mut waiting = (0..trial.rollout_count()).filter(|number| !resumed.contains(number));
        let (finished, receiver) = mpsc::channel();
        let (mut running, mut failures_in_a_row, mut worst) = (0, 0, None::<Failure>);

        let mut keep_going = |spawn: &dyn Fn(u64, Rollout) -> io::Result<()>| loop {
            while running < arguments.max_concurrent
                && !is_stopped.load(Ordering::Relaxed)
                && let Some(number) = waiting.next()
            {
                spawn(number, Rollout::new(trial.start(number), Default::default()).map_err(io::Error::other)?)?;
                running += 1;
            }
            if running == 0 {
                return Ok(());
            }
            let (number, rollout, failure): (u64, Rollout, Option<Failure>) =
                receiver.recv().map_err(io::Error::other)?;
            running -= 1;
            let error = failure.as_ref().map(Failure::to_string);
            let result = RolloutResult::new(trial.place(number), &rollout, &client.settings, error);
            file.iter_mut().try_for_each(|file| file.append(&result))?;
            trial.add(number, &rollout).map_err(io::Error::other)?;
            if arguments.is_hackathon() {
                progress.suspend(|| hackathon::print(&result, output))?;
            }
            progress.count_rollout(trial);
            failures_in_a_row = if failure.is_some() { failures_in_a_row + 1 } else { 0 };
            if let Some(failure) = failure.filter(|_| !is_stopped.load(Ordering::Relaxed)) {
                is_stopped
                    .store(failure.cause.ends_run() || failures_in_a_row >= MOST_FAILURES_IN_A_ROW, Ordering::Relaxed);
                worst = Some(failure);
            }
        };
        thread::scope(|scope| {
            let outcome: io::Result<()> = keep_going(&|number, mut rollout| {
                let (finished, http, progress) = (finished.clone(), &http, &progress);
                let play = move || {
                    let played = rollout.play_out(client, http, || progress.count_turn()).now_or_never();
                    let failure = played.expect("this transport blocks, so it is never pending").err();
                    drop(finished.send((number, rollout, failure)));
                };
                thread::Builder::new().spawn_scoped(scope, play).map(drop)
            });
            is_stopped.store(true, Ordering::Relaxed);
            outcome
        })?;
        Ok(worst)
    }

    fn summarise(&self, arguments: &Arguments, seconds: f64, output: &mut impl Write) -> io::Result<()> {
        let (trial, report) = (&self.trial, self.trial.report());
        let [prompt_tokens, completion_tokens] = trial.tokens;
        if arguments.json {
            // With nothing played there are no means, and a zero would read as a score.
            let figures = json!({
                "episodes": 0, "steps": 0, "mean_return": null, "success_rate": null, "mean_steps": null, "metrics": {},
                "model": self.client.settings.model, "errors": trial.errors, "not_started": self.not_started(),
                "prompt_tokens": prompt_tokens, "completion_tokens": completion_tokens,
            });
            let mut summary = output::as_json(&self.setup, &report, seconds);
            for (name, value) in figures.as_object().into_iter().flatten() {
                summary.entry(name).or_insert(value.clone());
            }
            writeln!(output, "{}", Value::from(summary))?;
        } else {
            let [errors, prompt, completion] = [trial.errors, prompt_tokens, completion_tokens].map(with_commas);
            let text = output::as_text(&self.setup, &report, seconds)
                + &format!("\nerrors: {errors}, prompt tokens: {prompt}, completion tokens: {completion}");
            match self.arguments.is_hackathon() {
                true => tell(&text),
                false => writeln!(output, "{text}")?,
            }
        }
        output.flush()?;
        self.file.iter().for_each(|file| tell(&format!("The rollouts are in {}.", file.path().display())));
        output::write_csv(arguments.csv.as_deref(), &self.setup, &report)
    }

    fn not_started(&self) -> u64 {
        self.trial.rollout_count() - self.trial.episodes() - self.trial.errors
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
        format!("{} failed{unplayed}: {failure}.{advice}{way_on}", counted(self.trial.errors as usize, "rollout"))
    }
}
