//! Valid actions for an environment that is known only by its schema and its observations.

mod text;
mod values;

use serde_json::Value;

pub use values::edge_values;
use values::random_value;

use crate::backend::Session;
use crate::engine::{Chance, Error, ErrorKind, Stream};
use crate::json::check::strings;
use crate::json::{listed_actions, members};
use crate::player::{Move, Player};

const MOST_REFUSALS_IN_A_ROW: u32 = 100;

/// It draws again when an action is refused.
#[derive(Default)]
pub struct RandomPlayer {
    refusals: u32,
    /// How many of its actions were refused in all.
    pub refused: u64,
    /// How many of its steps had a null reward.
    pub unrewarded: u64,
}

impl Player for RandomPlayer {
    type Failure = Error;

    async fn choose(&mut self, session: &dyn Session) -> Result<Move, Error> {
        let progress = session.progress();
        let (schema, observation) = (&session.description().schemas().action, session.observation());
        let mut stream = Stream::for_policy(progress.seed, progress.step_count);
        (0..self.refusals).for_each(|_| drop(random_action(schema, &observation, &mut stream)));
        Ok(Move::Act(random_action(schema, &observation, &mut stream)))
    }

    fn hear(&mut self, outcome: Result<&Value, Error>, session: &dyn Session) -> Result<(), Error> {
        self.unrewarded += u64::from(outcome.is_ok() && session.progress().reward.is_none());
        self.refusals = if outcome.is_ok() { 0 } else { self.refusals + 1 };
        self.refused += u64::from(outcome.is_err());
        match outcome {
            Err(error) if error.kind() != ErrorKind::InvalidAction => Err(error),
            Err(error) if self.refusals >= MOST_REFUSALS_IN_A_ROW => {
                Err(error.at(&format!("{MOST_REFUSALS_IN_A_ROW} random actions in a row were refused. The last")))
            }
            _ => Ok(()),
        }
    }
}

/// One of the legal actions if the observation lists them, and otherwise any that fits `schema`.
pub fn random_action(schema: &Value, observation: &Value, stream: &mut Stream) -> Value {
    let (legal, any) = (listed_actions(schema, observation), random_value(schema, "", observation, stream));
    let Some(chosen) = legal.get(stream.below(legal.len() as u32) as usize) else { return any };
    let mut action = members(any);
    action.retain(|name, _| strings(&schema["required"]).any(|required| required == name));
    action.extend(members(chosen.clone()));
    action.into()
}
