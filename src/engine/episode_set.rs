use serde_json::Value;

use super::Environment;

/// For rules whose evaluations must match another program's. Other evaluations reset with one seed after another.
pub trait HasEpisodeSet: Environment {
    /// The option that holds a position of the set.
    const POSITION_OPTION: &'static str;

    /// `None` if, under these options, resets give the right episodes.
    fn episode_set(&self, seed: u64) -> Option<Box<dyn EpisodeSet<Self>>>;
}

/// The starting positions of an evaluation.
pub trait EpisodeSet<E: Environment>: Send {
    fn size(&self) -> u64;
    /// It is quickest to ask for the positions in rising order.
    fn game(&mut self, index: u64) -> E::Game;
    /// The options to add so that a reset gives this position.
    fn options_for(&self, game: &E::Game) -> Value;
}
