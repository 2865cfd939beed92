//! Plays the episodes that most checks are judged on, and judges whether they end.

use serde_json::{Value, json};

use super::probe::{Probe, Stop, unless_spent};
use super::trace::Trace;
use super::{Verdict, is_secret_name, lifecycle};
use crate::backend::remote::{Client, Refusal, leaves};
use crate::engine::json::check::alternatives;
use crate::engine::json::{edge_values, random_action};
use crate::engine::json::{fields, misfit};
use crate::engine::{Chance, Stream, counted};

const MOST_EPISODES: u64 = 240;
const USUAL_STEPS: usize = 60;
/// An episode must last this long before the check says that it does not end.
const GENEROUS_STEPS: usize = 1_200;
const MOST_REFUSALS_IN_A_ROW: u32 = 40;
const MOST_FAILED_RESETS: u32 = 8;

const EDGE_PASSES: usize = 2;

#[derive(Default)]
pub struct Explorer {
    /// In the order in which one session played them.
    pub traces: Vec<Trace>,
    /// The first seed with which a reset failed, and why.
    pub failed_reset: Option<(u64, Refusal)>,
    pub after_end: lifecycle::AfterEnd,
    /// Whether every field has been sent, with each value at its edges.
    pub has_tried_edges: bool,
    next_seed: u64,
}

/// How the actions of an episode are picked.
#[derive(Clone, Copy)]
enum Style {
    Random,
    /// It mostly repeats its last action, and so gets further from the start.
    Persistent,
    /// It plays what a field of the state holds, and so wins games that chance would never win.
    Peeking {
        field: usize,
        is_piecewise: bool,
    },
}

impl Style {
    fn of(seed: u64) -> Self {
        // Every other peek is at the likeliest secret.
        let round = seed as usize / 8;
        let field = if round.is_multiple_of(2) { 0 } else { round / 2 + 1 };
        match seed % 8 {
            3 | 6 => Self::Persistent,
            1 | 5 => Self::Peeking { field, is_piecewise: seed % 8 == 5 },
            _ => Self::Random,
        }
    }

    fn action(self, probe: &Probe, trace: &Trace, refusals: u32, stream: &mut Stream) -> Value {
        let (schema, latest) = (probe.action_schema(), trace.latest());
        let wanted = match self {
            Self::Persistent if stream.below(4) > 0 => trace.steps().next_back().map(|(action, _)| action.clone()),
            Self::Peeking { field, is_piecewise } => {
                peek(&latest["state"], field, is_piecewise.then_some(trace.turns.len()))
            }
            _ => None,
        };
        match (self, wanted) {
            (Self::Persistent, Some(action)) => action,
            (_, Some(value)) => random_action(schema, &json!({"legal_actions": [value]}), stream),
            _ => probe.drawn(trace, refusals, stream),
        }
    }
}

/// The value of one of the state's fields, or else one letter or item of it.
fn peek(state: &Value, field: usize, piece: Option<usize>) -> Option<Value> {
    let mut candidates = leaves(state, "");
    candidates.retain(|(name, value)| !["episode_id", "step_count"].contains(&name.as_str()) && !value.is_null());
    candidates.sort_by_key(|(name, _)| (!is_secret_name(name), !name.contains("target")));
    match (candidates.get(field.checked_rem(candidates.len())?)?.1, piece) {
        (Value::String(text), Some(piece)) => text.chars().nth(piece).map(|letter| letter.to_string().into()),
        (Value::Array(items), Some(piece)) => items.get(piece).cloned(),
        (whole, _) => Some(whole.clone()),
    }
}

impl Explorer {
    /// One that goes on with other seeds, and holds none of these episodes.
    pub fn successor(&self) -> Self {
        Self { next_seed: self.next_seed, has_tried_edges: self.has_tried_edges, ..Self::default() }
    }

    pub async fn play(&mut self, probe: &Probe<'_>, client: &mut Client) -> Result<(), Stop> {
        unless_spent(probe.renew(client).await)?;
        let (mut failed_resets, last_seed) = (0, self.next_seed + MOST_EPISODES);
        while self.next_seed < last_seed && failed_resets < MOST_FAILED_RESETS {
            let seed = self.next_seed;
            match self.episode(probe, client, Style::of(seed), USUAL_STEPS, true).await {
                Ok(()) => failed_resets = 0,
                Err(Stop::Spent) => break,
                Err(Stop::ResetFailed(refusal)) => {
                    failed_resets += 1;
                    self.failed_reset.get_or_insert((seed, refusal));
                }
                Err(lost) => return Err(lost),
            }
        }
        match self.failed_reset.clone().filter(|_| self.traces.is_empty()) {
            Some((_, refusal)) => Err(Stop::Lost(refusal.of_reset())),
            None => Ok(()),
        }
    }

