//! Plays two sessions in turns, and looks for an effect of one on the other.

use super::Verdict;
use super::probe::{Probe, Stop, unless_spent};
use super::trace::Trace;
use crate::backend::remote::{Client, RefusalKind, differing_part};

const PAIRS: usize = 5;
const LONGEST_EPISODE: usize = 20;

/// `is_repeatable` is whether a seed gives the same results in every new session.
pub async fn judge(
    probe: &Probe<'_>,
    client: &mut Client,
    traces: &[Trace],
    is_repeatable: bool,
) -> Result<Verdict, Stop> {
    probe.renew(client).await?;
    let mut second = match Client::reopen(&*probe.server.network).await {
        Ok(second) => second,
        Err(refusal) if refusal.kind == RefusalKind::Full => {
            return Ok(Verdict::skipped("The server has no room for a second session."));
        }
        Err(refusal) => {
            return Ok(Verdict::Skipped(format!("A second session could not be opened: {}.", refusal.message)));
        }
    };
    // Long episodes show the most.
    let mut episodes: Vec<Trace> = traces.iter().take(8 * PAIRS).map(|trace| trace.until(LONGEST_EPISODE)).collect();
    episodes.sort_by_key(|trace| std::cmp::Reverse(trace.turns.len()));
    episodes.truncate(PAIRS + 1);
    let verdict = compare(probe, [client, &mut second], &episodes, is_repeatable).await;
    second.close().await;
    verdict
}

async fn compare(
    probe: &Probe<'_>,
    [first, second]: [&mut Client; 2],
    episodes: &[Trace],
    is_repeatable: bool,
) -> Result<Verdict, Stop> {
    let failed =
        |account, [own, other]: [&Trace; 2]| Ok(Verdict::failed(account, probe.record(own), Some(probe.record(other))));
    for (round, pair) in episodes.windows(2).enumerate() {
        let waiting = probe.replay(first, &pair[0].until(round), false).await?;
        let (earlier, before) = (probe.state(first).await?, probe.state(first).await?);
        let other = probe.replay(second, &pair[1].until(2 * round + 1), false).await?;
        if let (Some(earlier), Some(before), Some(after)) = (earlier, before, probe.state(first).await?)
            && differing_part(&earlier, &before, "state").is_none()
            && let Some(part) = differing_part(&before, &after, "state")
        {
            return failed(
                format!("One session waited while another played, and it changed: {part}."),
                [&waiting, &other],
            );
        }
    }
    if !is_repeatable {
        return Ok(match lasting_effect(probe, [first, second], episodes).await? {
            Some((part, own, other)) => {
                return failed(
                    format!("A session reset to the same start every time, until another session played: {part}."),
                    [&own, &other],
                );
            }
            None => Verdict::skipped(
                "One session left another's state alone. Their results cannot be compared, since a seed does not repeat them.",
            ),
        });
    }
    let mut compared = 0;
    for pair in episodes.windows(2) {
        match unless_spent(effect_of_turns(probe, [first, second], [&pair[0], &pair[1]]).await)? {
            Some(Verdict::Passed) => compared += 1,
            Some(failed) => return Ok(failed),
            None => break,
        }
    }
    if compared == 0 { Err(Stop::Spent) } else { Ok(Verdict::Passed) }
}

async fn effect_of_turns(
    probe: &Probe<'_>,
    [first, second]: [&mut Client; 2],
    [own, other]: [&Trace; 2],
) -> Result<Verdict, Stop> {
    let alone = probe.replay_afresh(first, own).await?;
    let [own, other] = in_turns(probe, [first, second], [&alone, other]).await?;
    if let Some((count, part)) = alone.departure(&own)
        && alone.departure(&probe.replay_afresh(first, &alone.until(count)).await?).is_none()
    {
        let account = format!("Seed {} was played alone, and then in turns with a second session: {part}.", alone.seed);
        return Ok(Verdict::failed(account, probe.record(&own.until(count)), Some(probe.record(&other.until(count)))));
    }
    Ok(Verdict::Passed)
}

async fn in_turns(
    probe: &Probe<'_>,
    [first, second]: [&mut Client; 2],
    [own, other]: [&Trace; 2],
) -> Result<[Trace; 2], Stop> {
    probe.renew(first).await?;
    let mut played = [probe.reset(first, own.seed, false).await?, probe.reset(second, other.seed, false).await?];
    for (position, turn) in own.turns.iter().enumerate() {
        if let Some(turn) = other.turns.get(position).filter(|_| !played[1].is_done()) {
            probe.step(second, &mut played[1], &turn.action).await?;
        }
        probe.step(first, &mut played[0], &turn.action).await?;
    }
    Ok(played)
}

/// Something shared that no reset clears makes every replay differ. It shows as a start that only play elsewhere moves.
async fn lasting_effect(
    probe: &Probe<'_>,
    [first, second]: [&mut Client; 2],
    episodes: &[Trace],
) -> Result<Option<(String, Trace, Trace)>, Stop> {
    let mut found = None;
    for episode in episodes.iter().cycle().take(2 * PAIRS) {
        let (earlier, before) = (probe.reset(first, 0, false).await?, probe.reset(first, 0, false).await?);
        let other = probe.replay(second, &episode.until(PAIRS), false).await?;
        let after = probe.reset(first, 0, false).await?;
        let Some((_, part)) = before.departure(&after).filter(|_| earlier.departure(&before).is_none()) else {
            return Ok(None);
        };
        found = Some((part, after, other));
    }
    Ok(found)
}
