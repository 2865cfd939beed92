//! Many episodes of one game, stepped together. Results go straight into the caller's arrays, with no JSON.

mod action_log;
mod part;
mod picture;
mod seeds;
mod threads;

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use rayon::ThreadPool;
use rayon::prelude::*;
use serde_json::Value;

use crate::engine::json::{AnyEpisode, to_json};
use crate::engine::{Encoded, Episode, Error, ErrorKind, Masking, Number, Numbers, Space, quoted};
use action_log::ActionLog;
use part::Part;
pub use picture::{Colour, PICTURE_SIDE, Picture, Pictured, Point, centre_of};
use seeds::Seeds;
pub use seeds::entropy;
pub use threads::{Threads, note_fork};

/// How often a slow call asks whether it should stop.
const PATIENCE: Duration = Duration::from_millis(50);

/// A thread takes this many episodes at a time, so that their outputs stay in its cache.
const BLOCK: usize = 512;

/// Where a call writes its results. Each slice has a place, or a row, for each episode, and holds zeros.
/// A batch with several threads clears the observations, the masks and the rewards itself.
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

/// How a batch is run, whatever its game.
pub struct Plan {
    pub count: usize,
    pub threads: Threads,
    /// Gymnasium's `max_episode_steps`, which cuts episodes off as its `TimeLimit` does.
    pub time_limit: Option<u32>,
}

/// An episode's seed, whether its environment was ever given a seed, and the ids of its actions.
pub type Saved = (u64, bool, Vec<u8>);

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
    /// The red, green and blue of each pixel of this episode's picture.
    fn picture(&self, index: usize) -> Vec<u8>;
    fn duplicate(&self) -> Result<Box<dyn AnyBatch>, Error>;
    fn save(&self) -> Result<Vec<Saved>, Error>;
    /// Replays saved episodes in a new batch.
    fn load(&mut self, saved: &[Saved], may_go_on: &dyn Fn() -> Result<(), Error>) -> Result<(), Error>;
}

/// It is given any episode under the batch's options, and the id of its game.
pub type NewBatch = fn(&AnyEpisode, Arc<str>, Plan) -> Option<Box<dyn AnyBatch>>;

struct Batch<E: Encoded> {
    env_id: Arc<str>,
    rules: Arc<E>,
    episodes: Vec<Episode<E>>,
    width: usize,
    action_names: Vec<String>,
    /// The actions of the step under way.
    ids: Vec<u8>,
    log: ActionLog,
    seeds: Seeds,
    threads: Threads,
    time_limit: Option<u32>,
}

pub fn new<E: Encoded + Pictured>(
    episode: &AnyEpisode,
    env_id: Arc<str>,
    Plan { count, threads, time_limit }: Plan,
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
        seeds: Seeds::new(vec![false; count]),
        rules,
        threads,
        time_limit,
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
        let time_limit = self.time_limit.unwrap_or(u32::MAX);
        let is_over = |episode: &Episode<E>| episode.ending().is_some() || episode.step_count() >= time_limit;
        let is_refused = |(episode, &id): (&Episode<E>, &u8)| {
            if is_over(episode) {
                !autoreset
            } else {
                E::MASKING == Masking::Binding && !self.rules.legal(episode.game())(id)
            }
        };
        let first_refused = match self.threads.pool() {
            Some(pool) => pool.install(|| self.episodes.par_iter().zip(&self.ids).position_first(is_refused)),
            None => self.episodes.iter().zip(&self.ids).position(is_refused),
        };
        let Some(index) = first_refused else { return Ok(()) };
        if is_over(&self.episodes[index]) {
            return Err(self.refusal(index, "the episode is over, so reset it first".into()));
        }
        let (id, name) = (self.ids[index], quoted(&self.action_names[usize::from(self.ids[index])]));
        let advice = "choose by action_mask in the info, as sb3-contrib's MaskablePPO does";
        Err(self.refusal(index, format!("action {id}, {name}, is not legal here; {advice}")))
    }

    #[cold]
    fn refusal(&self, index: usize, cause: String) -> Error {
        let error = Error::of(ErrorKind::InvalidAction, cause);
        if self.episodes.len() > 1 { error.at(&format!("environment {index}")) } else { error }
    }
}

