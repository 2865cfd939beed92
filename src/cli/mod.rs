//! The commands. Results go to standard output and messages to standard error.

mod boards;
mod lines;
mod list;
mod replay;

use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

use clap::{Parser, Subcommand};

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
}

/// Runs the command named on the command line.
pub fn main() -> ExitCode {
    let mut output = BufWriter::new(io::stdout().lock());
    let outcome = match Arguments::parse().command {
        Command::List(arguments) => list::run(&arguments, &mut output),
        Command::Replay(arguments) => replay::run(&arguments, &mut output),
        Command::Boards(arguments) => boards::run(&arguments, &mut output),
    };
    match output.flush().and(outcome) {
        Ok(()) => ExitCode::SUCCESS,
        // The reader has seen enough, as with `| head`.
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => ExitCode::SUCCESS,
        Err(error) => {
            // Unlike `eprintln!`, this does not panic when standard error is closed too.
            let _ = writeln!(io::stderr(), "error: {error}");
            ExitCode::FAILURE
        }
    }
}
