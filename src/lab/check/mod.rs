//! Looks for the faults that spoil training, in any environment that speaks OpenEnv's protocol. See docs/your-environment.md.

mod advice;
mod explore;
mod isolation;
mod leak;
mod lifecycle;
mod probe;
mod replays;
mod report;
mod reward_loop;
mod steps;
#[cfg(test)]
mod tests;
mod trace;
mod verdict;

pub use advice::{Advice, CHECKS, Check};
pub use leak::is_secret_name;
pub use probe::Budget;
pub use report::{Report, TaskRow};
pub use verdict::{Finding, Verdict};

use std::pin::pin;

use futures_util::future::{Either, select};

use crate::backend::remote::{Client, Connection};
use crate::engine::Error;
use crate::engine::json::Options;
use crate::envs::registry::Task;
use explore::Explorer;
use probe::{Probe, Stop};

/// What can end a check from outside, whatever it is waiting for.
pub enum Cutoff {
    /// The budget's seconds are over.
    Time,
    Interrupted,
}

/// The episodes are spread over `tasks`. `on_progress` hears what share of the budget has been used. An error means that no episode could be played.
pub async fn check(
    connection: &Connection,
    options: &Options,
    tasks: &[Task],
    budget: Budget,
    cutoff: impl Future<Output = Cutoff>,
    on_progress: &dyn Fn(f64),
) -> Result<Report, Error> {
    let mut client = connection.fresh_client().await?;
    let (probe, mut report) = (Probe::new(&connection.server, options, tasks, budget, on_progress), Report::default());
    let mut explorer = Explorer::default();
    let outcome = match select(pin!(cutoff), pin!(run(&probe, &mut client, &mut explorer, &mut report))).await {
        Either::Left((Cutoff::Time, _)) => Err(probe.out_of_time()),
        Either::Left((Cutoff::Interrupted, _)) => Err(Stop::Lost(Error::new("it was interrupted"))),
        Either::Right((outcome, _)) => outcome,
    };
    client.close().await;
    match outcome {
        Err(Stop::Lost(error)) if explorer.traces.is_empty() => return Err(error),
        Err(Stop::Lost(error)) => {
            steps::judge_unshrunk(&probe, &explorer, &mut report);
            report.lost = Some(error);
        }
        Err(_) => steps::judge_unshrunk(&probe, &explorer, &mut report),
        Ok(()) => {}
    }
    Ok(report.finished(&probe, &explorer.traces))
}

/// Each part may use the share of the budget that is named for it. Few environments need them all.
async fn run(probe: &Probe<'_>, client: &mut Client, explorer: &mut Explorer, report: &mut Report) -> Result<(), Stop> {
    probe.allot(0.05);
    let before_reset = probe::unless_spent(lifecycle::before_reset(probe, client).await)?.flatten();
    probe.allot_loosely(0.2);
    explorer.play(probe, client).await?;
    probe.allot(0.04);
    explorer.try_edges(probe, client).await?;
    if let Some(refusal) =
        probe.latest_refusal.take().filter(|_| explorer.traces.iter().all(|trace| trace.turns.is_empty()))
    {
        let advice = "Name the valid values in the action's schema, or list them in the observation";
        return Err(Stop::Lost(Error::new(format!(
            "every generated action was refused, the last with: {refusal}. {advice}"
        ))));
    }
    probe.allot_loosely(0.25);
    report.give(Check::Ending, explorer.find_ending(probe, client).await)?;
    report.set(Check::Lifecycle, lifecycle::verdict(probe, before_reset, &explorer.after_end));

    probe.allot_loosely(0.12);
    let [seed, reset] = replays::judge(probe, client, &explorer.traces).await?;
    let is_repeatable = matches!(seed, Verdict::Passed);
    if matches!(reset, Verdict::Failed(_)) {
        report.set(
            Check::Leak,
            Verdict::skipped("What an earlier episode left behind could pass for a leak. Mend the reset first."),
        );
    }
    report.set(Check::Seed, seed);
    report.set(Check::Reset, reset);
    probe.allot(0.07);
    report.give(Check::Isolation, isolation::judge(probe, client, &explorer.traces, is_repeatable).await)?;
    probe.allot(0.2);
    report.give(Check::RewardLoop, reward_loop::judge(probe, client, &explorer.traces).await)?;

    steps::judge(probe, client, explorer, report).await?;
    probe.allot(0.05);
    report.give(Check::Leak, leak::judge(probe, client, &explorer.traces).await)?;
    probe.allot_loosely(0.12);
    report.give(Check::Signal, explorer.find_signal(probe, client).await)
}