    /// Sends each value at the edge of a field's range, both early in an episode and later.
    pub async fn try_edges(&mut self, probe: &Probe<'_>, client: &mut Client) -> Result<(), Stop> {
        let (mut stream, mut trace) = (Stream::for_learner(0), None::<Trace>);
        let edges = edge_actions(probe.action_schema(), &mut stream);
        self.has_tried_edges |= edges.is_empty();
        let sending = async {
            for (count, action) in (1..).zip(edges.iter().cycle().take(EDGE_PASSES * edges.len())) {
                self.traces
                    .extend(trace.take_if(|trace| trace.is_done() || client.is_closed() || trace.turns.len() > 8));
                if trace.is_none() {
                    trace = Some(probe.reset(client, self.take_seed(), true).await?);
                }
                if let Some(trace) = &mut trace {
                    probe.step(client, trace, action).await?;
                }
                self.has_tried_edges |= count == edges.len();
            }
            Ok(())
        };
        let outcome = sending.await;
        self.traces.extend(trace);
        unless_spent(outcome).map(drop)
    }

    pub async fn find_ending(&mut self, probe: &Probe<'_>, client: &mut Client) -> Result<Verdict, Stop> {
        if !self.traces.iter().any(Trace::is_done) {
            unless_spent(self.episode(probe, client, Style::Random, usize::MAX, false).await)?;
        }
        let longest = self.traces.iter().max_by_key(|trace| trace.steps().count()).ok_or(Stop::Spent)?;
        Ok(match longest.steps().count() {
            _ if self.traces.iter().any(Trace::is_done) => Verdict::Passed,
            steps @ GENEROUS_STEPS.. => {
                let (episodes, steps) = (counted(self.traces.len(), "episode"), counted(steps, "step"));
                let account = format!("None of {episodes} ended, and the longest was played for {steps}.");
                Verdict::failed(account, probe.record(&longest.until(USUAL_STEPS)), None)
                    .doubted(|_| Some("A better player might end them."))
            }
            steps => {
                Verdict::Skipped(format!("No episode ended, but the longest had only {}.", counted(steps, "step")))
            }
        })
    }

    fn take_seed(&mut self) -> u64 {
        self.next_seed += 1;
        self.next_seed - 1
    }

    /// The episode is kept even if it cannot be finished.
    async fn episode(
        &mut self,
        probe: &Probe<'_>,
        client: &mut Client,
        mut style: Style,
        most_steps: usize,
        has_states: bool,
    ) -> Result<(), Stop> {
        let mut trace = probe.reset(client, self.take_seed(), has_states).await?;
        let (mut stream, mut refusals) = (Stream::for_learner(trace.seed), 0);
        let playing = async {
            while !trace.is_done()
                && trace.turns.len() < most_steps
                && refusals < MOST_REFUSALS_IN_A_ROW
                && !client.is_closed()
            {
                let picker = if refusals > 0 { Style::Random } else { style };
                let action = picker.action(probe, &trace, refusals, &mut stream);
                refusals = if probe.step(client, &mut trace, &action).await? { 0 } else { refusals + 1 };

                // A peek that has not won by now never will.
                if matches!(style, Style::Peeking { .. }) && trace.turns.len() > USUAL_STEPS / 3 {
                    style = Style::Random;
                }
            }
            self.after_end.try_on(probe, client, &trace, &mut stream).await
        };
        let outcome = playing.await;
        self.traces.push(trace);
        outcome
    }
}

/// For each field, and each argument of a tool, actions that are usual except for that one value.
fn edge_actions(schema: &Value, stream: &mut Stream) -> Vec<Value> {
    let mut actions = Vec::new();
    for branch in alternatives(schema) {
        let outer = || fields(branch).map(|field| (None, field.name, &branch["properties"][field.name]));
        let inner = outer().flat_map(|(_, owner, own)| {
            fields(own).map(move |field| (Some(owner), field.name, &own["properties"][field.name]))
        });
        for (owner, name, own) in outer().chain(inner) {
            let alone = json!({"type": "object", "properties": {name: own}, "required": [name]});
            let usual = random_action(&alone, &Value::Null, stream).get(name).cloned();
            for value in edge_values(own).into_iter().chain(usual) {
                let mut action = random_action(branch, &Value::Null, stream);
                let holder = match owner {
                    Some(owner) => action.get_mut(owner),
                    None => Some(&mut action),
                };
                if let Some(Value::Object(members)) = holder {
                    members.insert(name.into(), value);
                }
                actions.extend(misfit(&action, branch, "").is_none().then_some(action));
            }
        }
    }
    actions
}
