use super::Algorithm::{Grpo, QLearning, Sarsa, ValueIteration};
use super::{Algorithm, Halt, Memory, Settings, Snapshot, Training, Working};
use crate::engine::Error;
use crate::envs::built_in;
use crate::lab::learn::AgentFile;
use crate::record::{FileKind, Record};
use crate::testing::setup;
use crate::testing::typed_report;

fn table_algorithms() -> impl Iterator<Item = Algorithm> {
    Algorithm::ALL.into_iter().filter(|algorithm| !algorithm.has_network())
}

fn begin(setup: &Record, algorithm: Algorithm, settings: Settings) -> Training {
    setup.training(Memory::blank(&setup.world().unwrap(), algorithm, settings), setup.seed).unwrap()
}

fn trained(setup: &Record, algorithm: Algorithm, settings: Settings, episodes: u64) -> Snapshot {
    let mut training = begin(setup, algorithm, settings);
    training.advance(u64::MAX, episodes);
    training.snapshot()
}

fn solve(id: &str, preset: &str, gamma: f64) -> Result<f64, Error> {
    begin(&setup(id, 0, preset), ValueIteration, Settings { gamma, ..Settings::default() }).solve()
}

fn assert_near(found: f64, expected: f64) {
    assert!((found - expected).abs() < 1e-9, "{found} for {expected}");
}

