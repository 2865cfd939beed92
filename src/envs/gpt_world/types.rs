//! What goes in and out as JSON. The doc comments on fields are shown in the page's forms.

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize, Serializer};
use serde_json::Value;

use super::hex::Direction;
use super::templates::{Difficulty, TEMPLATES, Template};
use crate::engine::MAX_STEPS;
use crate::engine::json::{plain_text, to_json};

/// Reaching board n takes the random draws of all earlier boards, so n is bounded.
pub const MAX_BOARDS: u32 = 1_000_000;

#[derive(Deserialize, JsonSchema)]
#[serde(default)]
pub struct Options {
    /// Which templates the seed's boards are generated from.
    pub difficulty: Difficulty,
    /// Which board of the seed's set to play.
    #[schemars(range(max = MAX_BOARDS - 1))]
    pub example: u32,
    /// Cut the episode off after this many turns.
    #[schemars(range(min = 1, max = MAX_STEPS))]
    pub max_turns: u32,
    /// Play this board instead: a template's id, or JSON with boundary, init, key, flag and walls.
    #[schemars(schema_with = "board_schema")]
    pub board: Value,
}

impl Default for Options {
    fn default() -> Self {
        Self { difficulty: Difficulty::All, example: 0, max_turns: 128, board: Value::Null }
    }
}

fn board_schema(generator: &mut SchemaGenerator) -> Schema {
    let ids: Value = TEMPLATES.iter().map(|template| template.id).collect();
    json_schema!({"anyOf": [{"type": "string", "enum": ids}, BoardSpec::json_schema(generator), {"type": "null"}]})
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[schemars(deny_unknown_fields)]
pub struct BoardSpec {
    pub board_id: Option<String>,
    pub difficulty: Option<String>,
    pub boundary: [u8; 2],
    pub init: [u8; 2],
    pub key: [u8; 2],
    pub flag: [u8; 2],
    #[serde(default)]
    #[schemars(length(max = 1024))]
    pub walls: Vec<[u8; 2]>,
    /// Ignored on input, so that a listed board can be pasted whole.
    #[serde(default)]
    pub optimal_actions: Vec<String>,
    /// Ignored on input.
    #[serde(default)]
    pub optimal_num_actions: u32,
}

impl From<&Template> for BoardSpec {
    fn from(template: &Template) -> Self {
        Self {
            board_id: Some(template.id.into()),
            difficulty: Some(plain_text(&to_json(&template.difficulty))),
            boundary: template.boundary,
            init: [0, 0],
            key: template.key,
            flag: template.flag,
            walls: template.walls.into(),
            optimal_actions: Vec::new(),
            optimal_num_actions: 0,
        }
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Action {
    /// UR, R, DR, DL, L, UL or Pickup. Any other text is an invalid turn.
    #[schemars(with = "String")]
    pub action: Reply,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Move {
    Go(Direction),
    Pickup,
}

/// A player's reply. Text that names no move is still accepted as an action, and costs a turn.
#[derive(Deserialize)]
#[serde(from = "String")]
pub enum Reply {
    Move(Move),
    Unreadable(String),
}

impl Move {
    pub const ALL: [Self; 7] = {
        let [a, b, c, d, e, f] = Direction::ALL;
        [Self::Go(a), Self::Go(b), Self::Go(c), Self::Go(d), Self::Go(e), Self::Go(f), Self::Pickup]
    };

    pub fn name(self) -> &'static str {
        match self {
            Self::Go(direction) => direction.name(),
            Self::Pickup => "Pickup",
        }
    }
}

impl From<Move> for Action {
    fn from(chosen: Move) -> Self {
        Self { action: Reply::Move(chosen) }
    }
}

impl From<String> for Reply {
    fn from(text: String) -> Self {
        let name: String = text.split_whitespace().collect();
        Self::Move(match name.to_ascii_uppercase().as_str() {
            "UR" | "UPRIGHT" => Move::Go(Direction::UpRight),
            "R" | "RIGHT" => Move::Go(Direction::Right),
            "DR" | "DOWNRIGHT" => Move::Go(Direction::DownRight),
            "DL" | "DOWNLEFT" => Move::Go(Direction::DownLeft),
            "L" | "LEFT" => Move::Go(Direction::Left),
            "UL" | "UPLEFT" => Move::Go(Direction::UpLeft),
            "PICKUP" | "PICK" | "PU" => Move::Pickup,
            _ => return Self::Unreadable(text),
        })
    }
}

impl Serialize for Reply {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(match self {
            Self::Move(chosen) => chosen.name(),
            Self::Unreadable(text) => text,
        })
    }
}

#[derive(Serialize, JsonSchema)]
pub struct Observation {
    /// The board as a model reads it.
    pub board: String,
    /// [rows, columns]
    pub boundary: [u8; 2],
    /// [row, column]
    pub player: [u8; 2],
    /// Null once taken.
    pub key: Option<[u8; 2]>,
    pub goal: [u8; 2],
    pub walls: Vec<[u8; 2]>,
    pub picked_key: bool,
    /// False after an invalid turn.
    pub valid_action: bool,
    /// Turns taken, invalid ones included.
    pub turn_count: u32,
    /// What just happened, in words.
    pub message: String,
}

#[derive(Serialize, JsonSchema)]
pub struct State {
    pub board_id: Option<String>,
    pub difficulty: Option<String>,
    pub player: [u8; 2],
    pub picked_key: bool,
    pub turn_count: u32,
    pub max_turns: u32,
    /// Invalid turns so far.
    pub invalid_actions: u32,
    /// The shortest solution from the start.
    #[schemars(extend("x-hidden" = true))]
    pub optimal_actions: Vec<&'static str>,
}
