//! Many episodes of one game, stepped together. Results go straight into the caller's arrays, with no JSON.

mod action_log;
mod encoded;
mod part;

use std::sync::Arc;
use std::time::{Duration, Instant};

use rayon::ThreadPool;
use rayon::prelude::*;
use serde_json::Value;

use crate::engine::{Episode, Error, ErrorKind, quoted};
use crate::json::{AnyEpisode, to_json};
use action_log::ActionLog;
pub use encoded::{Encoded, Masking, Number, Numbers, Space};
use part::Part;

/// How often a slow call asks whether it should stop.
const PATIENCE: Duration = Duration::from_millis(50);

/// Where a call writes its results. Each slice has a place, or a row, for each episode, and holds zeros.
pub struct Outputs<'a> {
    pub observations: Numbers<'a>,
    /// It is empty for a game whose actions are always legal.
    pub masks: &'a mut [i8],
    pub rewards: &'a mut [f64],
    pub terminated: &'a mut [bool],
    pub truncated: &'a mut [bool],
}

pub enum Order<'a> {
    /// Resets the episodes that are `chosen`, or all. One that is given no seed takes the next of its own sequence.
    Reset { seeds: Option<&'a [Option<u64>]>, chosen: Option<&'a [bool]> },
    /// With `autoreset`, an episode that is over ignores its action and starts anew.
    Step { actions: &'a [i64], autoreset: bool },
}

/// A [`Batch`] with its types erased.
pub trait AnyBatch: Send + Sync {
    fn space(&self) -> Space;
    fn action_names(&self) -> &[String];
    fn has_masks(&self) -> bool;
    /// After an error, no episode has changed. `may_go_on` is asked now and then during a slow call.
    fn obey(&mut self, order: Order, outputs: Outputs, may_go_on: &dyn Fn() -> Result<(), Error>) -> Result<(), Error>;
    fn episode(&self, index: usize) -> AnyEpisode;
    /// The actions that this episode has taken.
    fn actions(&self, index: usize) -> Result<Vec<Value>, Error>;
}

/// It is given any episode under the batch's options, the id of its game, the number of episodes, and the threads.
pub type NewBatch = fn(&AnyEpisode, Arc<str>, usize, Option<ThreadPool>) -> Option<Box<dyn AnyBatch>>;

struct Batch<E: Encoded> {
    env_id: Arc<str>,
    rules: Arc<E>,
    episodes: Vec<Episode<E>>,
    width: usize,
    action_names: Vec<String>,
    /// The actions of the step under way.
    ids: Vec<u8>,
    log: ActionLog,
    pool: Option<ThreadPool>,
}

pub fn new<E: Encoded>(
    episode: &AnyEpisode,
    env_id: Arc<str>,
    count: usize,
    pool: Option<ThreadPool>,
) -> Option<Box<dyn AnyBatch>> {
    let episode = episode.typed::<E>()?;
    let rules = episode.shared_rules();
    Some(Box::new(Batch {
        env_id,
        episodes: vec![episode.clone(); count],
        width: rules.space().width(),
        action_names: rules.action_names(),
        ids: vec![0; count],
        log: ActionLog::new(count, episode.step_limit()),
        rules,
        pool,
    }))
}

impl<E: Encoded> Batch<E> {
    /// Copies the actions, so that another thread cannot change them once they have been checked.
    fn take_actions(&mut self, actions: &[i64], autoreset: bool) -> Result<(), Error> {
        let (count, mut highest) = (self.action_names.len() as u64, 0);
        for (id, &action) in self.ids.iter_mut().zip(actions) {
            (*id, highest) = (action as u8, highest.max(action as u64));
        }
        if highest >= count {
            let index = actions.iter().position(|action| *action as u64 >= count).unwrap_or(0);
            return Err(
                self.refusal(index, format!("the action must be from 0 to {}, not {}", count - 1, actions[index]))
            );
        }
        if E::MASKING != Masking::Binding && autoreset {
            return Ok(());
        }
        for (index, (episode, &id)) in self.episodes.iter().zip(&self.ids).enumerate() {
            match episode.ending() {
                Some(_) if !autoreset => {
                    return Err(self.refusal(index, "the episode is over, so reset it first".into()));
                }
                None if E::MASKING == Masking::Binding && !self.rules.legal(episode.game())(id) => {
                    let name = quoted(&self.action_names[usize::from(id)]);
                    return Err(self.refusal(
                        index,
                        format!("action {id}, {name}, is not legal here; see action_mask in the info"),
                    ));
                }
                _ => {}
            }
        }
        Ok(())
    }

    #[cold]
    fn refusal(&self, index: usize, cause: String) -> Error {
        let error = Error::of(ErrorKind::InvalidAction, cause);
        if self.episodes.len() > 1 { error.at(&format!("environment {index}")) } else { error }
    }
}

/// Shares `part` among the threads. Episodes never affect each other, so the results do not depend on how.
fn in_parallel<E: Encoded>(mut part: Part<E>, order: &Order, pool: Option<&ThreadPool>) -> Result<(), Error> {
    let Some(pool) = pool else { return part.obey(order) };
    let size = part.episodes.len().div_ceil(pool.current_num_threads());
    let parts: Vec<_> = std::iter::from_fn(|| part.take_first(size)).collect();
    pool.install(|| parts.into_par_iter().map(|part| part.obey(order)).collect::<Vec<_>>()).into_iter().collect()
}

/// Works through ever larger slices, for as long as each is quick, and asks between them whether to go on.
fn in_slices<E: Encoded>(
    mut rest: Part<E>,
    order: &Order,
    pool: Option<&ThreadPool>,
    may_go_on: &dyn Fn() -> Result<(), Error>,
) -> Result<(), Error> {
    let (mut size, mut asked) = (pool.map_or(1, ThreadPool::current_num_threads), Instant::now());
    while let Some(slice) = rest.take_first(size) {
        in_parallel(slice, order, pool)?;
        if asked.elapsed() < PATIENCE {
            size *= 2;
        } else {
            may_go_on()?;
            asked = Instant::now();
        }
    }
    Ok(())
}

impl<E: Encoded> AnyBatch for Batch<E> {
    fn space(&self) -> Space {
        self.rules.space()
    }

    fn action_names(&self) -> &[String] {
        &self.action_names
    }

    fn has_masks(&self) -> bool {
        E::MASKING != Masking::None
    }

    fn obey(&mut self, order: Order, outputs: Outputs, may_go_on: &dyn Fn() -> Result<(), Error>) -> Result<(), Error> {
        if let Order::Step { actions, autoreset } = order {
            self.take_actions(actions, autoreset)?;
        }
        let fallback = self.rules.needs_fallback().then(|| self.episodes.clone());
        let whole = Part::new(&*self.rules, &mut self.episodes, &self.ids, self.width, outputs)?;
        match fallback {
            Some(before) => {
                in_slices(whole, &order, self.pool.as_ref(), may_go_on).inspect_err(|_| self.episodes = before)?
            }
            None => in_parallel(whole, &order, self.pool.as_ref())?,
        }
        if matches!(order, Order::Step { .. }) {
            self.log.add(&self.ids);
        }
        Ok(())
    }

    fn episode(&self, index: usize) -> AnyEpisode {
        AnyEpisode::new(self.env_id.clone(), Box::new(self.episodes[index].clone()))
    }

    fn actions(&self, index: usize) -> Result<Vec<Value>, Error> {
        let ids = self.log.latest(index, self.episodes[index].step_count() as usize)?;
        Ok(ids.map(|id| to_json(&self.rules.action(id))).collect())
    }
}
