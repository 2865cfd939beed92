//! What every environment shares: the trait for its rules, the episode around them, chance and policies.

mod bits;
mod chance;
mod environment;
mod episode;
mod error;
mod policy;
mod table;
mod wording;

pub(crate) use bits::pick_bit;
pub(crate) use chance::{Chance, Stream};
pub(crate) use environment::{About, Ending, Environment, EpisodeSet, Metric, Preset, ShortNames, Transition};
pub(crate) use episode::{EPISODES_PER_SEED, Episode, MAX_STEPS, rounded};
pub use error::Error;
pub(crate) use policy::{Agent, Explanation, Player, Policy};
pub(crate) use table::Table;
pub(crate) use wording::{counted, excerpt, listed, quoted};
