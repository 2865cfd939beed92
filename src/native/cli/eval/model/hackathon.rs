//! The log lines that OpenEnv's hackathon asks for. A rollout's lines are printed together, so they never interleave.

use std::io::{self, Write};

use crate::backend::remote::is_task_name;
use crate::engine::json::{Options, plain_text};
use crate::envs::registry::Handle;
use crate::lab::llm::RolloutResult;
use crate::lab::player::one_line;

#[derive(Clone, Copy)]
pub struct HackathonLog {
    /// Whether scores are kept strictly between 0 and 1, also once they are rounded for printing.
    pub clamps_score: bool,
}

impl HackathonLog {
    pub fn print(self, result: &RolloutResult, output: &mut impl Write) -> io::Result<()> {
        let (env, turns) = (&result.record.env, &result.conversation.turns);
        print_start(env, &result.record.options, &result.settings.model, output)?;
        for (step, exchange) in (1..).zip(result.conversation.exchanges()) {
            let turn = exchange.turn;
            let action = turn.action.as_ref().map_or("none".into(), |action| one_line(&env.short_name(action)));
            let complaint = exchange.answers.first().and_then(|answer| answer.content.lines().next());
            let error = turn.mistake.and(complaint).map_or("null".into(), one_line);
            let is_done = step == turns.len() && result.error.is_none();
            writeln!(
                output,
                "[STEP] step={step} action={action} reward={:.2} done={is_done} error={error}",
                turn.reward
            )?;
        }
        let rewards: Vec<f64> = turns.iter().map(|turn| turn.reward).collect();
        self.print_end(result.metric("solved") == Some(1.0), result.metric("reward").unwrap_or(0.0), &rewards, output)
    }

    /// Prints the lines of a run that failed before its first request.
    pub fn print_failed_start(
        self,
        env: &Handle,
        options: &Options,
        model: &str,
        output: &mut impl Write,
    ) -> io::Result<()> {
        print_start(env, options, model, output)?;
        self.print_end(false, 0.0, &[], output)
    }

    fn print_end(self, is_success: bool, score: f64, rewards: &[f64], output: &mut impl Write) -> io::Result<()> {
        let score = if self.clamps_score { score.clamp(0.001, 0.999) } else { score };
        let each: Vec<String> = rewards.iter().map(|reward| format!("{reward:.2}")).collect();
        writeln!(
            output,
            "[END] success={is_success} steps={} score={score:.3} rewards={}",
            each.len(),
            each.join(",")
        )?;
        output.flush()
    }
}

/// The task is the value of the option that picks it, or else the environment's id.
fn print_start(env: &Handle, options: &Options, model: &str, output: &mut impl Write) -> io::Result<()> {
    let task = options
        .iter()
        .find(|(name, _)| is_task_name(name) && *name != "split")
        .map(|(_, task)| &**task)
        .or_else(|| env.option("task")?.default())
        .map_or(env.id().into(), plain_text);
    writeln!(output, "[START] task={} env={} model={}", one_line(&task), env.id(), one_line(model))
}
