//! A report as `eval` prints it, and the status with which the command ends.

use std::io::{self, Write};
use std::iter;

use serde_json::{Value, json};

use super::Plan;
use super::play::Played;
use crate::engine::json::{Object, members, to_json};
use crate::engine::{counted, decimal, with_commas};
use crate::lab::eval::{Counts, Hints, PolicyReport, Report, TaskReport, number};
use crate::lab::llm::MODEL_METRICS;
use crate::lab::player::{Cause, Failure};
use crate::native::cli::summary::{Paragraph, Summary, as_text};
use crate::native::cli::{files, interrupt, tell};

const HINTS: Hints = Hints { success_rule: "to --success", exceptions: "add --exceptions-waste-turns" };

pub fn summarise(
    plan: &Plan,
    played: &Played,
    seconds: f64,
    is_interrupted: bool,
    output: &mut impl Write,
) -> io::Result<()> {
    let (setup, report) = (&plan.evaluation.setup, plan.evaluation.report(&played.tally));
    let Summary { figures, paragraphs, .. } = summary(plan, played, &report, seconds, &HINTS);
    if plan.arguments.json {
        writeln!(output, "{figures}")?;
    } else if plan.model.as_ref().is_some_and(|model| model.owns_output()) {
        tell(as_text(&paragraphs).trim_end());
    } else {
        write!(output, "{}", as_text(&paragraphs))?;
    }
    output.flush()?;
    if let Some(spent) = &played.spent {
        spent.tell();
    }
    if let Some(path) = &plan.arguments.csv {
        files::write(path, iter::once(Ok(report.csv_of(setup))))?;
    }
    ending(plan, played, &report, is_interrupted)
}

pub fn summary(plan: &Plan, played: &Played, report: &Report, seconds: f64, hints: &Hints) -> Summary {
    let mut notes = report.notes(&plan.evaluation.scoring, hints);
    notes.extend(report.interval_scope.clone());
    let figures = as_json(plan, played, report, &notes, seconds).into();
    Summary { figures, paragraphs: paragraphs(plan, played, report, &notes, seconds), episodes: Vec::new() }
}

/// The first player's figures are repeated at the top level, so that a run of one player is easy to read.
fn as_json(plan: &Plan, played: &Played, report: &Report, notes: &[String], seconds: f64) -> Object {
    let setup = &plan.evaluation.setup;
    let players: Vec<Object> =
        report.counts.iter().map(|counts| of_player(report, counts, plan.model.is_some())).collect();
    let mut summary = members(json!({"env": setup.env.id(), "seed": setup.seed, "seconds": seconds}));
    summary.extend(players.first().cloned().unwrap_or_default());
    summary.extend(members(json!({
        "policies": players,
        "differences": report.differences,
        "return_bars": report.return_bars,
        "interval_scope": report.interval_scope,
        "distinct_tasks": report.distinct_tasks,
        "notes": notes,
    })));
    summary.extend(played.sessions.map(|sessions| ("sessions".into(), sessions.into())));
    summary.extend(played.spent.iter().flat_map(|spent| spent.figures()));
    summary
}

fn of_player(report: &Report, counts: &Counts, has_model: bool) -> Object {
    // A player with no score has no means, and a zero would read as one.
    let unscored = || {
        json!({
            "policy": counts.policy, "episodes": 0, "steps": 0,
            "success_rate": null, "mean_return": null, "mean_steps": null, "metrics": {},
        })
    };
    let mut figures = report.figures_of(&counts.policy).cloned();
    // Programs that read this expect every player to have the same keys.
    for figures in figures.iter_mut().filter(|_| has_model) {
        for name in MODEL_METRICS {
            figures.metrics.entry(name).or_insert(Value::Null);
        }
    }
    let by_cause = counts.failures.iter().map(|(count, first)| (first.cause.name(), *count));
    let mishaps = json!({
        "mean_return_interval": figures.as_ref().and_then(PolicyReport::return_interval),
        "errors": counts.errors(),
        "errors_by_cause": by_cause.collect::<Value>(),
        "not_started": counts.not_started(),
        "cut_off": counts.cut_off,
        "gave_up": counts.gave_up,
        "floor": counts.floor,
        "refused_actions": counts.wasted_turns,
        "null_rewards": counts.null_rewards,
    });
    let of_task = |task: &TaskReport| {
        let (counts, figures) = task.counts.iter().zip(&task.figures).find(|(own, _)| own.policy == counts.policy)?;
        let figures = figures.as_ref();
        Some(json!({
            "name": task.name,
            "split": task.split,
            "episodes": counts.scored,
            "errors": counts.errors(),
            "mean_return": figures.map(|own| own.mean_return),
            "mean_return_interval": figures.and_then(PolicyReport::return_interval),
            "success_rate": figures.and_then(|own| own.success_rate),
            "mean_steps": figures.map(|own| own.mean_steps),
        }))
    };
    let tasks = json!({"tasks": report.tasks.iter().filter_map(of_task).collect::<Value>()});
    [figures.as_ref().map_or_else(unscored, to_json), mishaps, counts.learning.to_json().into(), tasks]
        .into_iter()
        .flat_map(members)
        .collect()
}

