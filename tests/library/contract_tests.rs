//! What must hold for every built-in game.

use std::fs;

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::TestRunner;
use serde_json::{Value, json};

use super::{object, play_out};
use crate::engine::Ending;
use crate::engine::json::{AnyEpisode, Object, Options, fields};
use crate::envs::registry::{Handle, Registry};
use crate::envs::{ENTRIES, built_in};
use crate::lab::learn::AgentFile;
use crate::lab::learn::{Algorithm, Memory, SETTINGS, Settings};
use crate::record::{Link, Record, Timeline, View};

pub fn for_every_entry<S: Strategy>(
    cases: u32,
    input: impl Fn(&'static Handle) -> S,
    check: impl Fn(&'static Handle, S::Value),
) {
    for env in built_in().iter() {
        let config = super::seeded(cases);
        let outcome = TestRunner::new(config).run(&input(env), |value| {
            check(env, value);
            Ok(())
        });
        outcome.unwrap_or_else(|failure| panic!("{}: {failure}", env.id()));
    }
}

fn option_sets(env: &Handle) -> Vec<Options> {
    let presets = env.presets.iter().map(|preset| Options::of_json(&preset.options));
    let limit = fields(&env.schemas().options).find(|field| ["max_steps", "max_turns"].contains(&field.name));
    let short = limit.map(|field| object(json!({field.name: 3})));
    presets.chain([Options::default()]).chain(short).collect()
}

/// Random legal actions mixed with the best policy's, so that episodes reach every kind of ending.
fn records(env: &'static Handle) -> impl Strategy<Value = Record> {
    let seeds = prop_oneof![any::<u64>(), 0..100u64, Just(u64::MAX)];
    let picks = prop::collection::vec(prop::option::of(any::<Index>()), 0..40);
    (seeds, prop::sample::select(option_sets(env)), picks, any::<bool>()).prop_map(
        move |(seed, options, picks, is_expert)| {
            let mut timeline = Timeline::open(&Record::new(env, seed, options)).ok().unwrap();
            for pick in picks {
                let Some(best) = timeline.now().choice(env.best_policy().unwrap()) else { break };
                let legal = timeline.now().legal_actions();
                timeline.act(pick.filter(|_| !is_expert).map_or(&best, |pick| pick.get(&legal))).unwrap();
            }
            timeline.record().clone()
        },
    )
}

#[test]
fn a_game_that_lists_its_endings_has_no_other() {
    for_every_entry(40, records, |env, record| {
        let ending = Timeline::open(&record).ok().unwrap().now().progress().ending.map(Ending::reason);
        let is_listed = |reason| env.endings.is_empty() || reason == "solved" || env.endings.contains(&reason);
        assert!(ending.is_none_or(is_listed), "{ending:?}");
    });
}

/// Small numbers and short lists often, so that some of it passes a schema and reaches the rules.
fn any_json() -> impl Strategy<Value = Value> + Clone {
    let leaf = prop_oneof![
        1 => Just(Value::Null),
        1 => any::<bool>().prop_map(Value::from),
        8 => (-1..22).prop_map(Value::from),
        1 => any::<u64>().prop_map(Value::from),
        2 => prop::sample::select(vec![0.5, 3.0, -0.0, 255.0, 256.0, 1e300]).prop_map(Value::from),
        3 => "[a-zA-Z ,{]{0,3}|\\PC{0,4}".prop_map(Value::from),
    ];
    leaf.prop_recursive(2, 12, 3, |inner| {
        prop_oneof![
            4 => prop::collection::vec(inner.clone(), 0..4).prop_map(Value::from),
            1 => prop::collection::vec(("[a-z]{1,3}", inner), 0..2).prop_map(Value::from_iter),
        ]
    })
}

/// Objects with the right names, and one wrong one, for arbitrary values.
fn any_members(schema: &Value) -> impl Strategy<Value = Object> + use<> {
    let names: Vec<String> =
        schema["properties"].as_object().unwrap().keys().cloned().chain(["other".into()]).collect();
    prop::collection::vec((prop::sample::select(names), any_json()), 0..3).prop_map(Object::from_iter)
}

fn everything(episode: &AnyEpisode) -> Value {
    json!([episode.result(), episode.state(), episode.metrics(), episode.legal_actions()])
}

fn assert_satisfies(schema: &Value, value: &Value) {
    if let Err(error) = jsonschema::draft202012::validate(schema, value) {
        panic!("{value} does not satisfy its schema: {error}");
    }
}

#[test]
fn the_same_record_gives_the_same_results() {
    for_every_entry(48, records, |_, record| {
        let results = record.replay().unwrap();
        assert_eq!(results, record.replay().unwrap());
        // Snapshots must not share anything that later steps change.
        let timeline = Timeline::open(&record).ok().unwrap();
        let snapshots: Value = timeline.moments()[1..].iter().map(AnyEpisode::result).collect();
        assert_eq!(results["steps"], snapshots);
    });
}

#[test]
fn results_satisfy_the_published_schemas() {
    for_every_entry(24, records, |env, record| {
        let schemas = env.schemas();
        assert_satisfies(&schemas.options, &record.options.to_object().into());
        for action in &record.actions {
            assert_satisfies(&schemas.action, action);
        }
        let mut total = 0.0;
        for (step, moment) in Timeline::open(&record).ok().unwrap().moments().iter().enumerate() {
            let (result, state) = (moment.result(), moment.state());
            let mut flattened = result["observation"].clone();
            (flattened["reward"], flattened["done"]) = (result["reward"].clone(), result["done"].clone());
            assert_satisfies(&schemas.observation, &flattened);
            assert_satisfies(&schemas.state, &state);

            // In a game of several seats, the others' moves count too.
            let moves = state["step_count"].as_u64().unwrap() as usize;
            assert!(moves == step || (moves > step && state["num_players"] != 1 && state.get("num_players").is_some()));
            assert_eq!(result["reward"].is_null(), moves == 0);
            assert_eq!(result["done"], !state["termination_reason"].is_null());
            assert_eq!(result["done"], moment.legal_actions().is_empty());
            let is_cut_off = state["termination_reason"]
                .as_str()
                .is_some_and(|reason| reason.starts_with("max_") || reason == "horizon");
            let mut metadata = moment.own_observation().get("metadata").cloned().unwrap_or_else(|| json!({}));
            if is_cut_off {
                metadata["truncated"] = true.into();
            }
            assert_eq!(result["observation"]["metadata"], metadata);
            total += result["reward"].as_f64().unwrap_or(0.0);
            assert!((moment.metrics()["reward"].as_f64().unwrap() - total).abs() < 1e-9);
        }
    });
}

#[test]
fn an_error_changes_nothing() {
    let input = |env| (records(env), any_members(&env.schemas().action));
    for_every_entry(64, input, |env, (record, members)| {
        let undisturbed = Timeline::open(&record).ok().unwrap();
        let mut episode = env.reset(record.seed, &record.options).unwrap();
        for (action, expected) in record.actions.iter().zip(&undisturbed.moments()[1..]) {
            assert!(env.step(&mut episode, &json!({"no_such_field": 1})).is_err());
            let arbitrary = members.clone().into();
            if env.step(&mut episode.clone(), &arbitrary).is_err() {
                env.step(&mut episode, &arbitrary).unwrap_err();
            }
            env.step(&mut episode, action).unwrap();
            assert_eq!(everything(&episode), everything(expected));
        }
        if episode.is_done() {
            let error = env.step(&mut episode, &record.actions[0]).unwrap_err();
            assert!(error.to_string().contains("over"));
            assert_eq!(everything(&episode), everything(undisturbed.now()));
        }
    });
}

#[test]
fn links_and_records_round_trip() {
    let input = |env| (records(env), any_members(&env.schemas().action));
    for_every_entry(128, input, |_, (record, members)| {
        // Free text, where the environment takes it, must survive too.
        let mut timeline = Timeline::open(&record).ok().unwrap();
        timeline.seek(timeline.step_count() / 2);
        let _ = timeline.act(&members.into());
        let record = timeline.record();
        assert_eq!(&Record::from_json(&record.to_json()).unwrap(), record);
        assert_eq!(&Record::from_link(&record.to_link()).unwrap(), record);
    });
}

#[test]
fn any_options_are_played_or_refused_as_the_schema_says() {
    for_every_entry(
        800,
        |env| any_members(&env.schemas().options),
        |env, mut options| {
            options.retain(|_, value| !value.is_null());
            let options = Options::from(options);
            match env.reset(1, &options) {
                Ok(mut episode) => {
                    assert_satisfies(&env.schemas().options, &options.to_object().into());
                    for policy in &env.policies {
                        episode.choice(policy).inspect(|action| drop(env.step(&mut episode, action).unwrap()));
                    }
                    let record = Record::new(env, 1, options);
                    assert_eq!(Record::from_link(&record.to_link()).unwrap().replay(), record.replay());
                }
                // Such words would mean that serde refused what the checker let through.
                Err(error) => assert!(!error.to_string().contains("expected"), "{error}"),
            }
        },
    );
}

#[test]
fn every_policy_plays_every_preset_to_its_end() {
    for env in built_in().iter() {
        for (options, policy) in
            option_sets(env).iter().flat_map(|options| env.policies.iter().map(move |p| (options, p)))
        {
            let options = options.to_object().into();
            let (names, episode) = play_out(env, &policy.name, 5, &options);
            assert!(episode.is_done());
            assert_eq!(names, play_out(env, &policy.name, 5, &options).0);
        }
    }
}

#[test]
fn every_table_can_be_learned_and_played() {
    for env in built_in().iter().filter(|env| env.has_table()) {
        for (options, algorithm) in
            option_sets(env).into_iter().zip([Algorithm::Sarsa, Algorithm::Grpo].into_iter().cycle())
        {
            let setup = Record::new(env, 1, options);
            let world = setup.world().unwrap();
            let mut training = setup.training(Memory::blank(&world, algorithm, Settings::default()), 1).unwrap();
            training.advance_unwatched(200);
            let memory = training.snapshot().memory;
            assert_eq!(
                AgentFile::read(built_in(), &AgentFile::write(env, &world, &memory)).unwrap().memory().as_ref(),
                Ok(&memory)
            );

            let link = Link::with_agent(View::Play, &setup, memory.knowledge.policy.as_slice().into()).unwrap();
            let Link { record, policy, .. } = Link::read(&link.write(), None).unwrap();
            let mut episode = env.reset(2, &record.options).unwrap();
            let picture = env
                .table_picture
                .and_then(|draw| draw(&episode, &memory.knowledge.policy, Some(world.state_count - 1)));
            assert!(picture.is_some() != env.mapping.is_some(), "{} needs one picture", env.id());
            while let Some(action) = episode.choice(policy.as_ref().unwrap()) {
                env.step(&mut episode, &action).unwrap();
            }
            assert!(episode.is_done());
        }
    }
}

#[test]
fn metadata_is_accepted_on_any_action() {
    for env in built_in().iter() {
        let mut episode = env.reset(0, &Options::default()).unwrap();
        let plain = episode.legal_actions().remove(0);
        let mut with_metadata = plain.clone();
        with_metadata["metadata"] = json!({"note": 1});
        assert_eq!(env.step(&mut episode, &with_metadata), Ok(plain));
    }
}

#[test]
fn options_keep_clear_of_link_parameters_and_are_documented() {
    for env in built_in().iter() {
        let read = |folder: &str| fs::read_to_string(format!("src/envs/{folder}/README.md")).unwrap();
        let mut readme = read(env.id());
        if readme.contains("../openspiel/README.md") {
            readme += &read("openspiel");
        }
        let schemas = env.schemas();
        for option in fields(&schemas.options) {
            let views_own = ["policies", "episodes", "algorithm", "run"]
                .into_iter()
                .chain(SETTINGS.iter().map(|setting| setting.name));
            let mut taken =
                ["format", "seed", "actions", "hidden", "at", "player", "agent"].into_iter().chain(views_own);
            assert!(taken.all(|name| name != option.name));
            assert!(!option.description().is_empty(), "{} has no description", option.name);
        }
        let metrics = env.reset(0, &Options::default()).unwrap().metric_list();
        let names = fields(&schemas.options).chain(fields(&schemas.observation)).map(|field| field.name);
        let names = names
            .chain(env.policies.iter().map(|policy| policy.name.as_str()))
            .chain(metrics.iter().map(|metric| metric.0));
        for name in names.filter(|name| *name != "done") {
            assert!(readme.contains(&format!("`{name}`")), "the README of {} does not mention {name}", env.id());
        }
    }
}

#[test]
fn every_entry_passes_the_checks_of_registration() {
    let registry = ENTRIES.iter().fold(Registry::new(), |registry, entry| registry.with(entry()));
    assert_eq!((registry.check(), registry.ids().count()), (Ok(()), ENTRIES.len()));
}
