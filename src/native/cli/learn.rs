//! The commands `solve` and `train`, on a game's table. train_network.rs has the rest of `train`.

use std::io::{self, Write};
use std::iter;
use std::path::PathBuf;
use std::time::Instant;

use clap::{Arg, ArgMatches, Command};
use serde_json::json;

use tokio_util::sync::CancellationToken;

use super::eval::server::ServerArguments;
use super::remote::{self, read_seconds};
use super::setup::Setup;
use super::summary::{Paragraph, Summary, as_text};
use super::{files, interrupt, progress_bar, tell, train_network};
use crate::engine::{Error, decimal, listed, with_commas};
use crate::lab::learn::AgentFile;
use crate::lab::learn::{Algorithm, Halt, MAX_EPISODES, Memory, SETTINGS, Setting, Settings};
use crate::lab::player::SuccessRule;

const USUAL_EPISODES: u64 = 20_000;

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
    pub setup: Setup,
    /// ppo, network_grpo, q_learning, sarsa, grpo or value_iteration. If left out, q_learning for a game that has a table, and otherwise ppo
    #[arg(long, value_parser = Algorithm::named)]
    algorithm: Option<Algorithm>,
    /// The most episodes to learn from, or sweeps of value iteration: 20,000 on a game's table
    #[arg(short = 'n', long, value_name = "N", allow_negative_numbers = true, value_parser = clap::value_parser!(u64).range(1..=MAX_EPISODES))]
    pub num_examples: Option<u64>,
    /// Stop after this many steps, and not when it no longer improves
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = clap::value_parser!(u64).range(1..=1 << 48))]
    pub steps: Option<u64>,
    /// Stop after this long at the latest: 60 for a network that has no other limit
    #[arg(long, value_name = "S", value_parser = read_seconds)]
    pub seconds: Option<f64>,
    /// Go on from the agent in this file
    #[arg(long, value_name = "FILE", conflicts_with = "algorithm")]
    pub resume: Option<PathBuf>,
    /// What counts as a success: a field of the last observation, FIELD=VALUE, or 'return>=X'
    #[arg(long, value_name = "RULE", value_parser = SuccessRule::read)]
    pub success: Option<SuccessRule>,
    /// Take an exception in a step as a refusal of that action
    #[arg(long)]
    pub exceptions_waste_turns: bool,
    /// 1 or 2, for a network on a game: 2 if there are two cores. The results do not depend on it
    #[arg(long, value_parser = clap::value_parser!(u8).range(1..=2))]
    pub threads: Option<u8>,
    #[command(flatten)]
    settings: GivenSettings,
    #[command(flatten)]
    pub server: ServerArguments,
    /// Save the agent, for `eval --policy FILE` or the page
    #[arg(long, value_name = "FILE")]
    pub save: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

impl TrainArguments {
    pub fn algorithm(&self) -> Algorithm {
        let env = &self.setup.target.env;
        self.algorithm.unwrap_or(Algorithm::usual_for(env)).meant_for(env)
    }

    /// `usual`, with the settings that were given.
    pub fn settings(&self, mut usual: Settings) -> Result<Settings, Error> {
        for (setting, value) in &self.settings.0 {
            setting.set(&mut usual, *value)?;
        }
        Ok(usual)
    }

    pub fn check_outputs(&self) -> io::Result<()> {
        let saved = self.save.as_deref().map(|path| ("--save", path));
        files::check_outputs(self.setup.list_file().as_slice(), saved.as_slice())
    }
}

pub fn train(arguments: &TrainArguments, output: &mut impl Write) -> io::Result<()> {
    let (runtime, interrupt) = (remote::runtime()?, interrupt::watch()?);
    let outcome = runtime.block_on(trained(arguments, &interrupt));
    // A request that nobody waits for any more must not hold up the exit.
    runtime.shutdown_background();
    let (summary, _) = outcome?;
    if arguments.json {
        writeln!(output, "{}", summary.figures)?;
    } else {
        write!(output, "{}", as_text(&summary.paragraphs))?;
    }
    if interrupt.is_cancelled() {
        Err(interrupt::error("Interrupted. The agent is as it was then.".into()))
    } else {
        Ok(())
    }
}

