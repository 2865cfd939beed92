//! Walk along a line to a target. The doc comments on fields are shown in the page's forms.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Chance, Ending, Entry, Environment, Episode, Error, NoOptions, Transition};

pub fn entry() -> Entry {
    Entry::new::<Rules>("template_id")
        .title("Template Title")
        .summary("Walk along a line to a target.")
        .policy("best", |seen, _| Action { by: seen.distance.signum() })
        .into()
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct Action {
    /// How far to move.
    #[schemars(range(min = -1, max = 1))]
    by: i32,
}

#[derive(Serialize, JsonSchema)]
struct Observation {
    /// The distance from the walker to the target.
    distance: i32,
}

struct Rules;

impl Environment for Rules {
    type Options = NoOptions;
    type Action = Action;
    type Observation = Observation;
    /// All that changes during an episode. Here it is the distance.
    type Game = i32;

    fn new(_options: NoOptions) -> Result<Self, Error> {
        Ok(Self)
    }

    fn reset(&self, _seed: u64, chance: &mut impl Chance) -> i32 {
        3 + chance.below(4) as i32
    }

    fn step(&self, distance: &mut i32, action: &Action, _chance: &mut impl Chance) -> Result<Transition, Error> {
        *distance -= action.by;
        let ending = (*distance == 0).then_some(Ending::Solved);
        Ok(Transition { reward: ending.is_some().into(), ending })
    }

    fn observation(episode: &Episode<Self>) -> Observation {
        Observation { distance: *episode.game() }
    }

    fn legal_actions(&self, _distance: &i32) -> Vec<Action> {
        [-1, 0, 1].map(|by| Action { by }).into()
    }
}

#[test]
fn the_best_policy_always_wins() {
    assert_eq!(crate::testing::evaluate("template_id", "{}", "best", 100).success_rate, Some(1.0));
}
