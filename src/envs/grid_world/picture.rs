//! What Gymnasium's `rgb_array` shows.

use super::grid::Terrain;
use super::rules::{Game, GridWorld};
use crate::engine::batch::{Colour, Picture, Pictured, centre_of};

impl Pictured for GridWorld {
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
