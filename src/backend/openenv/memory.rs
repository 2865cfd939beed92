//! The memory that sessions hold because of what they were sent. Equal values are held once, and the total has a limit.

use std::collections::HashMap;
use std::mem::size_of;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, PoisonError, Weak};

use serde_json::Value;

use super::{Code, Fault};
use crate::engine::json::{Fingerprint, Shared};

/// A smaller value is part of what any session costs, which the cap on sessions bounds.
const FREE_BYTES: usize = 2048;
/// What the rules make of a value, such as a word list's index, takes about as much again.
const COPIES: usize = 2;
const ALLOCATION_OVERHEAD: usize = 16;

/// Drops one episode that nobody needs any more, and returns whether there was one.
pub type MakeRoom = Box<dyn Fn() -> bool + Send + Sync>;

/// An environment's id, the name of one of its options, and a value's fingerprint.
type Key = (Arc<str>, String, Fingerprint);

pub struct Memory {
    limit: usize,
    used: Arc<AtomicUsize>,
    held: Mutex<HashMap<Key, Weak<Held>>>,
    make_room: MakeRoom,
}

/// Bytes that count towards the limit until this is dropped.
pub struct Charge {
    bytes: usize,
    used: Arc<AtomicUsize>,
}

/// An option's value, which every session that was given the same one shares.
pub struct Held {
    pub value: Shared,
    _charge: Option<Charge>,
}

impl Memory {
    pub fn new(limit: usize, make_room: MakeRoom) -> Self {
        Self { limit, used: Arc::default(), held: Mutex::default(), make_room }
    }

    /// Holds the value of an environment's option.
    pub fn hold(&self, env: Arc<str>, option: &str, value: Value) -> Result<Arc<Held>, Fault> {
        let (bytes, value) = (heap_bytes(&value), Shared::from(value));
        if bytes <= FREE_BYTES {
            return Ok(Arc::new(Held { value, _charge: None }));
        }
        let key = (env, option.to_owned(), value.fingerprint());
        let mut held = self.held.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(same) = held.get(&key).and_then(Weak::upgrade).filter(|known| known.value == value) {
            return Ok(same);
        }
        let new = Arc::new(Held { value, _charge: Some(self.take(COPIES * bytes)?) });
        if held.len() == held.capacity() {
            held.retain(|_, known| known.strong_count() > 0);
        }
        held.insert(key, Arc::downgrade(&new));
        Ok(new)
    }

    /// Counts an action, since a game may keep its latest one.
    pub fn charge(&self, action: &Value) -> Result<Option<Charge>, Fault> {
        Some(heap_bytes(action)).filter(|bytes| *bytes > FREE_BYTES).map(|bytes| self.take(bytes)).transpose()
    }

    fn take(&self, bytes: usize) -> Result<Charge, Fault> {
        let add = |used: usize| Some(used + bytes).filter(|total| *total <= self.limit);
        while self.used.try_update(Relaxed, Relaxed, add).is_err() {
            if bytes > self.limit || !(self.make_room)() {
                let [needed, used, limit] =
                    [bytes, self.used.load(Relaxed), self.limit].map(|bytes| bytes.div_ceil(1_000_000));
                let cause = format!("this needs {needed} MB, and running episodes hold {used} of its {limit} MB");
                let message = format!("the server has no room: {cause}; finish or close some, or raise --max-memory");
                return Err(Fault::new(Code::NoMemory, message));
            }
        }
        Ok(Charge { bytes, used: Arc::clone(&self.used) })
    }
}

impl Drop for Charge {
    fn drop(&mut self) {
        self.used.fetch_sub(self.bytes, Relaxed);
    }
}

fn heap_bytes(value: &Value) -> usize {
    let of_text = |text: &String| text.len() + ALLOCATION_OVERHEAD;
    match value {
        Value::String(text) => of_text(text),
        Value::Array(items) => items.capacity() * size_of::<Value>() + items.iter().map(heap_bytes).sum::<usize>(),
        Value::Object(members) => {
            // A map has room for up to twice its members.
            let of_member = |(name, value)| 2 * size_of::<(String, Value)>() + of_text(name) + heap_bytes(value);
            members.iter().map(of_member).sum()
        }
        _ => 0,
    }
}
