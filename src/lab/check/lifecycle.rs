//! Steps where there is no episode: before a reset, and after the end. Refusing them is right, and so is ignoring them.

use serde_json::{Value, json};

use super::Verdict;
use super::probe::{Probe, Stop};
use super::trace::Trace;
use crate::backend::remote::{Client, differing_part};
use crate::engine::Stream;
use crate::engine::json::random_action;
use crate::engine::json::{reward_of, shown};

const TRIES: usize = 6;
/// Wins and losses often end in different branches of the code, so some of each are tried.
const ENDINGS_OF_A_KIND: u32 = 3;

#[derive(Default)]
pub struct AfterEnd {
    /// How many endings have been tried whose last step cost, paid nothing, or paid.
    tried: [u32; 3],
    shortest: Option<(Trace, String)>,
}

pub async fn before_reset(probe: &Probe<'_>, client: &mut Client) -> Result<Option<(Trace, String)>, Stop> {
    let no_reset = json!({"observation": {}, "reward": null, "done": false, "error": "no reset was sent"});
    let trace = Trace::new(0, probe.options_for(0), no_reset.into(), false);
    let mut stream = Stream::for_learner(0);
    let actions = (0..TRIES).map(|_| random_action(probe.action_schema(), &Value::Null, &mut stream)).collect();
    first_effect(probe, client, trace, actions, "before any reset").await
}

impl AfterEnd {
    /// `client` must be at the end of `trace`.
    pub async fn try_on(
        &mut self,
        probe: &Probe<'_>,
        client: &mut Client,
        trace: &Trace,
        stream: &mut Stream,
    ) -> Result<(), Stop> {
        let reward = reward_of(trace.latest()).unwrap_or(0.0);
        let tried = &mut self.tried[usize::from(reward >= 0.0) + usize::from(reward > 0.0)];
        let is_wanted = self
            .shortest
            .as_ref()
            .map_or(*tried < ENDINGS_OF_A_KIND, |(found, _)| trace.turns.len() + 1 < found.turns.len());
        if !trace.is_done() || !is_wanted {
            return Ok(());
        }
        *tried += 1;
        let last = trace.steps().next_back().map(|(action, _)| action.clone());
        let others = (1..TRIES / 2).map(|_| random_action(probe.action_schema(), &trace.reset["observation"], stream));
        let found =
            first_effect(probe, client, trace.clone(), last.into_iter().chain(others).collect(), "after the end")
                .await?;
        self.shortest = found.or(self.shortest.take());
        Ok(())
    }
}

async fn first_effect(
    probe: &Probe<'_>,
    client: &mut Client,
    trace: Trace,
    actions: Vec<Value>,
    when: &str,
) -> Result<Option<(Trace, String)>, Stop> {
    let mut changed = None;
    let mut trace = Trace { has_states: false, ..trace };
    for action in actions {
        let (was_done, before) = (trace.is_done(), probe.state(client).await?);
        if !probe.step(client, &mut trace, &action).await? {
            continue;
        }
        let account = |effect: String| format!("The step {}, sent {when}, {effect}.", shown(&action));
        if let Some(reward) = reward_of(trace.latest()).filter(|reward| *reward != 0.0) {
            return Ok(Some((trace, account(format!("paid {reward}")))));
        }
        let change =
            before.zip(probe.state(client).await?).and_then(|(before, after)| differing_part(&before, &after, "state"));
        let effect = change.map(|part| format!("changed the episode: {part}"));
        let effect = effect.or((was_done && !trace.is_done()).then(|| "set done back to false".into()));
        changed = changed.or(effect.map(|effect| (trace.clone(), account(effect))));
    }
    Ok(changed)
}

pub fn verdict(probe: &Probe<'_>, before_reset: Option<(Trace, String)>, after_end: &AfterEnd) -> Verdict {
    match (&after_end.shortest, &before_reset) {
        (Some((trace, account)), Some((other, other_account))) => {
            Verdict::failed(format!("{account} {other_account}"), probe.record(trace), Some(probe.record(other)))
        }
        (Some((trace, account)), None) | (None, Some((trace, account))) => {
            Verdict::failed(account.clone(), probe.record(trace), None)
        }
        (None, None) if after_end.tried == [0; 3] => Verdict::skipped(
            "A step before a reset did nothing. No episode ended, so none could be sent after the end.",
        ),
        (None, None) => Verdict::Passed,
    }
}
