//! Plays episodes again. If one differs even between new sessions, the seed is at fault. If it differs only after
//! another episode, and does so every time, the reset is.

use super::Verdict;
use super::probe::{Probe, Stop, shrink, unless_spent};
use super::trace::Trace;
use crate::backend::remote::Client;
use crate::engine::counted;

const IN_NEW_SESSIONS: usize = 6;
const FEWEST_REPLAYS: usize = 5;
const IN_ONE_SESSION: usize = 80;
const LONGEST_REPLAY: usize = 60;
/// With these many runs, a coin that ignores the seed is blamed on the reset less than once in a thousand checks.
const STEADY_RUNS: usize = 12;
const CONFIRMATIONS: usize = 4;
const LONGEST_HISTORY: usize = 4;

/// Two runs of one episode that differ, cut off where they do, and the episodes that each came after.
struct Mismatch {
    runs: [Trace; 2],
    histories: [Vec<Trace>; 2],
}

/// Returns the verdicts on `seed` and on `reset`.
pub async fn judge(probe: &Probe<'_>, client: &mut Client, traces: &[Trace]) -> Result<[Verdict; 2], Stop> {
    let mut compared = 0;
    let mut mismatch = unless_spent(find_mismatch(probe, client, traces, &mut compared).await)?.flatten();
    if mismatch.is_none() {
        probe.allot(0.08);
        mismatch = unless_spent(find_mismatch_at_zero(probe, client, traces).await)?.flatten();
    }
    let Some(mismatch) = mismatch else {
        return // One or two replays may match by luck.
Ok([FEWEST_REPLAYS, IN_NEW_SESSIONS.min(traces.len()) + 1]
            .map(|least| if compared >= least { Verdict::Passed } else { Verdict::spent() }));
    };
    probe.allot(0.2);
    let explained = unless_spent(explain(probe, client, &mismatch).await)?.flatten();
    Ok(explained.unwrap_or_else(|| unrepeatable(probe, &mismatch.runs[0], &mismatch.runs[1])))
}

async fn find_mismatch(
    probe: &Probe<'_>,
    client: &mut Client,
    traces: &[Trace],
    compared: &mut usize,
) -> Result<Option<Mismatch>, Stop> {
    // The first episode was played after no other, so it is always among those that are now played after one.
    let in_new =
        (0..traces.len()).cycle().skip(1).take(IN_NEW_SESSIONS.min(traces.len())).map(|position| (position, true));
    let spread = (1..traces.len()).rev().step_by(traces.len() / IN_ONE_SESSION * 2 + 1);
    let mut history: Vec<Trace> = Vec::new();
    for (position, is_afresh) in in_new.chain([0].into_iter().chain(spread).map(|position| (position, false))) {
        let first = traces[position].until(LONGEST_REPLAY);
        if is_afresh {
            probe.renew(client).await?;
            history.clear();
        }
        let again = probe.replay(client, &first, false).await?;
        *compared += 1;
        if let Some((count, _)) = first.departure(&again) {
            return Ok(Some(Mismatch {
                runs: [first.until(count), again.until(count)],
                histories: [traces[..position].to_vec(), history],
            }));
        }
        history.push(again);
    }
    Ok(None)
}

/// `if seed:` takes 0 for no seed. No other seed shows that, and one replay may match by luck, so 0 gets many.
async fn find_mismatch_at_zero(
    probe: &Probe<'_>,
    client: &mut Client,
    traces: &[Trace],
) -> Result<Option<Mismatch>, Stop> {
    let Some(first) = traces.first().map(|trace| trace.until(LONGEST_REPLAY)) else { return Ok(None) };
    for _ in 0..STEADY_RUNS {
        let again = probe.replay_afresh(client, &first).await?;
        if let Some((count, _)) = first.departure(&again) {
            return Ok(Some(Mismatch { runs: [first.until(count), again.until(count)], histories: [vec![], vec![]] }));
        }
    }
    Ok(None)
}

/// `None` if the difference cannot be brought about again.
async fn explain(
    probe: &Probe<'_>,
    client: &mut Client,
    Mismatch { runs, histories }: &Mismatch,
) -> Result<Option<[Verdict; 2]>, Stop> {
    let usual = probe.replay_afresh(client, &runs[0]).await?;
    for _ in 1..STEADY_RUNS {
        let again = probe.replay_afresh(client, &usual).await?;
        if usual.departure(&again).is_some() {
            return Ok(Some(unrepeatable(probe, &usual, &again)));
        }
    }
    for mut history in suspects(&usual, histories) {
        let Some(after) = steady_effect(probe, client, &history, &usual).await? else { continue };
        let [usual, after] = shortened(probe, client, &mut history, [usual.clone(), after]).await?;
        probe.allot(0.05);
        let Some(((count, part), earlier)) = usual.departure(&after).zip(history.last()) else { continue };
        let account = format!(
            "Seed {} was played in a new session, and then after {} in the same session: {part}.",
            usual.seed,
            counted(history.len(), "other episode"),
        );
        let reset = Verdict::failed(account, probe.record(&after.until(count)), Some(probe.record(earlier)));
        // A generator that is seeded once, in the constructor, fails both checks.
        let ignores_seed =
            earlier.turns.is_empty() && unless_spent(heeds_seed(probe, client, &usual).await)? == Some(false);
        let [seed, _] =
            if ignores_seed { unrepeatable(probe, &usual, &after) } else { [Verdict::Passed, Verdict::Passed] };
        return Ok(Some([seed, reset]));
    }
    Ok(None)
}

