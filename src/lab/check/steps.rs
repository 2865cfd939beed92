//! The faults that a single step shows: its count, its reward, an error, and an observation that does not fit.

use std::collections::HashMap;

use serde_json::Value;

use super::explore::Explorer;
use super::probe::{Probe, Stop, first_showing};
use super::trace::{Shown, Trace};
use super::{Check, Finding, Report, Verdict};
use crate::backend::remote::Client;
use crate::engine::counted;
use crate::engine::json::{StepResult, inlined, listed_actions, misfit, reward_of, shown};

const FEWEST_CALLS: usize = 8;

/// Parts of the messages of errors that Python raises by itself, which no author meant as a refusal.
const ACCIDENTS: [&str; 12] = [
    "out of range",
    "out of bounds for",
    "NoneType",
    "by zero",
    "has no attribute",
    "not subscriptable",
    "unsupported operand",
    "invalid literal",
    "not in list",
    "not iterable",
    "values to unpack",
    "is not defined",
];

/// Parts of the messages with which an author refuses a move on purpose.
const REFUSALS: [&str; 7] = ["illegal", "not legal", "not a legal", "not allowed", "already", "taken", "occupied"];

/// How to find the fault in a trace, or why it cannot be looked for.
type Detector<'a> = Result<Box<dyn Fn(&Trace) -> Option<Shown> + 'a>, String>;

pub async fn judge(
    probe: &Probe<'_>,
    client: &mut Client,
    explorer: &Explorer,
    report: &mut Report,
) -> Result<(), Stop> {
    judge_reset(probe, explorer, report);
    for (check, detector) in detectors(probe, &explorer.traces) {
        probe.allot(0.05);
        match detector {
            Ok(shows) => {
                let verdict = match probe.shortest(client, &explorer.traces, &*shows).await {
                    Ok(Verdict::Passed) if check == Check::Crash && !explorer.has_tried_edges => Err(Stop::Spent),
                    verdict => verdict,
                };
                report.give(
                    check,
                    verdict.map(|verdict| verdict.doubted(|finding| doubt(finding).filter(|_| check == Check::Crash))),
                )?;
            }
            Err(reason) => report.set(check, Verdict::Skipped(reason)),
        }
    }
    Ok(())
}

/// Reports what was seen before the server was lost.
pub fn judge_unshrunk(probe: &Probe<'_>, explorer: &Explorer, report: &mut Report) {
    for (check, detector) in detectors(probe, &explorer.traces) {
        if let Some((trace, account)) = detector.ok().and_then(|shows| first_showing(&explorer.traces, &*shows)) {
            report.set(check, Verdict::failed(account, probe.record(&trace), None));
        }
    }
}

fn judge_reset(probe: &Probe<'_>, explorer: &Explorer, report: &mut Report) {
    let Some((seed, refusal)) = &explorer.failed_reset else { return };
    let reset = StepResult::of_failed_reset(&refusal.message);
    let record = probe.record(&Trace::new(*seed, probe.options_for(*seed), reset, false));
    let account = format!("The reset with seed {seed} raised an error: {}.", refusal.message.trim_end_matches('.'));
    report.set(Check::Crash, Verdict::failed(account, record, None));
}

fn detectors<'a>(probe: &'a Probe<'_>, traces: &[Trace]) -> [(Check, Detector<'a>); 4] {
    let any_step = |test: fn(&Value) -> bool| traces.iter().flat_map(Trace::steps).any(|(_, result)| test(result));
    let unless = |is_possible: bool, reason: &str| if is_possible { Ok(()) } else { Err(reason.to_owned()) };
    let has_steps =
        unless(traces.iter().any(|trace| !trace.turns.is_empty()), "The server refused every action that was tried.");
    let has_count = unless(
        any_step(|result| result["state"].get("step_count").is_some()),
        "The server gave no state with a step_count.",
    );
    let has_rewards = unless(any_step(|result| reward_of(result).is_some()), "No step's reward was a number.");
    // A refusal that was meant must not hide an accident in a longer episode.
    let counts_refusals = traces.iter().all(|trace| crash(trace, probe.action_schema(), false, &[]).is_none());
    let broken_tools = broken_tools(traces);
    let published = probe.server.published.as_ref().map_err(|error| format!("The schema could not be read: {error}."));
    [
        (Check::StepCount, has_count.map(|()| Box::new(wrong_count) as _)),
        (Check::Reward, has_rewards.map(|()| Box::new(missing_reward) as _)),
        (
            Check::Crash,
            has_steps.map(|()| {
                Box::new(move |trace: &Trace| crash(trace, probe.action_schema(), counts_refusals, &broken_tools)) as _
            }),
        ),
        (
            Check::Schema,
            published.map(|all| {
                let schemas = [
                    all.get("reset_observation").filter(|own| own.is_object()).unwrap_or(&all["observation"]),
                    &all["observation"],
                ]
                .map(inlined);
                Box::new(move |trace: &Trace| unfitting(trace, &schemas)) as _
            }),
        ),
    ]
}

