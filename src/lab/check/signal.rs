//! Whether there is anything to learn: an action that changes the reward within one task, and tasks that are kept apart.

use std::collections::HashMap;

use serde_json::Value;

use super::Verdict;
use super::exploit::asks_in_words;
use super::probe::{Probe, Stop, unless_spent};
use super::trace::Trace;
use crate::backend::remote::{Client, is_task_name, task_of};
use crate::engine::json::{members, offered_actions, shown};
use crate::engine::{Stream, counted};

const FEWEST_PAIRS: usize = 8;
const MOST_PAIRS: usize = 400;
const MOST_STEPS: usize = 240;
const MOST_REFUSALS: usize = 40;

/// Plays the tasks of `traces` again with other actions. Those with the most unusual returns come first.
pub async fn judge(
    probe: &Probe<'_>,
    client: &mut Client,
    traces: &[Trace],
    has_reference: bool,
) -> Result<Verdict, Stop> {
    let mut played: Vec<&Trace> = traces.iter().filter(|trace| trace.steps().next().is_some()).collect();
    let count_of = |total: f64| traces.iter().filter(|trace| trace.total_reward() == total).count();
    played.sort_by_cached_key(|trace| count_of(trace.total_reward()));
    let most_steps = (probe.steps_in_reach() / (FEWEST_PAIRS + 2)).clamp(FEWEST_PAIRS, MOST_STEPS);
    let (mut tries, mut pairs, mut tried) = (0, 0, Vec::new());
    for (round, first) in played.iter().cycle().take(MOST_PAIRS).enumerate() {
        let Some(again) = unless_spent(otherwise(probe, client, first, round as u64, most_steps).await)? else { break };
        if first.earned_otherwise_than(&again) {
            return Ok(Verdict::Passed);
        }
        (tries, pairs) = (tries + 1, pairs + usize::from(first.began_like(&again)));
        tried.extend(again.steps().next().map(|(action, _)| action.clone()).filter(|action| !tried.contains(action)));
    }
    let Some(example) =
        played.iter().min_by_key(|trace| (!trace.is_done(), trace.turns.len())).filter(|_| tries >= FEWEST_PAIRS)
    else {
        return Err(Stop::Spent);
    };
    let varies = played.iter().any(|trace| trace.is_paid_unlike(example));
    if varies && pairs < FEWEST_PAIRS {
        return Ok(Verdict::skipped(
            "The return varies, but no task could be played twice, since a seed does not repeat it.",
        ));
    }
    if !varies && !has_reference && example.is_done() && asks_in_words(probe, traces) {
        return Ok(Verdict::Skipped(format!(
            "Every generated answer earned {}, as wrong ones should. A reference would show whether a right one earns more.",
            example.total_reward()
        )));
    }
    let account = if varies {
        format!(
            "The return differs from task to task, but other actions never changed it, in {}.",
            counted(pairs, "replay")
        )
    } else if played.iter().all(|trace| trace.is_done()) {
        format!("The return was {} in each of {}.", example.total_reward(), counted(played.len() + tries, "episode"))
    } else {
        format!(
            "The rewards were the same in each of {}, whatever the actions.",
            counted(played.len() + tries, "episode")
        )
    };
    let all = offered_actions(probe.action_schema(), &example.reset["observation"]);
    let is_one_step = played.iter().all(|trace| trace.is_done() && trace.steps().count() == 1);
    let has_tried_all = is_one_step && all.len() > 1 && tried.len() == all.len() && pairs >= FEWEST_PAIRS * all.len();
    let doubt = "The actions were generated, and a better player might earn more.";
    Ok(Verdict::failed(account, probe.record(example), None).doubted(|_| (!has_tried_all).then_some(doubt)))
}

async fn otherwise(
    probe: &Probe<'_>,
    client: &mut Client,
    first: &Trace,
    round: u64,
    most_steps: usize,
) -> Result<Trace, Stop> {
    let mut trace = probe.reset_with(client, first.seed, first.options.clone(), false).await?;
    let (mut stream, mut refusals) = (Stream::for_policy(round, 0), 0);
    while !trace.is_done()
        && trace.turns.len() < most_steps
        && trace.refused.len() < MOST_REFUSALS
        && !client.is_closed()
    {
        let action = probe.drawn(&trace, refusals, &mut stream);
        refusals = if probe.step(client, &mut trace, &action).await? { 0 } else { refusals + 1 };
    }
    Ok(trace)
}

/// Resets each split's tasks in turn, and looks for a first observation that two splits have.
pub async fn judge_splits(probe: &Probe<'_>, client: &mut Client) -> Result<Verdict, Stop> {
    let tasks: Vec<_> = probe.tasks.iter().filter_map(|task| Some((task.split.as_deref()?, task))).collect();
    if tasks.iter().all(|(split, _)| *split == tasks[0].0) {
        return Ok(Verdict::skipped("There are no two splits to compare."));
    }
    let (mut seen, mut shared, mut resets) = (HashMap::<u64, (&str, Trace)>::new(), HashMap::new(), 0);
    let rounds = tasks
        .iter()
        .map(|(_, task)| task.size.unwrap_or(if task.options.iter().count() > 1 { 1 } else { 200 }))
        .max()
        .unwrap_or(0);
    let mut is_whole = true;
    'all: for round in 0..rounds {
        for (split, task) in tasks.iter().filter(|(_, task)| task.size.is_none_or(|size| round < size)) {
            let options = probe.options.with(task.options_for(round));
            let Some(trace) = unless_spent(probe.reset_with(client, round, options, false).await)? else {
                is_whole = false;
                break 'all;
            };
            let mut shown = members(trace.reset["observation"].clone());
            shown.retain(|name, _| !is_task_name(name) && !["id", "index", "metadata"].contains(&name.as_str()));
            let key = task_of(&Value::from(shown));
            resets += 1;
            match seen.get(&key) {
                Some((other, _)) if other != split => drop(shared.entry(key).or_insert((resets, *split, trace))),
                Some(_) => {}
                None => drop(seen.insert(key, (split, trace))),
            }
        }
    }
    let Some((key, (_, split, trace))) = shared.iter().min_by_key(|(_, (order, ..))| *order).filter(|_| seen.len() > 1)
    else {
        return Ok(match seen.len() {
            0 => Verdict::spent(),
            1 => Verdict::skipped("Every task begins with the same observation, so they cannot be told apart."),
            _ if is_whole => Verdict::Passed,
            _ => Verdict::Skipped(format!(
                "None of the first {} was in two splits. A larger budget goes on.",
                counted(resets, "task")
            )),
        });
    };
    let (other_split, other) = &seen[key];
    let account = format!(
        "{} of the {} that were reset began alike in two splits. One is in {other_split} and in {split}: {}.",
        shared.len(),
        counted(seen.len(), "distinct task"),
        shown(&trace.reset["observation"]),
    );
    Ok(Verdict::failed(account, probe.record(trace), Some(probe.record(other))))
}
