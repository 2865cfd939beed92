//! The `check` command.

use std::io::{self, Write};
use std::path::PathBuf;
use std::pin::pin;
use std::rc::Rc;
use std::time::{Duration, Instant};

use tokio_util::sync::CancellationToken;

use super::remote::{self, ReachArguments, read_seconds};
use super::setup::{ENV_ARGUMENT, read_options};
use super::{files, interrupt, progress_bar, table, tell};
use crate::backend::openenv::InProcess;
use crate::engine::json::{Object, Options};
use crate::engine::{Error, counted, listed};
use crate::envs::built_in;
use crate::envs::registry::Handle;
use crate::lab::check::{Budget, Cutoff, Finding, Report, Verdict, check};

use crate::backend::remote::{Connection, silent};
use crate::native::target::{Reach, Target};

/// A longer link would bury the findings in a terminal.
const LONGEST_LINK: usize = 600;

#[derive(clap::Args)]
pub struct Arguments {
    /// A game's id, a folder or a file, a server's address or port, a Space's name, or gymnasium:ID
    #[arg(id = ENV_ARGUMENT, value_name = "TARGET", value_parser = |text: &str| Target::find(built_in(), text))]
    target: Target,
    /// The options of each reset, as a JSON object
    #[arg(short = 'a', long, value_name = "JSON", value_parser = read_options)]
    env_args: Option<Object>,
    /// The most resets and steps to send
    #[arg(long, value_name = "N", default_value_t = Budget::USUAL.steps, value_parser = clap::value_parser!(u32).range(100..=1_000_000))]
    max_steps: u32,
    /// The time after which the check ends, whatever it is waiting for
    #[arg(long, value_name = "SECONDS", default_value_t = Budget::USUAL.seconds, value_parser = read_seconds)]
    max_seconds: f64,
    #[command(flatten)]
    reach: ReachArguments,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// Also write the findings' records, in JSON Lines, for the page's Open button
    #[arg(long, value_name = "FILE")]
    records: Option<PathBuf>,
}

pub fn run(arguments: &Arguments, output: &mut impl Write) -> io::Result<()> {
    let target = &arguments.target.env;
    files::check_outputs(&[], arguments.records.as_deref().map(|path| ("--records", path)).as_slice())?;
    let (runtime, interrupt) = (remote::runtime()?, interrupt::watch()?);
    let outcome = runtime.block_on(examine(arguments, &interrupt));
    // A request that nobody waits for any more must not hold up the exit.
    runtime.shutdown_background();
    let report = outcome.map_err(|error| {
        if interrupt.is_cancelled() {
            interrupt::error("Interrupted before any episode was played.".into())
        } else {
            error.into()
        }
    })?;
    if arguments.json {
        writeln!(output, "{}", report.to_json(target.id()))?
    } else {
        write_text(&report, target, output)?
    }
    if let Some(path) = &arguments.records {
        let records = report.findings().flat_map(|(_, finding)| [Some(&finding.record), finding.other_record.as_ref()]);
        files::write(path, records.flatten().map(|record| Ok(record.to_json() + "\n")))?;
    }
    if interrupt.is_cancelled() {
        return Err(interrupt::error("Interrupted. The report has what was found until then.".into()));
    }
    match (&report.lost, report.error_count()) {
        (Some(error), _) => Err(error.clone().at("the check could not be finished").into()),
        (None, 0) => Ok(()),
        (None, count) => Err(io::Error::other(format!("the check found {}", counted(count, "error")))),
    }
}

async fn examine(arguments: &Arguments, interrupt: &CancellationToken) -> Result<Report, Error> {
    let (target, mut options) = (&arguments.target.env, arguments.target.options(arguments.env_args.as_ref()));
    let mut cutoff = pin!(async {
        tokio::select! {
            () = interrupt.cancelled() => Cutoff::Interrupted,
            () = tokio::time::sleep(Duration::from_secs_f64(arguments.max_seconds)) => Cutoff::Time,
        }
    });
    let connection = tokio::select! {
        biased;
        connection = connect(arguments, &mut options) => connection?,
        _ = &mut cutoff => return Err(silent(arguments.max_seconds)),
    };
    let tasks =
        if target.has_rules() { Vec::new() } else { arguments.reach.tasks(&connection.server.env, &mut options)? };
    connection.server.task_caveat.inspect(|caveat| tell(caveat));
    let (budget, bar) =
        (Budget { steps: arguments.max_steps, seconds: arguments.max_seconds }, progress_bar(100, "part"));
    let mut report =
        check(&connection, &options, &tasks, budget, cutoff, &|share| bar.set_position((100.0 * share) as u64)).await?;
    // A registered game's record replays without its results.
    for (_, verdict) in report.verdicts.iter_mut().filter(|_| target.has_rules()) {
        if let Verdict::Failed(finding) = verdict {
            let Finding { record, other_record, .. } = &mut **finding;
            for record in [record].into_iter().chain(other_record) {
                record.results = None;
                record.env = target.clone();
            }
        }
    }
    Ok(report)
}

async fn connect(arguments: &Arguments, options: &mut Options) -> Result<Connection, Error> {
    let (target, reach) = (&arguments.target.env, arguments.reach.reach());
    let reach = Reach { wait_seconds: reach.wait_seconds.min(arguments.max_seconds / 2.0), ..reach };
    if let Some(connection) = arguments.target.connect(options, &reach, &tell).await? {
        return Ok(connection);
    }
    arguments.reach.tasks(target, options)?;
    target.reset(0, options)?;
    let started = Instant::now();
    let network = InProcess::new(target, options.clone(), Box::new(move || started.elapsed().as_secs_f64()));
    Ok(Connection::open(target, Rc::new(network), options).await?)
}

fn write_text(report: &Report, target: &Handle, output: &mut impl Write) -> io::Result<()> {
    writeln!(output, "{}: {}", target.id(), report.summary())?;
    for (check, finding @ Finding { account, record, .. }) in report.findings() {
        let (advice, link) = (check.advice(), record.to_link());
        let account: String = account.chars().map(|c| if c.is_control() { ' ' } else { c }).collect();
        writeln!(
            output,
            "\n{} {}: {account}\n  Why it matters: {}\n  How to mend it: {}",
            finding.severity(),
            advice.id,
            advice.harm,
            advice.remedy
        )?;
        if link.len() <= LONGEST_LINK {
            writeln!(output, "  To play it, add this to the playground's address: {link}")?
        } else {
            writeln!(output, "  To play it, save it with --records and open that file in the playground.")?
        }
    }
    writeln!(output)?;
    if let rows @ [_, ..] = &report.table_of_tasks()[..] {
        writeln!(output, "{}", table::aligned(rows.into()))?;
    }
    for (check, reason) in report.skipped() {
        writeln!(output, "skipped {}: {reason}", check.advice().id)?;
    }
    match listed(report.passed().map(|check| check.advice().id)).as_str() {
        "" => Ok(()),
        passed => writeln!(output, "passed: {passed}"),
    }
}