fn paragraphs(plan: &Plan, played: &Played, report: &Report, notes: &[String], seconds: f64) -> Vec<Paragraph> {
    let (episodes, seconds) = (with_commas(report.episodes()), decimal(seconds, 3));
    let heading = format!("{}, episodes for each policy: {episodes}, seconds: {seconds}", plan.evaluation.subject());
    let verdicts = report
        .ranking()
        .into_iter()
        .map(|difference| difference.verdict())
        .map(|(finding, figures)| format!("{finding} {figures}"));
    let spent = played.spent.as_ref().zip(report.counts.first()).map(|(spent, counts)| spent.line(counts));
    vec![
        Paragraph::Text(heading),
        Paragraph::Table(if report.policies.is_empty() { Vec::new() } else { report.table() }),
        Paragraph::Table(report.table_of_tasks()),
        Paragraph::Text(verdicts.collect::<Vec<_>>().join("\n")),
        Paragraph::Text(notes.join("\n")),
        Paragraph::Text(spent.unwrap_or_default()),
    ]
}

/// What to tell the user about a run that did not finish: why, what was kept, and how to go on.
fn ending(plan: &Plan, played: &Played, report: &Report, is_interrupted: bool) -> io::Result<()> {
    let advice = |failure: &Failure| match (failure.cause, &plan.model) {
        (Cause::Reset | Cause::NoReward | Cause::Reward, _) => "The check command looks into such faults.".into(),
        (_, Some(model)) => model.advice(failure.cause),
        _ => String::new(),
    };
    let of_player = |counts: &Counts| {
        let lines = counts.failure_lines(&HINTS, &advice);
        lines.split_first().map(|(heading, causes)| format!("{heading}:\n  {}", causes.join("\n  ")))
    };
    let mut lines: Vec<String> = report.counts.iter().filter_map(of_player).collect();
    let resumable = played.spent.as_ref().and_then(|spent| spent.path.as_ref()).map(|path| path.display());
    if let Some(first) = report.counts.first().filter(|_| is_interrupted && !report.is_complete()) {
        let all = counted(first.planned as usize, if played.spent.is_some() { "rollout" } else { "episode" });
        let way_on = resumable.map(|path| format!(" To play the rest, run the same command with --resume {path}"));
        lines.push(format!(
            "Interrupted, with {} of {all} finished.{}",
            with_commas(first.scored),
            way_on.unwrap_or_default()
        ));
        return Err(interrupt::error(lines.join("\n")));
    }
    lines.extend(resumable.filter(|_| !lines.is_empty()).map(|path| format!("--resume {path} plays what is missing.")));
    lines.extend(report.policies.iter().filter_map(|policy| out_of_bounds(plan, policy)));
    if lines.is_empty() { Ok(()) } else { Err(io::Error::other(lines.join("\n"))) }
}

/// The last digits of a mean are rounding, and do not put it beyond a bound.
fn out_of_bounds(
    Plan { arguments, .. }: &Plan,
    PolicyReport { policy, mean_return, .. }: &PolicyReport,
) -> Option<String> {
    let is_beyond = |excess: f64, bound: f64| excess > 1e-12 * bound.abs();
    let below = arguments
        .min_return
        .filter(|least| is_beyond(least - mean_return, *least))
        .map(|least| format!("below --min-return {least}"));
    let above = arguments
        .max_return
        .filter(|most| is_beyond(mean_return - most, *most))
        .map(|most| format!("above --max-return {most}"));
    Some(format!("the mean return of {policy} is {}, which is {}", number(*mean_return, 9), below.or(above)?))
}
