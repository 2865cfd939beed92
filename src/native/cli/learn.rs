//! The commands `solve` and `train`.

use std::io::{self, Write};
use std::iter;
use std::path::PathBuf;
use std::time::Instant;

use clap::{Arg, ArgMatches, Command};
use serde_json::json;

use super::setup::Setup;
use super::{files, progress_bar, tell};
use crate::engine::{Error, decimal, listed, with_commas};
use crate::lab::learn::AgentFile;
use crate::lab::learn::{Algorithm, Halt, MAX_EPISODES, Memory, SETTINGS, Setting, Settings};

#[derive(clap::Args)]
pub struct SolveArguments {
    #[command(flatten)]
    setup: Setup,
    /// The discount, from 0 to 1
    #[arg(long, default_value_t = 1.0, allow_negative_numbers = true)]
    gamma: f64,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub fn solve(arguments: &SolveArguments, output: &mut impl Write) -> io::Result<()> {
    let (setup, gamma) = (arguments.setup.record()?, arguments.gamma);
    let solved = || -> Result<_, Error> {
        let memory =
            Memory::blank(&setup.world()?, Algorithm::ValueIteration, Settings { gamma, ..Settings::default() });
        let mut training = setup.training(memory, 0)?;
        Ok((training.solve()?, training.episodes()))
    };
    let (optimum, sweeps) = solved()?;
    if arguments.json {
        writeln!(
            output,
            "{}",
            json!({"env": setup.env.id(), "gamma": gamma, "optimal_return": optimum, "sweeps": sweeps})
        )
    } else {
        writeln!(output, "optimal return: {} (gamma {gamma}, no step limit)", decimal(optimum, 9))
    }
}

#[derive(clap::Args)]
pub struct TrainArguments {
    #[command(flatten)]
    setup: Setup,
    /// q_learning, sarsa, grpo or value_iteration
    #[arg(long, default_value = "q_learning", value_parser = Algorithm::named)]
    algorithm: Algorithm,
    /// Episodes to learn from; for value iteration, the most sweeps
    #[arg(short = 'n', long, value_name = "N", default_value_t = 20_000, allow_negative_numbers = true, value_parser = clap::value_parser!(u64).range(1..=MAX_EPISODES))]
    num_examples: u64,
    #[command(flatten)]
    settings: GivenSettings,
    /// Save the agent, for `eval --policy FILE` or the page
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub fn train(arguments: &TrainArguments, output: &mut impl Write) -> io::Result<()> {
    let TrainArguments { algorithm, num_examples, .. } = *arguments;
    let setup = arguments.setup.record()?;
    let world = setup.world()?;
    let mut settings = Settings::usual_for(&world);
    for (setting, value) in &arguments.settings.0 {
        setting.set(&mut settings, *value)?;
    }
    let mut training = setup.training(Memory::blank(&world, algorithm, settings), setup.seed)?;
    let saved = arguments.save.as_deref().map(|path| ("--save", path));
    files::check_outputs(arguments.setup.list_file().as_slice(), saved.as_slice())?;
    if algorithm != Algorithm::ValueIteration && training.is_unbounded() {
        tell(&format!("warning: {}", Halt::Unbounded.explanation()));
    }

    let (bar, started) = (progress_bar(num_examples, algorithm.unit()), Instant::now());
    while training.episodes() < num_examples && training.halt().is_none() {
        training.advance_unwatched(num_examples.min(training.episodes() + 1000));
        bar.set_position(training.episodes());
    }
    let seconds = started.elapsed().as_secs_f64();
    drop(bar);

    let snapshot = training.snapshot();
    let Memory { episodes, steps, .. } = snapshot.memory;
    if let Some(halt) = snapshot.halt.filter(|&halt| halt != Halt::Converged) {
        return Err(io::Error::other(format!("at {} {episodes}, {}", algorithm.unit(), halt.explanation())));
    }
    if let Some(path) = &arguments.save {
        files::write(path, iter::once(Ok(AgentFile::write(&setup.env, &world, &snapshot.memory))))?;
    }
    if arguments.json {
        let summary = json!({
            "env": setup.env.id(), "algorithm": algorithm.id(), "episodes": episodes, "steps": steps, "seconds": seconds,
            "greedy_return": snapshot.greedy_return, "best_return": snapshot.best_return,
        });
        return writeln!(output, "{summary}");
    }
    let (title, unit, seconds) = (algorithm.title(), algorithm.unit(), decimal(seconds, 3));
    writeln!(output, "{title}, {unit}s: {}, steps: {}, seconds: {seconds}", with_commas(episodes), with_commas(steps))?;
    let remark =
        snapshot.best_return.map_or("sampled".into(), |best| format!("the best possible is {}", decimal(best, 6)));
    writeln!(output, "greedy return: {} ({remark})", decimal(snapshot.greedy_return, 6))
}

/// A flag for each of [`SETTINGS`].
struct GivenSettings(Vec<(&'static Setting, f64)>);

impl clap::Args for GivenSettings {
    fn augment_args(command: Command) -> Command {
        command.args(SETTINGS.iter().map(|setting| {
            let users = listed(setting.algorithms.iter().map(|algorithm| algorithm.id()));
            let help = format!("{} For {users} [usually {}]", setting.meaning, setting.get(Settings::default()));
            let flag = Arg::new(setting.name).long(setting.name.replace('_', "-")).help(help);
            flag.value_parser(clap::value_parser!(f64)).allow_negative_numbers(true).help_heading("Settings")
        }))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl clap::FromArgMatches for GivenSettings {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        Ok(Self(SETTINGS.iter().filter_map(|setting| Some((setting, *matches.get_one(setting.name)?))).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|given| *self = given)
    }
}
