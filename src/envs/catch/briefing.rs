use super::rules::{Catch, Position};
use crate::engine::Episode;
use crate::envs::openspiel::{OpenSpiel, Spiel};
use crate::envs::registry::briefing::{Briefed, Penalties};

impl Briefed for OpenSpiel<Catch> {
    const ACTION_WORDS: &'static [&'static str] = Catch::ACTIONS;

    fn rules(&self) -> String {
        format!(
            "A ball falls straight down, one row a turn. Have your paddle in its column when it lands. The columns go from \
             0 at the left to {}. action_id 0 moves the paddle one column left, 1 stays, and 2 moves it right.",
            self.spiel.columns - 1
        )
    }

    fn position(episode: &Episode<Self>) -> String {
        let Position { ball_row, ball_column, paddle } = episode.game().position;
        let left = episode.rules().spiel.rows - 1 - ball_row;
        format!("Ball's column: {ball_column}\nPaddle's column: {paddle}\nTurns left: {left}")
    }

    fn penalties(&self) -> Penalties {
        Penalties::LOST_GAME
    }

    fn most_steps(&self) -> u32 {
        u32::from(self.spiel.rows) - 1
    }
}
