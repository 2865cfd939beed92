use serde_json::json;

use super::board::Board;
use crate::engine::{Chance, Stream};

use crate::envs::openspiel::testing::evaluate;
use crate::record::Record;
use crate::testing::{first_failure, refusal, replay, setup};

#[test]
fn tiles_merge_in_pairs_from_the_wall() {
    let slide = Board([1, 1, 1, 0, 1, 1, 1, 1, 2, 1, 1, 0, 0, 3, 0, 3]).slide(3);
    assert_eq!((slide.board.0, slide.points), ([2, 1, 0, 0, 2, 2, 0, 0, 2, 2, 0, 0, 4, 0, 0, 0], 4 + 8 + 4 + 16));
}

#[test]
fn a_direction_is_open_exactly_when_it_changes_the_board() {
    let mut stream = Stream::for_learner(1);
    for round in 0..3000 {
        let board = Board(std::array::from_fn(|_| stream.below(2 + round % 16) as u8));
        assert!(board.directions(0) == (0..4).filter(|&direction| board.slide(direction).board != board).collect());
    }
}

#[test]
fn a_merge_that_the_legal_list_hides_can_still_be_played() {
    let results = replay("2048", json!({"script": {"chance": [0, 2, 3]}}), &["3", "3"]);
    assert_eq!(results["steps"][0]["observation"]["legal_actions"], json!([1, 2]));
    assert_eq!(results["steps"][1]["reward"], 8.0);
}

#[test]
fn a_scripted_tile_cannot_land_on_another() {
    assert!(refusal("2048", json!({"script": {"chance": [0, 1]}})).contains("cell 0, which is taken"));
    let late =
        Record { actions: vec![json!({"action_id": 3})], ..setup("2048", 0, r#"{"script":{"chance":[0,2,0]}}"#) };
    assert!(late.replay().unwrap_err().to_string().starts_with("action 1: the script's draw 0"));
    assert!(first_failure(&late, "random").contains("which is taken"));
}

/// OpenSpiel's own random play earns 1084.4 ± 3.8 in 117.5 moves.
#[test]
fn random_play_matches_openspiel_and_the_lookahead_far_exceeds_it() {
    let random = evaluate("2048", "{}", "random", 4000);
    assert!((random.mean_return - 1084.4).abs() < 35.0 && (random.mean_steps - 117.5).abs() < 3.0, "{random:?}");
    assert!(evaluate("2048", "{}", "lookahead", 10).mean_return > 5000.0);
}
