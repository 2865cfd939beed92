use super::rules::CliffWalking;
use crate::engine::Episode;
use crate::envs::openspiel::{OpenSpiel, Spiel};
use crate::envs::registry::briefing::{Briefed, Penalties, grid_text};

impl Briefed for OpenSpiel<CliffWalking> {
    const ACTION_WORDS: &'static [&'static str] = CliffWalking::ACTIONS;

    fn rules(&self) -> String {
        "Walk to the goal in as few steps as you can. On the map, A is you, G the goal, X the cliff and . safe ground. \
         Each step costs 1. A step onto the cliff costs 100 and ends the game. action_id 0 goes right, 1 up, 2 left and \
         3 down."
            .into()
    }

    fn position(episode: &Episode<Self>) -> String {
        let CliffWalking { height, width, .. } = episode.rules().spiel;
        grid_text(height, width, |row, column| {
            if [row, column] == episode.game().position.place {
                'A'
            } else if row < height - 1 || column == 0 {
                '.'
            } else if column == width - 1 {
                'G'
            } else {
                'X'
            }
        })
    }

    fn penalties(&self) -> Penalties {
        Penalties { wasted_turn: -1.0, forfeit: 0.0 }
    }
}
