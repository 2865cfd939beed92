//! Compare's jobs in a worker, which plays a game whose rules are at hand. The visitor's code may be among the players.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use serde_json::Value;

use super::Setup;
use crate::engine::Error;
use crate::engine::json::{Policy, Shared};
use crate::files::documents::MAX_RECORD_BYTES;
use crate::lab::eval::{Entrant, Evaluation, Rollout, Runner, Tally};
use crate::lab::neural::Agent;
use crate::lab::player::Code;
use crate::record::{Link, MAX_RECORDS_IN_PAGE, View};
use crate::ui::shell::address;
use crate::ui::work::{Clock, Goal, Pace, REPORT_EVERY_MS, Reply};

struct Evaluating<'a> {
    evaluation: Evaluation,
    policies: Vec<Policy>,
    code: Option<&'a dyn Code>,
}

/// Replies on the way go to `send`, and the last is returned.
pub async fn evaluate(
    link: &str,
    list: Option<&str>,
    agent: Option<&str>,
    code: Option<&dyn Code>,
    goal: Goal,
    clock: Clock,
    send: &dyn Fn(Reply),
) -> Reply {
    let work = async {
        let list = list.and_then(|list| serde_json::from_str::<Value>(list).ok()).map(Shared::from);
        let link = address::read(link, None, list.as_slice())?;
        let setup = Setup::read(&link)?;
        let mut policies = setup.policies_of(&link.record.env, link.agent.as_ref());
        policies.extend(
            agent.map(Agent::read).transpose()?.flatten().map(|opened| Arc::new(opened.agent).policy(&link.record)),
        );
        let job =
            Evaluating { evaluation: Evaluation::new(link.record, setup.episodes, setup.scoring)?, policies, code };
        match goal {
            Goal::Compare => job.compare(clock, send).await,
            Goal::FindEpisode { player, episode } => {
                let found = job.find_episode(player, episode).await?;
                let agent = link.agent.filter(|_| found.policy.is_some());
                Ok(Reply::Episode { link: address::write(&Link { agent, ..found }) })
            }
            Goal::ExportRecords { episodes } => job.export(episodes).await,
        }
    };
    work.await.unwrap_or_else(|error| Reply::Failed(error.to_string()))
}

impl Evaluating<'_> {
    fn entrants(&self) -> Vec<Entrant<'_>> {
        self.policies.iter().map(Entrant::Policy).chain(self.code.map(Entrant::Code)).collect()
    }

    /// `on_rollout` returns whether the run should go on.
    async fn play(
        &self,
        entrants: &[Entrant<'_>],
        examples: Range<u64>,
        keeps_records: bool,
        mut on_rollout: impl FnMut(Rollout, &Tally) -> bool,
    ) -> Result<Tally, Error> {
        let backend =
            self.evaluation.local.as_ref().ok_or_else(|| Error::new("a worker cannot reach this environment"))?;
        let runner = Runner::new(&self.evaluation, backend, entrants, keeps_records);
        let mut tally = runner.empty_tally();
        let _ = runner
            .play(examples, &|_, _| false, &mut tally, |rollout, tally| {
                on_rollout(rollout, tally).then_some(()).ok_or(())
            })
            .await;
        Ok(tally)
    }

    /// The page cancels this by ending the worker.
    async fn compare(&self, clock: Clock, send: &dyn Fn(Reply)) -> Result<Reply, Error> {
        // The time that Python takes to start is not the evaluation's. Code that does not load fails its first episode.
        if let Some(code) = self.code {
            let _ = code.contents().await;
        }
        let (entrants, started, mut report_at) = (self.entrants(), clock(), REPORT_EVERY_MS);
        let progress = |tally: &Tally| Reply::Progress {
            report: self.evaluation.report(tally),
            seconds: (clock() - started) / 1000.0,
        };
        let mut show = |tally: &Tally| {
            let elapsed = clock() - started;
            if elapsed >= report_at {
                send(progress(tally));
                report_at = elapsed + REPORT_EVERY_MS;
            }
        };
        let tally = match self.play_typed(&entrants, clock, &mut show) {
            Some(tally) => tally,
            None => {
                let on_rollout = |_, tally: &Tally| {
                    show(tally);
                    true
                };
                self.play(&entrants, 0..self.evaluation.episodes, false, on_rollout).await?
            }
        };
        Ok(progress(&tally))
    }

    /// `None` if the run needs the runner.
    fn play_typed(&self, entrants: &[Entrant], clock: Clock, show: &mut dyn FnMut(&Tally)) -> Option<Tally> {
        if self.code.is_some() || !self.evaluation.allows_typed_loop() {
            return None;
        }
        let (mut tally, mut starts) = (Tally::new(Entrant::seats(entrants)), self.evaluation.starts());
        let (mut pace, mut played) = (Pace::new(clock), 0);
        while played < self.evaluation.episodes {
            let end = self.evaluation.episodes.min(played + pace.chunk);
            starts.play_typed(played..end, &self.policies, &mut tally)?;
            played = end;
            pace.lap();
            show(&tally);
        }
        Some(tally)
    }

    async fn find_episode(&self, player: usize, episode: u64) -> Result<Link, Error> {
        let no_episode = || Error::new("there is no such episode");
        let entrant = *self.entrants().get(player).ok_or_else(no_episode)?;
        // Code that remembers earlier episodes must play them again.
        let first = if matches!(entrant, Entrant::Code(code) if code.lanes() == 1) { 0 } else { episode };
        let mut found = None;
        let on_rollout = |rollout: Rollout, _: &Tally| {
            found = Some(rollout.record).filter(|_| rollout.number == episode);
            true
        };
        self.play(&[entrant], first..episode + 1, true, on_rollout).await?;
        let record = found.ok_or_else(no_episode)?;
        Ok(if let Entrant::Policy(policy) = entrant {
            Link::to_play_of(record, policy)
        } else {
            Link::to(View::Play, record)
        })
    }

    /// It writes as many lines as the page can open again, episode by episode.
    async fn export(&self, episodes: u64) -> Result<Reply, Error> {
        let (entrants, mut lines, mut bytes) = (self.entrants(), BTreeMap::new(), 0);
        let on_rollout = |rollout: Rollout, tally: &Tally| {
            let line = rollout.record.line_of(&tally.seats[rollout.player].name);
            bytes += line.len();
            let has_room = lines.len() < MAX_RECORDS_IN_PAGE && bytes <= MAX_RECORD_BYTES;
            if has_room && rollout.outcome.is_ok() {
                lines.insert((rollout.number, rollout.player), line);
            }
            has_room
        };
        self.play(&entrants, 0..episodes, true, on_rollout).await?;
        Ok(Reply::Records { count: lines.len() as u64, text: lines.into_values().collect() })
    }
}
