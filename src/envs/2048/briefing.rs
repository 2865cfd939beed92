use super::rules::TwentyFortyEight;
use crate::engine::{Environment, Episode};
use crate::envs::openspiel::{OpenSpiel, Spiel};
use crate::envs::registry::briefing::{Briefed, grid_text};

impl Briefed for OpenSpiel<TwentyFortyEight> {
    const ACTION_WORDS: &'static [&'static str] = TwentyFortyEight::ACTIONS;

    fn rules(&self) -> String {
        format!(
            "Play 2048. A move slides all tiles one way. Two equal tiles that meet merge, and pay their sum. After a move \
             that changes the board, a 2 or a 4 appears. Make a tile of {} before the board is full. 0 is an empty cell. \
             action_id 0 slides up, 1 right, 2 down and 3 left.",
            self.spiel.max_tile
        )
    }

    fn position(episode: &Episode<Self>) -> String {
        let seen = Self::observation(episode);
        let board = grid_text(4, 4, |row, column| seen.info_state[usize::from(4 * row + column)]);
        format!("{board}\nLegal action_ids: {:?}", seen.legal_actions)
    }

    fn most_steps(&self) -> u32 {
        4 * self.spiel.max_tile
    }
}
