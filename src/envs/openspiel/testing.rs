//! Helpers for the games' tests.

use crate::lab::eval::PolicyReport;
use crate::lab::learn::{Algorithm, Memory, Settings, Training};
pub use crate::testing::evaluate;
use crate::testing::setup;

/// Asserts that the mean return is within four standard errors of `exact`, about the width of the 95% interval.
pub fn assert_mean(id: &str, options: &str, policy: &str, episodes: u64, exact: f64) {
    let PolicyReport { mean_return, mean_return_interval: [low, high], .. } = evaluate(id, options, policy, episodes);
    assert!((mean_return - exact).abs() <= high - low, "{policy} earns {mean_return}, not {exact}");
}

fn begin(id: &str, options: &str, algorithm: Algorithm, gamma: f64) -> Training {
    let setup = setup(id, 1, options);
    let world = setup.world().unwrap();
    setup.training(Memory::blank(&world, algorithm, Settings { gamma, ..Settings::usual_for(&world) }), 1).unwrap()
}

pub fn assert_optimum(id: &str, options: &str, exact: f64) {
    let optimum = begin(id, options, Algorithm::ValueIteration, 1.0).solve().unwrap();
    assert!((optimum - exact).abs() < 1e-9, "the optimum is {optimum}, not {exact}");
}

/// Asserts that each sampling learner, with the default settings, ends with a return between `least` and `most`.
pub fn assert_learned(id: &str, options: &str, episodes: u64, [least, most]: [f64; 2]) {
    for algorithm in [Algorithm::QLearning, Algorithm::Sarsa, Algorithm::Grpo] {
        let mut training = begin(id, options, algorithm, Settings::default().gamma);
        training.advance_unwatched(episodes);
        let earned = training.snapshot().greedy_return;
        assert!((least..=most + 1e-9).contains(&earned), "{algorithm:?} earns {earned}");
    }
}
