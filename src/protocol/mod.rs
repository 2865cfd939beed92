//! The JSON face of an episode, as OpenEnv shapes it: results, states and their schemas.

pub(crate) mod check;
mod definition;
mod field;
mod schemas;
mod session;
pub(crate) mod tool;
mod world;

pub(crate) use check::{read_seed, shown};
pub(crate) use definition::Definition;
pub(crate) use field::{Field, fields, plain_text};
pub(crate) use session::{Session, metrics_json, short_name, to_json};
pub(crate) use world::World;

pub(crate) type Object = serde_json::Map<String, serde_json::Value>;

/// Of an object, to merge it with others. Any other value has none.
pub(crate) fn members(value: serde_json::Value) -> Object {
    if let serde_json::Value::Object(members) = value { members } else { Object::new() }
}

/// An object with these entries, in this order.
pub(crate) fn object<const N: usize>(entries: [(&str, serde_json::Value); N]) -> serde_json::Value {
    entries.into_iter().collect()
}
