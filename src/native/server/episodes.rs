//! The episodes that are played over plain HTTP. Nobody closes these, so they take no session's slot: when there are
//! as many as the session cap, a finished one makes room, or else the one that has been idle longest.

use std::net::IpAddr;
use std::num::NonZero;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use lru::LruCache;

use super::{Key, SharedSession, key, locked};
use crate::backend::openenv::{Offer, ServerSession};

/// Identifies a caller that names no episode, such as plain curl, by its address.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Caller {
    pub address: Option<IpAddr>,
    /// Tells apart the callers behind one proxy.
    pub forwarded_for: Vec<u8>,
}

pub struct Episodes {
    cap: usize,
    kept: Mutex<Kept>,
    latest: Mutex<LruCache<(Arc<str>, Caller), String>>,
}

struct Kept {
    by_id: LruCache<Key, Stored>,
    /// Those of `by_id` that are over, from the first to have ended.
    finished: LruCache<Key, ()>,
}

struct Stored {
    session: SharedSession,
    last_used: Instant,
    /// Whether only its id reaches it.
    is_named: bool,
}

impl Episodes {
    pub fn new(cap: usize) -> Self {
        // Unlike `LruCache::new`, `unbounded` and `resize` allocate nothing in advance.
        let mut latest = LruCache::unbounded();
        latest.resize(NonZero::new(cap).unwrap_or(NonZero::<usize>::MIN));
        let kept = Kept { by_id: LruCache::unbounded(), finished: LruCache::unbounded() };
        Self { cap, kept: kept.into(), latest: latest.into() }
    }

    /// Stores `session`, which must have been reset, and returns its episode's id. With a `caller` it becomes that
    /// caller's latest, and without one it is reached by its id alone.
    pub fn keep(&self, session: ServerSession, caller: Option<Caller>) -> String {
        let (env, id) = (session.offer.env.shared_id(), session.episode_id().unwrap_or_default().to_owned());
        let (key, mut kept) = ((env.clone(), id.clone()), locked(&self.kept));
        kept.remove(&key);
        if kept.by_id.len() >= self.cap && !kept.drop_finished() {
            kept.by_id.pop_lru();
        }
        let session = Arc::new(session.into());
        kept.by_id.put(key, Stored { session, last_used: Instant::now(), is_named: caller.is_none() });
        if let Some(caller) = caller {
            locked(&self.latest).put((env, caller), id.clone());
        }
        id
    }

    /// Call it after each request that may have ended the episode with this id, or have started another in its place.
    pub fn note_progress(&self, offer: &Offer, id: &str, is_done: bool) {
        let (key, mut kept) = (key(offer, id), locked(&self.kept));
        if is_done && kept.by_id.contains(&key) {
            kept.finished.put(key, ());
        } else {
            kept.finished.pop(&key);
        }
    }

    /// Drops the episode that ended first, and returns whether there was one.
    pub fn drop_finished(&self) -> bool {
        locked(&self.kept).drop_finished()
    }

    pub fn latest(&self, offer: &Offer, caller: Caller) -> Option<String> {
        let id = locked(&self.latest).get(&(offer.env.shared_id(), caller)).cloned()?;
        // A later reset may have taken that id as its name.
        let is_named = locked(&self.kept).by_id.peek(&key(offer, &id)).is_some_and(|stored| stored.is_named);
        (!is_named).then_some(id)
    }

    pub fn session(&self, offer: &Offer, id: &str) -> Option<SharedSession> {
        let mut kept = locked(&self.kept);
        let stored = kept.by_id.get_mut(&key(offer, id))?;
        stored.last_used = Instant::now();
        Some(stored.session.clone())
    }

    pub fn forget(&self, offer: &Offer, id: &str) -> bool {
        locked(&self.kept).remove(&key(offer, id))
    }

    pub fn expire(&self, idle_timeout: Duration) {
        let mut kept = locked(&self.kept);
        while let Some((key, _)) =
            kept.by_id.peek_lru().filter(|(_, stored)| stored.last_used.elapsed() >= idle_timeout)
        {
            let key = key.clone();
            kept.remove(&key);
        }
    }
}

impl Kept {
    fn remove(&mut self, key: &Key) -> bool {
        self.finished.pop(key);
        self.by_id.pop(key).is_some()
    }

    fn drop_finished(&mut self) -> bool {
        self.finished.pop_lru().is_some_and(|(key, ())| self.remove(&key))
    }
}
