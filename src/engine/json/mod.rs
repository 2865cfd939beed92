//! The JSON face of an environment, as OpenEnv shapes it: schemas, and episodes and policies with their types erased.

pub(crate) mod check;
mod choices;
mod description;
mod episode;
mod fault;
mod field;
mod inline;
mod misfit;
mod observed;
mod options;
mod picture;
mod policy;
mod random;
mod rewards;
mod schemas;
mod step_result;
pub(crate) mod tool;
mod world;

pub(crate) use check::{read_seed, shown};
pub(crate) use choices::{
    LEGAL_LISTS, check_listed, finite_values, finite_values_up_to, listed_actions, offered_actions,
};
pub(crate) use description::{Description, ShortNames};
pub(crate) use episode::{AnyEpisode, ErasedEpisode, Progress, metrics_json};
pub(crate) use fault::json_fault;
pub(crate) use field::{Field, fields, plain_text};
pub(crate) use inline::{inlined, inlined_within};
pub(crate) use misfit::misfit;
pub(crate) use observed::{Observed, WIN_FLAGS, told};
pub(crate) use options::{Fingerprint, Options, Prepared, Shared, hash_of};
pub(crate) use picture::encoded_picture;
pub(crate) use policy::Policy;
pub(crate) use random::{Clues, Refused, described_choices, edge_values, informed_action, quotations, random_action};
pub(crate) use rewards::{Rewards, read_reward, reward_of};
pub(crate) use schemas::Schemas;
pub(crate) use step_result::{StepResult, count_numbers};
pub(crate) use world::World;

pub(crate) type Object = serde_json::Map<String, serde_json::Value>;

/// The members of an object, to merge it with others. Any other value has none.
pub(crate) fn members(value: serde_json::Value) -> Object {
    if let serde_json::Value::Object(members) = value { members } else { Object::new() }
}

/// An object with these entries, in this order.
pub(crate) fn object<const N: usize>(entries: [(&str, serde_json::Value); N]) -> serde_json::Value {
    entries.into_iter().collect()
}

/// Null if the value cannot be serialized, which happens only to a map whose keys are not strings.
pub(crate) fn to_json(value: &impl serde::Serialize) -> serde_json::Value {
    serde_json::to_value(value).unwrap_or_default()
}
