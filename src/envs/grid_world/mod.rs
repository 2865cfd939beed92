//! Walk a grid to its goal.

mod briefing;
mod desc;
mod direction;
#[cfg(feature = "full")]
mod encoding;
mod grid;
#[cfg(feature = "python")]
mod picture;
mod policies;
mod rules;
mod table;
#[cfg(test)]
mod tests;
mod types;
#[cfg(feature = "web")]
mod view;

use crate::engine::json::tool::Tool;
use crate::envs::registry::{Entry, EntryBuilder};

static TOOLS: [Tool; 1] =
    [Tool::playing("move", "Moves one cell. DOWN adds 1 to x, the row, and RIGHT adds 1 to y, the column.")];

pub fn entry() -> Entry {
    EntryBuilder::<rules::GridWorld>::new("grid_world")
        .title("Grid World")
        .summary("Walk a 5x5 grid to the goal. Every step costs a little.")
        .preset("Maze", r#"{"size":7,"walls":[[0,1],[1,1],[2,1],[4,0],[4,1],[4,2],[4,3],[3,3],[2,3],[1,3],[1,5],[2,5],[2,6],[4,5],[5,5],[6,5],[6,2]],"pits":[[5,3]]}"#)
        .preset("Frozen lake", r#"{"size":4,"pits":[[1,1],[1,3],[2,3],[3,0]],"step_reward":0,"pit_reward":0,"slip":0.6666666666666666}"#)
        .preset("Cliff", r#"{"size":6,"start":[5,0],"pits":[[5,1],[5,2],[5,3],[5,4]],"step_reward":-1,"goal_reward":0,"pit_reward":-100}"#)
        .preset("Wide lake", r#"{"desc":["SFFHFFFHFF","FFFFFHFFFF","FFFHFFFHFG"]}"#)
        .preset("Paid by the step", r#"{"step_reward":0.1,"max_steps":200}"#)
        .endings(&["pit", "max_steps"])
        .built_in_policies()
        .table()
        .map(table::MAPPING)
        .view()
        .briefing()
        .encoded()
        .tools(&TOOLS)
        .example_code(include_str!("policy.js"))
        .into()
}
