//! An environment as a learner meets it: states and actions are numbers.

use super::model::Model;
use crate::engine::{Environment, Episode, Stream, Table};
use crate::protocol::Session;

#[derive(Clone, Copy)]
pub struct Stepped {
    pub reward: f64,
    pub state: usize,
    /// Ended by the rules, so that no future is left to value. Not so for an episode that was cut off.
    pub is_terminal: bool,
    pub is_over: bool,
}

pub trait Arena {
    /// Starts an episode, and returns its state. Episodes can share a start and still meet different luck.
    fn start(&mut self, start_seed: u64, luck_seed: u64) -> usize;
    fn step(&mut self, action: usize) -> Stepped;
    fn state_names(&self) -> Vec<String>;
    /// Nothing if it has too many outcomes to list.
    fn model(&self) -> Option<Model>;
}

/// Nothing if the environment has no table. `session` must have its world's own options.
pub fn arena<E: Environment>(session: &Session) -> Option<Box<dyn Arena>> {
    E::TABLE.as_ref()?;
    Some(Box::new(session.episode::<E>()?.clone()))
}

/// A constant and not a field, so that its functions are inlined.
#[inline(always)]
fn table<E: Environment>() -> Table<E> {
    E::TABLE.expect("only an environment with a table gets an arena")
}

fn state<E: Environment>(episode: &Episode<E>) -> usize {
    (table::<E>().state)(&episode.rules().sight(episode.game()))
}

impl<E: Environment> Arena for Episode<E> {
    fn start(&mut self, start_seed: u64, luck_seed: u64) -> usize {
        let game = self.rules().reset(start_seed, &mut Stream::for_environment(start_seed, 0));
        self.restart(luck_seed, Some(game));
        state(self)
    }

    fn step(&mut self, action: usize) -> Stepped {
        Episode::step(self, &(table::<E>().action)(action)).expect("learners take only legal actions");
        let is_over = self.ending().is_some();
        let reward = self.last_reward().unwrap_or_default();
        Stepped { reward, state: state(self), is_terminal: is_over && !self.is_truncated(), is_over }
    }

    fn state_names(&self) -> Vec<String> {
        let (table, sight) = (table::<E>(), self.rules().sight(self.game()));
        (0..(table.state_count)(&sight)).map(|state| (table.state_name)(&sight, state)).collect()
    }

    fn model(&self) -> Option<Model> {
        Model::enumerate(self.rules(), &table())
    }
}
