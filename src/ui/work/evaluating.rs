//! Compare's jobs, with or without the visitor's code among the players.

use std::collections::HashMap;
use std::ops::Range;

use futures_util::{Stream, StreamExt, TryStreamExt};
use serde_json::Value;

use super::{Clock, Code, Fault, Goal, Pace, Reply};
use crate::backend::{Backend, Session, Start};
use crate::engine::{Error, Score};
use crate::eval::{Challenger, Evaluation, Scoreboard};
use crate::json::{Outcome, Shared};
use crate::player::{Player, Rollout, rollouts};
use crate::record::{Link, MAX_RECORD_BYTES, MAX_RECORDS_IN_PAGE, View};
use crate::ui::state::full::Setup;
use crate::ui::state::{PlayerChoice, address};

const EPISODES_IN_A_BATCH: usize = 50;
const REPORT_EVERY_MS: f64 = 100.0;

/// One episode of the code's.
pub struct Played {
    pub episode: u64,
    pub start: Start,
    pub actions: Vec<Value>,
    pub results: Option<Vec<Outcome>>,
    pub score: Score,
}

/// Replies on the way go to `send`, and the last is returned.
pub async fn evaluate(
    link: &str,
    list: Option<&str>,
    code: Option<&impl Code>,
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
async fn compare(
    evaluation: &Evaluation,
    code: Option<&impl Code>,
    clock: Clock,
    send: &dyn Fn(Reply),
) -> Result<Reply, Fault> {
    let challenger =
        code.map(|_| Challenger { name: PlayerChoice::Code.id().into(), is_first: false, rollouts_per_episode: 1 });
    let mut scoreboard = Scoreboard::new(evaluation, challenger);
    let players = code.map(|code| (code.lanes(), |_: &dyn Session| code.player()));
    let starts = || evaluation.runner().starts(0..evaluation.episodes, 1);
    let mut by_code =
        players.as_ref().map(|(lanes, new_player)| play(&evaluation.backend, starts(), *lanes, new_player));
    // The time that Python takes to start is not the evaluation's.
    if let Some(code) = code {
        code.names().await?;
    }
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

async fn find_episode(
    evaluation: &Evaluation,
    code: Option<&impl Code>,
    player: usize,
    episode: u64,
) -> Result<Link, Fault> {
    let start = evaluation.runner().start(episode);
    if let Some(policy) = evaluation.policies.get(player) {
        return Ok(Link::to_play_of(evaluation.policy_record(start, policy)?, policy));
    }
    let code = code.ok_or_else(no_episode)?;
    // Code that remembers earlier episodes must play them again.
    let (first, new_player) = (if code.lanes() == 1 { 0 } else { episode }, |_: &dyn Session| code.player());
    let by_code = play(&evaluation.backend, evaluation.runner().starts(first..=episode, 1), 1, &new_player);
    let Played { actions, .. } =
        by_code.try_fold(None, async |_, played| Ok(Some(played))).await?.ok_or_else(no_episode)?;
    Ok(Link::to(View::Play, evaluation.record(start, actions)))
}

/// It writes as many lines as the page can open again, episode by episode.
async fn export(evaluation: &Evaluation, episodes: u64, code: Option<&impl Code>) -> Result<Reply, Fault> {
    let (mut runner, mut text, mut count) = (evaluation.runner(), String::new(), 0);
    let all = episodes * (evaluation.policies.len() as u64 + u64::from(code.is_some()));
    for batch in batches(episodes) {
        let starts: Vec<(u64, Start)> = batch.map(|episode| (episode, runner.start(episode))).collect();
        let by_code: Vec<Played> = match code {
            Some(code) => {
                play(&evaluation.backend, starts.iter().cloned(), code.lanes(), &|_| code.player())
                    .try_collect()
                    .await?
            }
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
    (0..episodes).step_by(EPISODES_IN_A_BATCH).map(move |first| first..episodes.min(first + EPISODES_IN_A_BATCH as u64))
}

pub fn play<'a, P: Player<Failure = Fault> + 'a>(
    backend: &'a dyn Backend,
    starts: impl Iterator<Item = (u64, Start)> + 'a,
    lanes: usize,
    new_player: &'a impl Fn(&dyn Session) -> P,
) -> impl Stream<Item = Result<Played, Fault>> + Unpin + 'a {
    rollouts(backend, starts, lanes, new_player).map(|rollout| {
        let Rollout { number: episode, start, actions, results, outcome, .. } = rollout?;
        let score = outcome.map_err(|fault| match fault.is_refusal {
            true => {
                Fault { message: format!("episode {episode}, step {}: {}", actions.len() + 1, fault.message), ..fault }
            }
            false => fault,
        })?;
        Ok(Played { episode, start, actions, results, score })
    })
}

fn no_episode() -> Error {
    Error::new("there is no such episode")
}
