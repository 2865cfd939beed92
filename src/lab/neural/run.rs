//! One run of training: it plays a batch, learns from it, and stops when that no longer helps.

use serde::{Deserialize, Serialize};

use super::actor::Actor;
use super::adam::Adam;
use super::agent::{Agent, Brain};
use super::lanes::{Arena, Lanes};
use super::ppo::{Sample, Update, against_group, against_values, standard_scores};
use super::progress::{Figures, Plateau};
use crate::backend::Start;
use crate::engine::{Chance, Error, Stream};
use crate::envs::registry::task_options;
use crate::lab::learn::{Algorithm, Settings, Yardsticks};
use crate::record::Record;

/// A run that still improves is stopped after this long, unless it is told otherwise.
pub const USUAL_SECONDS: f64 = 60.0;
/// Training draws its seeds from here. They fit 32 bits, and no evaluation of under 100 million episodes has them.
const TRAINING_SEEDS: std::ops::Range<u32> = 1_100_000_000..1_900_000_000;
const BATCH: usize = 1024;
const TABLE_BATCH: usize = 128;
const TABLE_PATIENCE: u64 = 50_000;
const FEWEST_TEST_EPISODES: u64 = 20;
const MOST_TEST_EPISODES: u64 = 10_000;

/// Where steps are dear, more is made of each.
struct Pace {
    lanes: usize,
    epochs: usize,
    patience: u64,
    test_steps: u64,
}

const FOR_GAMES: Pace = Pace { lanes: 32, epochs: 3, patience: 200_000, test_steps: 100_000 };
const FOR_OTHERS: Pace = Pace { lanes: 16, epochs: 5, patience: 20_000, test_steps: 2_000 };

#[derive(Clone, Copy, PartialEq, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stop {
    Plateau,
    Time,
    Steps,
    Episodes,
    Interrupted,
}

pub struct Run {
    pub agent: Agent,
    /// The returns of GRPO's latest group.
    pub group: Vec<f64>,
    /// With these, the two halves of each gradient are worked out side by side.
    #[cfg(feature = "cli")]
    pub threads: Option<rayon::ThreadPool>,
    arena: Arena,
    pace: Pace,
    lanes: Box<dyn Lanes>,
    actor: Actor,
    adam: Adam,
    plateau: Plateau,
    /// It decides the seeds of this run's episodes.
    seed: u64,
}

impl Run {
    pub async fn begin(arena: Arena, agent: Agent) -> Result<Self, Error> {
        let pace = if arena.connection.is_none() { FOR_GAMES } else { FOR_OTHERS };
        let lanes = arena.lanes(pace.lanes, &agent.actions).await?;
        // A run that goes on must not meet the luck of its start again.
        let seed = Stream::for_learner(arena.setup.seed).next_seed().wrapping_add(agent.progress.steps);
        Ok(Self {
            actor: Actor::new(&*lanes, Stream::for_learner(seed), true),
            plateau: Plateau::new(
                if agent.algorithm.has_network() { pace.patience } else { TABLE_PATIENCE },
                agent.progress.steps,
            ),
            adam: Adam::default(),
            group: Vec::new(),
            #[cfg(feature = "cli")]
            threads: None,
            agent,
            arena,
            pace,
            lanes,
            seed,
        })
    }

    /// Finds what the curve is to be held against. `is_late` cuts short a test on a slow environment.
    pub async fn measure_yardsticks(&mut self, is_late: &dyn Fn() -> bool) -> Result<(), Error> {
        if self.agent.progress.yardsticks != Yardsticks::default() {
            return Ok(());
        }
        let Agent { algorithm, settings, .. } = self.agent;
        let mut yardsticks = Yardsticks::of_game(&self.arena.setup, is_late);
        if yardsticks.random.is_none() {
            let blank = Agent::blank(&self.arena.setup, algorithm, settings, 0)?;
            yardsticks.random = Some(self.figures_of(blank, is_late).await?.mean_return);
        }
        self.agent.progress.yardsticks = yardsticks;
        Ok(())
    }

    /// Takes a step in each lane, and first learns from the batch if that is whole.
    pub async fn tick(&mut self) -> Result<(), Error> {
        let Agent { algorithm, settings, .. } = self.agent;
        let (is_grouped, batch) =
            (algorithm == Algorithm::NetworkGrpo, if algorithm.has_network() { BATCH } else { TABLE_BATCH });
        self.actor.look(&self.arena, &*self.lanes, &mut self.agent)?;
        if self.actor.rollout.steps.len() >= batch && (!is_grouped || self.is_between_groups()) {
            self.learn()?;
            self.actor.clear();
            self.actor.look(&self.arena, &*self.lanes, &mut self.agent)?;
        }
        let (group_size, is_full) =
            (if is_grouped { settings.group_size as u64 } else { 1 }, self.actor.rollout.steps.len() >= batch);
        let start = |number: u64| {
            if is_grouped && is_full && number.is_multiple_of(group_size) {
                return None;
            }
            let mut luck = Stream::for_policy(self.seed.wrapping_add(number / group_size), 1);
            let seed = u64::from(TRAINING_SEEDS.start + luck.below(TRAINING_SEEDS.len() as u32));
            Some(Start { seed, options: task_options(&self.arena.tasks, seed) })
        };
        let ended = self.actor.rollout.returns.len();
        self.agent.progress.steps += self.actor.act(&self.arena, &mut *self.lanes, &mut self.agent, start).await?;
        self.agent.progress.episodes += (self.actor.rollout.returns.len() - ended) as u64;
        Ok(())
    }

