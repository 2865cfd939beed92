use std::sync::Arc;

use proptest::prelude::*;
use serde::Deserialize;
use serde_json::{Value, json};

use super::actions::product;
use super::adam::Adam;
use super::features::Features;
use super::network::Network;
use super::ppo::{Sample, Update, against_group, against_values};
use super::rollout::{Frames, Rollout, Step};
use super::{Agent, Arena, Run};
use crate::backend::remote::Usage;
use crate::backend::remote::testing::at_once;
use crate::engine::{Input, Score, Stream};
use crate::lab::learn::{Algorithm, Settings, gaming};
use crate::lab::player::Scoring;
use crate::record::Record;

const STORED: &str = include_str!("../../../tests/fixtures/format-1/catch.network.json");

/// tests/vectors/ppo_update.py wrote it.
#[derive(Deserialize)]
struct Vector {
    observations: Vec<Vec<f32>>,
    legal: Vec<Vec<bool>>,
    actions: Vec<u16>,
    old_chances: Vec<f32>,
    advantages: Vec<f32>,
    targets: Vec<f32>,
    settings: Settings,
    epochs: usize,
    before: Vec<Vec<f32>>,
    after: Vec<Vec<f32>>,
}

fn vector() -> (Vector, Network, Frames, Vec<Sample>) {
    let vector: Vector = serde_json::from_str(include_str!("../../../tests/vectors/ppo_update.json")).unwrap();
    let (mut network, mut frames) = (Network::zeros(5, 4, 4), Frames::default());
    for (layer, weights) in network.layers_mut().into_iter().zip(&vector.before) {
        layer.copy_from_slice(weights);
    }
    let sample = |position: usize| {
        frames.inputs.extend((0..).zip(vector.observations[position].clone()).filter(|(_, value)| *value != 0.0));
        frames.legal.extend((0..3).filter(|&action| vector.legal[position][usize::from(action)]));
        Sample {
            frame: frames.close(),
            action: vector.actions[position],
            old_chance: vector.old_chances[position],
            advantage: vector.advantages[position],
            target: Some(vector.targets[position]),
        }
    };
    let samples = (0..vector.actions.len()).map(sample).collect();
    (vector, network, frames, samples)
}

#[test]
fn an_update_is_that_of_pytorch() {
    let (Vector { settings, epochs, before, after, .. }, mut network, frames, mut samples) = vector();
    Update { frames: &frames, settings, epochs }.improve(
        &mut network,
        &mut Adam::default(),
        &mut samples,
        &mut Stream::for_learner(0),
    );
    let farthest = |expected: Vec<Vec<f32>>| {
        network
            .layers()
            .concat()
            .iter()
            .zip(expected.concat())
            .map(|(own, other)| (own - other).abs())
            .fold(0.0, f32::max)
    };
    assert!(farthest(after) < 1e-5 && farthest(before) > 0.05);
}

#[test]
fn the_gradient_is_that_of_finite_differences() {
    let (Vector { settings, .. }, network, frames, samples) = vector();
    let loss = |network: &Network| {
        let of_sample = |sample: &Sample| {
            let outputs: Vec<f64> = network.outputs(frames.inputs(sample.frame)).into_iter().map(f64::from).collect();
            let (legal, weight) = (frames.legal(sample.frame), |action: u16| outputs[usize::from(action) + 1].exp());
            let chance = |action| weight(action) / legal.iter().map(|&own| weight(own)).sum::<f64>();
            let entropy: f64 = legal.iter().map(|&action| -chance(action) * chance(action).ln()).sum();
            let (ratio, advantage) =
                (chance(sample.action) / f64::from(sample.old_chance), f64::from(sample.advantage));
            let gain = (ratio * advantage).min(ratio.clamp(1.0 - settings.clip, 1.0 + settings.clip) * advantage);
            -gain + 0.5 * (outputs[0] - f64::from(sample.target.unwrap())).powi(2) - settings.entropy * entropy
        };
        samples.iter().map(of_sample).sum::<f64>() / samples.len() as f64
    };
    let gradient = Update { frames: &frames, settings, epochs: 1 }.gradient(&network, &samples);
    for (layer, slopes) in gradient.layers().into_iter().enumerate() {
        assert!(slopes.iter().any(|slope| slope.abs() > 0.01));
        for (position, slope) in slopes.iter().enumerate() {
            let [below, above] = [-1e-3, 1e-3].map(|change| {
                let mut moved = network.clone();
                moved.layers_mut()[layer][position] += change;
                loss(&moved)
            });
            assert!(((above - below) / 2e-3 - f64::from(*slope)).abs() < 2e-3, "layer {layer}, weight {position}");
        }
    }
}

fn step(episode: u64, frame: usize, reward: f32, next: Option<usize>) -> Step {
    Step { episode, frame, action: 0, chance: 1.0, reward, next }
}

