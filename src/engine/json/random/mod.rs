//! Valid actions for an environment that is known only by its schema and its observations.

mod text;
mod values;

use serde_json::Value;

pub use values::edge_values;
use values::random_value;

use super::check::requires;
use super::{listed_actions, members};
use crate::engine::{Chance, Stream};

/// One of the legal actions if the observation lists them, and otherwise any that fits `schema`.
pub fn random_action(schema: &Value, observation: &Value, stream: &mut Stream) -> Value {
    let (legal, any) = (listed_actions(schema, observation), random_value(schema, "", observation, stream));
    let Some(chosen) = legal.get(stream.below(legal.len() as u32) as usize) else { return any };
    let mut action = members(any);
    action.retain(|name, _| requires(schema, name));
    action.extend(members(chosen.clone()));
    action.into()
}

fn pick<'a, T>(choices: &'a [T], stream: &mut Stream) -> Option<&'a T> {
    choices.get(stream.below(choices.len() as u32) as usize)
}
