use serde_json::json;

use crate::envs::openspiel::testing::{assert_learned, assert_mean, assert_optimum, evaluate};
use crate::envs::registry::Handle;
use crate::record::Record;
use crate::testing::{find, is_solved, play_out, refusal, replay, setup};

fn env() -> &'static Handle {
    find("catch")
}

#[test]
fn policies_earn_their_known_values() {
    assert_mean("catch", "{}", "random", 20_000, -0.6);
    assert_mean("catch", "{}", "always_stay", 20_000, -0.6);
    assert_eq!(evaluate("catch", "{}", "smart", 200).mean_return, 1.0);
    assert_optimum("catch", "{}", 1.0);
    // Three moves from the middle reach seven of the nine columns.
    assert_optimum("catch", "Out of reach", 5.0 / 9.0);
    assert_learned("catch", "{}", 20_000, [1.0, 1.0]);
}

#[test]
fn epsilon_falls_across_the_episodes_of_an_evaluation() {
    let wins_in_episode = |episode: u64| {
        let won = |evaluation: &u64| {
            let seed = evaluation * 1_000_000_000 + episode;
            is_solved(&play_out(env(), "epsilon_greedy", seed, &json!({})).1)
        };
        (0..200).filter(won).count()
    };
    let [first, sixth, late] = [0, 5, 50].map(wins_in_episode);
    assert!(first < 70 && first + 30 < sixth && sixth + 30 < late && late < 200, "{first} {sixth} {late}");
}

#[test]
fn impossible_input_is_refused() {
    assert_eq!(
        refusal("catch", json!({"game_params": {"rows": 0}})),
        "game_params: rows must be a whole number from 2 to 100, not 0"
    );
    assert!(refusal("catch", json!({"game_params": {"depth": 2}})).contains("\"depth\""));
    assert!(refusal("catch", json!({"agent_player": 1})).contains("1 seat"));
    assert_eq!(refusal("catch", json!({"script": {"chance": [5]}})), "script.chance has 5, but the ids go from 0 to 4");
    assert!(refusal("catch", json!({"script": {"opponent": [0]}})).contains("at most 0"));
    for id in [-1, 3, 256] {
        let record = Record { actions: vec![json!({"action_id": id})], ..setup("catch", 0, "{}") };
        assert_eq!(
            record.replay().unwrap_err().to_string(),
            format!("action 1: action_id must be from 0 to 2, not {id}")
        );
    }
}

#[test]
fn the_fields_that_clients_add_have_no_effect() {
    let action = json!({"action_id": 2, "game_name": "chess", "game_params": {"x": 1}, "metadata": {}});
    let record = Record { actions: vec![action], ..setup("catch", 0, "{}") };
    assert_eq!(record.replay().unwrap(), replay("catch", json!({}), &["2"]));
}
