use super::grid::{Cell, Terrain};
use super::rules::GridWorld;
use super::types::Options;
use crate::engine::Episode;
use crate::envs::registry::briefing::{Briefed, Penalties, grid_text};

impl Briefed for GridWorld {
    fn rules(&self) -> String {
        let Options { step_reward, goal_reward, pit_reward, slip, .. } = self.options;
        let slipping = if slip > 0.0 {
            format!(" The floor is slippery: {:.0}% of moves go sideways instead.", 100.0 * slip)
        } else {
            String::new()
        };
        format!(
            "Walk a grid to its goal, and earn as much as you can. On the map, A is you, G the goal, # a wall, O a pit \
             and . open floor. The moves are UP, DOWN, LEFT and RIGHT. A move into a wall or the edge stays put. The \
             step onto the goal pays {goal_reward}, and one into a pit {pit_reward}; both end the game. Any other step \
             pays {step_reward}.{slipping}"
        )
    }

    /// The position leaves out `suggested_action`, which would give the model the answer.
    fn position(episode: &Episode<Self>) -> String {
        let (grid, agent) = (&episode.rules().grid, episode.game().agent);
        let map = grid_text(grid.rows, grid.columns, |x, y| match grid.terrain(Cell { x, y }) {
            _ if agent == (Cell { x, y }) => 'A',
            Terrain::Open => '.',
            Terrain::Wall => '#',
            Terrain::Pit => 'O',
            Terrain::Goal => 'G',
        });
        format!("{map}\nAs (row, column), you are at {agent} and the goal is at {}.", grid.goal)
    }

    fn penalties(&self) -> Penalties {
        Penalties { wasted_turn: self.options.step_reward.min(0.0), forfeit: 0.0 }
    }
}
