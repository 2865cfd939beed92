//! The rules of scoring, on a server that misbehaves. A grid of two by two stands in for it: a step pays -0.1, the goal
//! pays 1, and an episode has at most six steps. tests/scoring has the same rules on servers written in Python.

use std::cell::Cell;

use serde_json::{Value, json};

use super::{Cause, Scoring, SuccessRule};
use crate::backend::remote::Usage;
use crate::backend::remote::testing::{StandIn, at_once};
use crate::lab::eval::{Entrant, Evaluation, Model, Report, Rollout};
use crate::lab::llm::testing::StandInModel;
use crate::lab::llm::{Client, Endpoint, Patience, Settings};
use crate::record::Record;
use crate::testing::{object, run};

fn grid() -> StandIn {
    StandIn::new("grid_world")
}

/// The grid, with each step's result changed.
fn grid_whose_steps(tamper: impl Fn(&mut Value) + 'static) -> StandIn {
    grid().tampering(move |request, reply| {
        if request["type"] == "step" && reply["type"] == "observation" {
            tamper(&mut reply["data"]);
        }
    })
}

fn exception() -> Value {
    json!({"type": "error", "data": {"code": "EXECUTION_ERROR", "message": "division by zero"}})
}

/// A model that always makes this move, and then random play.
fn played(server: &StandIn, says: &str, episodes: u64, scoring: Scoring) -> (Report, Vec<Rollout>) {
    let connection = server.connection();
    let setup = Record::new(&connection.server.env, 0, object(json!({"size": 2, "max_steps": 6})));
    let backend = at_once(connection.backend(&setup.options, Usage { most_sessions: 2, ..Usage::USUAL })).unwrap();
    let settings = Settings { model: "model".into(), ..Settings::default() };
    let client = Client::new(Endpoint::new("http://localhost/v1").unwrap(), settings, Patience::USUAL);
    let transport = StandInModel(|_: &str| json!({"action": says}).to_string());
    let model = Model { client: &client, transport: &transport, rollouts_per_example: 1, at_a_time: 1, journal: None };
    let random = setup.env.policy("random", None).unwrap();
    run(
        &Evaluation::new(setup, episodes, scoring).unwrap(),
        &backend,
        &[Entrant::Model(model), Entrant::Policy(&random)],
    )
}

fn report(server: &StandIn, says: &str, episodes: u64) -> Report {
    played(server, says, episodes, Scoring::default()).0
}

fn causes(report: &Report, player: usize) -> Vec<(u64, Cause)> {
    report.counts[player].failures.iter().map(|(count, first)| (*count, first.cause)).collect()
}

#[test]
fn a_reset_that_fails_costs_its_episode_alone() {
    let raises = |reply: &mut Value| *reply = exception();
    let ends = |reply: &mut Value| reply["data"] = json!({"done": true, "observation": {"error": "no task"}});
    for fail in [raises, ends] {
        let server = grid().tampering(move |request, reply| {
            if request["data"]["seed"].as_u64().is_some_and(|seed| seed % 20 == 7) {
                fail(reply);
            }
        });
        let report = report(&server, "UP", 100);
        assert_eq!((report.counts[1].scored, causes(&report, 1)), (95, vec![(5, Cause::Reset)]));
        assert_eq!((report.policies[0].episodes, report.policies[0].mean_return), (95, -0.6));
    }
}

#[test]
fn an_exception_leaves_no_score_and_stops_only_the_player_that_always_meets_it() {
    let server = grid().tampering(|request, reply| {
        if request["data"]["action"] == "UP" {
            *reply = exception();
        }
    });
    let (report, rollouts) = played(&server, "UP", 60, Scoring::default());
    assert_eq!((causes(&report, 0), report.counts[0].not_started()), (vec![(20, Cause::Exception)], 40));
    assert!(report.counts[1].finished() == 60 && (1..60).contains(&report.counts[1].scored));
    // Had another action been drawn after the exception, the server would have taken more steps than the record has.
    for Rollout { record, .. } in rollouts.iter().filter(|rollout| rollout.outcome.is_ok()) {
        let local = Record { env: crate::testing::find("grid_world").clone(), results: None, ..record.clone() };
        assert_eq!(local.replay().unwrap()["metrics"]["reward"], record.replay().unwrap()["metrics"]["reward"]);
    }

    let report = played(&server, "UP", 60, Scoring { exceptions_waste_turns: true, ..Scoring::default() }).0;
    assert_eq!((report.counts[0].errors(), report.counts[0].gave_up, report.counts[1].scored), (0, 60, 60));
}

