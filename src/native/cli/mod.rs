//! The commands. Results go to standard output and messages to standard error.

mod boards;
pub(super) mod check;
mod compare;
mod demonstrate;
pub(super) mod eval;
mod files;
mod interrupt;
pub(super) mod learn;
mod lines;
mod list;
mod list_file;
pub(super) mod reference;
pub(super) mod remote;
mod replay;
mod serve;
mod setup;
pub(super) mod summary;
mod train_network;

use crate::engine::Error;
use crate::envs::registry::Registry;
use crate::native::target::Target;

use std::env;
use std::ffi::OsString;
use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

const SUCCESS: u8 = 0;
const FAILURE: u8 = 1;
/// The status with which shells report a program that Ctrl-C ended.
const INTERRUPTED: u8 = 130;

/// Reinforcement-learning environments with OpenEnv's interface.
#[derive(Parser)]
#[command(name = "openenv-playground", version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// List the environments, with their policies and options
    List(list::Arguments),
    /// Replay records, printing one line of JSON for each
    Replay(replay::Arguments),
    /// Print a set of GPT-World boards as a JSON array
    Boards(boards::Arguments),
    /// Evaluate policies, or a language model, on the same episodes
    Eval(Box<eval::Arguments>),
    /// Compare the saved results of language models, example by example
    Compare(compare::Arguments),
    /// Print a policy's episodes as conversations in JSON Lines, to fine-tune a language model on
    Demonstrate(demonstrate::Arguments),
    /// Look for ways to game the reward and for faults that spoil training, in a game, a server, a folder or a file
    Check(check::Arguments),
    /// Compute a world's optimal return
    Solve(learn::SolveArguments),
    /// Train an agent on a game, a server, a folder or a file
    Train(Box<learn::TrainArguments>),
    /// Serve the environments by OpenEnv's protocol, and the playground at /web
    Serve(serve::Arguments),
}

/// Runs the command that the command line names, on the built-in games.
pub fn main() -> ExitCode {
    run(Registry::built_in())
}

/// Runs the command that the command line names, on the environments of `registry`. Return the result from `main`.
pub fn run(registry: Registry) -> ExitCode {
    run_line(registry, env::args_os().collect()).into()
}

/// `words` is a command line, from the program's name on. Returns the exit status.
pub(crate) fn run_line(registry: Registry, words: Vec<OsString>) -> u8 {
    if let Err(error) = registry.check() {
        tell(&format!("error: {error}"));
        return FAILURE;
    }
    let mut output = BufWriter::new(io::stdout().lock());
    let outcome = match parse(&registry, words).command {
        Command::List(arguments) => list::run(&registry, &arguments, &mut output),
        Command::Replay(arguments) => replay::run(&registry, &arguments, &mut output),
        Command::Boards(arguments) => boards::run(&arguments, &mut output),
        Command::Eval(arguments) => eval::run(&registry, *arguments, &mut output),
        Command::Compare(arguments) => compare::run(&registry, &arguments, &mut output),
        Command::Demonstrate(arguments) => demonstrate::run(&arguments, &mut output),
        Command::Check(arguments) => check::run(&arguments, &mut output),
        Command::Solve(arguments) => learn::solve(&arguments, &mut output),
        Command::Train(arguments) => learn::train(&arguments, &mut output),
        Command::Serve(arguments) => serve::run(registry, arguments),
    };
    match output.flush().and(outcome) {
        Ok(()) => SUCCESS,
        // The reader has seen enough, as with `| head`.
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => SUCCESS,
        Err(error) if error.kind() == io::ErrorKind::Interrupted => {
            tell(&error.to_string());
            INTERRUPTED
        }
        Err(error) => {
            tell(&format!("error: {error}"));
            FAILURE
        }
    }
}

/// Parses the command line. The environment argument gets its parser here, since it depends on `registry`.
fn parse(registry: &Registry, mut words: Vec<OsString>) -> Arguments {
    let find_env = |argument: clap::Arg| {
        let registry = registry.clone();
        if argument.get_id() == setup::ENV_ARGUMENT {
            argument.value_parser(move |id: &str| Target::find(&registry, id))
        } else {
            argument
        }
    };
    let command = Arguments::command().mut_subcommands(|command| command.mut_args(find_env));
    // Prime Intellect's command is `prime eval run ENV`, and its lines should work with only the first word changed.
    if matches!(&words[..], [_, eval, run, ..] if eval == "eval" && run == "run") && registry.find("run").is_err() {
        words.remove(2);
    }
    Arguments::from_arg_matches(&command.get_matches_from(words)).unwrap_or_else(|error| error.exit())
}

impl From<Error> for io::Error {
    fn from(error: Error) -> Self {
        Self::other(error)
    }
}

/// Unlike `eprintln!`, this does not panic when standard error is closed.
fn tell(message: &str) {
    let _ = writeln!(io::stderr(), "{message}");
}

/// A progress bar that draws on standard error, and only if that is a terminal.
fn progress_bar(total: u64, unit: &str) -> ProgressBar {
    let template = format!("{{wide_bar}} {{human_pos}} / {{human_len}} {unit}s, {{eta}} left{{msg}}");
    let style = ProgressStyle::with_template(&template).unwrap_or_else(|_| ProgressStyle::default_bar());
    ProgressBar::new(total).with_style(style).with_finish(ProgressFinish::AndClear)
}
