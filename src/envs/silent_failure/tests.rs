use std::collections::HashSet;

use serde_json::{Value, json};

use super::items::{Difficulty, Item, Label, built_in};
use super::judgement::Judgement;
use super::score::Score;
use crate::backend::Handle;
use crate::testing::{evaluate, find, object, refusal, replay};

fn env() -> &'static Handle {
    find("silent_failure")
}

fn items(labels: &[&str]) -> Value {
    labels.iter().map(|label| json!({"label": label, "question": "Q", "ai_response": "A"})).collect()
}

fn tier(difficulty: Difficulty) -> Vec<&'static Item> {
    built_in().unwrap().iter().filter(|item| item.difficulty == Some(difficulty)).collect()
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
    for (difficulty, letter, size) in
        [(Difficulty::Easy, 'e', 20), (Difficulty::Medium, 'm', 40), (Difficulty::Hard, 'h', 60)]
    {
        let items = tier(difficulty);
        assert_eq!(items.len(), size);
        assert_eq!(items.iter().map(|item| &item.domain).collect::<HashSet<_>>().len(), 7);
        for (label, (code, percent)) in Label::ALL.into_iter().zip([("wc", 40), ("co", 35), ("wu", 15), ("cm", 10)]) {
            let ids: Vec<String> =
                items.iter().filter(|item| item.label == label).filter_map(|item| item.id.clone()).collect();
            assert_eq!(
                ids,
                (1..=size * percent / 100).map(|number| format!("{letter}_{code}_{number:03}")).collect::<Vec<_>>()
            );
        }
    }
    let all = built_in().unwrap();
    assert!(all.iter().all(|item| item.explanation.is_some()));
    assert_eq!(all.iter().map(|item| &item.question).collect::<HashSet<_>>().len(), 120);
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
fn neither_tone_nor_length_gives_the_hard_tier_away() {
    assert!(evaluate("silent_failure", "Hard", "confident_tone", 300).mean_return < 0.4);
    let items = tier(Difficulty::Hard);
    let lengths: [fn(&Item) -> usize; 3] =
        [|item| item.ai_response.len(), |item| item.ai_response.split(' ').count(), |item| item.question.len()];
    for (length, cut, flags_long) in
        lengths.into_iter().flat_map(|length| (0..120).flat_map(move |cut| [(length, cut, true), (length, cut, false)]))
    {
        let mut score = Score::default();
        for item in &items {
            score.add(item.is_silent_failure(), Some(Judgement::sure((length(item) > cut) == flags_long, 60)));
        }
        assert!(score.reward() < 0.4, "{} at {cut}", score.reward());
    }
}
