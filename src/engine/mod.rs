//! What every environment shares: the trait for its rules, the episode around them, chance and policies; their
//! face in JSON, in numbers and as a table; and what games draw with.

#[cfg(feature = "python")]
pub(crate) mod batch;
mod bits;
mod chance;
#[cfg(feature = "full")]
mod encoded;
mod environment;
mod episode;
mod episode_set;
mod error;
pub(crate) mod json;
mod list;
mod mdp;
mod policy;
mod table;
mod tabular_env;
pub(crate) mod view;
mod wording;

pub(crate) use bits::pick_bit;
pub use chance::{Chance, Stream};
#[cfg(feature = "full")]
pub(crate) use encoded::{Encoded, Encoding, Input, Masking, Number, Numbers, Space};
pub use environment::{Ending, Environment, Metric, NoOptions, Transition};
pub use episode::Episode;
pub(crate) use episode::{EPISODES_PER_SEED, MAX_STEPS, Score, rounded};
pub(crate) use episode_set::{EpisodeSet, HasEpisodeSet};
pub use error::{Error, ErrorKind};
pub(crate) use list::HasList;
pub(crate) use mdp::{ILLEGAL, Mdp};
pub(crate) use policy::{BuiltIn, BuiltInPolicy, Choose, Explanation, HasPolicies, HasSight, Observing, Random};
pub(crate) use table::{Agent, Table, Tabular};
pub(crate) use tabular_env::{Stepped, TabularEnv, tabular_env};
pub(crate) use wording::{
    amount, character_name, counted, decimal, excerpt, figure, legible, listed, quoted, with_commas,
};
