//! Helpers for the tests, and the tests that every built-in game must pass.

mod contract_tests;
mod editor_tests;

use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

use crate::backend::Entry;
use crate::envs::built_in;
use crate::eval::{Evaluation, PolicyReport};
use crate::json::{AnyEpisode, Object};
use crate::record::Record;

/// The same cases on every run.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

pub fn find(id: &str) -> &'static Entry {
    built_in().find(id).unwrap()
}

pub fn object<T: From<Object>>(json: Value) -> T {
    serde_json::from_value::<Object>(json).unwrap().into()
}

/// Replays actions given by their short names.
pub fn replay(id: &str, options: Value, names: &[&str]) -> Value {
    let env = find(id);
    let actions = names.iter().map(|name| env.action_named(name)).collect();
    Record { actions, ..Record::new(env, 0, object(options)) }.replay().unwrap()
}

pub fn refusal(id: &str, options: Value) -> String {
    find(id).reset(0, &object(options)).err().expect("the options were accepted").to_string()
}

/// Lets a policy play to the end. Returns its actions by their short names, and the finished episode.
pub fn play_out(env: &'static Entry, policy: &str, seed: u64, options: &Value) -> (Vec<String>, AnyEpisode) {
    let policy = env.policy(policy, None).unwrap();
    let (mut names, mut episode) = (Vec::new(), env.reset(seed, &object(options.clone())).unwrap());
    while let Some(action) = episode.choice(&policy) {
        names.push(env.short_name(&env.step(&mut episode, &action).unwrap()));
    }
    (names, episode)
}

/// `preset` is a preset's title, or options as JSON.
pub fn setup(id: &str, seed: u64, preset: &str) -> Record {
    let env = find(id);
    let options = env.presets.iter().find(|known| known.title == preset).map_or(preset, |known| &known.options);
    Record::new(env, seed, object(serde_json::from_str(options).unwrap()))
}

pub fn evaluate(id: &str, preset: &str, policy: &str, episodes: u64) -> PolicyReport {
    let setup = setup(id, 1, preset);
    let policy = setup.env.policy(policy, None).unwrap();
    Evaluation::new(setup, episodes, vec![policy]).unwrap().run().unwrap().policies.remove(0)
}

pub fn is_solved(episode: &AnyEpisode) -> bool {
    episode.metrics()["solved"] == json!(1)
}
