//! What a language model is told about an environment, and what its mistakes cost there.

use serde_json::Value;

use crate::engine::{Environment, Episode};
use crate::protocol::{Session, plain_text, to_json};

/// A turn that went wrong.
#[derive(Clone, Copy, PartialEq, Debug)]
#[cfg_attr(feature = "lab", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "snake_case"))]
pub enum Slip {
    /// The reply named no action.
    Unreadable,
    /// It named one that the rules forbid here.
    Illegal,
}

/// What it costs not to move, where the rules have no such action. Otherwise a silent model would beat a bad one.
#[derive(Clone, Copy, Default)]
pub struct Stakes {
    /// For each turn that the rules never saw.
    pub wasted_turn: f64,
    /// For leaving the episode unfinished.
    pub forfeit: f64,
}

impl Stakes {
    pub const LOST_GAME: Self = Self { wasted_turn: 0.0, forfeit: -1.0 };
}

pub trait Briefed: Environment {
    /// A reply must be exactly one tool call, unless the user allows text.
    const IS_STRICT: bool = false;
    /// What a model may write in place of the action ids, from 0.
    const ACTION_WORDS: &'static [&'static str] = &[];

    /// The system prompt, but for how to answer. Nothing in it may depend on the seed.
    fn rules(&self) -> String;
    /// All that the next move depends on, since older messages may have to be dropped. No hidden state.
    fn position(episode: &Episode<Self>) -> String;
    /// Of the latest step, where the rules take a bad action as a step.
    fn slip(_episode: &Episode<Self>) -> Option<Slip> {
        None
    }
    /// Played for an unreadable reply, where the rules put a price on one.
    fn unreadable_action() -> Option<Self::Action> {
        None
    }
    fn stakes(&self) -> Stakes {
        Stakes::default()
    }
    /// Where the rules end every episode before the step limit.
    fn most_steps(&self) -> u32 {
        u32::MAX
    }
}

/// [`Briefed`] with its types erased.
#[derive(Clone, Copy)]
pub struct Briefing {
    pub is_strict: bool,
    pub action_words: &'static [&'static str],
    pub terms: fn(&Session) -> Terms,
    pub position: fn(&Session) -> String,
    pub slip: fn(&Session) -> Option<Slip>,
}

/// What holds for a whole episode.
#[derive(Clone)]
pub struct Terms {
    pub rules: String,
    pub unreadable_action: Option<Value>,
    pub stakes: Stakes,
    /// The option's name and its value.
    pub step_limit: (&'static str, u32),
    pub most_steps: u32,
}

impl Briefing {
    pub const fn of<E: Briefed>() -> Self {
        Self {
            is_strict: E::IS_STRICT,
            action_words: E::ACTION_WORDS,
            terms: |session| {
                let (rules, plain) = (typed::<E>(session).rules(), plain_terms::<E>(session));
                Terms {
                    rules: Briefed::rules(rules),
                    unreadable_action: E::unreadable_action().as_ref().map(to_json),
                    stakes: rules.stakes(),
                    most_steps: rules.most_steps().min(plain.most_steps),
                    ..plain
                }
            },
            position: |session| E::position(typed(session)),
            slip: |session| E::slip(typed(session)),
        }
    }

    /// For an environment without a briefing of its own: its summary, and the observation's fields.
    pub const fn plain<E: Environment>() -> Self {
        Self {
            is_strict: false,
            action_words: &[],
            terms: plain_terms::<E>,
            position: |session| observation_lines(typed::<E>(session)),
            slip: |_| None,
        }
    }
}

fn plain_terms<E: Environment>(session: &Session) -> Terms {
    let limit = typed::<E>(session).rules().step_limit();
    Terms {
        rules: format!("You are playing {}. {}", E::ABOUT.title, E::ABOUT.summary),
        unreadable_action: None,
        stakes: Stakes::default(),
        step_limit: (E::STEP_LIMIT_OPTION, limit),
        most_steps: limit,
    }
}

/// Without `message`, which the model gets as feedback.
fn observation_lines<E: Environment>(episode: &Episode<E>) -> String {
    let observation = to_json(&E::observation(episode));
    let fields = observation.as_object().into_iter().flatten().filter(|(name, _)| *name != "message");
    fields.map(|(name, value)| format!("{name}: {}", plain_text(value))).collect::<Vec<_>>().join("\n")
}

/// A line for each row, with a space between its cells.
pub fn grid_text<T: ToString>(rows: u8, columns: u8, cell: impl Fn(u8, u8) -> T) -> String {
    let line = |row| (0..columns).map(|column| cell(row, column).to_string()).collect::<Vec<_>>().join(" ");
    (0..rows).map(line).collect::<Vec<_>>().join("\n")
}

fn typed<E: Environment>(session: &Session) -> &Episode<E> {
    session.episode().expect("the session is of the briefing's environment")
}
