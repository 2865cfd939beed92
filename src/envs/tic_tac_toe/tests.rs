use serde_json::json;

use crate::envs::openspiel::testing::{assert_learned, assert_mean, assert_optimum, evaluate};
use crate::record::Record;
use crate::testing::{replay, setup};

#[test]
fn policies_earn_their_known_values() {
    assert_mean("tic_tac_toe", "{}", "random", 50_000, 187.0 / 630.0);
    assert_mean("tic_tac_toe", "Play second", "random", 50_000, -187.0 / 630.0);
    assert_optimum("tic_tac_toe", "{}", 191.0 / 192.0);
    assert_optimum("tic_tac_toe", "Play second", 874.0 / 945.0);
    assert_learned("tic_tac_toe", "{}", 50_000, [0.9, 191.0 / 192.0]);
}

#[test]
fn minimax_never_loses_and_cannot_be_beaten() {
    for seat in [0, 1] {
        assert!(evaluate("tic_tac_toe", &format!(r#"{{"agent_player":{seat}}}"#), "minimax", 3000).min_return >= 0.0);
        assert_optimum("tic_tac_toe", &format!(r#"{{"agent_player":{seat},"opponent_policy":"minimax"}}"#), 0.0);
    }
}

/// Of the 5,478 boards that can be reached, 958 are final.
#[test]
fn the_tables_hold_every_unfinished_board() {
    let states = |options| setup("tic_tac_toe", 0, options).world().unwrap().state_count;
    assert_eq!(states("{}") + states("Play second"), 5478 - 958);
}

#[test]
fn fixed_opponents_take_the_first_last_or_middle_cell() {
    for (opponent, cell) in [("first", 0), ("last", 8), ("middle", 5)] {
        let results = replay("tic_tac_toe", json!({"opponent_policy": opponent}), &["4"]);
        assert_eq!(results["steps"][0]["observation"]["opponent_last_action"], cell);
        assert_eq!(results["state"]["step_count"], 2);
    }
}

#[test]
fn a_taken_cell_is_refused_for_either_seat() {
    let error = |link| Record::from_link(link).unwrap().replay().unwrap_err().to_string();
    assert_eq!(error("#/tic_tac_toe?seed=0&actions=4,4"), "action 2: cell 4 is taken");
    assert_eq!(
        error(r#"#/tic_tac_toe?seed=0&script={"opponent":[4]}&actions=4"#),
        "action 1: the script's opponent cannot move: cell 4 is taken"
    );
}
