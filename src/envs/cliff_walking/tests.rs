use serde_json::json;

use crate::envs::openspiel::testing::{assert_learned, assert_mean, assert_optimum, evaluate};
use crate::testing::{refusal, replay};

#[test]
fn policies_earn_their_known_values() {
    assert_mean("cliff_walking", "{}", "random", 20_000, -108.449026);
    assert_eq!(evaluate("cliff_walking", "{}", "shortest", 2).mean_return, -9.0);
    // Three up, seven across, three down.
    assert_eq!(evaluate("cliff_walking", "{}", "safe", 2).mean_return, -13.0);
    assert_optimum("cliff_walking", "{}", -9.0);
    assert_optimum("cliff_walking", r#"{"game_params":{"height":50,"width":40,"horizon":1000}}"#, -41.0);
    assert_learned("cliff_walking", "{}", 20_000, [-13.0, -9.0]);
}

#[test]
fn the_horizon_cuts_the_walk_off() {
    let results = replay("cliff_walking", json!({"game_params": {"horizon": 2}}), &["1", "1"]);
    assert_eq!(results["state"]["termination_reason"], "horizon");
    assert!(refusal("cliff_walking", json!({"game_params": {"horizon": 0}})).contains("from 1 to 1000"));
}
