//! For Gymnasium, the observation is the agent's cell, counted row by row, as in FrozenLake.

use super::grid::Direction;
use super::rules::{Game, GridWorld};
use super::types::Action;
use crate::batch::{Encoded, Space};
use crate::engine::Tabular;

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
