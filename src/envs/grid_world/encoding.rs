//! For Gymnasium, the observation is the agent's cell, counted row by row, as in FrozenLake.

use super::direction::Direction;
use super::grid::Terrain;
use super::rules::{Game, GridWorld};
use super::types::Action;
use crate::engine::Tabular;
use crate::engine::batch::{Colour, Encoded, Picture, Space, centre_of};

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

    fn draw(&self, game: &Game) -> Picture {
        let mut picture = Picture::grid(self.grid.rows, self.grid.columns);
        for cell in self.grid.cells() {
            let centre = centre_of(cell.x, cell.y);
            match self.grid.terrain(cell) {
                Terrain::Open => {}
                Terrain::Wall => picture.tile(centre, Colour::WALL),
                Terrain::Pit => picture.marked_tile(centre, "×", Colour::BAD),
                Terrain::Goal => picture.marked_tile(centre, "G", Colour::GOOD),
            }
        }
        picture.player(centre_of(game.agent.x, game.agent.y));
        picture
    }
}
