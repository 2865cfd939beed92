//! Helpers for the tests, and the tests that every built-in game must pass.

mod contract_tests;
mod editor_tests;

use std::slice::from_ref;

use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

use crate::backend::Backend;
use crate::backend::remote::testing::at_once;
use crate::engine::json::{AnyEpisode, Object, Policy};
use crate::envs::built_in;
use crate::envs::registry::Handle;
use crate::lab::eval::{Entrant, Evaluation, PolicyReport, Report, Rollout, Runner, Seat, Tally};
use crate::lab::player::Scoring;
use crate::record::Record;

/// The same cases on every run.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

pub fn find(id: &str) -> &'static Handle {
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
pub fn play_out(env: &'static Handle, policy: &str, seed: u64, options: &Value) -> (Vec<String>, AnyEpisode) {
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
    typed_report(setup, &[policy], episodes).policies.remove(0)
}

pub fn tally_of(policies: &[Policy]) -> Tally {
    Tally::new(policies.iter().map(|policy| Seat::new(&policy.name, 1)).collect())
}

pub fn typed_report(setup: Record, policies: &[Policy], episodes: u64) -> Report {
    let (evaluation, mut tally) = (Evaluation::new(setup, episodes, Scoring::default()).unwrap(), tally_of(policies));
    evaluation.starts().play_typed(0..episodes, policies, &mut tally).unwrap();
    evaluation.report(&tally)
}

/// Plays an evaluation in the runner. The rollouts are in the order in which they ended.
pub fn run(evaluation: &Evaluation, backend: &dyn Backend, entrants: &[Entrant]) -> (Report, Vec<Rollout>) {
    let runner = Runner::new(evaluation, backend, entrants, true);
    let (mut tally, mut rollouts) = (runner.empty_tally(), Vec::new());
    let keep = |rollout, _: &Tally| {
        rollouts.push(rollout);
        Ok::<_, ()>(())
    };
    at_once(runner.play(0..evaluation.episodes, &|_, _| false, &mut tally, keep)).unwrap();
    (evaluation.report(&tally), rollouts)
}

pub fn is_solved(episode: &AnyEpisode) -> bool {
    episode.metrics()["solved"] == json!(1)
}

/// Why the first episode that fails has no score.
pub fn first_failure(setup: &Record, policy: &str) -> String {
    let (policy, evaluation) =
        (setup.env.policy(policy, None).unwrap(), Evaluation::new(setup.clone(), 100, Scoring::default()).unwrap());
    assert!(evaluation.starts().play_typed(0..100, from_ref(&policy), &mut tally_of(from_ref(&policy))).is_none());
    let (report, _) = run(&evaluation, evaluation.local.as_ref().unwrap(), &[Entrant::Policy(&policy)]);
    report.counts[0].failures[0].1.to_string()
}
