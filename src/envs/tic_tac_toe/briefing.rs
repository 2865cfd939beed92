use super::rules::{MARKS, TicTacToe};
use crate::engine::Episode;
use crate::envs::openspiel::OpenSpiel;
use crate::envs::registry::briefing::{Briefed, Penalties, grid_text};

impl Briefed for OpenSpiel<TicTacToe> {
    fn rules(&self) -> String {
        format!(
            "Play tic-tac-toe as {}: get three marks in a row, column or diagonal before your opponent does. The board \
             shows each free cell by its action_id.",
            MARKS[usize::from(self.seat)]
        )
    }

    fn position(episode: &Episode<Self>) -> String {
        grid_text(3, 3, |row, column| {
            let cell = 3 * row + column;
            episode.game().position.seat_in(cell).map_or(cell.to_string(), |seat| MARKS[seat].into())
        })
    }

    fn penalties(&self) -> Penalties {
        Penalties::LOST_GAME
    }

    fn most_steps(&self) -> u32 {
        5
    }
}
