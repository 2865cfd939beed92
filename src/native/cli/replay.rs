use std::fs::File;
use std::io::{self, IsTerminal, Read, Write};
use std::iter;
use std::path::PathBuf;

use serde_json::json;

use super::lines::Lines;
use crate::engine::counted;
use crate::envs::registry::Registry;
use crate::files::documents::MAX_RECORD_BYTES;
use crate::record::{Record, read_records};

#[derive(clap::Args)]
pub struct Arguments {
    /// A JSON Lines file of records; standard input if left out or -
    file: Option<PathBuf>,
}

pub fn run(registry: &Registry, arguments: &Arguments, output: &mut impl Write) -> io::Result<()> {
    let path = arguments.file.as_ref().filter(|path| path.as_os_str() != "-");
    let unreadable = |error| {
        let name = path.map_or("standard input".into(), |path| path.to_string_lossy());
        io::Error::other(format!("cannot read {name}: {error}"))
    };
    let input: Box<dyn Read> = match path {
        Some(path) => Box::new(File::open(path).map_err(unreadable)?),
        None => {
            if io::stdin().is_terminal() {
                writeln!(io::stderr(), "Reading records from standard input, one to a line. Ctrl-D ends.")?;
            }
            Box::new(io::stdin().lock())
        }
    };

    let mut lines = Lines::new(input, MAX_RECORD_BYTES);
    let mut read_error = None;
    let lines = iter::from_fn(|| lines.next_line().map_err(|error| read_error = Some(error)).ok().flatten());
    let (mut total, mut failed, mut first_fault) = (0, 0, None);
    for (line, record) in read_records(registry, lines.fuse()) {
        total += 1;
        // The record is played once in silence, since a fault in its last action must give an error and nothing else.
        match record.and_then(|record| record.session().map(|_| record)) {
            Ok(record) => write_results(&record, output)?,
            Err(error) => {
                failed += 1;
                first_fault.get_or_insert_with(|| format!("line {line}: {error}"));
                writeln!(output, "{}", json!({"error": error.to_string(), "line": line}))?;
            }
        }
        // A program at the other end of a pipe may be waiting for this line before it sends the next.
        output.flush()?;
    }

    match (read_error, first_fault) {
        (Some(error), _) => Err(unreadable(error)),
        (None, Some(fault)) => {
            Err(io::Error::other(format!("{failed} of {} failed. The first is at {fault}", counted(total, "record"))))
        }
        _ if total == 0 => writeln!(io::stderr(), "The input holds no records."),
        _ => Ok(()),
    }
}

/// Writes what [`Record::replay`] returns, a step at a time, since the whole can be hundreds of times the record's size.
fn write_results(record: &Record, output: &mut impl Write) -> io::Result<()> {
    let mut episode = record.start()?;
    write!(output, r#"{{"reset":{},"steps":["#, episode.result())?;
    for position in 0..record.actions.len() {
        record.step(&mut episode, position)?;
        output.write_all(if position > 0 { b"," } else { b"" })?;
        serde_json::to_writer(&mut *output, &episode.result())?;
    }
    writeln!(output, r#"],"state":{},"metrics":{}}}"#, episode.state(), episode.metrics())
}