/// Shares `part` among the threads. Episodes never affect each other, so the results do not depend on how.
fn in_parallel<E: Encoded>(part: Part<E>, order: &Order, pool: Option<&ThreadPool>) -> Result<(), Error> {
    let Some(pool) = pool else { return part.obey(order) };
    let size = part.episodes.len().div_ceil(pool.current_num_threads()).min(BLOCK);
    let (rest, faults) = (Mutex::new(part), Mutex::new(BTreeMap::new()));
    let work = || {
        while let Some(mut block) = rest.lock().ok().and_then(|mut rest| rest.take_first(size)) {
            let first = block.first;
            block.clear_outputs();
            if let (Err(fault), Ok(mut faults)) = (block.obey(order), faults.lock()) {
                faults.insert(first, fault);
            }
        }
    };
    // The caller works too, since waking a thread takes as long as thousands of steps.
    pool.in_place_scope(|scope| {
        for _ in 1..pool.current_num_threads() {
            scope.spawn(|_| work());
        }
        work();
    });
    faults.into_inner().ok().and_then(|faults| faults.into_values().next()).map_or(Ok(()), Err)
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

impl<E: Encoded + Pictured> AnyBatch for Batch<E> {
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
        if self.threads.are_inherited() {
            (self.threads, self.seeds) = (self.threads.renewed()?, self.seeds.renewed());
        }
        if let Order::Step { actions, autoreset } = order {
            self.take_actions(actions, autoreset)?;
        }
        let fallback = self.rules.needs_fallback().then(|| self.episodes.clone());
        let whole =
            Part::new(&*self.rules, &self.seeds, self.time_limit, &mut self.episodes, &self.ids, self.width, outputs)?;
        match fallback {
            Some(before) => {
                in_slices(whole, &order, self.threads.pool(), may_go_on).inspect_err(|_| self.episodes = before)?
            }
            None => in_parallel(whole, &order, self.threads.pool())?,
        }
        match order {
            Order::Step { .. } => self.log.add(&self.ids),
            Order::Reset { seeds, chosen } => {
                for (index, seed) in seeds.unwrap_or_default().iter().enumerate() {
                    if seed.is_some() && chosen.is_none_or(|chosen| chosen[index]) {
                        self.seeds.note_given(index);
                    }
                }
            }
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

    fn picture(&self, index: usize) -> Vec<u8> {
        let episode = &self.episodes[index];
        let caption =
            format!("step {} · return {}", episode.step_count(), (episode.total_reward() * 1e3).round() / 1e3);
        self.rules.draw(episode.game()).finish(&caption)
    }

    fn duplicate(&self) -> Result<Box<dyn AnyBatch>, Error> {
        Ok(Box::new(Self {
            env_id: self.env_id.clone(),
            rules: self.rules.clone(),
            episodes: self.episodes.clone(),
            action_names: self.action_names.clone(),
            ids: self.ids.clone(),
            log: self.log.clone(),
            seeds: self.seeds.renewed(),
            threads: self.threads.renewed()?,
            ..*self
        }))
    }

    fn save(&self) -> Result<Vec<Saved>, Error> {
        let save = |(index, episode): (usize, &Episode<E>)| {
            let ids = self.log.latest(index, episode.step_count() as usize);
            let ids = ids.map_err(|error| error.at(&format!("environment {index} cannot be pickled")))?;
            Ok((episode.seed(), self.seeds.is_given(index), ids.collect()))
        };
        self.episodes.iter().enumerate().map(save).collect()
    }

    fn load(&mut self, saved: &[Saved], may_go_on: &dyn Fn() -> Result<(), Error>) -> Result<(), Error> {
        let mut asked = Instant::now();
        for (index, (episode, (seed, is_given, ids))) in self.episodes.iter_mut().zip(saved).enumerate() {
            if asked.elapsed() >= PATIENCE {
                may_go_on()?;
                asked = Instant::now();
            }
            episode.restart(*seed, None);
            for &id in ids {
                if usize::from(id) >= self.action_names.len() {
                    return Err(Error::new(format!("the pickle has action {id}, which this game lacks")));
                }
                episode.step(&self.rules.action(id))?;
            }
            self.log.set_latest(index, ids)?;
            if *is_given {
                self.seeds.note_given(index);
            }
        }
        Ok(())
    }
}
