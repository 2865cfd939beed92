use serde_json::json;

use super::ENTRY;
use crate::envs::testing::{is_solved, play_out};

#[test]
fn the_best_policy_always_wins() {
    for seed in 0..20 {
        assert!(is_solved(&play_out(&ENTRY, "best", seed, &json!({})).1));
    }
}
