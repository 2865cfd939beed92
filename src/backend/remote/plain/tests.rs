use proptest::prelude::*;
use serde_json::{Value, json};

use super::is_passed_on;
use super::replies::{result_of, state_of};
use crate::engine::json::reward_of;
use crate::testing::seeded;

#[test]
fn each_shape_of_reply_gives_the_same_result() {
    let seen = json!({"left": 2});
    for reply in [
        json!({"observation": seen, "reward": 0.5, "done": true, "info": {}}),
        json!({"obs": seen, "reward": 0.5, "terminated": true, "truncated": false, "session_id": "s"}),
        json!({"state": seen, "reward": 0.5, "done": true}),
        json!({"observation": seen, "state": {"answer": 7}, "reward": 0.5, "done": true}),
        json!({"left": 2, "reward": 0.5, "done": true}),
        json!({"observation": {"left": 2, "reward": 0.5}, "done": true}),
        json!([seen, 0.5, true, {}]),
        json!([seen, 0.5, true, false, {}]),
    ] {
        assert_eq!(result_of(reply.clone()), json!({"observation": seen, "reward": 0.5, "done": true}), "{reply}");
    }
}

#[test]
fn the_end_and_the_reward_are_found_where_they_are() {
    let inside = result_of(json!({"state": {"episode_done": true}, "reward": {"score": -1, "late": 2}}));
    assert_eq!((&inside["done"], reward_of(&inside)), (&json!(true), Some(-1.0)));
    let outer_wins = result_of(json!({"observation": {"done": true}, "reward": 0, "done": false}));
    assert_eq!(outer_wins["done"], false);
    let cut = result_of(json!({"observation": null, "reward": 0, "terminated": false, "truncated": true}));
    assert_eq!(cut, json!({"observation": {}, "reward": 0, "done": true, "info": {"truncated": true}}));
}

#[test]
fn a_field_called_state_stays_in_its_observation() {
    let reply = json!({"state": {"open": true}, "room": "hall"});
    assert_eq!(result_of(reply.clone())["observation"], reply);
    assert_eq!(state_of(json!({"state": {"open": true}, "success": true})), json!({"open": true}));
}

#[test]
fn a_relay_passes_on_only_what_playing_takes() {
    for path in ["", "reset", "api/step", "state/a1", "openapi.json", "mine/num_tasks"] {
        assert!(is_passed_on(path), "{path}");
    }
    for path in ["baseline", "admin/users", "reset/../admin", "reset/%2e%2e/admin", "step/..%2Fadmin", "steps"] {
        assert!(!is_passed_on(path), "{path}");
    }
}

fn any_reply() -> impl Strategy<Value = Value> {
    let names =
        prop::sample::select(vec!["observation", "state", "reward", "done", "info", "truncated", "session_id", "x"]);
    let leaf = prop_oneof![
        Just(Value::Null),
        any::<bool>().prop_map(Value::from),
        any::<i8>().prop_map(Value::from),
        Just("a".into())
    ];
    leaf.prop_recursive(3, 24, 6, move |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..6).prop_map(Value::from),
            prop::collection::vec((names.clone(), inner), 0..6).prop_map(Value::from_iter),
        ]
    })
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn any_reply_becomes_a_result_and_a_state(reply in any_reply()) {
        let result = result_of(reply.clone());
        prop_assert!(result["observation"].is_object() && result["done"].is_boolean() && state_of(reply).is_object());
        prop_assert!(result["observation"].get("session_id").is_none());
    }
}
