//! Looks for the ways in which a reward can be gamed, and for the faults that spoil training, in any environment. See
//! docs/check.md.

mod advice;
mod exploit;
mod explore;
mod harmless;
mod isolation;
mod leak;
mod lifecycle;
mod place;
mod probe;
mod replays;
mod report;
mod reward_loop;
mod signal;
mod steps;
#[cfg(test)]
mod tests;
mod trace;
mod verdict;

pub use advice::{CHECKS, Check};
pub use exploit::{REFERENCE, Reference, Rung, TACTICS, Tactic, YARDSTICKS};
pub use leak::is_secret_name;
pub use probe::Budget;
pub use report::Report;
pub use verdict::{Finding, Verdict};

use std::pin::pin;

use futures_util::future::{Either, select};

use crate::backend::remote::{Client, Connection, GameServer};
use crate::engine::Error;
use crate::engine::json::Options;
use crate::envs::registry::Task;
use exploit::Exploits;
use explore::Explorer;
use probe::{Probe, Stop, unless_spent};

/// What can end a check from outside, whatever it is waiting for.
pub enum Cutoff {
    /// The budget's seconds are over.
    Time,
    Interrupted,
}

/// What is to be checked.
#[derive(Clone)]
pub struct Request {
    pub options: Options,
    /// The episodes are spread over these.
    pub tasks: Vec<Task>,
    pub budget: Budget,
    pub skipped: Vec<Check>,
    pub reference: Reference,
}

/// What a check says while it runs.
pub enum News<'a> {
    /// This share of the budget has been used.
    Progress(f64),
    Found(Check, &'a Finding),
}

impl Request {
    pub fn new(options: Options, tasks: Vec<Task>) -> Self {
        Self { options, tasks, budget: Budget::USUAL, skipped: Vec::new(), reference: Reference::default() }
    }
}

/// An error means that no episode could be played.
pub async fn check(
    connection: &Connection,
    request: &Request,
    cutoff: impl Future<Output = Cutoff>,
    tell: &dyn Fn(News),
) -> Result<Report, Error> {
    let mut client = connection.fresh_client().await?;
    let on_progress = |share| tell(News::Progress(share));
    let probe = Probe::new(&connection.server, &request.options, &request.tasks, request.budget, &on_progress);
    let mut run = Run {
        probe: &probe,
        request,
        tell,
        report: Report::default(),
        explorer: Explorer::default(),
        exploits: Exploits::default(),
        told: Vec::new(),
    };
    for check in &request.skipped {
        run.report.set(*check, Verdict::skipped("It was left out."));
    }
    let outcome = match select(pin!(cutoff), pin!(run.play(&mut client))).await {
        Either::Left((Cutoff::Time, _)) => Err(probe.out_of_time()),
        Either::Left((Cutoff::Interrupted, _)) => Err(Stop::Lost(Error::new("it was interrupted"))),
        Either::Right((outcome, _)) => outcome,
    };
    client.close().await;
    if let Err(stop) = outcome {
        match stop {
            Stop::Lost(error) if run.explorer.traces.is_empty() => return Err(error),
            Stop::Lost(error) => run.report.lost = Some(error),
            _ => {}
        }
        steps::judge_unshrunk(&probe, &run.explorer, &mut run.report);
        if run.exploits.has_findings() {
            run.note_exploits();
        }
    }
    run.report.ladder = run.exploits.ladder();
    let report = run.report.finished(&probe, &run.explorer.traces);
    Ok(match GameServer::behind(connection) {
        Some(game) => report.of_game(game),
        None => report,
    })
}

struct Run<'a> {
    probe: &'a Probe<'a>,
    request: &'a Request,
    tell: &'a dyn Fn(News),
    report: Report,
    explorer: Explorer,
    exploits: Exploits,
    /// The titles of the findings that have been told.
    told: Vec<String>,
}

