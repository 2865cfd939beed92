use super::{ActionSet, Draws, Luck};
use crate::engine::{Chance, Ending, Error, Metric};

/// One of OpenSpiel's games, with its parameters.
pub trait Spiel: Sized + Send + Sync + 'static {
    /// OpenSpiel's name for the game.
    const NAME: &'static str;
    const PARAMETERS: &'static [Parameter] = &[];
    /// The names of the actions, by id.
    const ACTIONS: &'static [&'static str];
    /// The `opponent_policy` that plays [`Spiel::expert_move`].
    const EXPERT: Option<&'static str> = None;
    const STEP_LIMIT: u32 = 1000;

    type Position: Copy + Send + Sync;
    /// What a seat's `info_state` tells it.
    type Seen;

    /// `parameters` are in the order of [`Spiel::PARAMETERS`], and within their ranges.
    fn new(parameters: &[u32]) -> Result<Self, Error>;
    fn draws(&self) -> Draws;
    /// Resolves the opening draws.
    fn deal(&self, luck: &mut Luck<impl Chance>) -> Result<Self::Position, Error>;
    /// Plays for the seat that is to move, and resolves the draws that follow. `action` is one of [`Spiel::ACTIONS`].
    /// An illegal one must be refused before anything changes.
    fn play(&self, position: &mut Self::Position, action: u8, luck: &mut Luck<impl Chance>) -> Result<(), Error>;
    /// What the latest move paid `seat`, and how the game ended for it, if it did.
    fn outcome(&self, position: &Self::Position, seat: u8) -> (f64, Option<Ending>);
    fn seen(position: &Self::Position, seat: u8) -> Self::Seen;
    fn info_state(&self, position: &Self::Position, seat: u8) -> Vec<f64>;
    /// The position in a sentence or two, with nothing that `seat` may not know.
    fn narrate(&self, position: &Self::Position, seat: u8) -> String;

    fn legal(&self, _position: &Self::Position) -> ActionSet {
        ActionSet::below(Self::ACTIONS.len())
    }
    fn metrics(&self, _position: &Self::Position) -> Vec<Metric> {
        Vec::new()
    }
    /// After this many moves the game cuts itself off.
    fn horizon(&self) -> u32 {
        u32::MAX
    }

    // For games of several seats, which take turns in order.

    fn players(&self) -> u8 {
        1
    }
    fn opponent_moves(&self) -> Draws {
        Draws::default()
    }
    fn has_expert(&self) -> bool {
        Self::EXPERT.is_some()
    }
    fn expert_move(&self, position: &Self::Position, chance: &mut impl Chance) -> u8 {
        self.legal(position).pick(chance)
    }
}

pub struct Parameter {
    pub name: &'static str,
    pub default: u32,
    pub range: [u32; 2],
}

/// The outcome of a game that pays only at its end, and is solved by a positive return.
#[inline]
pub fn by_reward(reward: Option<i32>) -> (f64, Option<Ending>) {
    let ending = |reward: i32| [Ending::Failed("lost"), Ending::Drawn, Ending::Solved][(reward.signum() + 1) as usize];
    (reward.unwrap_or(0).into(), reward.map(ending))
}