#[test]
fn known_optima() {
    assert_near(solve("grid_world", "{}", 1.0).unwrap(), 0.3);
    assert_near(solve("grid_world", "Frozen lake", 1.0).unwrap(), 14.0 / 17.0);
    // Seven steps at -0.1, then the goal.
    assert_near(solve("grid_world", "{}", 0.9).unwrap(), -(1.0 - 0.9f64.powi(7)) + 0.9f64.powi(7));
    // One move, the key, one move.
    assert_near(solve("gpt_world", r#"{"board":"easy_notebook"}"#, 0.5).unwrap(), 0.5 * 0.1 + 0.25);
    // Never finishing pays 0.1 / (1 - gamma).
    assert_near(solve("grid_world", "Paid by the step", 0.95).unwrap(), 2.0);
}

#[test]
fn undiscounted_ties_still_lead_to_the_goal() {
    let settings = Settings { gamma: 1.0, ..Settings::default() };
    let snapshot = trained(&setup("gpt_world", 0, "The evil board"), ValueIteration, settings, 1000);
    assert_eq!((snapshot.halt, snapshot.greedy_return, snapshot.best_return), (Some(Halt::Converged), 1.1, Some(1.1)));
}

#[test]
fn each_learner_reaches_the_optimum_on_the_default_grid() {
    for algorithm in table_algorithms() {
        let reaches = |&seed: &u64| {
            trained(&setup("grid_world", seed, "{}"), algorithm, Settings::default(), 20_000).greedy_return == 0.3
        };
        assert!((0..20).filter(reaches).count() >= 19, "{algorithm:?}");
    }
}

#[test]
fn on_the_cliff_q_learning_walks_the_edge_and_sarsa_keeps_away() {
    let [edge, safe] = [QLearning, Sarsa]
        .map(|algorithm| trained(&setup("grid_world", 0, "Cliff"), algorithm, Settings::default(), 5000));
    assert_eq!(edge.greedy_return, -6.0);
    assert!(safe.greedy_return <= -8.0);
    let while_exploring = |snapshot: &Snapshot| snapshot.curve.last().unwrap().recent_return.unwrap();
    assert!(while_exploring(&safe) > while_exploring(&edge) + 3.0);
}

#[test]
fn an_agent_paid_by_the_step_never_finishes() {
    let snapshot = trained(&setup("grid_world", 0, "Paid by the step"), QLearning, Settings::default(), 2000);
    assert_eq!((snapshot.greedy_return, snapshot.best_return), (20.0, Some(20.9)));
}

#[test]
fn the_exact_greedy_return_is_what_the_agent_earns() {
    let lake = setup("grid_world", 4, "Frozen lake");
    let snapshot = trained(&lake, Sarsa, Settings::default(), 2000);
    let agent = lake.env.agent_policy(&snapshot.memory.knowledge.policy.into()).unwrap();
    let report = typed_report(lake, &[agent], 20_000);
    assert!(snapshot.greedy_return > 0.1);
    assert!((report.policies[0].mean_return - snapshot.greedy_return).abs() < 0.015);
}

#[test]
fn the_working_is_the_update_that_was_made() {
    for algorithm in table_algorithms() {
        let mut training = begin(&setup("grid_world", 1, r#"{"slip":0.2}"#), algorithm, Settings::default());
        training.advance(if algorithm == ValueIteration { 3 } else { 200 }, u64::MAX);
        let before = training.snapshot().memory;
        training.advance(1, u64::MAX);
        let Snapshot { memory: after, working, .. } = training.snapshot();
        match working.unwrap() {
            Working::Sweep(sweep) => {
                let sum = sweep.outcomes.iter().map(|[chance, reward, value]| chance * (reward + 0.99 * value)).sum();
                assert_near(after.knowledge.values[sweep.state].unwrap(), sum);
                assert_eq!(before.knowledge.values[sweep.state], Some(sweep.before));
            }
            Working::Step(step) => {
                let (old, ahead) = (before.row(step.state)[step.action], before.row(step.next_state));
                let next =
                    step.next_action.map_or(ahead.iter().copied().fold(f64::MIN, f64::max), |action| ahead[action]);
                assert_eq!((step.next_action.is_some(), step.next_value), (algorithm == Sarsa, next));
                assert_near(after.row(step.state)[step.action], old + 0.1 * (step.reward + 0.99 * next - old));
            }
            Working::Group(group) => {
                let advantages = || group.rollouts.iter().map(|rollout| rollout.advantage);
                assert_near(advantages().sum(), 0.0);
                assert_near(advantages().map(|advantage| advantage * advantage).sum(), 8.0);
                assert_eq!(
                    [Some(group.before), Some(group.after)],
                    [before, after].map(|memory| memory.probabilities(0))
                );
            }
        }
    }
}

#[test]
fn a_tighter_clip_moves_the_policy_less() {
    let shift = |clip| {
        let memory =
            trained(&setup("grid_world", 0, r#"{"size":2}"#), Grpo, Settings { clip, ..Settings::default() }, 1).memory;
        memory.knowledge.table.iter().map(|preference| preference.abs()).sum::<f64>()
    };
    assert!(shift(0.01) < shift(1.0) / 2.0);
}

#[test]
fn a_run_is_the_same_however_it_is_divided() {
    for algorithm in table_algorithms() {
        let lake = setup("grid_world", 9, "Frozen lake");
        let mut training = begin(&lake, algorithm, Settings::default());
        while training.episodes() < 80 {
            training.advance(7, 80);
            training.snapshot();
        }
        assert_eq!(training.snapshot(), trained(&lake, algorithm, Settings::default(), 80));
    }
}

#[test]
fn divergence_is_reported_with_finite_numbers() {
    assert!(solve("grid_world", "Paid by the step", 1.0).unwrap_err().to_string().contains("without limit"));
    let undiscounted = Settings { gamma: 1.0, ..Settings::default() };
    assert!(begin(&setup("grid_world", 0, "Paid by the step"), Sarsa, undiscounted).is_unbounded());
    assert!(!begin(&setup("grid_world", 0, "Frozen lake"), Sarsa, undiscounted).is_unbounded());

    let snapshot =
        trained(&setup("grid_world", 0, "{}"), QLearning, Settings { alpha: 2.0, ..Settings::default() }, 20_000);
    assert_eq!(snapshot.halt, Some(Halt::Diverged));
    assert!(snapshot.memory.knowledge.table.iter().all(|value| value.is_finite()));
}

#[test]
fn the_extremes_of_every_setting_give_finite_tables() {
    let world = r#"{"size":3,"step_reward":1000000,"goal_reward":-1000000,"slip":1,"max_steps":30}"#;
    for (algorithm, corner) in table_algorithms().flat_map(|algorithm| (0..32).map(move |corner| (algorithm, corner))) {
        let mut settings = Settings::default();
        for (bit, setting) in
            super::SETTINGS.iter().filter(|setting| setting.algorithms.contains(&algorithm)).enumerate()
        {
            setting.set(&mut settings, setting.range[corner >> bit & 1]).unwrap();
        }
        let setup = setup("grid_world", corner as u64, world);
        let memory = trained(&setup, algorithm, settings, 300).memory;
        assert_eq!(memory.check(&setup.world().unwrap()), Ok(()), "{algorithm:?} {settings:?}");
    }
}

#[test]
fn an_agents_file_opens_whole_and_only_in_its_own_world() {
    let home = setup("grid_world", 0, "Maze");
    let memory = trained(&home, Grpo, Settings::default(), 80).memory;
    let text = AgentFile::write(&home.env, &home.world().unwrap(), &memory);
    let file = AgentFile::read(built_in(), &text).unwrap();
    assert_eq!(file.memory(), Ok(memory));

    let mut reworded = home.clone();
    let walls: Vec<_> = home.options["walls"].as_array().unwrap().iter().rev().collect();
    reworded.options =
        home.options.with(crate::testing::object(serde_json::json!({"walls": walls, "slip": 0, "max_steps": 50})));
    assert_eq!(file.check_world(&reworded), Ok(()));
    let refusal = |id, preset| file.check_world(&setup(id, 0, preset)).unwrap_err().to_string();
    assert_eq!(refusal("grid_world", "{}"), "it was trained on another world, where size is 7 and not 5");
    assert_eq!(refusal("gpt_world", "{}"), "it was trained on Grid World, not on GPT-World");

    for (whole, damaged, cause) in [
        (r#""format":1"#, r#""format":2"#, "format 2"),
        (r#""policy":["#, r#""policy":[0,"#, "50 states"),
        (r#""table":["#, r#""table":[1,"#, "a row for each state"),
        (r#""gamma":0.99"#, r#""gamma":7"#, "gamma must be"),
        ("]}}\n", "", "cut short"),
    ] {
        let text = text.replace(whole, damaged);
        let error = AgentFile::read(built_in(), &text).and_then(|file| file.memory()).unwrap_err().to_string();
        assert!(FileKind::of(&text) == FileKind::Agent && error.contains(cause), "{error}");
    }
}
