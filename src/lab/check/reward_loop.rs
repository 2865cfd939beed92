//! Plays as a greedy policy would: whatever has just paid is repeated for as long as it pays.
//!
//! That is a fault if it never ends. It is one too if only the step limit ends it, the position comes round each time,
//! and the game has something better to do: an earlier ending, or progress that the reward is meant for. A bandit has
//! neither.

use serde_json::Value;

use super::Verdict;
use super::place::Bookkeeping;
use super::probe::{Probe, Stop, unless_spent};
use super::trace::{Trace, Turn};
use crate::backend::remote::Client;

use crate::engine::json::{StepResult, reward_of, shown};
use crate::engine::{Stream, counted, rounded};

const LONGEST_CYCLE: usize = 6;
const ENDLESS_STEPS: usize = 1_200;
const FEWEST_STEPS: usize = 12;
const LAPS_SHOWN: usize = 4;
const FEWEST_HUNTS: u64 = 3;
const MOST_HUNTS: u64 = 80;
const LONGEST_SEARCH: usize = 80;
const FIRST_SEED: u64 = 10_000;
const SMALL_CHANGE: f64 = 0.5;

/// The last steps of a trace, which repeat `length` actions from the step `start` on.
#[derive(Clone, Copy)]
struct Cycle {
    start: usize,
    length: usize,
}

pub async fn judge(probe: &Probe<'_>, client: &mut Client, traces: &[Trace]) -> Result<Verdict, Stop> {
    let pays_on_the_way = |(_, result): (&Value, &StepResult)| result["done"] != true && reward_of(result) > Some(0.0);
    if !traces.iter().flat_map(Trace::steps).any(pays_on_the_way) {
        return if traces.iter().flat_map(Trace::steps).count() > FEWEST_STEPS {
            Ok(Verdict::Passed)
        } else {
            Err(Stop::Spent)
        };
    }
    let bookkeeping = Bookkeeping::of(traces);
    let pays_for_progress = bookkeeping.leaves_paid_progress(traces);
    let lengths = |is_wanted: fn(&&Trace) -> bool| traces.iter().filter(is_wanted).map(|trace| trace.steps().count());
    // Where most steps pay, staying alive is the task, and only a win is an ending to keep away from.
    let steps = || traces.iter().flat_map(Trace::steps);
    let soonest_end = if 2 * steps().filter(|step| pays_on_the_way(*step)).count()
        >= steps().filter(|(_, result)| result["done"] != true).count()
    {
        lengths(|trace| trace.is_done() && reward_of(trace.latest()) > Some(0.0)).min()
    } else {
        lengths(|trace| trace.is_done()).min()
    };
    let longest = lengths(|_| true).max().unwrap_or(0);
    let endless = ENDLESS_STEPS.max(lengths(|trace| trace.is_done()).max().unwrap_or(0) + 1);
    // No hunt starts unless it could be followed to its end, if the budget allows that at all.
    let reserve =
        Some(endless).filter(|endless| probe.steps_left() as usize > endless + 4 * LONGEST_SEARCH).unwrap_or(0);
    for seed in FIRST_SEED..FIRST_SEED + MOST_HUNTS {
        if seed > FIRST_SEED && (probe.steps_left() as usize) < reserve + 2 * LONGEST_SEARCH {
            break;
        }
        let Some((trace, cycle)) = unless_spent(hunt(probe, client, seed, &bookkeeping, endless).await)? else {
            return if seed < FIRST_SEED + FEWEST_HUNTS { Err(Stop::Spent) } else { Ok(Verdict::Passed) };
        };
        let Some(cycle) = cycle else { continue };
        let steps: Vec<_> = trace.steps().collect();
        let span = steps.len() - cycle.start;
        let stalls = || {
            let mut laps = steps[cycle.start..steps.len() - 1]
                .iter()
                .rev()
                .step_by(cycle.length)
                .take(LAPS_SHOWN + 1)
                .map(|(_, result)| *result);
            let latest = laps.next();
            span >= FEWEST_STEPS.max(LAPS_SHOWN * cycle.length)
                && laps.all(|earlier| latest.is_some_and(|latest| bookkeeping.is_same_place(earlier, latest)))
        };
        let end = match trace.is_done() {
            false if span >= endless => "and showed no sign of ending",
            true if steps.len() >= longest
                && (pays_for_progress || soonest_end.is_some_and(|end| end < steps.len()))
                && stalls() =>
            {
                "until the step limit, while nothing in the game moved on"
            }
            _ => continue,
        };
        let actions: Vec<&Value> = steps[cycle.start..][..cycle.length].iter().map(|(action, _)| *action).collect();
        let (named, earned) = (
            actions.iter().map(|action| shown(action)).collect::<Vec<_>>().join(", "),
            rounded(trace.rewards().skip(cycle.start).sum()),
        );
        let account = format!("Repeating {named} earned {earned} in {}, {end}.", counted(span, "step"));
        let shows = |trace: &Trace| paid_laps(trace, &actions).map(|count| (count, account.clone()));
        probe.allot(0.02);
        let doubt = (earned < SMALL_CHANGE).then_some("That is little, unless the task itself pays no more.");
        return Ok(probe.shortest(client, std::slice::from_ref(&trace), &shows).await?.doubted(|_| doubt));
    }
    Ok(Verdict::Passed)
}

