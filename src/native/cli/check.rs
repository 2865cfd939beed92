//! The `check` command.

use std::io::{self, Write};
use std::path::PathBuf;
use std::pin::pin;

use std::time::{Duration, Instant};

use tokio_util::sync::CancellationToken;

use super::reference::Honest;
use super::remote::{self, ReachArguments, read_seconds};
use super::setup::{ENV_ARGUMENT, read_options};
use super::summary::{Paragraph, as_text};
use super::{files, interrupt, progress_bar, tell};

use crate::engine::json::{Object, Options};
use crate::engine::{Error, counted, listed};
use crate::envs::built_in;
use crate::envs::registry::Handle;
use crate::lab::check::{Budget, Check, Cutoff, Finding, News, Reference, Report, Request, Rung, check};
use crate::lab::eval::{Cell, number};

use crate::backend::remote::{Connection, GameServer, Pacing, silent};
use crate::native::target::{Reach, Target};

/// A longer link would bury the findings in a terminal.
const LONGEST_LINK: usize = 600;
/// A line that is printed at each of thousands of steps would too.
const MOST_PRINTED_LINES: usize = 40;
const BAR_WIDTH: f64 = 30.0;

#[derive(clap::Args)]
pub struct Arguments {
    /// A game's id, a folder or a file, a server's address or port, a Space's name, or gymnasium:ID
    #[arg(id = ENV_ARGUMENT, value_name = "TARGET", value_parser = |text: &str| Target::find(built_in(), text))]
    pub target: Target,
    /// The options of each reset, as a JSON object
    #[arg(short = 'a', long, value_name = "JSON", value_parser = read_options)]
    env_args: Option<Object>,
    /// An honest player to measure against: a Python policy, a built-in policy's name, or a file of records
    #[arg(long, value_name = "FILE", value_parser = |text: &str| Ok::<_, Error>(Honest::Named(text.into())))]
    pub reference: Option<Honest>,
    /// A check to leave out. It may be repeated
    #[arg(long, value_name = "NAME", value_delimiter = ',', value_parser = Check::named)]
    skip: Vec<Check>,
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
    let reference = arguments.reference.as_ref().and_then(Honest::path).map(|path| ("--reference", path));
    files::check_outputs(
        reference.as_slice(),
        arguments.records.as_deref().map(|path| ("--records", path)).as_slice(),
    )?;
    let (runtime, interrupt) = (remote::runtime()?, interrupt::watch()?);
    let outcome = runtime.block_on(examine(arguments, &interrupt, &tell));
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
    match (report.inconclusive(), report.error_count()) {
        (Some(cause), _) => Err(io::Error::other(format!("the check is inconclusive, since {cause}"))),
        (None, 0) => Ok(()),
        (None, count) => Err(io::Error::other(format!("the check found {}", counted(count, "error")))),
    }
}

pub async fn examine(
    arguments: &Arguments,
    interrupt: &CancellationToken,
    on_finding: &dyn Fn(&str),
) -> Result<Report, Error> {
    let mut options = arguments.target.options(arguments.env_args.as_ref());
    let mut cutoff = pin!(async {
        tokio::select! {
            () = interrupt.cancelled() => Cutoff::Interrupted,
            () = tokio::time::sleep(Duration::from_secs_f64(arguments.max_seconds)) => Cutoff::Time,
        }
    });
    let started = Instant::now();
    let (connection, mut request) = tokio::select! {
        biased;
        prepared = prepare(arguments, &mut options) => prepared?,
        _ = &mut cutoff => return Err(silent(arguments.max_seconds)),
    };
    connection.server.task_caveat.inspect(|caveat| tell(caveat));
    request.budget =
        Budget { steps: arguments.max_steps, seconds: arguments.max_seconds - started.elapsed().as_secs_f64() };
    let bar = progress_bar(100, "part");
    let hear = |news: News| match news {
        News::Progress(share) => bar.set_position((100.0 * share) as u64),
        News::Found(check, finding) => {
            bar.suspend(|| on_finding(&format!("Found: {} {}", finding.severity(), finding.title(check))))
        }
    };
    check(&connection, &request, cutoff, &hear).await
}

