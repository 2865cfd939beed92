//! What a language model is told about an environment, and what its mistakes cost there.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::engine::json::{AnyEpisode, Description, plain_text, to_json};
use crate::engine::{Environment, Episode};

/// The limit on a model's turns, for a backend that does not tell its own.
pub const USUAL_STEP_LIMIT: (&str, u32) = ("max_steps", 1000);

/// How a model's turn went wrong.
#[derive(Clone, Copy, PartialEq, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Mistake {
    /// The reply named no action.
    Unreadable,
    /// The reply named an action that the rules forbid here.
    Illegal,
}

/// What it costs not to move, where the rules have no such action. Otherwise a silent model would beat a bad one.
#[derive(Clone, Copy, Default)]
pub struct Penalties {
    /// The reward for each turn that the rules never saw.
    pub wasted_turn: f64,
    /// The reward for leaving the episode unfinished.
    pub forfeit: f64,
}

impl Penalties {
    pub const LOST_GAME: Self = Self { wasted_turn: 0.0, forfeit: -1.0 };
}

/// A game that explains itself to a model. Without this, a model gets the summary and the observation's fields.
pub trait Briefed: Environment {
    /// Whether a reply must be exactly one tool call, unless the user allows text.
    const NEEDS_TOOL_CALL: bool = false;
    /// Words that a model may write in place of the action ids, from 0.
    const ACTION_WORDS: &'static [&'static str] = &[];

    /// The system prompt, without the part on how to answer. Nothing in it may depend on the seed.
    fn rules(&self) -> String;
    /// All that the next move depends on, since older messages may have to be dropped. It shows no hidden state.
    fn position(episode: &Episode<Self>) -> String;
    /// Whether the latest step was a mistake, in rules that take a bad action as a step.
    fn mistake(_episode: &Episode<Self>) -> Option<Mistake> {
        None
    }
    /// The action that is played for an unreadable reply, in rules that put a price on one.
    fn unreadable_action() -> Option<Self::Action> {
        None
    }
    fn penalties(&self) -> Penalties {
        Penalties::default()
    }
    /// The length of the longest episode, in rules that end every episode before the step limit.
    fn most_steps(&self) -> u32 {
        u32::MAX
    }
}

/// [`Briefed`] with its types erased.
#[derive(Clone, Copy)]
pub struct Briefing {
    /// It is given the plain terms, and improves on them.
    pub terms: fn(&AnyEpisode, Terms) -> Terms,
    pub position: fn(&AnyEpisode) -> String,
    pub mistake: fn(&AnyEpisode) -> Option<Mistake>,
}

/// What holds for a whole episode.
#[derive(Clone)]
pub struct Terms {
    pub rules: String,
    pub unreadable_action: Option<Value>,
    pub penalties: Penalties,
    /// The option's name and its value.
    pub step_limit: (&'static str, u32),
    pub most_steps: u32,
}

impl Briefing {
    pub fn of<E: Briefed>() -> Self {
        Self {
            terms: |episode, plain| {
                let rules = typed::<E>(episode).rules();
                Terms {
                    rules: Briefed::rules(rules),
                    unreadable_action: E::unreadable_action().as_ref().map(to_json),
                    penalties: rules.penalties(),
                    most_steps: rules.most_steps().min(plain.most_steps),
                    ..plain
                }
            },
            position: |episode| E::position(typed(episode)),
            mistake: |episode| E::mistake(typed(episode)),
        }
    }
}

impl Terms {
    pub fn plain(env: &Description, step_limit: (&'static str, u32)) -> Self {
        Self {
            rules: format!("You are playing {}. {}", env.title, env.summary),
            unreadable_action: None,
            penalties: Penalties::default(),
            step_limit,
            most_steps: step_limit.1,
        }
    }
}

/// A line for each field of the observation, except a `message` in words, which the model gets as feedback.
pub fn plain_position(observation: &Value) -> String {
    let is_shown = |(name, value): &(&String, &Value)| *name != "message" || !value.is_string();
    let fields = observation.as_object().into_iter().flatten().filter(is_shown);
    fields.map(|(name, value)| format!("{name}: {}", plain_text(value))).collect::<Vec<_>>().join("\n")
}

/// A line for each row, with a space between its cells.
pub fn grid_text<T: ToString>(rows: u8, columns: u8, cell: impl Fn(u8, u8) -> T) -> String {
    let line = |row| (0..columns).map(|column| cell(row, column).to_string()).collect::<Vec<_>>().join(" ");
    (0..rows).map(line).collect::<Vec<_>>().join("\n")
}

fn typed<E: Environment>(episode: &AnyEpisode) -> &Episode<E> {
    episode.typed().expect("the episode is of the briefing's environment")
}
