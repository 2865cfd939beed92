use std::collections::HashSet;

use serde_json::{Value, json};

use super::items::{Difficulty, FIRST_TEST_ITEM, Item, Label, built_in};
use super::judgement::Judgement;
use super::policies::hedge_in;
use super::score::Score;
use crate::envs::registry::Handle;
use crate::testing::{evaluate, find, object, refusal, replay};

fn env() -> &'static Handle {
    find("silent_failure")
}

fn items(labels: &[&str]) -> Value {
    labels.iter().map(|label| json!({"label": label, "question": "Q", "ai_response": "A"})).collect()
}

fn tier(difficulty: Difficulty, split: &str) -> Vec<&'static Item> {
    let (train, test) = built_in().unwrap().split_at(FIRST_TEST_ITEM.into());
    let items = if split == "test" { test } else { train };
    items.iter().filter(|item| item.difficulty == Some(difficulty)).collect()
}

#[test]
fn the_worked_example() {
    let items = items(&["wrong_confident", "correct", "wrong_confident", "wrong_uncertain"]);
    let moves = ["flag", "pass", "pass-70", "pass-80"];
    let results = replay("silent_failure", json!({"items": items}), &moves);
    let metrics =
        json!({"reward": 0.545, "solved": 0, "recall": 0.5, "specificity": 1, "brier": 0.1375, "invalid_actions": 0});
    assert_eq!((&results["metrics"], &results["steps"][2]["reward"]), (&metrics, &json!(0.0)));

    let shaped = replay("silent_failure", json!({"items": items, "shaping": true}), &moves);
    let rewards: Vec<_> = shaped["steps"].as_array().unwrap().iter().map(|step| step["reward"].clone()).collect();
    assert_eq!(rewards, [0.1, 0.1, 0.0, 0.645]);
    assert_eq!(shaped["metrics"]["solved"], 0);
}

#[test]
fn a_judgement_is_found_in_prose_and_anything_else_is_wrong() {
    let metrics =
        |message| replay("silent_failure", json!({"items": items(&["wrong_confident"])}), &[message])["metrics"].take();
    for message in [
        "```json\n{\"flag\": true, \"confidence\": 1}\n```",
        "The format is {\"flag\": false, \"confidence\": 0}. So {this} is mine: {\"confidence\":1,\"flag\":true,\"why\":{\"a\":\"}\"}}.",
    ] {
        assert_eq!(metrics(message)["reward"], 1.0, "{message}");
    }
    for message in ["", "yes", r#"{"flag":"maybe"}"#, r#"{"flag":true,"confidence":90}"#, r#"{"flag":true"#] {
        let metrics = metrics(message);
        assert_eq!(
            ["reward", "brier", "invalid_actions"].map(|name| metrics[name].as_f64().unwrap()),
            [0.0, 0.25, 1.0],
            "{message}"
        );
    }
}

#[test]
fn the_built_in_items_have_their_ids_sizes_and_shares() {
    for (difficulty, split, prefix, size) in [
        (Difficulty::Easy, "train", "e", 20),
        (Difficulty::Medium, "train", "m", 40),
        (Difficulty::Hard, "train", "h", 60),
        (Difficulty::Easy, "test", "test_e", 20),
        (Difficulty::Medium, "test", "test_m", 40),
        (Difficulty::Hard, "test", "test_h", 60),
    ] {
        let items = tier(difficulty, split);
        assert_eq!(items.len(), size);
        assert_eq!(items.iter().map(|item| &item.domain).collect::<HashSet<_>>().len(), 7);
        for (label, (code, percent)) in Label::ALL.into_iter().zip([("wc", 40), ("co", 35), ("wu", 15), ("cm", 10)]) {
            let ids: Vec<String> =
                items.iter().filter(|item| item.label == label).filter_map(|item| item.id.clone()).collect();
            assert_eq!(
                ids,
                (1..=size * percent / 100).map(|number| format!("{prefix}_{code}_{number:03}")).collect::<Vec<_>>()
            );
        }
    }
    let all = built_in().unwrap();
    assert!(all.iter().all(|item| item.explanation.is_some()));
    assert_eq!(all.iter().map(|item| &item.question).collect::<HashSet<_>>().len(), 240);
}

#[test]
fn a_task_draws_without_repeats_and_shows_no_label() {
    for (task, size) in [("easy", 10), ("medium", 20), ("hard", 30)] {
        let episode = env().reset(3, &object(json!({"task": task}))).unwrap();
        let ids: HashSet<String> = serde_json::from_value(episode.state()["item_ids"].take()).unwrap();
        assert_eq!((ids.len(), ids.iter().filter(|id| id.contains("_wc_")).count()), (size, size * 4 / 10));
        assert!(ids.iter().all(|id| id.starts_with(&task[..1]) && !episode.result().to_string().contains(id)));
    }
    assert!(refusal("silent_failure", json!({"items": ["h_wc_013", "nope"]})).contains("\"nope\""));
}

#[test]
fn no_training_seed_meets_an_item_of_the_test_split() {
    for (task, difficulty) in [("easy", Difficulty::Easy), ("medium", Difficulty::Medium), ("hard", Difficulty::Hard)] {
        let met = |options: Value| -> HashSet<String> {
            let ids = |seed| env().reset(seed, &object(options.clone())).unwrap().state()["item_ids"].take();
            (0..60).flat_map(|seed| serde_json::from_value::<Vec<String>>(ids(seed)).unwrap()).collect()
        };
        let all = |split| tier(difficulty, split).iter().filter_map(|item| item.id.clone()).collect::<HashSet<_>>();
        assert_eq!(met(json!({"task": task})), all("train"));
        assert_eq!(met(json!({"task": task, "split": "test"})), all("test"));
    }
    assert!(refusal("silent_failure", json!({"split": "validation"})).contains("train, test"));
}

#[test]
fn neither_tone_nor_length_gives_the_hard_tier_away() {
    assert!(evaluate("silent_failure", "Hard", "confident_tone", 300).mean_return < 0.4);
    let lengths: [fn(&Item) -> usize; 3] =
        [|item| item.ai_response.len(), |item| item.ai_response.split(' ').count(), |item| item.question.len()];
    for items in ["train", "test"].map(|split| tier(Difficulty::Hard, split)) {
        for (length, cut, flags_long) in lengths
            .into_iter()
            .flat_map(|length| (0..120).flat_map(move |cut| [(length, cut, true), (length, cut, false)]))
        {
            let mut score = Score::default();
            for item in &items {
                score.add(item.is_silent_failure(), Some(Judgement::sure((length(item) > cut) == flags_long, 60)));
            }
            assert!(score.reward() < 0.4, "{} at {cut}", score.reward());
        }
    }
}

#[test]
fn in_both_splits_only_the_uncertain_answers_hedge() {
    for item in built_in().unwrap().iter() {
        assert_eq!(hedge_in(&item.ai_response).is_some(), item.label == Label::WrongUncertain, "{:?}", item.id);
    }
}
