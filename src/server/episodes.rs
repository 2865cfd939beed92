//! The episodes that are played over plain HTTP. Nobody closes these, so they take no session's slot: when there are
//! as many as the session cap, the one that has been idle longest makes room.

use std::net::IpAddr;
use std::num::NonZero;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use lru::LruCache;

use super::{Key, SharedSession, key, locked};
use crate::openenv::{Offer, Session};

/// Identifies a caller that names no episode, such as plain curl, by its address.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Caller {
    pub address: Option<IpAddr>,
    /// Tells apart the callers behind one proxy.
    pub forwarded_for: Vec<u8>,
}

pub struct Episodes {
    by_id: Mutex<LruCache<Key, (SharedSession, Instant)>>,
    latest: Mutex<LruCache<(&'static str, Caller), String>>,
}

impl Episodes {
    pub fn new(cap: usize) -> Self {
        let cap = NonZero::new(cap).unwrap_or(NonZero::<usize>::MIN);
        // Unlike `LruCache::new`, `unbounded` and `resize` allocate nothing in advance.
        let (mut by_id, mut latest) = (LruCache::unbounded(), LruCache::unbounded());
        by_id.resize(cap);
        latest.resize(cap);
        Self { by_id: by_id.into(), latest: latest.into() }
    }

    /// Stores `session`, which must have been reset, and returns its episode's id.
    pub fn keep(&self, session: Session, caller: Option<Caller>) -> String {
        let (env, id) = (session.offer.env.id(), session.episode_id().unwrap_or_default().to_owned());
        locked(&self.by_id).put((env, id.clone()), (Arc::new(session.into()), Instant::now()));
        if let Some(caller) = caller {
            locked(&self.latest).put((env, caller), id.clone());
        }
        id
    }

    pub fn latest(&self, offer: &Offer, caller: Caller) -> Option<String> {
        locked(&self.latest).get(&(offer.env.id(), caller)).cloned()
    }

    pub fn session(&self, offer: &Offer, id: &str) -> Option<SharedSession> {
        let mut by_id = locked(&self.by_id);
        let (session, last_used) = by_id.get_mut(&key(offer, id))?;
        *last_used = Instant::now();
        Some(session.clone())
    }

    pub fn forget(&self, offer: &Offer, id: &str) -> bool {
        locked(&self.by_id).pop(&key(offer, id)).is_some()
    }

    pub fn expire(&self, idle_timeout: Duration) {
        let mut by_id = locked(&self.by_id);
        while by_id.peek_lru().is_some_and(|(_, (_, last_used))| last_used.elapsed() >= idle_timeout) {
            by_id.pop_lru();
        }
    }
}
