//! What goes in and out as JSON. The doc comments on fields are shown in the page's forms.

use std::borrow::Cow;
use std::marker::PhantomData;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::Spiel;
use super::script::Script;
use crate::engine::MAX_STEPS;
use crate::engine::json::Object;

pub const OPPONENTS: [&str; 4] = ["random", "first", "last", "middle"];

/// The same fields for every game, with a schema narrowed to the game.
#[derive(Deserialize)]
#[serde(transparent, bound = "")]
pub struct OptionsOf<G> {
    pub options: Options,
    #[serde(skip)]
    game: PhantomData<G>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Options {
    pub game_params: Object,
    /// The agent's seat. Seat 0 moves first.
    pub agent_player: u8,
    pub opponent_policy: Option<String>,
    /// Ids to use in order before the seed takes over: draws under chance, and the other seats' moves under opponent.
    #[schemars(extend("x-spoiler" = true, "examples" = [{"chance": [], "opponent": []}]))]
    pub script: Option<Script>,
    /// Cut the episode off after this many of the agent's steps.
    #[schemars(range(min = 1, max = MAX_STEPS))]
    pub max_steps: Option<u32>,
}

impl<G: Spiel> JsonSchema for OptionsOf<G> {
    fn schema_name() -> Cow<'static, str> {
        "Options".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let parameters = || G::PARAMETERS.iter();
        let ranges = parameters().map(|parameter| {
            (parameter.name, json!({"type": "integer", "minimum": parameter.range[0], "maximum": parameter.range[1]}))
        });
        let example: Value = parameters().map(|parameter| (parameter.name, parameter.default)).collect();
        let mut schema = Options::json_schema(generator);
        if let Some(properties) = schema.get_mut("properties") {
            properties["game_params"] = json!({
                "description": if G::PARAMETERS.is_empty() { "This game has no parameters." } else { "The game's parameters, as JSON." },
                "type": "object", "properties": ranges.collect::<Value>(), "additionalProperties": false,
                "default": {}, "examples": [example],
            });
            properties["opponent_policy"] = json!({
                "description": "How the other seats play, if there are any.",
                "type": "string", "enum": OPPONENTS.into_iter().chain(G::EXPERT).collect::<Value>(), "default": "random",
            });
            properties["max_steps"]["default"] = G::STEP_LIMIT.into();
        }
        schema
    }
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Action {
    pub action_id: i64,
}

impl From<u8> for Action {
    fn from(id: u8) -> Self {
        Self { action_id: id.into() }
    }
}

/// OpenEnv's action has two more fields, which clients send and the wrapper ignores.
impl JsonSchema for Action {
    fn schema_name() -> Cow<'static, str> {
        "Action".into()
    }

    fn json_schema(_generator: &mut SchemaGenerator) -> Schema {
        let ignored = |kind| json!({"description": "Accepted and ignored.", "type": kind, "x-ignored": true});
        schemars::json_schema!({
            "type": "object",
            "properties": {
                "action_id": {"description": "One of legal_actions.", "type": "integer"},
                "game_name": ignored("string"),
                "game_params": ignored("object"),
            },
            "required": ["action_id"],
        })
    }
}

#[derive(Serialize, JsonSchema)]
pub struct Observation {
    /// What the agent's seat can see, as a flat tensor.
    pub info_state: Vec<f64>,
    /// Empty once the game is over.
    pub legal_actions: Vec<u8>,
    /// initial until a seat has moved, then playing, then terminal.
    pub game_phase: &'static str,
    /// The agent's seat, or -4 at the end.
    pub current_player_id: i8,
    /// The latest action of any other seat.
    pub opponent_last_action: Option<u8>,
}

#[derive(Serialize, JsonSchema)]
pub struct State {
    /// Moves of all seats since the reset.
    pub step_count: u32,
    pub game_name: &'static str,
    pub agent_player: u8,
    pub opponent_policy: &'static str,
    pub game_params: Object,
    pub num_players: u8,
}
