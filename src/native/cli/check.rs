//! The `check` command.

use std::io::{self, Write};
use std::path::PathBuf;
use std::pin::pin;
use std::rc::Rc;
use std::time::{Duration, Instant};

use tokio_util::sync::CancellationToken;

use super::remote::{self, ReachArguments, read_seconds};
use super::setup::{ENV_ARGUMENT, read_options};
use super::summary::{Paragraph, as_text};
use super::{files, interrupt, progress_bar, tell};
use crate::backend::openenv::InProcess;
use crate::engine::json::{Object, Options};
use crate::engine::{Error, counted, listed};
use crate::envs::built_in;
use crate::envs::registry::Handle;
use crate::lab::check::{Advice, Budget, Check, Cutoff, Finding, Report, Verdict, check};

use crate::backend::remote::{Connection, silent};
use crate::native::target::{Reach, Target};

/// A longer link would bury the findings in a terminal.
const LONGEST_LINK: usize = 600;

#[derive(clap::Args)]
pub struct Arguments {
    /// A game's id, a folder or a file, a server's address or port, a Space's name, or gymnasium:ID
    #[arg(id = ENV_ARGUMENT, value_name = "TARGET", value_parser = |text: &str| Target::find(built_in(), text))]
    pub target: Target,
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
        write!(output, "{}", as_text(&paragraphs(&report, target)))?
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

pub async fn examine(arguments: &Arguments, interrupt: &CancellationToken) -> Result<Report, Error> {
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

pub fn paragraphs(report: &Report, target: &Handle) -> Vec<Paragraph> {
    let of_finding = |(check, finding @ Finding { account, record, .. }): (Check, &Finding)| {
        let (advice, link) = (check.advice(), record.to_link());
        let account: String = account.chars().map(|c| if c.is_control() { ' ' } else { c }).collect();
        let way = if link.len() <= LONGEST_LINK {
            format!("add this to the playground's address: {link}")
        } else {
            "save it with --records and open that file in the playground.".into()
        };
        let (severity, Advice { id, harm, remedy, .. }) = (finding.severity(), advice);
        Paragraph::Text(format!(
            "{severity} {id}: {account}\n  Why it matters: {harm}\n  How to mend it: {remedy}\n  To play it, {way}"
        ))
    };
    let mut rest: Vec<String> =
        report.skipped().map(|(check, reason)| format!("skipped {}: {reason}", check.advice().id)).collect();
    let passed = listed(report.passed().map(|check| check.advice().id));
    rest.extend((!passed.is_empty()).then(|| format!("passed: {passed}")));
    let mut all = vec![Paragraph::Text(format!("{}: {}", target.id(), report.summary()))];
    all.extend(report.findings().map(of_finding));
    all.extend([Paragraph::Table(report.table_of_tasks()), Paragraph::Text(rest.join("\n"))]);
    all
}