/// A step that raised an error may or may not have been counted. So may an opponent's moves, as in OpenSpiel.
fn wrong_count(trace: &Trace) -> Option<Shown> {
    trace.moments().enumerate().find_map(|(steps, (turns, result))| {
        let count = result["state"].get("step_count")?;
        let has_opponent = result["state"].get("opponent_policy").is_some();
        let most = if has_opponent { usize::MAX } else { turns };
        let is_right = count.as_u64().is_some_and(|count| (steps..=most).contains(&(count as usize)));
        let when = if steps == 0 { "a reset".into() } else { counted(steps, "step") };
        (!is_right).then(|| (turns, format!("After {when}, the state's step_count was {}.", shown(count))))
    })
}

fn missing_reward(trace: &Trace) -> Option<Shown> {
    let (count, result) = trace.moments().skip(1).find(|(_, result)| reward_of(result).is_none())?;
    let meaning = if result["reward"].is_null() { ", which is how None, NaN and infinity arrive" } else { "" };
    let (action, reward) = (shown(&trace.turns[count - 1].action), shown(&result["reward"]));
    Some((count, format!("The reward for {action} was {reward}{meaning}. Other steps gave numbers.")))
}

fn is_refusal(message: &str) -> bool {
    REFUSALS.iter().any(|part| message.to_lowercase().contains(part))
}

fn doubt(finding: &Finding) -> Option<&'static str> {
    let last = finding.record.kept_results()?.last()?;
    if let Some(message) = last["observation"]["error"]["message"].as_str().filter(|_| last["error"].is_null()) {
        let doubt = "It did so at every call. If the generated arguments were to blame, narrow their schema.";
        return (!ACCIDENTS.iter().any(|part| message.contains(part))).then_some(doubt);
    }
    let message = last["error"].as_str()?;
    is_refusal(message)
        .then_some("If you refuse illegal moves on purpose, list the legal ones in the observation, as legal_actions.")
}

/// The tools that raised an error at each of many calls.
fn broken_tools(traces: &[Trace]) -> Vec<Value> {
    let mut calls: HashMap<&Value, (usize, bool)> = HashMap::new();
    for (action, result) in traces.iter().flat_map(Trace::steps) {
        let (count, has_worked) = calls.entry(&action["tool_name"]).or_default();
        *count += 1;
        *has_worked |= result["observation"]["error"]["error_type"] != "execution_error";
    }
    calls
        .into_iter()
        .filter(|(_, (count, has_worked))| *count >= FEWEST_CALLS && !has_worked)
        .map(|(name, _)| name.clone())
        .collect()
}

/// Where the observation lists the legal actions, refusing another with an error of one's own is no fault.
fn crash(trace: &Trace, schema: &Value, counts_refusals: bool, broken_tools: &[Value]) -> Option<Shown> {
    let mut before = &trace.reset;
    for (count, turn) in (1..).zip(&trace.turns) {
        let message = match &turn.result {
            Ok(result) => {
                before = result;
                // A tool that raises an error is answered with an ordinary result.
                let error = &result["observation"]["error"];
                let Some(message) = error["message"].as_str().filter(|_| error["error_type"] == "execution_error")
                else {
                    continue;
                };
                if !ACCIDENTS.iter().any(|part| message.contains(part))
                    && !broken_tools.contains(&turn.action["tool_name"])
                {
                    continue;
                }
                let (action, message) = (shown(&turn.action), message.trim_end_matches('.'));
                return Some((
                    count,
                    format!("The call {action} fits the schema, and its tool raised an error: {message}."),
                ));
            }
            Err(refusal) => refusal.message.trim_end_matches('.'),
        };
        let legal = listed_actions(schema, &before["observation"]);
        let is_part =
            |listed: &Value| listed.as_object().into_iter().flatten().all(|(name, value)| turn.action[name] == *value);
        // The message of a KeyError is the key alone.
        let is_accident = ACCIDENTS.iter().any(|part| message.contains(part)) || !message.contains(' ');
        if (legal.is_empty() && (counts_refusals || !is_refusal(message))) || legal.iter().any(is_part) || is_accident {
            return Some((
                count,
                format!("The action {} fits the schema, and raised an error: {message}.", shown(&turn.action)),
            ));
        }
    }
    None
}

/// `schemas` are those of a reset's observation and of a step's. They list `reward` and `done` too.
fn unfitting(trace: &Trace, schemas: &[Value; 2]) -> Option<Shown> {
    trace.moments().find_map(|(count, result)| {
        let (schema, mut observation) = (&schemas[count.min(1)], result.whole().into_owned()["observation"].take());
        for name in ["reward", "done"].into_iter().filter(|name| schema["properties"].get(name).is_some()) {
            // Nothing has been paid at a reset, however a server writes that.
            observation[name] = if count == 0 && result[name].is_null() { 0.into() } else { result[name].clone() };
        }
        let when = if count == 0 { "At the reset".into() } else { format!("At step {count}") };
        misfit(&observation, schema, "observation").map(|fault| (count, format!("{when}, {fault}.")))
    })
}
