//! Nim: you and a random opponent take 1 to 3 sticks in turn, and whoever takes the last one wins.
//!
//! ```sh
//! cargo run -p own-environment --example own-environment -- eval nim
//! cargo run -p own-environment --example own-environment -- serve --env nim
//! ```

use std::process::ExitCode;

use openenv_playground::{Chance, Ending, Entry, Environment, Episode, Error, Registry, Stream, Transition};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

const MOST_TAKEN: u32 = 3;

// The doc comments on fields go into the schemas. Ranges are enforced before the rules see a value.

#[derive(Deserialize, JsonSchema)]
#[serde(default)]
struct Options {
    /// Sticks on the table at the start.
    #[schemars(range(min = 1, max = 1000))]
    sticks: u32,
}

impl Default for Options {
    fn default() -> Self {
        Self { sticks: 13 }
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct Action {
    /// How many sticks to take.
    #[schemars(range(min = 1, max = MOST_TAKEN))]
    take: u32,
}

/// Nothing in Nim is hidden, so the position is the observation too.
#[derive(Clone, Serialize, JsonSchema)]
struct Table {
    /// Sticks on the table.
    sticks: u32,
}

struct Nim(Options);

impl Environment for Nim {
    type Options = Options;
    type Action = Action;
    type Observation = Table;
    type Game = Table;

    fn new(options: Options) -> Result<Self, Error> {
        Ok(Self(options))
    }

    fn reset(&self, _seed: u64, _chance: &mut impl Chance) -> Table {
        Table { sticks: self.0.sticks }
    }

    fn step(&self, table: &mut Table, action: &Action, chance: &mut impl Chance) -> Result<Transition, Error> {
        table.sticks =
            table.sticks.checked_sub(action.take).ok_or_else(|| Error::new("there are not that many sticks"))?;
        if table.sticks == 0 {
            return Ok(Transition { reward: 1.0, ending: Some(Ending::Solved) });
        }
        table.sticks -= 1 + chance.below(table.sticks.min(MOST_TAKEN));
        Ok(match table.sticks {
            0 => Transition { reward: -1.0, ending: Some(Ending::Failed("lost")) },
            _ => Transition { reward: 0.0, ending: None },
        })
    }

    fn observation(episode: &Episode<Self>) -> Table {
        episode.game().clone()
    }

    fn legal_actions(&self, table: &Table) -> Vec<Action> {
        (1..=table.sticks.min(MOST_TAKEN)).map(|take| Action { take }).collect()
    }
}

/// From a multiple of four, the opponent cannot win.
fn perfect(table: &Table, _random: &mut Stream) -> Action {
    Action { take: (table.sticks % (MOST_TAKEN + 1)).max(1) }
}

fn main() -> ExitCode {
    let nim = Entry::new::<Nim>("nim")
        .title("Nim")
        .summary("Take 1 to 3 sticks in turn with an opponent. Whoever takes the last one wins.")
        .policy("perfect", perfect);
    openenv_playground::cli::run(Registry::built_in().with(nim))
}
