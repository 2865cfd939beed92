//! `demonstrate`: a built-in policy's episodes as conversations, for supervised fine-tuning.

use std::io::{self, Write};

use super::progress_bar;
use super::setup::Setup;
use crate::engine::Error;
use crate::lab::eval::Evaluation;
use crate::lab::llm::{Chat, Settings};
use crate::lab::player::Scoring;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    setup: Setup,
    /// The policy that plays: the environment's best if left out
    #[arg(long)]
    policy: Option<String>,
    /// The number of episodes. They are those that `eval` plays with the same seed
    #[arg(short = 'n', long, value_name = "N", default_value_t = 100)]
    num_examples: u64,
    /// Write each move as a line of JSON in the reply, for a model whose chat template has no tools
    #[arg(long)]
    text_moves: bool,
}

pub fn run(arguments: &Arguments, output: &mut impl Write) -> io::Result<()> {
    let setup = arguments.setup.record()?;
    if !setup.env.has_rules() {
        return Err(io::Error::other("only a built-in game has a policy to demonstrate; name one that `list` prints"));
    }
    let best = || setup.env.best_policy().cloned().ok_or_else(|| Error::new("the environment has no policy"));
    let policy = arguments.policy.as_ref().map_or_else(best, |name| setup.env.policy(name, None))?;
    let evaluation = Evaluation::new(setup, arguments.num_examples, Scoring::default())?;
    let (mut starts, bar) = (evaluation.starts(), progress_bar(evaluation.episodes, "episode"));
    for example in bar.wrap_iter(0..evaluation.episodes) {
        let settings = Settings { accept_text_moves: arguments.text_moves, ..Settings::default() };
        let mut chat = Chat::start(evaluation.record(starts.start(example), Vec::new()), settings)?;
        writeln!(output, "{}", chat.demonstrate(&policy, arguments.text_moves)?)?;
    }
    Ok(())
}
