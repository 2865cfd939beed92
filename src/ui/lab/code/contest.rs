//! The student's code in Compare. This runs in the lab's worker, which plays many episodes side by side, since a
//! message to the code's worker costs far more than a step.

use std::ops::Range;

use web_sys::js_sys::Date;

use super::sandbox::{Call, Fault, Sandbox, play};
use crate::engine::Error;
use crate::lab::compare::{Evaluation, Report, Runner, Score};
use crate::protocol::Session;
use crate::record::{Link, Record};
use crate::ui::guest::Guest;
use crate::ui::lab::jobs::{Export, Job, REPORT_EVERY_MS, Reply, evaluation_of};

const LANES: u64 = 50;

struct Contest {
    setup: Record,
    evaluation: Evaluation,
    /// Apart from the policies' own, since a set of episodes is slow to go back in.
    starts: Box<dyn Runner>,
    sandbox: Sandbox,
}

struct Lane {
    episode: u64,
    session: Session,
    actions: Vec<serde_json::Value>,
}

/// One of Compare's jobs, with the code as one more player.
pub async fn work(code: &str, job: Job, send: &dyn Fn(Reply)) -> Result<Reply, Fault> {
    match job {
        Job::Compare { link } => Contest::new(&link, code)?.compare(send).await,
        Job::FindEpisode { link, episode, .. } => {
            let mut contest = Contest::new(&link, code)?;
            let lane = contest.play(episode..episode + 1).await?.remove(0);
            Ok(Reply::Episode { link: contest.record(lane).to_link() })
        }
        Job::ExportRecords { link } => Contest::new(&link, code)?.export().await,
        _ => Err(Error::new("code takes no part in this job").into()),
    }
}

impl Contest {
    fn new(link: &str, code: &str) -> Result<Self, Fault> {
        let (Link { record: setup, .. }, evaluation) = evaluation_of(link)?;
        Ok(Self { setup, starts: evaluation.runner(), evaluation, sandbox: Sandbox::start(code)? })
    }

    async fn compare(mut self, send: &dyn Fn(Reply)) -> Result<Reply, Fault> {
        let (mut runner, started) = (self.evaluation.runner(), Date::now());
        let (mut tally, mut reported) = (runner.empty_tally(self.evaluation.entrants.len() + 1), started);
        loop {
            for lane in self.play(self.batch_from(tally.episodes)).await? {
                let mut scores = runner.scores(lane.episode, &self.evaluation.entrants)?;
                scores.push(Score::of(&lane.session));
                tally.add(lane.episode, &scores);
            }
            let names = self.evaluation.entrants.iter().map(|entrant| entrant.name.as_str()).chain([Guest::Code.id()]);
            let progress =
                || Reply::Progress { report: Report::new(&tally, names), seconds: (Date::now() - started) / 1000.0 };
            if tally.episodes == self.evaluation.episodes {
                return Ok(progress());
            }
            if Date::now() - reported >= REPORT_EVERY_MS {
                send(progress());
                reported = Date::now();
            }
        }
    }

    async fn export(mut self) -> Result<Reply, Fault> {
        let (mut export, mut runner) = (Export::default(), self.evaluation.runner());
        for first in (0..self.evaluation.episodes).step_by(LANES as usize) {
            for lane in self.play(self.batch_from(first)).await? {
                let mut lines = Vec::new();
                for entrant in &self.evaluation.entrants {
                    lines.push(self.setup.of_episode(runner.transcript(lane.episode, entrant)?).line_of(&entrant.name));
                }
                lines.push(self.record(lane).line_of(Guest::Code.id()));
                if !lines.iter().all(|line| export.add(line)) {
                    return Ok(export.into());
                }
            }
        }
        Ok(export.into())
    }

    fn batch_from(&self, first: u64) -> Range<u64> {
        first..self.evaluation.episodes.min(first + LANES)
    }

    async fn play(&mut self, episodes: Range<u64>) -> Result<Vec<Lane>, Fault> {
        let mut lanes: Vec<Lane> = episodes
            .map(|episode| Lane { episode, session: self.starts.session(episode), actions: Vec::new() })
            .collect();
        loop {
            let open: Vec<_> = lanes.iter_mut().enumerate().filter(|(_, lane)| !lane.session.is_done()).collect();
            if open.is_empty() {
                return Ok(lanes);
            }
            let calls = open.iter().map(|(position, lane)| Call {
                lane: *position,
                is_first: lane.actions.is_empty(),
                session: &lane.session,
            });
            let returned = self.sandbox.ask(calls).await?;
            for (position, (_, lane)) in open.into_iter().enumerate() {
                let played = play(self.setup.env, &mut lane.session, returned.values.get(position).unwrap_or_default());
                let place =
                    |error: Error| error.at(&format!("episode {}, step {}", lane.episode, lane.actions.len() + 1));
                let action = played.map_err(place)?;
                lane.actions.push(action);
            }
        }
    }

    fn record(&mut self, Lane { episode, actions, .. }: Lane) -> Record {
        Record { actions, ..self.setup.of_episode(self.starts.start(episode)) }
    }
}