    fn is_between_groups(&self) -> bool {
        self.actor.is_idle() && self.actor.started.is_multiple_of(self.agent.settings.group_size as u64)
    }

    fn learn(&mut self) -> Result<(), Error> {
        if self.agent.progress.mark(&self.actor.figures) {
            self.plateau.note(self.agent.progress.steps, &std::mem::take(&mut self.actor.figures));
        }
        let (Agent { algorithm, settings, brain, value_unit, .. }, Actor { rollout, stream, .. }) =
            (&mut self.agent, &mut self.actor);
        let share = self.plateau.share_of_rate();
        let settings =
            Settings { learning_rate: share * settings.learning_rate, alpha: share * settings.alpha, ..*settings };
        let network = match brain {
            Brain::Network(network) => network,
            Brain::Table(table) => {
                table.learn(rollout, settings, *algorithm == Algorithm::Sarsa);
                return has_not_diverged(table.0.iter().flatten(), "alpha");
            }
        };
        let mut samples = if *algorithm == Algorithm::NetworkGrpo {
            let group_size = settings.group_size as usize;
            rollout.returns.sort_by_key(|(number, _)| *number);
            self.group = rollout.returns.iter().rev().take(group_size).map(|(_, earned)| *earned).collect();
            against_group(rollout, group_size)
        } else {
            let mut samples = against_values(rollout, settings.gamma as f32);
            let earlier_unit = *value_unit;
            *value_unit = normalise(&mut samples, earlier_unit);
            network.scale_values(if *value_unit > 0.0 { earlier_unit / *value_unit } else { 1.0 });
            samples
        };
        let update = Update { frames: &rollout.frames, settings, epochs: self.pace.epochs };
        let mut improve = || update.improve(network, &mut self.adam, &mut samples, stream);
        #[cfg(feature = "cli")]
        match &self.threads {
            Some(threads) => threads.install(improve),
            None => improve(),
        }
        #[cfg(not(feature = "cli"))]
        improve();
        has_not_diverged(network.output_bias.iter(), "the learning rate")
    }

    pub fn has_levelled_off(&self) -> bool {
        self.plateau.is_reached()
    }

    /// An episode that has ended since the last call, if the environment runs elsewhere.
    pub fn take_record(&mut self) -> Option<Record> {
        self.actor.record.take()
    }

    /// The agent as it can be kept. Its network has room for all that it knows.
    pub fn snapshot(&self) -> Agent {
        let mut agent = self.agent.clone();
        if let Brain::Network(network) = &mut agent.brain {
            network.grow(agent.senses.count(), agent.actions.len(), || 0.0);
        }
        agent
    }

    /// Ends the run with a test on the seeds 0, 1, 2 and so on, which training never plays.
    pub async fn finish(mut self, is_late: &dyn Fn() -> bool) -> Result<Figures, Error> {
        let figures = self.figures_of(self.snapshot(), is_late).await;
        self.close().await;
        figures
    }

    pub async fn close(self) {
        let _ = self.lanes.close().await;
    }

    /// Every episode that is started is played to its end, so short ones are not favoured.
    async fn figures_of(&mut self, mut agent: Agent, is_late: &dyn Fn() -> bool) -> Result<Figures, Error> {
        let (mut actor, mut steps) = (Actor::new(&*self.lanes, Stream::for_learner(0), false), 0);
        loop {
            let has_room = steps < self.pace.test_steps && !is_late();
            let most = if has_room { MOST_TEST_EPISODES } else { FEWEST_TEST_EPISODES };
            if actor.is_idle() && actor.started >= most {
                return Ok(actor.figures);
            }
            actor.clear();
            actor.look(&self.arena, &*self.lanes, &mut agent)?;
            let start = |seed| (seed < most).then(|| Start { seed, options: task_options(&self.arena.tasks, seed) });
            steps += actor.act(&self.arena, &mut *self.lanes, &mut agent, start).await?;
        }
    }
}

/// Gives the advantages a mean of 0 and a deviation of 1, and puts the targets into a unit that follows their size.
/// Returns that unit, which is 0 until something has been paid.
fn normalise(samples: &mut [Sample], earlier_unit: f32) -> f32 {
    const HOW_FAST: f32 = 0.1;
    let squares: f64 = samples.iter().filter_map(|sample| sample.target).map(|target| f64::from(target).powi(2)).sum();
    let size = (squares / samples.len() as f64).sqrt() as f32;
    let unit =
        if earlier_unit > 0.0 { (earlier_unit + HOW_FAST * (size - earlier_unit)).max(size / 2.0) } else { size };
    let advantages = standard_scores(samples.iter().map(|sample| f64::from(sample.advantage)));
    for (sample, advantage) in samples.iter_mut().zip(advantages) {
        (sample.advantage, sample.target) =
            (advantage, sample.target.map(|target| if unit > 0.0 { target / unit } else { 0.0 }));
    }
    unit
}

fn has_not_diverged<'a>(mut values: impl Iterator<Item = &'a f32>, setting: &str) -> Result<(), Error> {
    if values.all(|value| value.is_finite()) {
        Ok(())
    } else {
        Err(Error::new(format!("what it had learned has diverged; lower {setting}")))
    }
}

impl Stop {
    pub fn explanation(self) -> &'static str {
        match self {
            Self::Plateau => "it no longer improves",
            Self::Time => "its time is up",
            Self::Steps => "it has taken its steps",
            Self::Episodes => "it has played its episodes",
            Self::Interrupted => "it was interrupted",
        }
    }
}
