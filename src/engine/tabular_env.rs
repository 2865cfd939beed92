//! An environment as a learner meets it: states and actions are numbers.

use super::mdp::Mdp;
use crate::engine::json::AnyEpisode;
use crate::engine::{Ending, Episode, Stream, Tabular};

#[derive(Clone, Copy)]
pub struct Stepped {
    pub reward: f64,
    pub state: usize,
    /// Whether the rules ended the episode, so that no future is left to value. False if it was only cut off.
    pub is_terminal: bool,
    pub is_over: bool,
    pub is_solved: bool,
}

pub trait TabularEnv {
    /// Starts an episode, and returns its state. Episodes can share a start and still meet different luck.
    fn start(&mut self, start_seed: u64, luck_seed: u64) -> usize;
    fn step(&mut self, action: usize) -> Stepped;
    fn state_names(&self) -> Vec<String>;
    /// `None` if the world has too many outcomes to list.
    fn mdp(&self) -> Option<Mdp>;
    /// A copy of the episode as it stands, for a view to draw.
    fn episode(&self, env_id: &str) -> AnyEpisode;
}

/// A copy of `episode` for a learner. It must have been reset with its world's own options.
pub fn tabular_env<E: Tabular>(episode: &AnyEpisode) -> Option<Box<dyn TabularEnv>> {
    Some(Box::new(episode.typed::<E>()?.clone()))
}

fn state<E: Tabular>(episode: &Episode<E>) -> usize {
    (E::TABLE.state)(&episode.rules().sight(episode.game()))
}

impl<E: Tabular> TabularEnv for Episode<E> {
    fn start(&mut self, start_seed: u64, luck_seed: u64) -> usize {
        let game = self.rules().reset(start_seed, &mut Stream::for_environment(start_seed, 0));
        self.restart(luck_seed, Some(game));
        state(self)
    }

    fn step(&mut self, action: usize) -> Stepped {
        Episode::step(self, &(E::TABLE.action)(action)).expect("learners take only legal actions");
        let is_over = self.ending().is_some();
        let reward = self.last_reward().unwrap_or_default();
        Stepped {
            reward,
            state: state(self),
            is_terminal: is_over && !self.is_truncated(),
            is_over,
            is_solved: self.ending() == Some(Ending::Solved),
        }
    }

    fn state_names(&self) -> Vec<String> {
        let (table, sight) = (E::TABLE, self.rules().sight(self.game()));
        (0..(table.state_count)(&sight)).map(|state| (table.state_name)(&sight, state)).collect()
    }

    fn mdp(&self) -> Option<Mdp> {
        Mdp::enumerate(self.rules(), &E::TABLE)
    }

    fn episode(&self, env_id: &str) -> AnyEpisode {
        AnyEpisode::new(env_id.into(), Box::new(self.clone()))
    }
}
