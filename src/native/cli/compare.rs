//! `compare`: what there is to learn from a model's saved results, and how those of several runs differ.

use std::fs::File;
use std::io::{self, Write};
use std::iter;
use std::path::{Path, PathBuf};

use super::lines::Lines;
use super::{files, summary, tell};
use crate::envs::registry::Registry;
use crate::lab::eval::{Comparison, SavedRun};
use crate::lab::llm::{MAX_RESULTS_BYTES, read_results};

#[derive(clap::Args)]
pub struct Arguments {
    /// Files written by `eval --save-results`. Any others are measured against the first
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(registry: &Registry, arguments: &Arguments, output: &mut impl Write) -> io::Result<()> {
    let runs = arguments.files.iter().map(|path| read(registry, path)).collect::<io::Result<_>>()?;
    let comparison = Comparison::new(runs)?;
    for warning in &comparison.warnings {
        tell(&format!("warning: {warning}"));
    }
    if arguments.json {
        return writeln!(output, "{}", comparison.to_json());
    }
    write!(output, "{}\n\n{}", comparison.heading(), summary::aligned(comparison.table()))?;
    for (position, line) in comparison.pass_rates().enumerate() {
        writeln!(output, "{}{line}", if position == 0 { "\n" } else { "" })?;
    }
    for contrast in &comparison.contrasts {
        let (finding, figures) = comparison.verdict(contrast);
        writeln!(output, "\n{finding} {figures}")?;
        if !contrast.widest_gaps.is_empty() {
            let names = [0, contrast.run].map(|run| comparison.runs[run].name.clone());
            let headings = [["example".into(), "seed".into()], names];
            let rows = (contrast.widest_gaps.iter())
                .map(|gap| [[gap.numbers[0].to_string(), gap.seed.to_string()], gap.written_returns()]);
            let cells = |row: [[String; 2]; 2]| row.into_iter().flatten().map(|text| (text, String::new())).collect();
            let rows = [headings].into_iter().chain(rows).map(cells).collect();
            write!(output, "Their mean returns differ most on these examples:\n\n{}", summary::aligned(rows))?;
        }
    }
    for run in &comparison.runs {
        writeln!(output, "\nIs there anything to learn from {}?", run.name)?;
        for finding in run.learning.findings() {
            writeln!(output, "- {}", finding.line())?;
        }
    }
    Ok(())
}

fn read(registry: &Registry, path: &Path) -> io::Result<SavedRun> {
    let unreadable = |error| io::Error::other(format!("cannot read {}: {error}", path.display()));
    let (mut lines, mut read_error) = (Lines::new(File::open(path).map_err(unreadable)?, MAX_RESULTS_BYTES), None);
    let lines = iter::from_fn(|| lines.next_line().map_err(|error| read_error = Some(error)).ok()?);
    let run = SavedRun::read(path.display().to_string(), read_results(registry, lines));
    read_error.map_or_else(|| run.map_err(|error| files::refusal(path, error)), |error| Err(unreadable(error)))
}
