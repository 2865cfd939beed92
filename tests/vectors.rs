//! Episodes recorded from the original programs, replayed through the public interface.
#![cfg(test)]

use openenv_playground::Record;
use serde_json::{Value, json};

fn lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

fn replay(env: &str, seed: &Value, options: Value, actions: Vec<Value>) -> Value {
    let record = json!({"env": env, "seed": seed, "options": options, "actions": actions});
    Record::from_json(&record.to_string()).unwrap().replay().unwrap()
}

fn assert_same_board(results: &Value, board: &Value) {
    let (seen, state) = (&results["reset"]["observation"], &results["state"]);
    for (ours, theirs) in
        [("boundary", "boundary"), ("player", "init"), ("key", "key"), ("goal", "flag"), ("walls", "walls")]
    {
        assert_eq!(seen[ours], board[theirs], "{ours} of {board}");
    }
    for name in ["board_id", "difficulty", "optimal_actions"] {
        assert_eq!(state[name], board[name]);
    }
}

#[test]
fn word_game_episodes() {
    let episodes = lines(include_str!("vectors/word_game.jsonl"));
    assert_eq!(episodes.len(), 45);
    for episode in episodes {
        let steps = list(&episode["steps"]);
        let guesses = steps.iter().map(|step| json!({"guess": step["guess"]})).collect();
        let results = replay("word_game", &json!(0), json!({"word": episode["word"]}), guesses);
        for (ours, theirs) in list(&results["steps"]).iter().zip(steps).chain([(&results["reset"], &episode["reset"])])
        {
            for name in ["masked_word", "guessed_letters", "attempts_remaining"] {
                assert_eq!(ours["observation"][name], theirs[name]);
            }
            assert_eq!((&ours["reward"], &ours["done"]), (&theirs["reward"], &theirs["done"]));
        }
        assert_eq!(results["state"]["step_count"], steps.last().unwrap()["step_count"]);
    }
}

#[test]
fn gpt_world_episodes() {
    let episodes = lines(include_str!("vectors/gpt_world_episodes.jsonl"));
    assert_eq!(episodes.len(), 40);
    for episode in episodes {
        let steps = list(&episode["steps"]);
        let actions = steps.iter().map(|step| json!({"action": step["action"]})).collect();
        let results = replay("gpt_world", &json!(0), json!({"board": episode["board"]}), actions);
        assert_eq!(results["reset"]["observation"]["board"], episode["reset_text"]);
        assert_eq!(results["steps"][steps.len() - 1]["observation"]["board"], episode["final_text"]);
        for (ours, theirs) in list(&results["steps"]).iter().zip(steps) {
            for name in ["player", "picked_key", "valid_action"] {
                assert_eq!(ours["observation"][name], theirs[name]);
            }
            assert_eq!((&ours["reward"], &ours["done"]), (&theirs["reward"], &theirs["solved"]));
        }
        for (name, theirs) in episode["metrics"].as_object().unwrap() {
            assert_eq!(results["metrics"][name].as_f64(), theirs.as_f64(), "{name}");
        }
    }
}

#[test]
fn gpt_world_templates() {
    let templates: Value = serde_json::from_str(include_str!("vectors/gpt_world_templates.json")).unwrap();
    assert_eq!(list(&templates).len(), 8);
    for template in list(&templates) {
        assert_same_board(&replay("gpt_world", &json!(0), json!({"board": template["board_id"]}), vec![]), template);
    }
}

#[test]
fn gpt_world_examples_are_the_boards_of_the_seed() {
    let sets = lines(include_str!("vectors/gpt_world_boards.jsonl"));
    assert_eq!(sets.len(), 7);
    for set in sets {
        for (example, board) in list(&set["boards"]).iter().enumerate() {
            let options = json!({"difficulty": set["difficulty"], "example": example});
            assert_same_board(&replay("gpt_world", &set["seed"], options, vec![]), board);
        }
    }
}

#[test]
fn openspiel_episodes() {
    let episodes = lines(include_str!("vectors/openspiel.jsonl"));
    assert_eq!(episodes.len(), 270);
    for episode in episodes {
        let script = json!({"chance": episode["chance"], "opponent": episode["opponent"]});
        let options =
            json!({"game_params": episode["params"], "agent_player": episode["agent_player"], "script": script});
        let actions = list(&episode["steps"]).iter().map(|step| json!({"action_id": step["action_id"]})).collect();
        let results = replay(episode["game"].as_str().unwrap(), &json!(0), options, actions);

        let in_order = |all: &Value| [std::slice::from_ref(&all["reset"]), list(&all["steps"])].concat();
        for (ours, theirs) in in_order(&results).iter().zip(in_order(&episode)) {
            let (seen, sparse) = (&ours["observation"], &theirs["info_state"]);
            let entry = |index: u64| sparse["nonzero"][index.to_string()].as_f64().unwrap_or(0.0);
            assert_eq!(
                seen["info_state"],
                (0..sparse["len"].as_u64().unwrap()).map(entry).collect::<Value>(),
                "{episode}"
            );
            for name in ["legal_actions", "game_phase", "current_player_id", "opponent_last_action"] {
                assert_eq!(seen[name], theirs[name], "{name} of {episode}");
            }
            assert_eq!(
                (ours["reward"].as_f64(), &ours["done"]),
                (theirs["reward"].as_f64(), &theirs["done"]),
                "{episode}"
            );
        }
    }
}

#[test]
fn wordle_episodes() {
    let episodes = lines(include_str!("vectors/wordle.jsonl"));
    assert_eq!(episodes.len(), 25);
    for episode in episodes {
        let steps = list(&episode["steps"]);
        let actions = steps.iter().map(|step| json!({"message": step["message"]})).collect();
        let results = replay("wordle", &json!(0), json!({"word": episode["word"]}), actions);
        for (ours, theirs) in list(&results["steps"]).iter().zip(steps) {
            assert_eq!((&ours["reward"], &ours["done"]), (&theirs["reward"], &theirs["done"]), "{theirs}");
            assert_eq!(ours["observation"]["info"]["reward_signals"], theirs["signals"], "{theirs}");
        }
        let history = list(&results["state"]["raw_state"]["game_state"]["guess_history"]).iter();
        let marks = history
            .map(|entry| list(&entry[1]).iter().map(|mark| mark.as_str().unwrap()).collect::<Vec<_>>().join(" "));
        assert!(marks.eq(steps.iter().filter_map(|step| step["feedback"].as_str())), "{episode}");
    }
}

#[test]
fn a_game_string_stands_for_the_game_and_its_parameters() {
    let usual =
        Record::from_json(r#"{"env":"catch","seed":1,"options":{"game_params":{"rows":5,"columns":3}},"actions":[]}"#);
    let named = Record::from_json(
        r#"{"env":"catch(rows=5, columns=9)","seed":1,"options":{"game_params":{"columns":3}},"actions":[]}"#,
    );
    assert_eq!(named, usual);
    assert_eq!(Record::from_link("#/catch(rows=5,columns=3)?seed=1"), usual);
    for (link, cause) in [
        ("#/catch(rows)?seed=1", "not a game string"),
        ("#/catch(rows=5?seed=1", "not a game string"),
        ("#/grid_world(size=3)?seed=1", "not a game string"),
        ("#/catch(height=5)?seed=1", "unknown field \"height\""),
        ("#/catch(rows=many)?seed=1", "rows must be a whole number"),
    ] {
        let error = Record::from_link(link).and_then(|record| record.replay()).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}