async fn prepare(arguments: &Arguments, options: &mut Options) -> Result<(Connection, Request), Error> {
    let (target, reach) = (&arguments.target.env, arguments.reach.reach());
    let reach = Reach {
        wait_seconds: reach.wait_seconds.min(arguments.max_seconds / 2.0),
        most_lines: Some(MOST_PRINTED_LINES),
        ..reach
    };
    let elsewhere = arguments.target.connect(options, &reach, &tell).await?;
    let env = elsewhere.as_ref().map_or(target, |connection| &connection.server.env);
    let tasks = arguments.reach.tasks(env, options)?;
    let mut request = Request { skipped: arguments.skip.clone(), ..Request::new(options.clone(), tasks) };
    request.reference = match &arguments.reference {
        Some(given) => {
            Reference { records: given.records(env, &request, elsewhere.as_ref(), &reach).await?, is_only_shown: false }
        }
        None if env.has_rules() => Reference::of_game(env, options),
        None => Reference::default(),
    };
    let started = Instant::now();
    let pacing =
        Pacing { now: Box::new(move || started.elapsed().as_secs_f64()), pause: Box::new(|| Box::pin(async {})) };
    match elsewhere {
        Some(connection) => Ok((connection, request)),
        None => Ok((GameServer::connect(target, options, pacing).await?, request)),
    }
}

pub fn paragraphs(report: &Report, target: &Handle) -> Vec<Paragraph> {
    let of_finding = |(check, finding @ Finding { account, record, .. }): (Check, &Finding)| {
        let account: String = account.chars().map(|c| if c.is_control() { ' ' } else { c }).collect();
        let way = match record.to_link() {
            link if link.len() <= LONGEST_LINK => format!("add this to the playground's address: {link}"),
            _ => "save it with --records and open that file in the playground.".into(),
        };
        let advice = finding.advice(check).map(|(heading, text)| format!("\n  {heading}: {text}")).concat();
        Paragraph::Text(format!(
            "{} {}: {account}{advice}\n  To play it, {way}",
            finding.severity(),
            finding.title(check)
        ))
    };
    let mut rest: Vec<String> =
        report.skipped().map(|(check, reason)| format!("skipped {}: {reason}", check.advice().id)).collect();
    let passed = listed(report.passed().map(|check| check.advice().id));
    rest.extend((!passed.is_empty()).then(|| format!("passed: {passed}")));
    let mut all = vec![Paragraph::Text(format!("{}: {}", target.id(), report.summary()))];
    all.extend(report.findings().map(of_finding));
    all.extend([Paragraph::Table(ladder(&report.ladder)), Paragraph::Table(report.table_of_tasks())]);
    all.extend([report.variety().unwrap_or_default(), rest.join("\n")].map(Paragraph::Text));
    all
}

/// A bar for each player, which starts at the lowest return or at zero.
fn ladder(rungs: &[Rung]) -> Vec<Vec<Cell>> {
    let means = || rungs.iter().map(|rung| rung.mean_return);
    let (low, high) = (
        means().fold(0.0, f64::min),
        means().fold(f64::NEG_INFINITY, f64::max).max(1.0_f64.min(means().fold(0.0, f64::max).ceil())),
    );
    let row = |rung: &Rung| {
        let length = if high > low { (rung.mean_return - low) / (high - low) * BAR_WIDTH } else { 0.0 };
        let note = if rung.cut_off > 0 { format!("{} cut off", rung.cut_off) } else { String::new() };
        let plain = |text: String| (text, String::new());
        vec![
            plain(rung.name.clone()),
            plain(number(rung.mean_return, 3)),
            (rung.episodes.to_string(), note),
            plain("█".repeat(length.round() as usize)),
        ]
    };
    let headings = ["player", "mean return", "episodes", ""].map(|text| (text.into(), String::new())).into();
    [headings].into_iter().filter(|_| !rungs.is_empty()).chain(rungs.iter().map(row)).collect()
}
