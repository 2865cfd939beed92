//! What goes in and out as JSON. The doc comments on fields are shown in the page's forms.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::direction::Direction;
use crate::engine::MAX_STEPS;

const MAX_REWARD: i32 = 1_000_000;

#[derive(Deserialize, JsonSchema)]
#[serde(default)]
pub struct Options {
    /// Cells along each side.
    #[schemars(range(min = 2, max = 20))]
    pub size: u8,
    /// The number of rows, if it is not size.
    #[schemars(range(min = 1, max = 20))]
    pub rows: Option<u8>,
    /// The number of columns, if it is not size.
    #[schemars(range(min = 1, max = 20))]
    pub columns: Option<u8>,
    /// [x, y], where x is the row and y the column.
    pub start: [u8; 2],
    /// [x, y]. The far corner if left out.
    pub goal: Option<[u8; 2]>,
    /// Cells that block the way.
    #[schemars(length(max = 400), extend("examples" = [[[1, 1], [1, 2]]]))]
    pub walls: Vec<[u8; 2]>,
    /// Cells that end the episode.
    #[schemars(length(max = 400), extend("examples" = [[[2, 3]]]))]
    pub pits: Vec<[u8; 2]>,
    /// The whole map as FrozenLake's rows, in place of the options above: S start, G goal, F floor, H pit, # wall.
    #[schemars(length(min = 1, max = 20), extend("examples" = [["SFFF", "FHFG"]]))]
    pub desc: Option<Vec<String>>,
    /// What an ordinary step pays.
    #[schemars(range(min = -MAX_REWARD, max = MAX_REWARD))]
    pub step_reward: f64,
    /// What the step onto the goal pays.
    #[schemars(range(min = -MAX_REWARD, max = MAX_REWARD))]
    pub goal_reward: f64,
    /// What a step into a pit pays.
    #[schemars(range(min = -MAX_REWARD, max = MAX_REWARD))]
    pub pit_reward: f64,
    /// The chance of going sideways instead, half to each side.
    #[schemars(range(min = 0, max = 1))]
    pub slip: f64,
    /// Whether observations have suggested_action.
    pub suggest: bool,
    /// Cut the episode off after this many steps.
    #[schemars(range(min = 1, max = MAX_STEPS))]
    pub max_steps: u32,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            size: 5,
            rows: None,
            columns: None,
            start: [0, 0],
            goal: None,
            walls: Vec::new(),
            pits: Vec::new(),
            desc: None,
            step_reward: -0.1,
            goal_reward: 1.0,
            pit_reward: -1.0,
            slip: 0.0,
            suggest: true,
            max_steps: 1000,
        }
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Action {
    /// The way to move.
    pub action: Direction,
}

#[derive(Serialize, JsonSchema)]
pub struct Observation {
    /// The agent's row, from 0 at the top.
    pub x: u8,
    /// The agent's column, from 0 at the left.
    pub y: u8,
    /// The first move of a shortest path to the goal; null at the end.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<Direction>")]
    pub suggested_action: Option<Option<Direction>>,
    /// What just happened, in words.
    pub message: String,
}

#[derive(Serialize, JsonSchema)]
pub struct State {
    /// The agent's row.
    pub agent_x: u8,
    /// The agent's column.
    pub agent_y: u8,
    /// The goal's row.
    pub goal_x: u8,
    /// The goal's column.
    pub goal_y: u8,
    /// Cells along each side, or along the longer one.
    pub grid_size: u8,
    /// The same as step_count.
    pub episode_steps: u32,
}
