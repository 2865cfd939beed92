//! Actions for an environment that is known only by its schema, its observations and its refusals.

mod bounds;
mod clues;
mod free_object;
mod names;
mod object;
mod plausible;
mod prose;
mod sightings;
mod slot;
#[cfg(test)]
mod tests;
mod text;
mod values;

use serde_json::Value;

pub use bounds::edge_values;
pub use clues::{Clues, OPENING_RESULTS, Refused};
pub use plausible::described_choices;
pub use prose::quotations;
use slot::Slot;
use values::Drawing;

use super::{listed_actions, members};
use crate::engine::{Chance, Stream};

/// As [`informed_action`], where only the observation is known.
pub fn random_action(schema: &Value, observation: &Value, stream: &mut Stream) -> Value {
    informed_action(schema, &Clues::of_observation(observation), stream)
}

/// An action that fits `schema`, and that the environment is likely to take. It is one of the legal actions, if the
/// observation lists them.
pub fn informed_action(schema: &Value, clues: &Clues, stream: &mut Stream) -> Value {
    let legal = listed_actions(schema, clues.observation);
    let any = legal.is_empty().then(|| Drawing::new(clues, stream).value(&Slot::whole(schema)));
    match pick(&legal, stream) {
        Some(chosen) => Drawing::new(clues, stream).completed(schema, members(chosen.clone())).into(),
        None => any.unwrap_or_default(),
    }
}

fn pick<'a, T>(choices: &'a [T], stream: &mut Stream) -> Option<&'a T> {
    choices.get(stream.below(choices.len() as u32) as usize)
}
