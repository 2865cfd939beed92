//! GRPO for a game that is too large for a table. The policy picks one tactic for a whole episode, and the reward is a
//! weighted sum of the game's own signals.

use super::grpo::Grpo;
use super::learner::{Learner, Run};
use super::{GroupUpdate, Knowledge, Mark, Settings, Working};
use crate::engine::Stream;
use crate::engine::json::AnyEpisode;
use crate::engine::{Mdp, Stepped, TabularEnv};
use crate::envs::registry::tactics::Tactics;

pub struct TacticTraining {
    game: Weighted,
    learner: Grpo,
    run: Run,
    /// Each tactic's chance at the start, and after each group.
    pub chances: Vec<Vec<f64>>,
    /// What recent episodes earned, after each group.
    pub curve: Vec<Mark>,
}

/// A game as the learner meets it: one state, whose actions are the tactics.
#[derive(Clone)]
struct Weighted {
    tactics: &'static Tactics,
    weights: Vec<f64>,
    episode: AnyEpisode,
    luck_seed: u64,
}

impl TacticTraining {
    /// `weights` has one for each signal.
    pub fn new(
        tactics: &'static Tactics,
        episode: AnyEpisode,
        weights: Vec<f64>,
        settings: Settings,
        seed: u64,
    ) -> Self {
        let (game, count) = (Weighted { tactics, weights, episode, luck_seed: 0 }, tactics.all.len());
        Self {
            learner: Grpo::new(Knowledge { table: vec![0.0; count], values: vec![None], policy: vec![0] }),
            run: Run::new(Box::new(game.clone()), settings, Stream::for_learner(seed)),
            game,
            curve: Vec::new(),
            chances: vec![vec![1.0 / count as f64; count]],
        }
    }

    /// Plays one group, and learns from it.
    pub fn advance(&mut self) {
        self.learner.update(&mut self.run);
        self.chances.extend(self.latest().map(|update| update.after));
        let Run { episodes: at, recent_return, recent_success: success, .. } = self.run;
        self.curve.extend(recent_return.map(|mean_return| Mark { at, mean_return, success }));
    }

    /// For each tactic, the mean of each signal. It does not depend on the weights.
    pub fn mean_signals(&self) -> Vec<Vec<f64>> {
        const EPISODES: u32 = 40;
        let (mut game, tactics) = (self.game.clone(), self.game.tactics);
        let of_tactic = |tactic| {
            let mut means = vec![0.0; tactics.signals.len()];
            for seed in 0..EPISODES.into() {
                game.start(seed, seed);
                game.step(tactic);
                for (mean, signal) in means.iter_mut().zip((tactics.measure)(&game.episode)) {
                    *mean += signal / f64::from(EPISODES);
                }
            }
            means
        };
        (0..tactics.all.len()).map(of_tactic).collect()
    }

    pub fn groups(&self) -> usize {
        self.chances.len() - 1
    }

    pub fn episodes(&self) -> u64 {
        self.run.episodes
    }

    pub fn latest(&self) -> Option<GroupUpdate> {
        if let Working::Group(update) = self.learner.working()? { Some(update) } else { None }
    }

    /// A copy of the game, on which the latest group's rollouts can be played again.
    pub fn env(&self) -> Box<dyn TabularEnv> {
        Box::new(self.game.clone())
    }
}

impl TabularEnv for Weighted {
    fn start(&mut self, start_seed: u64, luck_seed: u64) -> usize {
        self.episode.restart(start_seed);
        self.luck_seed = luck_seed;
        0
    }

    fn step(&mut self, tactic: usize) -> Stepped {
        (self.tactics.play)(&mut self.episode, tactic, &mut Stream::for_policy(self.luck_seed, 0));
        let signals = (self.tactics.measure)(&self.episode);
        let reward = signals.iter().zip(&self.weights).map(|(signal, weight)| signal * weight).sum();
        Stepped {
            reward,
            state: 0,
            is_terminal: true,
            is_over: true,
            is_solved: self.episode.score().is_solved == Some(true),
        }
    }

    fn state_names(&self) -> Vec<String> {
        vec!["the start".into()]
    }

    fn mdp(&self) -> Option<Mdp> {
        None
    }

    fn episode(&self, _env_id: &str) -> AnyEpisode {
        self.episode.clone()
    }
}
