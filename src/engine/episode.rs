use std::sync::Arc;

use super::{Ending, Environment, Error, Explanation, Metric, Player, Stream};

/// The most steps in an episode, and so the most actions in a record.
pub const MAX_STEPS: u32 = 100_000;
/// Episode 42 of the evaluation with seed 7 has the seed 7000000042.
pub const EPISODES_PER_SEED: u64 = 1_000_000_000;

/// One play of an environment, from its reset to the latest step. Cheap to clone.
pub struct Episode<E: Environment> {
    rules: Arc<E>,
    game: E::Game,
    seed: u64,
    step_count: u32,
    total_reward: f64,
    last_step: Option<(f64, E::Event)>,
    ending: Option<Ending>,
}

impl<E: Environment> Episode<E> {
    pub fn reset(rules: Arc<E>, seed: u64) -> Self {
        let game = rules.reset(seed, &mut Stream::for_environment(seed, 0));
        Self { rules, game, seed, step_count: 0, total_reward: 0.0, last_step: None, ending: None }
    }

    /// A new episode under the same rules, from `game` if one is given.
    #[inline]
    pub fn restart(&mut self, seed: u64, game: Option<E::Game>) {
        self.game = game.unwrap_or_else(|| self.rules.reset(seed, &mut Stream::for_environment(seed, 0)));
        (self.seed, self.step_count, self.total_reward, self.last_step, self.ending) = (seed, 0, 0.0, None, None);
    }

    /// An error changes nothing.
    #[inline(always)]
    pub fn step(&mut self, action: &E::Action) -> Result<(), Error> {
        if self.ending.is_some() {
            return Err(Error::new("the episode is over, so it takes no more actions"));
        }
        let step = self.step_count + 1;
        let transition = self.rules.step(&mut self.game, action, &mut Stream::for_environment(self.seed, step))?;
        self.step_count = step;
        self.total_reward += transition.reward;
        self.last_step = Some((transition.reward, transition.event));
        let truncation = (step >= self.rules.step_limit()).then_some(Ending::Truncated(E::STEP_LIMIT_OPTION));
        self.ending = transition.ending.or(truncation);
        Ok(())
    }

    /// What `player` would do now; nothing once the episode is over.
    #[inline(always)]
    pub fn choice(&self, player: &Player) -> Option<E::Action> {
        let sight = self.sight()?;
        match player {
            Player::Policy(position) => {
                Some((E::POLICIES.get(*position)?.choose)(&sight, &mut Stream::for_policy(self.seed, self.step_count)))
            }
            Player::Agent(agent) => {
                let table = E::TABLE?;
                Some((table.action)(usize::from(*agent.get((table.state)(&sight))?)))
            }
        }
    }

    pub fn explanation(&self, player: &Player) -> Option<Explanation<E::Plan>> {
        let sight = self.sight()?;
        Some(match player {
            Player::Policy(position) => (E::POLICIES.get(*position)?.explain)(&sight),
            Player::Agent(_) => Explanation::without_plan("Its table rates this action highest here."),
        })
    }

    /// For a policy that has a generator of its own.
    pub fn policy_seed(&self) -> u32 {
        Stream::for_policy(self.seed, self.step_count).next_seed() as u32
    }

    fn sight(&self) -> Option<E::Sight<'_>> {
        self.ending.is_none().then(|| self.rules.sight(&self.game))
    }

    pub fn legal_actions(&self) -> Vec<E::Action> {
        if self.ending.is_some() { Vec::new() } else { self.rules.legal_actions(&self.game) }
    }

    pub fn metrics(&self) -> Vec<Metric> {
        let solved = f64::from(self.ending == Some(Ending::Solved));
        [vec![("reward", self.total_reward()), ("solved", solved)], E::metrics(self)].concat()
    }

    pub fn rules(&self) -> &E {
        &self.rules
    }

    pub fn game(&self) -> &E::Game {
        &self.game
    }

    pub fn id(&self) -> String {
        format!("{}-{}", E::ABOUT.id, self.seed)
    }

    pub fn step_count(&self) -> u32 {
        self.step_count
    }

    /// The return so far.
    pub fn total_reward(&self) -> f64 {
        rounded(self.total_reward)
    }

    pub fn last_reward(&self) -> Option<f64> {
        self.last_step.map(|(reward, _)| reward).or_else(|| self.rules.reset_reward())
    }

    pub fn last_event(&self) -> Option<E::Event> {
        self.last_step.map(|(_, event)| event)
    }

    pub fn ending(&self) -> Option<Ending> {
        self.ending
    }

    pub fn is_truncated(&self) -> bool {
        matches!(self.ending, Some(Ending::Truncated(_)))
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
    (value * 1e9).round() / 1e9 + 0.0
}