#[test]
fn an_episode_that_is_cut_off_is_valued_by_its_last_frame_and_one_that_ends_is_not() {
    let steps = vec![step(0, 0, 1.0, Some(2)), step(1, 1, 1.0, None), step(0, 2, 2.0, Some(3))];
    let samples = against_values(&Rollout { values: vec![3.0, 3.0, 4.0, 10.0], steps, ..Rollout::default() }, 0.5);
    let targets: Vec<f32> = samples.iter().rev().map(|sample| sample.target.unwrap()).collect();
    // The last step earns 2 + 0.5 · 10, which is 3 above its value. The first looks 0.95 of the way to that.
    assert_eq!(targets, [1.0 + 0.5 * (4.0 + 0.95 * 3.0), 1.0, 7.0]);
}

#[test]
fn a_step_of_grpo_has_its_episode_s_place_in_its_own_group() {
    let steps = [7, 4, 5, 6, 4].map(|episode| step(episode, 0, 0.0, None)).into();
    let rollout = Rollout { steps, returns: vec![(4, 1.0), (5, 3.0), (6, 9.0), (7, 9.0)], ..Rollout::default() };
    let advantages: Vec<f32> = against_group(&rollout, 2).iter().map(|sample| sample.advantage).collect();
    assert_eq!(advantages, [0.0, -1.0, 1.0, 0.0, -1.0]);
}

fn trained(link: &str, algorithm: Algorithm, steps: u64, threads: usize) -> (Record, Agent) {
    let setup = Record::from_link(link).unwrap();
    let agent = Agent::blank(&setup, algorithm, Settings::default(), setup.seed).unwrap();
    let arena = Arena {
        setup: setup.clone(),
        tasks: Vec::new(),
        scoring: Scoring::default(),
        connection: None,
        usage: Usage::USUAL,
    };
    let mut run = at_once(Run::begin(arena, agent)).unwrap();
    run.threads = (threads > 1).then(|| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap());
    while run.agent.progress.steps < steps {
        at_once(run.tick()).unwrap();
    }
    (setup, run.snapshot())
}

/// On seeds that training never plays.
fn mean_return(setup: &Record, agent: Agent) -> f64 {
    let (policy, mut episode, mut score) = (Arc::new(agent).policy(setup), setup.start().unwrap(), Score::default());
    let earned = |seed| policy.play_out(&mut episode, Some(seed), &mut score).map(|()| score.total_reward).unwrap();
    (0..200).map(earned).sum::<f64>() / 200.0
}

#[test]
fn both_learners_learn_catch_whatever_the_seed() {
    for (seed, algorithm) in (0..4).zip([Algorithm::Ppo, Algorithm::NetworkGrpo].into_iter().cycle()) {
        let (setup, agent) = trained(&format!("#/catch?seed={seed}"), algorithm, 45_000, 1);
        assert!(gaming(&agent.progress.curve, 0).is_none());
        assert!(mean_return(&setup, agent) > 0.9, "{algorithm:?}");
    }
}

#[test]
fn a_seed_gives_one_run_on_any_number_of_threads() {
    let run = |seed, threads| trained(&format!("#/tic_tac_toe?seed={seed}"), Algorithm::Ppo, 4000, threads).1;
    assert!(run(1, 1) == run(1, 2) && run(1, 1) != run(2, 1));
}

#[test]
fn every_game_with_an_encoding_trains_and_its_agent_comes_back_from_its_file() {
    for env in crate::envs::built_in().iter().filter(|env| env.encoding.is_some()) {
        let (setup, agent) = trained(&format!("#/{}?seed=1", env.id()), Algorithm::Ppo, 1100, 1);
        let opened = Agent::read(&agent.to_file(&setup)).unwrap().unwrap();
        assert!(opened.agent == agent && agent.check_fit(&opened.env_id, &setup).is_ok(), "{}", env.id());
    }
}

#[test]
fn an_agent_that_is_paid_to_stall_is_seen_to_game_the_reward() {
    let (_, agent) = trained("#/grid_world?seed=0&step_reward=0.1&max_steps=100&size=3", Algorithm::Ppo, 30_000, 1);
    let [then, now] = gaming(&agent.progress.curve, 0).unwrap();
    assert!(then.success > Some(0.9) && now.success < Some(0.3) && now.mean_return > 8.0, "{then:?} {now:?}");
}

#[test]
fn an_agent_cannot_tell_hidden_words_apart_and_never_tries_a_letter_twice() {
    let (setup, agent) = trained("#/word_game?seed=0", Algorithm::Ppo, 3000, 1);
    let chances = |word: &str| {
        let episode =
            Record::from_link(&format!("#/word_game?seed=0&word={word}&actions=z")).unwrap().session().unwrap().episode;
        agent
            .chances(&setup.env, &episode, &[])
            .into_iter()
            .map(|(action, chance)| (action.clone(), chance))
            .collect::<Vec<_>>()
    };
    assert!(chances("python") == chances("matrix") && chances("python") != chances("model"));
    assert!(chances("python").len() == 25 && chances("python").iter().all(|(action, _)| action["guess"] != "z"));
}

