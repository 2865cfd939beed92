//! As numbers, the observation is the agent's cell, counted row by row, as in FrozenLake.

use super::direction::Direction;
use super::rules::{Game, GridWorld};
use super::types::Action;
use crate::engine::Tabular;
use crate::engine::{Encoded, Space};

impl Encoded for GridWorld {
    type Number = i64;

    fn space(&self) -> Space {
        Space::Discrete(self.grid.cells().count())
    }

    fn action_names(&self) -> Vec<String> {
        Self::TABLE.action_names.iter().map(ToString::to_string).collect()
    }

    #[inline]
    fn action(&self, id: u8) -> Action {
        Action { action: Direction::ALL[usize::from(id)] }
    }

    #[inline]
    fn encode(&self, game: &Game, numbers: &mut [i64]) {
        numbers[0] = self.grid.index(game.agent) as i64;
    }
}
