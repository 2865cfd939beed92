use serde_json::json;

use crate::envs::openspiel::testing::{assert_learned, assert_mean, assert_optimum};
use crate::testing::refusal;

const SECOND_AGAINST_EQUILIBRIUM: &str = r#"{"agent_player":1,"opponent_policy":"equilibrium"}"#;

#[test]
fn policies_earn_their_known_values() {
    assert_mean("kuhn_poker", "{}", "random", 100_000, 0.125);
    assert_mean("kuhn_poker", "Against equilibrium", "equilibrium", 200_000, -1.0 / 18.0);
    assert_mean("kuhn_poker", SECOND_AGAINST_EQUILIBRIUM, "equilibrium", 200_000, 1.0 / 18.0);
    assert_optimum("kuhn_poker", "{}", 0.5);
    assert_optimum("kuhn_poker", "Play second", 5.0 / 12.0);
    assert_learned("kuhn_poker", "{}", 20_000, [0.5, 0.5]);
}

#[test]
fn the_best_response_to_the_equilibrium_earns_only_the_games_value() {
    assert_optimum("kuhn_poker", "Against equilibrium", -1.0 / 18.0);
    assert_optimum("kuhn_poker", SECOND_AGAINST_EQUILIBRIUM, 1.0 / 18.0);
}

#[test]
fn impossible_tables_are_refused() {
    assert!(refusal("kuhn_poker", json!({"agent_player": 2})).contains("2 seats"));
    assert!(refusal("kuhn_poker", json!({"game_params": {"players": 11}})).contains("from 2 to 10"));
    assert!(
        refusal("kuhn_poker", json!({"game_params": {"players": 3}, "opponent_policy": "equilibrium"}))
            .contains("two players")
    );
    assert!(
        refusal("kuhn_poker", json!({"opponent_policy": "minimax"}))
            .contains("one of random, first, last, middle, equilibrium")
    );
}
