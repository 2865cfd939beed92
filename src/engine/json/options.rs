//! The options of a reset. A value may be a whole dictionary, so copies of the options share their values.

use std::any::Any;
use std::ops::{Deref, Index};
use std::sync::{Arc, OnceLock};

use serde_json::Value;

use super::Object;
use crate::engine::Error;

/// Named values, in the order in which they were given. Two sets are equal whatever their order.
#[derive(Clone, Default)]
pub struct Options(Vec<(String, Shared)>);

/// One option's value, with what has been worked out from it. A clone copies nothing.
#[derive(Clone)]
pub struct Shared(Arc<Contents>);

pub type Prepared = Arc<dyn Any + Send + Sync>;

struct Contents {
    value: Value,
    fingerprint: OnceLock<Fingerprint>,
    prepared: OnceLock<Result<Prepared, Error>>,
}

/// The length of a value's JSON, and its 64-bit FNV-1a hash.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Fingerprint {
    pub bytes: usize,
    pub hash: u64,
}

impl Options {
    /// Reads options that this crate wrote itself, such as a preset's.
    pub fn of_json(text: &str) -> Self {
        super::members(serde_json::from_str(text).unwrap_or_default()).into()
    }

    pub fn get(&self, name: &str) -> Option<&Shared> {
        self.iter().find(|(own, _)| *own == name).map(|(_, value)| value)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &Shared)> {
        self.0.iter().map(|(name, value)| (name.as_str(), value))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn set(&mut self, name: &str, value: Shared) {
        match self.0.iter_mut().find(|(own, _)| own == name) {
            Some((_, old)) => *old = value,
            None => self.0.push((name.into(), value)),
        }
    }

    pub fn take(&mut self, name: &str) -> Option<Shared> {
        let position = self.0.iter().position(|(own, _)| own == name)?;
        Some(self.0.remove(position).1)
    }

    pub fn retain(&mut self, is_kept: &dyn Fn(&str, &Value) -> bool) {
        self.0.retain(|(name, value)| is_kept(name, value));
    }

    /// These options, with `others` laid over them.
    pub fn with(&self, others: Self) -> Self {
        let mut options = self.clone();
        for (name, value) in others.0 {
            options.set(&name, value);
        }
        options
    }

    /// This copies every value.
    pub fn to_object(&self) -> Object {
        self.iter().map(|(name, value)| (name.to_owned(), Value::clone(value))).collect()
    }
}

impl From<Object> for Options {
    fn from(members: Object) -> Self {
        Self(members.into_iter().map(|(name, value)| (name, value.into())).collect())
    }
}

impl PartialEq for Options {
    fn eq(&self, other: &Self) -> bool {
        self.0.len() == other.0.len() && self.iter().all(|(name, value)| other.get(name) == Some(value))
    }
}

impl Index<&str> for Options {
    type Output = Value;

    /// An option that is left out is null.
    fn index(&self, name: &str) -> &Value {
        self.get(name).map_or(&Value::Null, |value| value)
    }
}

/// It is the same in every release, so it can be stored.
pub fn hash_of(value: &impl serde::Serialize) -> u64 {
    fnv(&serde_json::to_string(value).unwrap_or_default())
}

fn fnv(text: &str) -> u64 {
    text.bytes().fold(0xcbf2_9ce4_8422_2325, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3))
}

impl Shared {
    pub fn fingerprint(&self) -> Fingerprint {
        *self.0.fingerprint.get_or_init(|| {
            let json = self.0.value.to_string();
            Fingerprint { bytes: json.len(), hash: fnv(&json) }
        })
    }

    /// What `prepare` makes of the value. It is called once, however many resets are given the value.
    pub fn prepared(&self, prepare: &dyn Fn(&Value) -> Result<Prepared, Error>) -> Result<Prepared, Error> {
        self.0.prepared.get_or_init(|| prepare(self)).clone()
    }

    /// The number of entries, if the value is a list.
    pub fn entry_count(&self) -> Option<usize> {
        self.as_array().map(Vec::len)
    }
}

impl From<Value> for Shared {
    fn from(value: Value) -> Self {
        Self(Arc::new(Contents { value, fingerprint: OnceLock::new(), prepared: OnceLock::new() }))
    }
}

impl Deref for Shared {
    type Target = Value;

    fn deref(&self) -> &Value {
        &self.0.value
    }
}

impl PartialEq for Shared {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || **self == **other
    }
}

#[cfg(test)]
impl std::fmt::Debug for Options {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.to_object().fmt(formatter)
    }
}