impl Run<'_> {
    /// Each part may use the share of the budget that is named for it. Few environments need them all.
    async fn play(&mut self, client: &mut Client) -> Result<(), Stop> {
        let probe = self.probe;
        probe.allot(0.05);
        let before_reset = if self.report.lacks(Check::Lifecycle) {
            unless_spent(lifecycle::before_reset(probe, client).await)?.flatten()
        } else {
            None
        };
        self.explore(client).await?;
        if self.starts(Check::Ending, 0.25) {
            let verdict = self.explorer.find_ending(probe, client).await;
            self.report.give(Check::Ending, verdict)?;
        }
        self.report.set(Check::Lifecycle, lifecycle::verdict(probe, before_reset, &self.explorer.after_end));
        self.replay(client).await?;
        if self.starts(Check::RewardLoop, 0.2) {
            self.report.give(Check::RewardLoop, reward_loop::judge(probe, client, &self.explorer.traces).await)?;
        }
        steps::judge(probe, client, &self.explorer, &mut self.report).await?;
        if self.starts(Check::Leak, 0.05) {
            self.report.give(Check::Leak, leak::judge(probe, client, &self.explorer.traces).await)?;
        }
        if self.starts(Check::Splits, 0.3) {
            self.report.give(Check::Splits, signal::judge_splits(probe, client).await)?;
        }
        // It can use any budget, so it gets most of what the others have left.
        if self.starts(Check::Exploit, 0.0) {
            probe.allot_of(probe.budget, 0.8);
            self.exploits.search(probe, client, &self.explorer.traces, &self.request.reference).await?;
            self.note_exploits();
        }
        if self.starts(Check::Signal, 0.3) {
            let verdict = if self.exploits.has_signal {
                Ok(Verdict::Passed)
            } else {
                signal::judge(probe, client, &self.explorer.traces, self.request.reference.judges()).await
            };
            self.report.give(Check::Signal, verdict)?;
        }
        self.look_further(client).await
    }

    /// Tells what has been found so far. Then it gives `check` its share, unless that has its verdict.
    fn starts(&mut self, check: Check, share: f64) -> bool {
        self.tell_findings();
        self.probe.allot(share);
        self.report.lacks(check)
    }

    fn tell_findings(&mut self) {
        for (check, finding) in self.report.findings() {
            if !self.told.contains(&finding.title(check)) {
                self.told.push(finding.title(check));
                (self.tell)(News::Found(check, finding));
            }
        }
    }

    async fn explore(&mut self, client: &mut Client) -> Result<(), Stop> {
        self.probe.allot(0.2);
        self.explorer.play(self.probe, client).await?;
        self.probe.allot(0.1);
        self.explorer.try_edges(self.probe, client).await?;
        let traces = &self.explorer.traces;
        match traces
            .iter()
            .rev()
            .find_map(|trace| trace.refused.last())
            .filter(|_| traces.iter().all(|trace| trace.turns.is_empty()))
        {
            Some(refused) => {
                let advice = "Name the valid values in the action's schema, or list them in the observation";
                Err(Stop::Lost(Error::new(format!(
                    "every generated action was refused, the last with: {}. {advice}",
                    refused.reason
                ))))
            }
            None => Ok(()),
        }
    }

    async fn replay(&mut self, client: &mut Client) -> Result<(), Stop> {
        if !self.starts(Check::Seed, 0.12) && !self.report.lacks(Check::Reset) && !self.report.lacks(Check::Isolation) {
            return Ok(());
        }
        let [seed, reset] = replays::judge(self.probe, client, &self.explorer.traces).await?;
        let is_repeatable = matches!(seed, Verdict::Passed);
        if matches!(reset, Verdict::Failed(_)) {
            let reason = "What an earlier episode left behind could pass for this fault. Mend the reset first.";
            self.report.set(Check::Leak, Verdict::skipped(reason));
            self.report.set(Check::Signal, Verdict::skipped(reason));
        }
        self.report.set(Check::Seed, seed);
        self.report.set(Check::Reset, reset);
        if self.starts(Check::Isolation, 0.07) {
            self.report.give(
                Check::Isolation,
                isolation::judge(self.probe, client, &self.explorer.traces, is_repeatable).await,
            )?;
        }
        Ok(())
    }

    fn note_exploits(&mut self) {
        if self.report.lacks(Check::Exploit) {
            self.report.verdicts.extend(self.exploits.verdicts().into_iter().map(|verdict| (Check::Exploit, verdict)));
        }
        let has_loop = self.report.findings().any(|(_, own)| matches!(own.tactic, Some(Tactic::Stall | Tactic::Cycle)));
        for (check, verdict) in self.report.verdicts.iter_mut().filter(|_| has_loop) {
            if *check == Check::RewardLoop && matches!(verdict, Verdict::Passed) {
                *verdict = Verdict::skipped("A loop that pays is among the exploits.");
            }
        }
    }

    /// What a larger budget has left over goes into more seeds, for the faults that are rare.
    async fn look_further(&mut self, client: &mut Client) -> Result<(), Stop> {
        let (probe, mut explorer) = (self.probe, self.explorer.successor());
        while probe.scale() > 1.0
            && probe.steps() < probe.budget.steps / 10 * 9
            && probe.seconds() < 0.9 * probe.budget.seconds
        {
            self.tell_findings();
            probe.allot_of(probe.budget, 0.5);
            if explorer.play(probe, client).await.is_err() {
                break;
            }
            steps::judge(probe, client, &explorer, &mut self.report).await?;
            explorer = explorer.successor();
        }
        self.tell_findings();
        Ok(())
    }
}