/// What may have caused the difference, from the shortest to the longest.
fn suspects(usual: &Trace, histories: &[Vec<Trace>; 2]) -> Vec<Vec<Trace>> {
    let latest =
        |count: usize| histories.iter().map(move |history| history[history.len().saturating_sub(count)..].to_vec());
    let first_steps = latest(1).map(|history| history.iter().map(|trace| trace.until(1)).collect());
    let only_resets = histories.iter().map(|history| history.iter().map(|trace| trace.until(0)).collect());
    let all = [vec![usual.until(0)]]
        .into_iter()
        .chain(first_steps)
        .chain(latest(1))
        .chain(latest(LONGEST_HISTORY))
        .chain(only_resets);
    all.filter(|history| !history.is_empty()).collect()
}

/// The episode as it goes after `history`, if that differs from `usual` and does so in the same way every time.
async fn steady_effect(
    probe: &Probe<'_>,
    client: &mut Client,
    history: &[Trace],
    usual: &Trace,
) -> Result<Option<Trace>, Stop> {
    let mut seen: Option<Trace> = None;
    for _ in 0..CONFIRMATIONS {
        let after = play_after(probe, client, history, usual).await?;
        if usual.departure(&after).is_none() || seen.as_ref().is_some_and(|seen| seen.departure(&after).is_some()) {
            return Ok(None);
        }
        seen = Some(after);
    }
    Ok(seen)
}

async fn play_after(probe: &Probe<'_>, client: &mut Client, history: &[Trace], episode: &Trace) -> Result<Trace, Stop> {
    probe.renew(client).await?;
    for earlier in history {
        probe.replay(client, earlier, false).await?;
    }
    probe.replay(client, episode, false).await
}

/// Drops what the fault does not need: whole episodes of `history`, then actions of its last one and of the episode.
async fn shortened(
    probe: &Probe<'_>,
    client: &mut Client,
    history: &mut Vec<Trace>,
    [mut usual, mut after]: [Trace; 2],
) -> Result<[Trace; 2], Stop> {
    probe.allot(0.15);
    let suspects = if (2..=LONGEST_HISTORY).contains(&history.len()) { history.clone() } else { Vec::new() };
    for only in suspects.into_iter().map(|suspect| [suspect]) {
        if let Some(again) = unless_spent(play_after(probe, client, &only, &usual).await)?
            .filter(|again| usual.departure(again).is_some())
        {
            (*history, after) = (only.into(), again);
            break;
        }
    }
    let [earlier] = history.as_mut_slice() else { return Ok([usual, after]) };
    shrink(earlier, async |shorter| {
        probe.renew(client).await?;
        let played = probe.replay(client, &shorter, false).await?;
        let again = probe.replay(client, &usual, false).await?;
        if usual.departure(&again).is_none() || played.until_end().turns.len() < played.turns.len() {
            return Ok(None);
        }
        after = again;
        Ok(Some(played))
    })
    .await?;
    probe.allot(0.1);
    shrink(&mut usual, async |shorter| {
        let alone = probe.replay_afresh(client, &shorter).await?.until_end();
        let again = play_after(probe, client, history, &alone).await?;
        let Some((count, _)) = alone.departure(&again) else { return Ok(None) };
        after = again;
        Ok(Some(alone.until(count)))
    })
    .await?;
    Ok([usual, after])
}

async fn heeds_seed(probe: &Probe<'_>, client: &mut Client, usual: &Trace) -> Result<bool, Stop> {
    for seed in (1..=STEADY_RUNS as u64).map(|offset| usual.seed + offset) {
        if usual.departure(&probe.replay_afresh(client, &Trace { seed, ..usual.clone() }).await?).is_some() {
            return Ok(true);
        }
    }
    Ok(false)
}

fn unrepeatable(probe: &Probe<'_>, one: &Trace, other: &Trace) -> [Verdict; 2] {
    let (count, part) = one.departure(other).unwrap_or_default();
    let account = format!("Seed {} was played twice, with the same actions: {part}.", one.seed);
    [
        Verdict::failed(account, probe.record(&one.until(count)), Some(probe.record(&other.until(count)))),
        Verdict::skipped("Episodes differ even with one seed, so the effect of an earlier one cannot be told apart."),
    ]
}
