use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{Chance, Episode, Error};

const USUAL_STEP_LIMIT: u32 = 1000;

/// The rules of a game: four types and four functions, and a few more that have defaults.
///
/// A value of this type holds the checked options, and never changes. All that changes during an episode is in
/// [`Environment::Game`]. An [`Episode`] keeps the seed, the counts and the ending. Titles, policies and the like
/// belong to the game's [`Entry`](crate::Entry).
pub trait Environment: Sized + Send + Sync + 'static {
    /// What a reset may be given: a struct with `#[serde(default)]`, or [`NoOptions`]. The ranges in its schema are
    /// enforced before [`Environment::new`] sees it.
    type Options: DeserializeOwned + JsonSchema;
    /// A struct with at least one field. The ranges in its schema are enforced before [`Environment::step`] sees it.
    type Action: Serialize + DeserializeOwned + JsonSchema;
    /// A struct of what the player is told after a reset or a step.
    type Observation: Serialize + JsonSchema;
    /// A position, with its hidden parts.
    type Game: Clone + Send + Sync;

    /// Checks the options, and prepares whatever every episode under them needs.
    fn new(options: Self::Options) -> Result<Self, Error>;

    /// The starting position. Draw only from `chance`, so that a seed keeps its episode. `seed` is for rules that
    /// must match another program's generator.
    fn reset(&self, seed: u64, chance: &mut impl Chance) -> Self::Game;

    /// Plays one action. An error must leave `game` as it was. This is never called after the episode has ended.
    fn step(&self, game: &mut Self::Game, action: &Self::Action, chance: &mut impl Chance)
    -> Result<Transition, Error>;

    /// What the player sees now.
    fn observation(episode: &Episode<Self>) -> Self::Observation;

    /// The name of the option behind [`Environment::step_limit`]. A truncated episode gives it as its reason.
    const STEP_LIMIT_OPTION: &'static str = "max_steps";

    /// The actions that may be taken, or some examples if there are endlessly many. The page's buttons and the
    /// `random` policy need them.
    fn legal_actions(&self, _game: &Self::Game) -> Vec<Self::Action> {
        Vec::new()
    }

    /// The number of steps after which an episode is truncated. It is 1,000 by default, and at most 100,000.
    fn step_limit(&self) -> u32 {
        USUAL_STEP_LIMIT
    }

    /// The reward in a reset's result, which is null by default.
    fn reset_reward(&self) -> Option<f64> {
        None
    }

    /// What has just happened, in a sentence for the page and for language models.
    fn message(_episode: &Episode<Self>) -> String {
        String::new()
    }

    /// A struct of what OpenEnv's `state` reports, beyond the episode's id, its step count and why it ended.
    fn state(_episode: &Episode<Self>) -> impl Serialize + JsonSchema {
        NoState {}
    }

    /// Figures about the episode, beyond `reward` and `solved`. Every episode must list the same names in the same
    /// order.
    fn metrics(_episode: &Episode<Self>) -> Vec<Metric> {
        Vec::new()
    }
}

/// The options of a game that has none.
#[derive(Deserialize, JsonSchema)]
#[schemars(description = "", extend("properties" = {}))]
pub struct NoOptions {}

#[derive(Serialize, JsonSchema)]
struct NoState {}

/// The outcome of one step.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transition {
    /// What the step paid. It must be a finite number.
    pub reward: f64,
    /// How the episode ended, if this step ended it.
    pub ending: Option<Ending>,
}

/// How an episode ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ending {
    /// The player won. Only this counts towards the success rate.
    Solved,
    /// Nobody won.
    Drawn,
    /// The rules ended it without success, for the reason given.
    Failed(&'static str),
    /// It was cut off at the step limit, which is set by the option named.
    Truncated(&'static str),
}

impl Ending {
    /// The state's `termination_reason`.
    pub fn reason(self) -> &'static str {
        match self {
            Self::Solved => "solved",
            Self::Drawn => "draw",
            Self::Failed(reason) | Self::Truncated(reason) => reason,
        }
    }
}

/// A figure's name and its value.
pub type Metric = (&'static str, f64);
