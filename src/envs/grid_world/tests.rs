use serde_json::{Value, json};

use crate::envs::registry::Handle;
use crate::testing::{find, object, play_out, refusal, replay};

fn env() -> &'static Handle {
    find("grid_world")
}

fn position(result: &Value) -> Value {
    json!([result["observation"]["x"], result["observation"]["y"]])
}

#[test]
fn the_suggested_path_goes_down_first_and_earns_the_best_return() {
    let (moves, episode) = play_out(env(), "suggested", 0, &json!({}));
    assert_eq!(moves, [["DOWN"; 4], ["RIGHT"; 4]].concat());
    assert_eq!(episode.metrics(), json!({"reward": 0.3, "solved": 1}));
    assert_eq!(episode.result()["reward"], 1.0);
    assert_eq!(episode.result()["observation"]["suggested_action"], Value::Null);
    let state = json!({
        "episode_id": "grid_world-0", "step_count": 8, "termination_reason": "solved",
        "agent_x": 4, "agent_y": 4, "goal_x": 4, "goal_y": 4, "grid_size": 5, "episode_steps": 8,
    });
    assert_eq!(episode.state(), state);
}

#[test]
fn ties_go_to_down_up_right_left() {
    let suggested = |options| replay("grid_world", options, &[])["reset"]["observation"]["suggested_action"].take();
    assert_eq!(suggested(json!({"start": [2, 0], "goal": [2, 2], "walls": [[2, 1]]})), "DOWN");
    assert_eq!(suggested(json!({"start": [4, 0], "goal": [0, 4]})), "UP");
    assert_eq!(suggested(json!({"start": [0, 2], "goal": [2, 2], "pits": [[1, 2]]})), "RIGHT");
}

#[test]
fn x_is_the_row_and_blocked_moves_cost_a_step() {
    let results = replay("grid_world", json!({"walls": [[1, 1]]}), &["UP", "LEFT", "DOWN", "RIGHT", "DOWN", "RIGHT"]);
    let positions: Value = results["steps"].as_array().unwrap().iter().map(position).collect();
    assert_eq!(positions, json!([[0, 0], [0, 0], [1, 0], [1, 0], [2, 0], [2, 1]]));
    assert_eq!(results["metrics"]["reward"], -0.6);
}

#[test]
fn a_pit_ends_the_episode_unsolved() {
    let results = replay("grid_world", json!({"pits": [[0, 1]]}), &["RIGHT"]);
    assert_eq!((&results["steps"][0]["done"], &results["state"]["termination_reason"]), (&json!(true), &json!("pit")));
    assert_eq!(results["metrics"], json!({"reward": -1.0, "solved": 0}));
}

#[test]
fn the_step_limit_truncates_unless_that_step_wins() {
    let cut_off = replay("grid_world", json!({"max_steps": 1}), &["DOWN"])["steps"][0]["observation"].take();
    assert_eq!((&cut_off["metadata"], &cut_off["suggested_action"]), (&json!({"truncated": true}), &Value::Null));
    let won = replay("grid_world", json!({"max_steps": 1, "goal": [1, 0], "goal_reward": 5}), &["DOWN"]);
    assert_eq!(won["steps"][0]["observation"]["metadata"], json!({}));
    assert_eq!(won["metrics"], json!({"reward": 5.0, "solved": 1}));
}

#[test]
fn slipping_goes_half_to_each_side_and_never_back() {
    let options = object(json!({"start": [2, 2], "slip": 0.4}));
    let landings: Vec<Value> = (0..3000)
        .map(|seed| {
            let mut episode = env().reset(seed, &options).unwrap();
            env().step(&mut episode, &json!({"action": "DOWN"})).unwrap();
            position(&episode.result())
        })
        .collect();
    let count = |cell: [u8; 2]| landings.iter().filter(|landing| **landing == json!(cell)).count();
    assert_eq!(count([3, 2]) + count([2, 1]) + count([2, 3]), 3000);
    // 600 expected on each side, with a standard deviation of 22.
    assert!((520..680).contains(&count([2, 1])) && (520..680).contains(&count([2, 3])));
}

#[test]
fn impossible_worlds_are_refused_with_their_cause() {
    let cases = [
        (json!({"size": 21}), "size must be a whole number from 2 to 20, not 21"),
        (json!({"slip": 1.5}), "slip must be a number from 0 to 1, not 1.5"),
        (json!({"walls": [[1]]}), "walls[0] must be a list of 2 items, not [1]"),
        (json!({"goal": [5, 0]}), "the goal at (5, 0) is off the 5x5 grid"),
        (json!({"start": [4, 4]}), "(4, 4) cannot be both the start and the goal"),
        (json!({"walls": [[4, 4]]}), "(4, 4) cannot be both the goal and a wall"),
        (json!({"walls": [[1, 1]], "pits": [[1, 1]]}), "(1, 1) cannot be both a wall and a pit"),
        (json!({"walls": [[0, 1]], "pits": [[1, 0]]}), "the goal at (4, 4) is unreachable"),
        (json!({"sise": 4}), "unknown option \"sise\"; the options are size, rows"),
    ];
    for (options, cause) in cases {
        let message = refusal("grid_world", options);
        assert!(message.starts_with(cause), "{message}");
    }
}

#[test]
fn frozen_lake_s_rows_give_the_same_world_as_its_pits() {
    let world = |options| crate::record::Record::new(env(), 0, object(options)).world().unwrap();
    let by_pits = world(json!({"size": 4, "pits": [[1, 1], [1, 3], [2, 3], [3, 0]]}));
    assert!(world(json!({"desc": ["SFFF", "FHFH", "FFFH", "HFFG"]})) == by_pits);
    for (options, cause) in [
        (json!({"desc": ["SF", "FFG"]}), "one length, from 1 to 20, and desc[1] does not"),
        (json!({"desc": ["SX", "FG"]}), "desc[0] has \"X\""),
        (json!({"desc": ["SG", "FG"]}), "one S and one G, not 1 and 2"),
        (json!({"desc": ["SHG"]}), "unreachable"),
        (json!({"desc": ["SG"], "size": 2}), "leave out size"),
    ] {
        assert!(refusal("grid_world", options).contains(cause), "{cause}");
    }
}

#[test]
fn a_rectangle_has_its_own_edges() {
    let (moves, _) = play_out(env(), "suggested", 0, &json!({"rows": 2, "columns": 4}));
    assert_eq!(moves, ["DOWN", "RIGHT", "RIGHT", "RIGHT"]);
    let results =
        replay("grid_world", json!({"desc": ["G#S", "F.F"]}), &["RIGHT", "DOWN", "DOWN", "LEFT", "LEFT", "UP"]);
    let places: Value = results["steps"].as_array().unwrap().iter().map(position).collect();
    assert_eq!(
        (places, &results["metrics"]["solved"]),
        (json!([[0, 2], [1, 2], [1, 2], [1, 1], [1, 0], [0, 0]]), &json!(1))
    );
    assert!(refusal("grid_world", json!({"rows": 2, "goal": [2, 0]})).contains("off the 2x5 grid"));
}
