mod model;
mod output;
mod server;

use std::io::{self, Write};
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, PoisonError};
use std::time::Instant;
use std::{env, iter, thread};

use serde_json::Value;

use model::ModelArguments;
use server::ServerArguments;

use super::setup::Setup;
use super::{files, progress_bar, remote, tell};
use crate::backend::Registry;
use crate::engine::{Error, counted};
use crate::eval::{Evaluation, Report};
use crate::json::Policy;
use crate::record::{AgentFile, Record};

/// The most episodes in a chunk: enough that merging costs little, and few enough that the progress bar moves.
const LONGEST_CHUNK: u64 = 2000;
const USUAL_EPISODES: u64 = 10_000;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    setup: Setup,
    /// A policy's name or an agent's file. Repeat it to compare; if left out, all the policies, or none beside a model
    #[arg(long)]
    policy: Vec<String>,
    /// Episodes for each policy: 10,000 if left out, 100 on a server, or 5 with a model
    #[arg(short = 'n', long, value_name = "N", allow_negative_numbers = true)]
    num_examples: Option<u64>,
    /// One for each core if left out. The results do not depend on it
    #[arg(long, value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// Also write the table as CSV
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Also write every episode as a record, in JSON Lines
    #[arg(long, value_name = "FILE")]
    records: Option<PathBuf>,
    #[command(flatten)]
    server: ServerArguments,
    #[command(flatten)]
    model: Option<ModelArguments>,
    /// The size of the evaluation's split, if the options name one.
    #[arg(skip)]
    split_size: Option<u64>,
}

impl Arguments {
    /// The number of examples to play. `usual` is the number if none is asked for.
    fn example_count(&self, usual: u64) -> u64 {
        let count = self.num_examples.unwrap_or(usual).min(self.split_size.unwrap_or(u64::MAX));
        if self.num_examples.is_some_and(|asked| asked > count) {
            tell(&format!("Playing {}, since the options make no more.", counted(count as usize, "example")));
        }
        count
    }

    /// `results` is the file of a model's rollouts.
    fn check_outputs(&self, results: Option<&Path>) -> io::Result<()> {
        let agents = self.policy.iter().filter(|name| self.setup.env_and_options().0.policy(name, None).is_err());
        let inputs: Vec<_> = agents.map(|name| ("--policy", Path::new(name))).chain(self.setup.list_file()).collect();
        let outputs =
            [("--save-results", results), ("--csv", self.csv.as_deref()), ("--records", self.records.as_deref())];
        files::check_outputs(
            &inputs,
            &outputs.into_iter().filter_map(|(flag, path)| Some((flag, path?))).collect::<Vec<_>>(),
        )
    }
}

pub fn run(registry: &Registry, mut arguments: Arguments, output: &mut impl Write) -> io::Result<()> {
    arguments.split_size = arguments.setup.take_split()?;
    let arguments = &arguments;
    let is_on_server = arguments.setup.env_and_options().0.is_outside();
    if !is_on_server {
        arguments.server.refuse_for_game()?;
    }
    if let Some(model) = &arguments.model {
        return model::run(registry, arguments, model, output);
    }
    if is_on_server {
        return remote::runtime()?.block_on(server::run(arguments, output));
    }
    if arguments.policy.is_empty() && env::var_os("MODEL_NAME").is_some() {
        tell("Playing the built-in policies. To play $MODEL_NAME, add a flag of a model's, such as --save-results.");
    }
    let mut setup = arguments.setup.record()?;
    let policies = policies(registry, arguments, &mut setup)?;
    let evaluation = Evaluation::new(setup, arguments.example_count(USUAL_EPISODES), policies)?;
    let setup = &evaluation.setup;
    arguments.check_outputs(None)?;

    let cores = || thread::available_parallelism().map_or(1, NonZero::get);
    let started = Instant::now();
    let report = play(&evaluation, arguments.threads.map_or_else(cores, usize::from))?;
    let seconds = started.elapsed().as_secs_f64();

    output::write_csv(arguments.csv.as_deref(), setup, &report)?;
    if let Some(path) = &arguments.records {
        let bar = progress_bar(evaluation.episodes * evaluation.policies.len() as u64, "record");
        files::write(path, bar.wrap_iter(evaluation.lines()))?;
    }
    match arguments.json {
        true => writeln!(output, "{}", Value::from(output::as_json(setup, &report, seconds))),
        false => write!(output, "{}", output::as_text(setup, &report, seconds)),
    }
}

/// The policies to evaluate. If no options were given, `setup` takes those of the first agent's world.
fn policies(registry: &Registry, arguments: &Arguments, setup: &mut Record) -> io::Result<Vec<Policy>> {
    let env = setup.env;
    if arguments.policy.is_empty() && arguments.model.is_none() {
        return Ok(env.policies.clone());
    }
    let (mut policies, mut has_world) = (Vec::<Policy>::new(), arguments.setup.has_options());
    for name in &arguments.policy {
        let path = Path::new(name);
        let mut policy = match env.policy(name, None) {
            Err(_) if path.exists() || path.extension().is_some() => {
                let refusal = |error| files::refusal(path, error);
                let file = AgentFile::read(registry, &files::read_text(path)?).map_err(refusal)?;
                if !std::mem::replace(&mut has_world, true) && file.home.env == env {
                    setup.options = file.home.options.clone();
                }
                file.check_world(setup).map_err(refusal)?;
                setup.options = setup.world()?.reset_options();
                env.agent_policy(&file.agent).ok_or_else(|| refusal(Error::new("this environment has no table")))?
            }
            named => named?,
        };
        policy.name = name.clone();
        if policies.iter().all(|earlier| earlier.name != *name) {
            policies.push(policy);
        }
    }
    Ok(policies)
}

/// Threads take chunks in rising order, in which an episode set is fastest.
fn play(evaluation: &Evaluation, threads: usize) -> Result<Report, Error> {
    let (total, next) = (Mutex::new(evaluation.empty_tally()), AtomicU64::new(0));
    let chunk = (evaluation.episodes / (threads as u64 * 32)).clamp(1, LONGEST_CHUNK);
    let bar = progress_bar(evaluation.episodes, "episode");
    let faults = Mutex::new(Vec::new());
    let work = || {
        let mut runner = evaluation.runner();
        let firsts = iter::repeat_with(|| next.fetch_add(chunk, Ordering::Relaxed));
        for first in firsts.take_while(|&first| first < evaluation.episodes) {
            let mut part = evaluation.empty_tally();
            if let Err(error) =
                runner.play(first..evaluation.episodes.min(first + chunk), &evaluation.policies, &mut part)
            {
                next.fetch_max(evaluation.episodes, Ordering::Relaxed);
                return faults.lock().unwrap_or_else(PoisonError::into_inner).push((first, error));
            }
            total.lock().unwrap_or_else(PoisonError::into_inner).merge(&part);
            bar.inc(part.episodes);
        }
    };
    thread::scope(|scope| {
        // If the system refuses a thread, the others do its share.
        (1..threads).for_each(|_| drop(thread::Builder::new().spawn_scoped(scope, work)));
        work();
    });
    match faults.into_inner().unwrap_or_else(PoisonError::into_inner).into_iter().min_by_key(|(first, _)| *first) {
        Some((_, error)) => Err(error),
        None => Ok(evaluation.report(&total.into_inner().unwrap_or_else(PoisonError::into_inner))),
    }
}
