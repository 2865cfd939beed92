//! The OpenEnv server: it carries the messages of `openenv` over sockets and HTTP, and serves the page.

mod connection;
mod episodes;
mod http;
mod listener;
mod mcp;
mod origins;
mod page;
mod refusal;
mod relay;
mod routes;
mod sessions;
mod socket;
mod target;
mod work;

use std::io;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use tokio::runtime::Builder;
use tokio::sync::Notify;
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use episodes::Episodes;
pub(crate) use origins::Origin;
use origins::Origins;
use page::Page;
pub(crate) use page::Site;
use relay::Relays;
pub(crate) use relay::{Local, Relayed};
use sessions::Sessions;
use work::Workshop;

use crate::backend::openenv::{Memory, Offer, ServerSession, Watch};
use crate::engine::json::Options;
use crate::envs::registry::{Address, Handle, Registry};

pub(crate) struct Settings {
    pub registry: Registry,
    pub host: String,
    pub port: u16,
    /// The environment at the root, with the options that its resets start from.
    pub root: Option<(Handle, Options)>,
    pub threads: usize,
    pub max_sessions: usize,
    pub max_memory_bytes: usize,
    pub idle_timeout: Duration,
    pub max_message_bytes: usize,
    pub allowed_origins: Vec<Origin>,
    pub withholds_state: bool,
    /// What to relay for. The page opens a path among them by itself.
    pub remotes: Vec<(Address, Relayed)>,
    pub is_watched: bool,
    pub site: Site,
}

/// What all requests share.
struct App {
    registry: Registry,
    root: Option<Arc<Offer>>,
    offers: Vec<Arc<Offer>>,
    sessions: Sessions,
    episodes: Arc<Episodes>,
    origins: Origins,
    page: Page,
    relays: Relays,
    watch: Option<Arc<Watch>>,
    workshop: Workshop,
    idle_timeout: Duration,
    max_message_bytes: usize,
    /// Tells idle connections that the process has run out of open files.
    crowded: Notify,
    stopping: CancellationToken,
    connections: TaskTracker,
}

type SharedSession = Arc<tokio::sync::Mutex<ServerSession>>;

/// An environment's id, and the id of one of its sessions or episodes.
type Key = (Arc<str>, String);

fn key(offer: &Offer, id: &str) -> Key {
    (offer.env.shared_id(), id.to_owned())
}

impl App {
    fn new(settings: Settings, is_on_loopback: bool) -> Self {
        let withholds_state = settings.withholds_state;
        let episodes = Arc::new(Episodes::new(settings.max_sessions));
        let droppable = Arc::downgrade(&episodes);
        let make_room = move || droppable.upgrade().is_some_and(|episodes| episodes.drop_finished());
        let memory = Arc::new(Memory::new(settings.max_memory_bytes, Box::new(make_room)));
        let (addresses, relayed): (Vec<_>, Vec<_>) = settings.remotes.into_iter().unzip();
        let watch = settings.is_watched.then(Arc::<Watch>::default);
        let offer = |env, options| {
            Arc::new(Offer {
                env,
                options,
                memory: memory.clone(),
                watch: watch.clone(),
                withholds_state,
                entropy: rand::random,
            })
        };
        Self {
            page: Page::new(
                settings.site,
                settings.root.as_ref().map(|(env, _)| env).filter(|env| page::has_game(env)),
                &addresses,
                settings.is_watched,
            ),
            root: settings.root.map(|(env, options)| offer(env, options)),
            offers: settings.registry.iter().map(|env| offer(env.clone(), Options::default())).collect(),
            registry: settings.registry,
            sessions: Sessions::new(settings.max_sessions),
            episodes,
            origins: Origins { listed: settings.allowed_origins, is_on_loopback },
            relays: Relays::new(relayed),
            watch,
            workshop: Workshop::default(),
            idle_timeout: settings.idle_timeout,
            max_message_bytes: settings.max_message_bytes,
            crowded: Notify::new(),
            stopping: CancellationToken::new(),
            connections: TaskTracker::new(),
        }
    }

    /// Ends when the process has run out of open files, and a client has been silent for a moment `since` then.
    async fn crowded_out(&self, since: Instant) {
        const PATIENCE: Duration = Duration::from_secs(2);
        loop {
            self.crowded.notified().await;
            if since.elapsed() >= PATIENCE {
                return;
            }
        }
    }

    /// Expires idle sessions and episodes that no socket holds. Sockets time themselves out.
    async fn expire_idle(self: Arc<Self>) {
        loop {
            tokio::time::sleep((self.idle_timeout / 10).min(Duration::from_secs(10))).await;
            self.sessions.expire(self.idle_timeout);
            self.episodes.expire(self.idle_timeout);
        }
    }
}

/// Serves until SIGTERM or Ctrl-C.
pub(crate) fn run(settings: Settings) -> io::Result<()> {
    let runtime = match settings.threads {
        1 => Builder::new_current_thread().enable_all().build(),
        count => Builder::new_multi_thread().worker_threads(count).enable_all().build(),
    }?;
    let outcome = runtime.block_on(listener::serve(settings));
    // A costly reset that nobody waits for any more must not hold up the exit.
    runtime.shutdown_background();
    outcome
}

fn too_large(limit: usize) -> String {
    format!("the message is too large; --max-message-size is {limit} bytes")
}

/// Ignores poisoning, since a panic cannot leave the data behind these locks half updated.
fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