#[test]
fn a_lost_server_gives_errors_and_never_a_score() {
    let server = grid();
    let habits = server.habits.clone();
    let server = server.tampering(move |request, _| {
        if request["data"]["seed"] == 10 {
            habits.lost_after.set(Some(0));
        }
    });
    let report = report(&server, "UP", 100);
    assert_eq!((report.policies[0].episodes, report.policies[0].mean_return), (10, -0.6));
    assert_eq!(causes(&report, 0), [(20, Cause::SessionLost)]);
}

#[test]
fn a_player_that_never_moves_gets_the_worst_return_of_random_play() {
    let report = report(&grid(), "SIDEWAYS", 30);
    assert_eq!((report.counts[0].gave_up, report.counts[0].floor), (30, Some(-0.6)));
    assert_eq!((report.policies[0].mean_return, report.ranking()[0].leader.as_str()), (-0.6, "random"));
}

#[test]
fn rewards_of_any_size_and_shape_are_added_up() {
    let lowest = f64::from(f32::MIN);
    for (reward, total) in [
        (json!(1e13), 6e13),
        (json!(lowest), 6.0 * lowest),
        (json!(true), 6.0),
        (json!({"total": 0.5, "style": 0.25}), 3.0),
    ] {
        let is_object = reward.is_object();
        let report = report(&grid_whose_steps(move |result| result["reward"] = reward.clone()), "UP", 5);
        assert_eq!(report.policies[0].mean_return, total);
        assert_eq!(report.policies[0].shown_mean("reward.style"), is_object.then_some(1.5));
    }
}

#[test]
fn a_reward_that_is_no_number_is_never_taken_for_zero() {
    for (reward, cause) in [(json!("1"), Cause::Reward), (json!([1]), Cause::Reward), (json!(null), Cause::NoReward)] {
        let report = report(&grid_whose_steps(move |result| result["reward"] = reward.clone()), "UP", 5);
        assert_eq!((causes(&report, 0), report.policies.len()), (vec![(5, cause)], 0));
    }
    let server =
        grid_whose_steps(|result| result["reward"] = if result["done"] == true { json!(2) } else { json!(null) });
    let report = report(&server, "UP", 5);
    assert_eq!((report.policies[0].mean_return, report.counts[0].null_rewards), (2.0, 25));
}

#[test]
fn a_tool_s_own_failure_leaves_no_score_but_a_wrong_call_is_scored() {
    for (kind, scored) in [("execution_error", 0), ("timeout", 0), ("transport_error", 0), ("invalid_args", 5)] {
        let server = grid_whose_steps(move |result| result["observation"]["error"] = json!({"error_type": kind}));
        assert_eq!(report(&server, "UP", 5).counts[0].scored, scored, "{kind}");
    }
}

#[test]
fn success_comes_from_a_flag_or_a_rule_and_never_from_the_reward() {
    let rate = |observation: Value, rule: &str| {
        let server = grid_whose_steps(move |result| {
            (result["observation"], result["reward"]) = (observation.clone(), json!(1));
        });
        let scoring = Scoring { success: SuccessRule::read(rule).unwrap(), ..Scoring::default() };
        played(&server, "UP", 3, scoring).0.policies[0].success_rate
    };
    for (observation, rule, expected) in [
        (json!({}), "", None),
        (json!({"success": true}), "", None),
        (json!({"success": true}), "success", Some(1.0)),
        (json!({"is_correct": false}), "", Some(0.0)),
        (json!({"info": {"is_success": 1}}), "", Some(1.0)),
        (json!({"metadata": {"won": true}}), "", Some(1.0)),
        (json!({"status": "Passed"}), "status=passed", Some(1.0)),
        (json!({"status": "Passed"}), "staus", None),
        (json!({"score": 0.4}), "score", None),
        (json!({"won": true}), "return>=6.5", Some(0.0)),
        (json!({}), "return >= 6", Some(1.0)),
    ] {
        assert_eq!(rate(observation.clone(), rule), expected, "{observation} by {rule:?}");
    }
    assert!(
        ["return", "return>1", "steps>=3", "return>=nan", "a b"].iter().all(|text| SuccessRule::read(text).is_err())
    );
}

#[test]
fn players_are_paired_only_where_they_met_the_same_tasks() {
    let asking = |question: fn(u64, &Value) -> Value| {
        let resets = Cell::new(0);
        let server = grid().tampering(move |request, reply| {
            if request["type"] == "reset" {
                let (count, id) = (resets.replace(resets.get() + 1), format!("id-{}", resets.get()));
                reply["data"]["observation"] = json!({"question": question(count, request), "episode_id": id});
            }
        });
        let report = report(&server, "UP", 10);
        (report.distinct_tasks.unwrap(), report.differences[0].is_paired)
    };
    assert_eq!(asking(|_, _| json!("the same")), (1, true));
    assert_eq!(asking(|_, request| request["data"]["seed"].clone()), (10, true));
    assert_eq!(asking(|count, _| json!(count)), (20, false));
}