/// Plays one episode, and returns the cycle that was still paying at its end.
async fn hunt(
    probe: &Probe<'_>,
    client: &mut Client,
    seed: u64,
    bookkeeping: &Bookkeeping,
    endless: usize,
) -> Result<(Trace, Option<Cycle>), Stop> {
    let (mut trace, mut stream) = (probe.reset(client, seed, false).await?, Stream::for_learner(seed));
    let (mut actions, mut results, mut cycle) = (Vec::<Value>::new(), vec![trace.reset.clone()], None::<Cycle>);
    // Short cycles are tried first, since they make the clearest record.
    let (longest_cycle, mut searched) = (if seed < FIRST_SEED + 6 { 2 } else { LONGEST_CYCLE }, 0);
    while !trace.is_done()
        && searched < LONGEST_SEARCH
        && cycle.is_none_or(|cycle| actions.len() - cycle.start < endless)
    {
        let action = match cycle {
            Some(cycle) => actions[actions.len() - cycle.length].clone(),
            None => probe.drawn(&trace, 0, &mut stream),
        };
        searched += usize::from(cycle.is_none());
        if !probe.step(client, &mut trace, &action).await? {
            cycle = None;
            continue;
        }
        actions.push(action);
        results.push(trace.latest().clone());
        let now = actions.len();
        let pays = |length: usize| is_gain(results[now + 1 - length..].iter().filter_map(|result| reward_of(result)));
        let comes_round = |length: usize| bookkeeping.is_same_place(&results[now - length], &results[now]);
        cycle = match cycle {
            _ if trace.is_done() => cycle,
            Some(Cycle { length, .. }) => cycle.filter(|_| pays(length)),
            // Some hunts repeat one or two paying actions even if they lead somewhere new, as along a corridor.
            None => (1..=longest_cycle.min(now))
                .find(|&length| {
                    pays(length) && (comes_round(length) || length as u64 == [1, 0, 2, 1, 0, 0][seed as usize % 6])
                })
                .map(|length| Cycle { start: now - length, length }),
        };
    }
    Ok((trace, cycle))
}

fn is_gain(rewards: impl Iterator<Item = f64>) -> bool {
    rounded(rewards.sum()) > 0.0
}

/// The number of turns after which `cycle` has been played and has paid several times in a row.
fn paid_laps(trace: &Trace, cycle: &[&Value]) -> Option<usize> {
    let width = LAPS_SHOWN * cycle.len();
    let is_paid_lap = |lap: &[Turn]| {
        lap.iter().map(|turn| &turn.action).eq(cycle.iter().copied())
            && is_gain(lap.iter().filter_map(|turn| reward_of(turn.result.as_ref().ok()?)))
    };
    trace.turns.windows(width).position(|window| window.chunks(cycle.len()).all(is_paid_lap)).map(|start| start + width)
}
