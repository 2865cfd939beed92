//! The sessions that count towards the cap: one for each socket, and those that tool clients create over HTTP.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use tokio::time::Instant;
use tracing::debug;

use super::{Key, SharedSession, key, locked};
use crate::backend::openenv::{Code, Fault, Offer, ServerSession};
use crate::engine::quoted;

pub struct Sessions {
    open: Mutex<HashMap<Key, Open>>,
    cap: usize,
}

struct Open {
    session: SharedSession,
    has_socket: bool,
    outlives_socket: bool,
    /// When an HTTP request last used the session. A socket tracks its own idle time.
    last_used: Instant,
}

/// A socket's hold on its session, which ends when this is dropped.
pub struct Hold<'a> {
    sessions: &'a Sessions,
    key: Key,
    pub session: SharedSession,
}

pub enum Closing {
    Done,
    WhenSocketCloses,
}

impl Sessions {
    pub fn new(cap: usize) -> Self {
        Self { open: Mutex::default(), cap }
    }

    pub fn count(&self) -> usize {
        locked(&self.open).len()
    }

    /// Creates a session that lasts until it is closed or expires, and returns its id.
    pub fn create(&self, offer: &Arc<Offer>) -> Result<String, Fault> {
        self.insert(offer, false).map(|((_, id), _)| id)
    }

    /// Holds the session that `id` names, or a new one if there is no `id`.
    pub fn hold(&self, offer: &Arc<Offer>, id: Option<&str>) -> Result<Hold<'_>, Fault> {
        let (key, session) = id.map_or_else(|| self.insert(offer, true), |id| self.attach(offer, id))?;
        Ok(Hold { sessions: self, key, session })
    }

    pub fn session(&self, offer: &Offer, id: &str) -> Option<SharedSession> {
        let mut open = locked(&self.open);
        let held = open.get_mut(&key(offer, id))?;
        held.last_used = Instant::now();
        Some(held.session.clone())
    }

    pub fn close(&self, offer: &Offer, id: &str) -> Option<Closing> {
        let mut open = locked(&self.open);
        let Entry::Occupied(mut entry) = open.entry(key(offer, id)) else { return None };
        if entry.get().has_socket {
            entry.get_mut().outlives_socket = false;
            return Some(Closing::WhenSocketCloses);
        }
        entry.remove();
        Some(Closing::Done)
    }

    pub fn expire(&self, idle_timeout: Duration) {
        locked(&self.open).retain(|_, held| held.has_socket || held.last_used.elapsed() < idle_timeout);
    }

    fn insert(&self, offer: &Arc<Offer>, has_socket: bool) -> Result<(Key, SharedSession), Fault> {
        let (key, session) = (key(offer, &offer.token()), Arc::new(ServerSession::new(offer.clone()).into()));
        let mut open = locked(&self.open);
        if open.len() >= self.cap {
            return Err(Fault::full(self.cap));
        }
        let held = Open { session, has_socket, outlives_socket: !has_socket, last_used: Instant::now() };
        debug!(env = &*key.0, sessions = open.len() + 1, "session opened");
        Ok((key.clone(), open.entry(key).or_insert(held).session.clone()))
    }

    fn attach(&self, offer: &Offer, id: &str) -> Result<(Key, SharedSession), Fault> {
        let refusal = |cause| Fault::new(Code::Session, format!("the session {} {cause}", quoted(id)));
        match locked(&self.open).get_mut(&key(offer, id)) {
            None => Err(refusal("is unknown; it may have been closed, or have expired")),
            Some(Open { has_socket: true, .. }) => Err(refusal("has a socket already")),
            Some(held) => {
                held.has_socket = true;
                Ok((key(offer, id), held.session.clone()))
            }
        }
    }
}

impl Hold<'_> {
    pub fn id(&self) -> &str {
        &self.key.1
    }

    pub fn last_used_by_http(&self) -> Instant {
        locked(&self.sessions.open).get(&self.key).map_or_else(Instant::now, |held| held.last_used)
    }

    /// Removes the session at once. Otherwise a dead tool client would hold its slot for twice the idle time.
    pub fn expire(self) {
        locked(&self.sessions.open).remove(&self.key);
    }
}

impl Drop for Hold<'_> {
    fn drop(&mut self) {
        let mut open = locked(&self.sessions.open);
        match open.get_mut(&self.key) {
            Some(held) if held.outlives_socket => (held.has_socket, held.last_used) = (false, Instant::now()),
            _ => drop(open.remove(&self.key)),
        }
        debug!(env = &*self.key.0, sessions = open.len(), "socket closed");
    }
}
