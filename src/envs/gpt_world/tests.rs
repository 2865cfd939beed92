use std::collections::{HashSet, VecDeque};

use serde_json::{Value, json};

use crate::engine::json::Object;
use crate::engine::{Chance, Stream};
use crate::envs::registry::Handle;
use crate::testing::{find, is_solved, object, play_out, refusal, replay};

fn env() -> &'static Handle {
    find("gpt_world")
}

fn board(changes: Value) -> Value {
    let mut board: Object = object(json!({"boundary": [3, 5], "init": [0, 0], "key": [0, 2], "flag": [0, 4]}));
    board.extend(object::<Object>(changes));
    json!({"board": board})
}

fn rewards(results: &Value) -> Value {
    results["steps"].as_array().unwrap().iter().map(|step| step["reward"].clone()).collect()
}

#[test]
fn long_names_case_and_space_are_accepted() {
    let spelled = [" down right", "upright", "pu", "DOWNLEFT", "UpLeft", "right", "left", "Pick", "r"];
    let plain = ["DR", "UR", "Pickup", "DL", "UL", "R", "L", "Pickup", "R"];
    assert_eq!(replay("gpt_world", board(json!({})), &spelled), replay("gpt_world", board(json!({})), &plain));
}

#[test]
fn nonsense_costs_a_turn_and_is_counted_apart() {
    let results = replay("gpt_world", board(json!({})), &["jump", "", "UL", "R", "Pickup", "R"]);
    assert_eq!(rewards(&results), json!([-0.05, -0.05, -0.05, 0.0, 0.1, 1.0]));
    let metrics = json!({
        "reward": 0.95, "solved": 1, "picked_key": 1, "invalid_actions": 3, "unreadable_actions": 2,
        "turn_count": 6, "optimality_gap": 3,
    });
    assert_eq!(results["metrics"], metrics);
}

#[test]
fn picking_up_a_key_that_lies_on_the_goal_wins() {
    assert_eq!(rewards(&replay("gpt_world", board(json!({"flag": [0, 2]})), &["R", "Pickup"])), json!([0.0, 1.0]));
}

#[test]
fn the_turn_limit_truncates_at_128() {
    let results = replay("gpt_world", json!({}), &["?"; 128]);
    assert_eq!((&results["steps"][126]["done"], &results["steps"][127]["done"]), (&json!(false), &json!(true)));
    assert_eq!(
        (&results["state"]["termination_reason"], &results["metrics"]["optimality_gap"]),
        (&json!("max_turns"), &json!(-1))
    );
}

#[test]
fn greedy_is_trapped_where_shortest_is_not() {
    let evil = json!({"board": "evil_notebook"});
    assert!(!is_solved(&play_out(env(), "greedy", 0, &evil).1));
    assert_eq!(play_out(env(), "shortest", 0, &evil).1.metrics()["optimality_gap"], 0);
    assert_eq!(play_out(env(), "greedy", 0, &json!({"board": "easy_wall"})).0, ["DR", "Pickup", "DR"]);
}

#[test]
fn impossible_boards_are_refused_with_their_cause() {
    let cases = [
        (json!({"boundary": [33, 5]}), "1 to 32 rows and 1 to 64 columns"),
        (json!({"boundary": [3, 0]}), "not 3 by 0"),
        (json!({"key": [0, 1]}), "key at (0, 1) is not a cell"),
        (json!({"flag": [4, 4]}), "flag at (4, 4) is off the 3x5 board"),
        (json!({"walls": [[0, 0]]}), "init at (0, 0) is on a wall"),
        (json!({"key": [2, 4], "walls": [[0, 2], [1, 1]]}), "the key at (2, 4) cannot be reached"),
        (json!({"key": [1, 1], "walls": [[0, 2], [1, 3]]}), "the goal at (0, 4) cannot be reached"),
        (json!({"goal": [0, 4]}), "unknown field \"goal\""),
    ];
    for (changes, cause) in cases {
        let message = refusal("gpt_world", board(changes));
        assert!(message.starts_with("board: ") && message.contains(cause), "{message}");
    }
    assert!(refusal("gpt_world", json!({"board": "evil"})).contains("evil_notebook"));
}

type Pair = (i32, i32);

/// The original's search, over (cell, has key), with nothing in common with the bit sets under test.
fn plain_search((rows, columns): Pair, [start, key, goal]: [Pair; 3], walls: &[Pair]) -> Option<Vec<&'static str>> {
    let moves = [("UR", -1, 1), ("R", 0, 2), ("DR", 1, 1), ("DL", 1, -1), ("L", 0, -2), ("UL", -1, -1)];
    let (mut queue, mut seen) = (VecDeque::from([(start, false, vec![])]), HashSet::new());
    while let Some((cell, has_key, path)) = queue.pop_front() {
        let is_open = (0..rows).contains(&cell.0) && (0..columns).contains(&cell.1) && !walls.contains(&cell);
        if !is_open || !seen.insert((cell, has_key)) {
            continue;
        }
        if has_key && cell == goal {
            return Some(path);
        }
        let then = |name| [path.as_slice(), &[name]].concat();
        queue.extend((cell == key).then(|| (cell, true, then("Pickup"))));
        queue.extend(moves.map(|(name, down, right)| ((cell.0 + down, cell.1 + right), has_key, then(name))));
    }
    None
}

#[test]
fn shortest_solutions_match_a_plain_search_on_boards_of_every_size() {
    let mut unsolvable = 0;
    for seed in 0..150 {
        let mut stream = Stream::for_policy(seed, 0);
        let size = if seed < 5 { (32, 64) } else { (1 + stream.below(12) as i32, 1 + stream.below(64) as i32) };
        let cells: Vec<Pair> =
            (0..size.0).flat_map(|row| (row % 2..size.1).step_by(2).map(move |column| (row, column))).collect();
        let landmarks = [(); 3].map(|()| stream.choose(&cells));
        let walls: Vec<Pair> =
            cells.into_iter().filter(|cell| !landmarks.contains(cell) && stream.below(4) == 0).collect();
        let [init, key, flag] = landmarks;
        let options = json!({"max_turns": 999, "board": {"boundary": size, "init": init, "key": key, "flag": flag, "walls": walls}});
        match plain_search(size, landmarks, &walls) {
            Some(solution) => assert_eq!(play_out(env(), "shortest", 0, &options).0, solution, "{options}"),
            None => {
                unsolvable += 1;
                assert!(refusal("gpt_world", options).contains("unsolvable"));
            }
        }
    }
    assert!((5..100).contains(&unsolvable), "both kinds of board should occur, but {unsolvable} were unsolvable");
}
