use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::{Chance, Episode, Error, Policy, Table};

/// The rules of a game, with its options checked and prepared. They never change: all that does is
/// in [`Environment::Game`], and [`Episode`] keeps the seed, the counts and the lifecycle.
pub trait Environment: Sized + Send + Sync + 'static {
    const ABOUT: About;
    /// From the most naive to the best.
    const POLICIES: &'static [Policy<Self>];
    /// The option behind [`Environment::step_limit`], which is also the reason a truncated episode gives.
    const STEP_LIMIT_OPTION: &'static str = "max_steps";
    const TABLE: Option<Table<Self>> = None;
    const SHORT_NAMES: Option<ShortNames> = None;
    /// Metrics that mean nothing unless the episode was solved.
    const SOLVED_ONLY_METRICS: &'static [&'static str] = &[];

    /// The ranges and defaults in its schema are enforced before `new` sees it.
    type Options: DeserializeOwned + JsonSchema;
    type Action: Serialize + DeserializeOwned + JsonSchema;
    type Observation: Serialize + JsonSchema;
    type State: Serialize + JsonSchema;
    /// A position, hidden parts included.
    type Game: Clone + Send + Sync;
    /// What a step did, as plain data. Prose is made from it only when someone looks.
    type Event: Copy + Send + Sync;
    /// All that a policy may know: what the observation says, and the public options.
    type Sight<'a>;
    /// What a policy has in mind, for the view to draw.
    type Plan: Default;

    fn new(options: Self::Options) -> Result<Self, Error>;
    fn step_limit(&self) -> u32;
    /// `seed` is for rules that must match another program's generator; the rest draw from `chance`.
    fn reset(&self, seed: u64, chance: &mut impl Chance) -> Self::Game;
    /// What a reset's result gives as its reward.
    fn reset_reward(&self) -> Option<f64> {
        None
    }
    /// An error must leave `game` as it was.
    fn step(
        &self,
        game: &mut Self::Game,
        action: &Self::Action,
        chance: &mut impl Chance,
    ) -> Result<Transition<Self::Event>, Error>;
    fn legal_actions(&self, game: &Self::Game) -> Vec<Self::Action>;
    fn sight<'a>(&'a self, game: &'a Self::Game) -> Self::Sight<'a>;

    fn message(episode: &Episode<Self>) -> String;
    fn observation(episode: &Episode<Self>) -> Self::Observation;
    fn state(episode: &Episode<Self>) -> Self::State;
    /// Beyond `reward` and `solved`, which every episode has.
    fn metrics(_episode: &Episode<Self>) -> Vec<Metric> {
        Vec::new()
    }
    /// For rules whose evaluations must match another program's. The rest reset with one seed after another.
    fn evaluation_set(&self, _seed: u64) -> Option<Box<dyn EpisodeSet<Self>>> {
        None
    }
}

/// The starting positions of an evaluation.
pub trait EpisodeSet<E: Environment> {
    fn size(&self) -> u64;
    /// Quickest in rising order.
    fn game(&mut self, index: u64) -> E::Game;
    /// The options to add so that a reset gives this position.
    fn options_for(&self, game: &E::Game) -> Value;
}

pub struct About {
    pub id: &'static str,
    pub title: &'static str,
    pub summary: &'static str,
    pub presets: &'static [Preset],
    /// The environment's `schemas.json`, which a test keeps equal to the schemas of its types.
    pub stored_schemas: &'static str,
    /// The options that the gallery plays, as JSON.
    pub card_options: &'static str,
    /// What Compare starts with: fewer where episodes are long.
    pub usual_episodes: u64,
}

impl About {
    pub const fn new(
        id: &'static str,
        title: &'static str,
        summary: &'static str,
        stored_schemas: &'static str,
    ) -> Self {
        Self { id, title, summary, stored_schemas, presets: &[], card_options: "{}", usual_episodes: 10_000 }
    }
}

/// Names for actions, where the value of an action's only field would not do.
#[derive(Clone, Copy)]
pub struct ShortNames {
    pub write: fn(&Value) -> Option<String>,
    pub read: fn(&str) -> Option<Value>,
}

/// Options worth trying. The page offers them and the contract tests play them.
pub struct Preset {
    pub title: &'static str,
    /// A JSON object.
    pub options: &'static str,
}

pub struct Transition<Event> {
    pub reward: f64,
    pub event: Event,
    pub ending: Option<Ending>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Solved,
    Drawn,
    /// Ended by the rules without success, for the reason given.
    Failed(&'static str),
    /// Cut off at the step limit, which is set by the option named.
    Truncated(&'static str),
}

impl Ending {
    pub fn reason(self) -> &'static str {
        match self {
            Self::Solved => "solved",
            Self::Drawn => "draw",
            Self::Failed(reason) | Self::Truncated(reason) => reason,
        }
    }
}

pub type Metric = (&'static str, f64);
