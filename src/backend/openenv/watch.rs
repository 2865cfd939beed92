//! The latest episodes of a server's clients, kept for the page to list and open. Their memory is bounded.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use serde_json::{Value, json};

use crate::engine::json::{AnyEpisode, Options, Progress};
use crate::envs::registry::Handle;

const MOST_EPISODES: usize = 100;
/// For the options and the actions of one episode, as JSON.
const MOST_BYTES: usize = 200_000;

#[derive(Default)]
pub struct Watch {
    /// The latest is last.
    episodes: Mutex<VecDeque<(u64, Arc<Mutex<Watched>>)>>,
}

struct Watched {
    env_id: Arc<str>,
    progress: Progress,
    /// The record's JSON up to its latest action, or `None` if the options alone are too large.
    record: Option<String>,
    is_cut_short: bool,
}

/// A session's hold on its entry in the list. It does nothing once the entry has made room for newer ones.
pub struct Watching(Weak<Mutex<Watched>>);

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Watch {
    pub fn begin(&self, env: &Handle, options: &Options, episode: &AnyEpisode) -> Watching {
        let (progress, option_bytes) =
            (episode.progress(), options.iter().map(|(_, value)| value.fingerprint().bytes).sum::<usize>());
        let record = (option_bytes < MOST_BYTES).then(|| {
            let (id, options) = (Value::from(env.id()), Value::from(options.to_object()));
            format!(r#"{{"env":{id},"seed":{},"options":{options},"actions":["#, progress.seed)
        });
        let watched = Arc::new(Mutex::new(Watched { env_id: env.shared_id(), progress, record, is_cut_short: false }));
        let (mut episodes, watching) = (locked(&self.episodes), Watching(Arc::downgrade(&watched)));
        let number = episodes.back().map_or(1, |(number, _)| number + 1);
        episodes.push_back((number, watched));
        if episodes.len() > MOST_EPISODES {
            episodes.pop_front();
        }
        watching
    }

    /// The latest is first.
    pub fn list(&self) -> Value {
        let row = |(number, watched): &(u64, Arc<Mutex<Watched>>)| {
            let Watched { env_id, progress, record, is_cut_short } = &*locked(watched);
            json!({
                "number": number, "env": **env_id, "seed": progress.seed, "steps": progress.step_count,
                "return": progress.total_reward, "done": progress.ending.is_some(),
                "has_record": record.is_some(), "is_cut_short": is_cut_short,
            })
        };
        locked(&self.episodes).iter().rev().map(row).collect()
    }

    pub fn record(&self, number: u64) -> Option<String> {
        let episodes = locked(&self.episodes);
        let watched = locked(&episodes.iter().find(|(own, _)| *own == number)?.1);
        Some(format!("{}]}}", watched.record.as_ref()?.trim_end_matches(',')))
    }
}

impl Watching {
    pub fn note_step(&self, action: &Value, episode: &AnyEpisode) {
        let Some(watched) = self.0.upgrade() else { return };
        let Watched { progress, record, is_cut_short, .. } = &mut *locked(&watched);
        *progress = episode.progress();
        if let Some(record) = record.as_mut().filter(|_| !*is_cut_short) {
            let action = action.to_string();
            *is_cut_short = record.len() + action.len() > MOST_BYTES;
            record.extend([action.as_str(), ","].into_iter().filter(|_| !*is_cut_short));
        }
    }
}
