use std::io::{self, Write};

use crate::engine::json::read_seed;
use crate::envs::gpt_world::{BoardSet, Difficulty, MAX_BOARDS};
use crate::record::number_or_text;

#[derive(clap::Args)]
pub struct Arguments {
    /// How many boards, up to 1000000
    #[arg(long, default_value_t = 10, allow_negative_numbers = true, value_parser = clap::value_parser!(u32).range(..=i64::from(MAX_BOARDS)))]
    count: u32,
    /// The set's seed, from 0 to 2^64 - 1
    #[arg(long, default_value_t = 0, allow_negative_numbers = true, value_parser = |text: &str| read_seed(&number_or_text(text)))]
    seed: u64,
    /// Which templates the boards are generated from
    #[arg(long, value_enum, default_value = "all")]
    difficulty: Difficulty,
}

/// Writes one board to a line, as each is generated.
pub fn run(arguments: &Arguments, output: &mut impl Write) -> io::Result<()> {
    let mut boards = BoardSet::new(arguments.seed, arguments.difficulty);
    write!(output, "[")?;
    for index in 0..arguments.count {
        writeln!(output, "{}", if index == 0 { "" } else { "," })?;
        serde_json::to_writer(&mut *output, &boards.next_board().spec())?;
    }
    writeln!(output, "\n]")
}