#[test]
fn a_stored_agent_plays_as_it_did() {
    let opened = Agent::read(STORED).unwrap().unwrap();
    let setup = Record::from_link("#/catch?seed=0").unwrap();
    let wide = Record::from_link("#/catch(columns=7)?seed=0").unwrap();
    assert!(opened.agent.check_fit("catch", &wide).unwrap_err().to_string().contains("other observations"));
    assert!(mean_return(&setup, opened.agent) > 0.97);
}

#[test]
fn a_damaged_agent_is_refused_with_its_cause() {
    for (key, value, cause) in [
        ("format", json!(2), "format 2 is unknown"),
        ("weights", json!(["AAAA"]), "its weights do not fit"),
        ("actions", json!([]), "its weights do not fit"),
        ("senses", json!({"encoding": [2, u64::MAX]}), "its weights do not fit"),
        ("value_unit", json!("one"), "value_unit: invalid type"),
        ("settings", json!({"group_size": 0}), "group_size must be"),
    ] {
        let mut document: Value = serde_json::from_str(STORED).unwrap();
        document[key] = value;
        let error = Agent::read(&document.to_string()).err().unwrap().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn the_actions_are_the_product_of_the_finite_fields() {
    let count = |properties: Value, required: &[&str]| {
        product(&json!({"properties": properties, "required": required}))
            .map(|all| all.len())
            .map_err(|error| error.to_string())
    };
    let (side, note) = (json!({"enum": ["left", "right"]}), json!({"type": "string", "default": ""}));
    let up_to = |most: u32| json!({"type": "integer", "minimum": 1, "maximum": most});
    assert_eq!(count(json!({"side": side, "far": up_to(100), "note": note}), &["side", "far"]), Ok(200));
    assert_eq!(count(json!({"side": side, "jump": {"type": "boolean"}}), &["side"]), Ok(6));
    assert_eq!(
        count(json!({"pair": {"type": "array", "items": up_to(3), "minItems": 2, "maxItems": 2}}), &["pair"]),
        Ok(9)
    );
    assert_eq!(count(json!({"move": {"type": "string", "description": "One of: up, down, stay"}}), &["move"]), Ok(3));
    assert!(count(json!({"one": up_to(30), "other": up_to(30)}), &["one", "other"]).unwrap_err().contains("over 500"));
    assert!(count(json!({"side": side, "reply": note}), &["reply"]).unwrap_err().contains("\"reply\" takes free text"));
    assert!(count(json!({"force": {"type": "number"}}), &["force"]).unwrap_err().contains("continuous"));
}

fn inputs_of(observations: &[Value]) -> Vec<Vec<Input>> {
    let mut features = Features::new(false);
    for observation in observations {
        features.adapt(observation).unwrap();
    }
    let inputs = |observation| {
        let mut inputs = Vec::new();
        features.observe(observation, &mut inputs);
        inputs.sort_by_key(|(row, _)| *row);
        inputs
    };
    observations.iter().map(inputs).collect()
}

#[test]
fn features_tell_positions_apart_and_ignore_what_is_no_part_of_them() {
    let are_alike = |one: Value, other: Value| matches!(&inputs_of(&[one, other])[..], [one, other] if one == other);
    assert!(are_alike(
        json!({"at": 1, "metadata": {"answer": 1}, "reward": 0}),
        json!({"at": 1, "metadata": {"answer": 2}, "reward": 1})
    ));
    assert!(are_alike(json!({"tried": ["a", "b"]}), json!({"tried": ["b", "a"]})));
    assert!(!are_alike(json!({"board": ["X", "O", " "]}), json!({"board": ["O", "X", " "]})));
    assert!(!are_alike(json!({"grid": [[0, 1], [0, 0]]}), json!({"grid": [[0, 0], [1, 0]]})));
    assert!(!are_alike(
        json!({"mail": "Please refund my order of last week"}),
        json!({"mail": "Please cancel my order of last week"})
    ));
    // Two values lie one deviation to each side of their mean.
    assert_eq!(inputs_of(&[json!({"x": 1e6}), json!({"x": 3e6})]), [[(0, 1.0), (1, -1.0)], [(0, 1.0), (1, 1.0)]]);
}

proptest! {
    #![proptest_config(crate::testing::seeded(64))]

    #[test]
    fn any_observation_gives_bounded_inputs(numbers in prop::collection::vec(any::<f64>(), 1..6), text in ".{0,60}") {
        let observations: Vec<Value> = numbers.iter().map(|number| json!({"x": number, "all": numbers, "text": text})).collect();
        prop_assert!(inputs_of(&observations).concat().iter().all(|(_, value)| value.abs() <= 5.0));
    }
}
