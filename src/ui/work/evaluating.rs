//! Compare's jobs, with or without the visitor's code among the players.

use std::collections::HashMap;
use std::ops::Range;

use futures_util::{Stream, StreamExt, TryStreamExt};
use serde_json::Value;

use super::{Clock, Fault, Goal, Pace, Reply};
use crate::backend::{Session, Start};
use crate::engine::{Error, Score};
use crate::eval::{Challenger, Evaluation, Scoreboard};
use crate::json::Shared;
use crate::player::{Player, Rollout, rollouts};
use crate::record::{Link, MAX_RECORD_BYTES, MAX_RECORDS_IN_PAGE, View};
use crate::ui::state::full::Setup;
use crate::ui::state::{PlayerChoice, address};

/// The code plays this many episodes side by side, since a message to its worker costs far more than a step.
pub const CODE_LANES: usize = 50;
const REPORT_EVERY_MS: f64 = 100.0;

/// One episode of the code's.
struct Played {
    episode: u64,
    start: Start,
    actions: Vec<Value>,
    score: Score,
}

/// `code` makes a player of the visitor's code for each episode. Replies on the way go to `send`, and the last is returned.
pub async fn evaluate<P: Player<Failure = Fault>>(
    link: &str,
    list: Option<&str>,
    code: Option<&impl Fn(&dyn Session) -> P>,
    goal: Goal,
    clock: Clock,
    send: &dyn Fn(Reply),
) -> Reply {
    let work = async {
        let list = list.and_then(|list| serde_json::from_str::<Value>(list).ok()).map(Shared::from);
        let link = address::read(link, None, list.as_slice())?;
        let Setup { policies, episodes } = Setup::read(&link)?;
        let evaluation = Evaluation::new(link.record, episodes, policies)?;
        match goal {
            Goal::Compare => compare(&evaluation, code, clock, send).await,
            Goal::FindEpisode { player, episode } => {
                let found = find_episode(&evaluation, code, player, episode).await?;
                let agent = link.agent.filter(|_| found.policy.is_some());
                Ok(Reply::Episode { link: address::write(&Link { agent, ..found }) })
            }
            Goal::ExportRecords { episodes } => export(&evaluation, episodes, code).await,
        }
    };
    work.await
        .unwrap_or_else(|fault| if code.is_some() { Reply::CodeFailed(fault) } else { Reply::Failed(fault.message) })
}

/// The page cancels this by ending the worker.
async fn compare<P: Player<Failure = Fault>>(
    evaluation: &Evaluation,
    code: Option<&impl Fn(&dyn Session) -> P>,
    clock: Clock,
    send: &dyn Fn(Reply),
) -> Result<Reply, Fault> {
    let challenger =
        code.map(|_| Challenger { name: PlayerChoice::Code.id().into(), is_first: false, rollouts_per_episode: 1 });
    let mut scoreboard = Scoreboard::new(evaluation, challenger);
    let mut by_code = code.map(|code| play(evaluation, evaluation.runner().starts(0..evaluation.episodes, 1), code));
    // Episodes are scored in order, so that a table that is cancelled holds exactly the first so many.
    let mut early = HashMap::new();
    let (mut pace, mut report_at) = (Pace::new(clock), REPORT_EVERY_MS);
    loop {
        match &mut by_code {
            None => scoreboard.play_policies(evaluation, pace.chunk)?,
            Some(by_code) => {
                let played = by_code.try_next().await?.ok_or_else(no_episode)?;
                early.insert(played.episode, played);
                while let Some(Played { episode, start, score, .. }) = early.remove(&scoreboard.episodes()) {
                    scoreboard.add(evaluation, episode, &start, score)?;
                }
            }
        }
        let elapsed = pace.lap();
        let progress = || Reply::Progress { report: scoreboard.report(evaluation), seconds: elapsed / 1000.0 };
        if scoreboard.episodes() == evaluation.episodes {
            return Ok(progress());
        }
        if elapsed >= report_at {
            send(progress());
            report_at = elapsed + REPORT_EVERY_MS;
        }
    }
}

async fn find_episode<P: Player<Failure = Fault>>(
    evaluation: &Evaluation,
    code: Option<&impl Fn(&dyn Session) -> P>,
    player: usize,
    episode: u64,
) -> Result<Link, Fault> {
    let start = evaluation.runner().start(episode);
    if let Some(policy) = evaluation.policies.get(player) {
        return Ok(Link::to_play_of(evaluation.policy_record(start, policy)?, policy));
    }
    let mut by_code = play(evaluation, [(episode, start)].into_iter(), code.ok_or_else(no_episode)?);
    let Played { start, actions, .. } = by_code.try_next().await?.ok_or_else(no_episode)?;
    Ok(Link::to(View::Play, evaluation.record(start, actions)))
}

/// It writes as many lines as the page can open again, episode by episode.
async fn export<P: Player<Failure = Fault>>(
    evaluation: &Evaluation,
    episodes: u64,
    code: Option<&impl Fn(&dyn Session) -> P>,
) -> Result<Reply, Fault> {
    let (mut runner, mut text, mut count) = (evaluation.runner(), String::new(), 0);
    let all = episodes * (evaluation.policies.len() as u64 + u64::from(code.is_some()));
    for batch in batches(episodes) {
        let starts: Vec<(u64, Start)> = batch.map(|episode| (episode, runner.start(episode))).collect();
        let by_code: Vec<Played> = match code {
            Some(code) => play(evaluation, starts.iter().cloned(), code).try_collect().await?,
            None => Vec::new(),
        };
        for (episode, start) in starts {
            let own = by_code.iter().find(|played| played.episode == episode);
            let own = own.map(|played| {
                evaluation.record(start.clone(), played.actions.clone()).line_of(PlayerChoice::Code.id())
            });
            for line in evaluation.policy_lines(start).chain(own.map(Ok)) {
                let line = line?;
                if count == MAX_RECORDS_IN_PAGE as u64 || text.len() + line.len() > MAX_RECORD_BYTES {
                    return Ok(Reply::Records { text, count, all });
                }
                text += &line;
                count += 1;
            }
        }
    }
    Ok(Reply::Records { text, count, all })
}

fn batches(episodes: u64) -> impl Iterator<Item = Range<u64>> {
    (0..episodes).step_by(CODE_LANES).map(move |first| first..episodes.min(first + CODE_LANES as u64))
}

fn play<'a, P: Player<Failure = Fault> + 'a>(
    evaluation: &'a Evaluation,
    starts: impl Iterator<Item = (u64, Start)> + 'a,
    code: &'a impl Fn(&dyn Session) -> P,
) -> impl Stream<Item = Result<Played, Fault>> + Unpin + 'a {
    rollouts(&evaluation.backend, starts, CODE_LANES, code).map(|rollout| {
        let Rollout { number: episode, start, actions, outcome, .. } = rollout?;
        let score = outcome.map_err(|fault| match fault.is_refusal {
            true => {
                Fault { message: format!("episode {episode}, step {}: {}", actions.len() + 1, fault.message), ..fault }
            }
            false => fault,
        })?;
        Ok(Played { episode, start, actions, score })
    })
}

fn no_episode() -> Error {
    Error::new("there is no such episode")
}
