//! For `#[serde(with)]` on a record or an error, which are public and so implement no trait of serde's. A record that is
//! read back must be of a built-in game, or of a server.

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;

use super::Record;
use crate::engine::Error;
use crate::engine::json::{plain_text, to_json};
use crate::envs::built_in;

pub trait Storable: Sized {
    fn write(&self) -> Value;
    fn read(value: Value) -> Result<Self, Error>;
}

impl Storable for Record {
    fn write(&self) -> Value {
        to_json(&self.to_stored())
    }

    fn read(value: Value) -> Result<Self, Error> {
        Self::from_value(built_in(), value)
    }
}

impl Storable for Error {
    fn write(&self) -> Value {
        self.to_string().into()
    }

    fn read(value: Value) -> Result<Self, Error> {
        Ok(Self::new(plain_text(&value)))
    }
}

impl<T: Storable> Storable for Option<T> {
    fn write(&self) -> Value {
        self.as_ref().map_or(Value::Null, T::write)
    }

    fn read(value: Value) -> Result<Self, Error> {
        (!value.is_null()).then(|| T::read(value)).transpose()
    }
}

impl<T: Storable> Storable for [T; 2] {
    fn write(&self) -> Value {
        self.iter().map(T::write).collect()
    }

    fn read(mut value: Value) -> Result<Self, Error> {
        let mut item = |position: usize| T::read(value.get_mut(position).map(Value::take).unwrap_or_default());
        Ok([item(0)?, item(1)?])
    }
}

pub fn serialize<S: Serializer>(stored: &impl Storable, serializer: S) -> Result<S::Ok, S::Error> {
    stored.write().serialize(serializer)
}

pub fn deserialize<'de, D: Deserializer<'de>, T: Storable>(deserializer: D) -> Result<T, D::Error> {
    T::read(Value::deserialize(deserializer)?).map_err(D::Error::custom)
}
