use std::sync::Arc;

use super::{Ending, Environment, Error, ErrorKind, Metric, Stream};

/// The most steps in an episode, and so the most actions in a record.
pub const MAX_STEPS: u32 = 100_000;
/// Episode 42 of the evaluation with seed 7 has the seed 7000000042.
pub const EPISODES_PER_SEED: u64 = 1_000_000_000;

/// One play of an environment, from its reset to the latest step. It is cheap to clone.
pub struct Episode<E: Environment> {
    rules: Arc<E>,
    game: E::Game,
    seed: u64,
    step_limit: u32,
    step_count: u32,
    total_reward: f64,
    last_reward: f64,
    ending: Option<Ending>,
}

/// How one player did in one episode.
#[derive(Clone, Default)]
pub struct Score {
    pub total_reward: f64,
    /// `None` if the environment does not say.
    pub is_solved: Option<bool>,
    pub is_cut_off: bool,
    pub steps: u32,
    /// The environment's own metrics, without `reward` and `solved`.
    pub metrics: Vec<Metric>,
}

impl<E: Environment> Episode<E> {
    /// Starts an episode.
    pub fn reset(rules: Arc<E>, seed: u64) -> Self {
        let game = rules.reset(seed, &mut Stream::for_environment(seed, 0));
        let step_limit = rules.step_limit().min(MAX_STEPS);
        Self { rules, game, seed, step_limit, step_count: 0, total_reward: 0.0, last_reward: 0.0, ending: None }
    }

    /// Starts a new episode under the same rules, from `game` if one is given.
    #[inline]
    pub(crate) fn restart(&mut self, seed: u64, game: Option<E::Game>) {
        self.game = game.unwrap_or_else(|| self.rules.reset(seed, &mut Stream::for_environment(seed, 0)));
        (self.seed, self.step_count, self.total_reward, self.ending) = (seed, 0, 0.0, None);
    }

    /// Plays one action. An error changes nothing.
    #[inline(always)]
    pub fn step(&mut self, action: &E::Action) -> Result<(), Error> {
        if self.ending.is_some() {
            return Err(Error::of(ErrorKind::EpisodeOver, "the episode is over, so it takes no more actions"));
        }
        let step = self.step_count + 1;
        let transition = (self.rules.step(&mut self.game, action, &mut Stream::for_environment(self.seed, step)))
            .map_err(|error| error.or_kind(ErrorKind::InvalidAction))?;
        self.step_count = step;
        self.total_reward += transition.reward;
        self.last_reward = transition.reward;
        let truncation = (step >= self.step_limit).then_some(Ending::Truncated(E::STEP_LIMIT_OPTION));
        self.ending = transition.ending.or(truncation);
        Ok(())
    }

    /// The rules, with their options.
    pub fn rules(&self) -> &E {
        &self.rules
    }

    pub(crate) fn shared_rules(&self) -> Arc<E> {
        Arc::clone(&self.rules)
    }

    /// The position now.
    pub fn game(&self) -> &E::Game {
        &self.game
    }

    /// The seed of the reset.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// The number of steps since the reset.
    pub fn step_count(&self) -> u32 {
        self.step_count
    }

    /// The return so far.
    pub fn total_reward(&self) -> f64 {
        rounded(self.total_reward)
    }

    /// What the latest step paid.
    pub fn last_reward(&self) -> Option<f64> {
        if self.step_count > 0 { Some(self.last_reward) } else { self.rules.reset_reward() }
    }

    /// How the episode ended, or `None` while it runs.
    pub fn ending(&self) -> Option<Ending> {
        self.ending
    }

    /// Whether the step limit ended the episode.
    pub fn is_truncated(&self) -> bool {
        matches!(self.ending, Some(Ending::Truncated(_)))
    }

    pub(crate) fn step_limit(&self) -> u32 {
        self.step_limit
    }

    pub(crate) fn legal_actions(&self) -> Vec<E::Action> {
        if self.ending.is_some() { Vec::new() } else { self.rules.legal_actions(&self.game) }
    }

    #[inline]
    pub(crate) fn score(&self) -> Score {
        Score {
            total_reward: self.total_reward(),
            is_solved: Some(self.ending == Some(Ending::Solved)),
            is_cut_off: self.is_truncated(),
            steps: self.step_count,
            metrics: E::metrics(self),
        }
    }
}

// Deriving it would ask the rules, which are shared, to be `Clone` too.
impl<E: Environment> Clone for Episode<E> {
    fn clone(&self) -> Self {
        Self { rules: Arc::clone(&self.rules), game: self.game.clone(), ..*self }
    }
}

/// To nine decimals, so that seven steps at -0.1 and one at 1.0 make 0.3. Adding 0.0 turns -0.0 into 0.0.
pub fn rounded(value: f64) -> f64 {
    // A larger number has no such decimals, and scaling it could change it.
    if value.abs() < 1e12 { (value * 1e9).round() / 1e9 + 0.0 } else { value }
}