/// Returns what is to be said, and the agent's file.
pub async fn trained(arguments: &TrainArguments, interrupt: &CancellationToken) -> io::Result<(Summary, String)> {
    arguments.check_outputs()?;
    if arguments.algorithm().uses_table_of(&arguments.setup.target.env) && arguments.resume.is_none() {
        on_table(arguments, interrupt)
    } else {
        train_network::trained(arguments, interrupt).await
    }
}

/// Writes the agent's file where `--save` says.
pub fn save(arguments: &TrainArguments, file: &str) -> io::Result<()> {
    arguments.save.as_ref().map_or(Ok(()), |path| files::write(path, iter::once(Ok(file.into()))))
}

fn on_table(arguments: &TrainArguments, interrupt: &CancellationToken) -> io::Result<(Summary, String)> {
    if arguments.success.is_some() {
        return Err(io::Error::other("--success is for a network, since a table's result is its return alone"));
    }
    let (algorithm, mut setup) = (arguments.algorithm(), arguments.setup.record()?);
    arguments.server.reach.tasks(&setup.env, &mut setup.options)?;
    let has_other_limit = arguments.steps.is_some() || arguments.seconds.is_some();
    let num_examples = arguments.num_examples.unwrap_or(if has_other_limit { MAX_EPISODES } else { USUAL_EPISODES });
    let world = setup.world()?;
    let settings = arguments.settings(Settings::usual_for(&world))?;
    let mut training = setup.training(Memory::blank(&world, algorithm, settings), setup.seed)?;
    if algorithm != Algorithm::ValueIteration && training.is_unbounded() {
        tell(&format!("warning: {}", Halt::Unbounded.explanation()));
    }

    let (bar, started) = (progress_bar(num_examples, algorithm.unit()), Instant::now());
    let is_late =
        || interrupt.is_cancelled() || arguments.seconds.is_some_and(|most| started.elapsed().as_secs_f64() >= most);
    while training.episodes() < num_examples
        && training.halt().is_none()
        && arguments.steps.is_none_or(|most| training.steps() < most)
        && !is_late()
    {
        let stride = if arguments.steps.is_some() { 1 } else { 1000 };
        training.advance_unwatched(num_examples.min(training.episodes() + stride));
        bar.set_position(training.episodes());
    }
    let seconds = started.elapsed().as_secs_f64();
    drop(bar);

    let snapshot = training.snapshot();
    let Memory { episodes, steps, .. } = snapshot.memory;
    if let Some(halt) = snapshot.halt.filter(|&halt| halt != Halt::Converged) {
        return Err(io::Error::other(format!("at {} {episodes}, {}", algorithm.unit(), halt.explanation())));
    }
    let file = AgentFile::write(&setup.env, &world, &snapshot.memory);
    save(arguments, &file)?;
    let figures = json!({
        "env": setup.env.id(), "algorithm": algorithm.id(), "episodes": episodes, "steps": steps, "seconds": seconds,
        "greedy_return": snapshot.greedy_return, "best_return": snapshot.best_return,
    });
    let (title, unit, seconds) = (algorithm.title(), algorithm.unit(), decimal(seconds, 3));
    let remark =
        snapshot.best_return.map_or("sampled".into(), |best| format!("the best possible is {}", decimal(best, 6)));
    let text = format!(
        "{title}, {unit}s: {}, steps: {}, seconds: {seconds}\ngreedy return: {} ({remark})",
        with_commas(episodes),
        with_commas(steps),
        decimal(snapshot.greedy_return, 6)
    );
    Ok((Summary { figures, paragraphs: vec![Paragraph::Text(text)], episodes: Vec::new() }, file))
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
