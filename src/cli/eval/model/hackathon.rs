//! The log lines that OpenEnv's hackathon asks for. A rollout's lines are printed together, so they never interleave.

use std::io::{self, Write};

use crate::backend::Entry;
use crate::json::{Options, plain_text};
use crate::llm::{RolloutResult, one_line};

pub fn print(result: &RolloutResult, output: &mut impl Write) -> io::Result<()> {
    let (env, turns) = (result.record.env, &result.conversation.turns);
    print_start(env, &result.record.options, &result.settings.model, output)?;
    for (step, exchange) in (1..).zip(result.conversation.exchanges()) {
        let turn = exchange.turn;
        let action = turn.action.as_ref().map_or("none".into(), |action| one_line(&env.short_name(action)));
        let complaint = exchange.answers.first().and_then(|answer| answer.content.lines().next());
        let error = turn.mistake.and(complaint).map_or("null".into(), one_line);
        let is_done = step == turns.len() && result.error.is_none();
        writeln!(output, "[STEP] step={step} action={action} reward={:.2} done={is_done} error={error}", turn.reward)?;
    }
    let rewards: Vec<f64> = turns.iter().map(|turn| turn.reward).collect();
    print_end(result.metric("solved") == Some(1.0), result.metric("reward").unwrap_or(0.0), &rewards, output)
}

/// Prints the lines of a run that failed before its first request.
pub fn print_failed_start(env: &Entry, options: &Options, model: &str, output: &mut impl Write) -> io::Result<()> {
    print_start(env, options, model, output)?;
    print_end(false, 0.0, &[], output)
}

/// The task is the value of the `task` option, or else the environment's id.
fn print_start(env: &Entry, options: &Options, model: &str, output: &mut impl Write) -> io::Result<()> {
    let task = options
        .get("task")
        .map(|task| &**task)
        .or_else(|| env.option("task")?.default())
        .map_or(env.id().into(), plain_text);
    writeln!(output, "[START] task={} env={} model={}", one_line(&task), env.id(), one_line(model))
}

fn print_end(is_success: bool, score: f64, rewards: &[f64], output: &mut impl Write) -> io::Result<()> {
    let each: Vec<String> = rewards.iter().map(|reward| format!("{reward:.2}")).collect();
    writeln!(output, "[END] success={is_success} steps={} score={score:.3} rewards={}", each.len(), each.join(","))?;
    output.flush()
}
