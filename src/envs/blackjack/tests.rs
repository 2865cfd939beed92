use serde_json::json;

use crate::envs::openspiel::testing::{assert_learned, assert_mean, evaluate};
use crate::lab::learn::{Algorithm, Memory, Settings};
use crate::testing::{refusal, replay, setup};

#[test]
fn policies_earn_their_known_values() {
    assert_mean("blackjack", "{}", "random", 200_000, -0.392658);
    assert_mean("blackjack", "{}", "hit_below_17", 200_000, -0.080092);
    // The best play also looks at which cards make up its total, and earns -0.042462.
    assert!((-0.05..-0.039).contains(&evaluate("blackjack", "{}", "basic", 1_000_000).mean_return));
    assert_learned("blackjack", "{}", 200_000, [-0.08, -0.03]);
}

#[test]
fn there_is_no_exact_model_and_so_no_optimum() {
    let setup = setup("blackjack", 0, "{}");
    let begin = |algorithm| setup.training(Memory::blank(&setup.world().unwrap(), algorithm, Settings::default()), 0);
    assert_eq!(begin(Algorithm::Sarsa).unwrap().snapshot().best_return, None);
    assert!(begin(Algorithm::ValueIteration).err().unwrap().to_string().contains("too many deals"));
}

#[test]
fn the_longest_hand_fits() {
    // Four aces, four twos and three threes make 21. The dealer holds two kings.
    let cards = [0, 13, 12, 25, 26, 39, 1, 14, 27, 40, 2, 15, 28, 41];
    let results = replay("blackjack", json!({"script": {"chance": cards}}), &["0"; 10]);
    assert_eq!(results["metrics"]["reward"], -1.0);
}

#[test]
fn a_card_cannot_be_dealt_twice() {
    assert_eq!(
        refusal("blackjack", json!({"script": {"chance": [1, 2, 3, 4, 2]}})),
        "script.chance has 2 twice, which cannot happen"
    );
}
