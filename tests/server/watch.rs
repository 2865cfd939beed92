//! `--watch`.

use openenv_playground::Record;
use serde_json::json;

use crate::harness::{Server, command};

#[test]
fn it_is_off_unless_asked_for_and_never_on_with_a_withheld_state() {
    assert!(Server::start("").get("/watch").text().contains("--watch"));
    assert!(!command("--watch --withhold-state").output().unwrap().status.success());
}

#[test]
fn a_client_s_episode_is_listed_and_its_record_replays() {
    let server = Server::word_game("--watch");
    let mut client = server.socket("/ws");
    client.reset(json!({"seed": 7, "word": "cat"}));
    client.step(json!({"guess": "two"}));
    let last = ["c", "a"].map(|letter| client.masked_after(letter));
    let listed = &server.get("/watch").json()[0];
    assert_eq!([&listed["env"], &listed["seed"], &listed["steps"]], [&json!("word_game"), &json!(7), &json!(2)]);
    let replayed = Record::from_json(server.get("/watch/1").text()).unwrap().replay().unwrap();
    assert_eq!(replayed["steps"][1]["observation"]["masked_word"], last[1]);
}

#[test]
fn it_keeps_the_latest_hundred_episodes_and_the_start_of_a_long_one() {
    let server = Server::start("--env echo --watch");
    let mut client = server.socket("/ws");
    for seed in 0..150 {
        client.reset(json!({"seed": seed}));
    }
    for _ in 0..30 {
        client.step(json!({"tool_name": "echo_message", "arguments": {"message": "x".repeat(10_000)}}));
    }
    let listed = server.get("/watch").json();
    assert_eq!((listed.as_array().unwrap().len(), server.get("/watch/50").status), (100, 404));
    assert_eq!((&listed[0]["steps"], &listed[0]["is_cut_short"]), (&json!(30), &json!(true)));
    assert_eq!(server.get("/watch/150").json()["actions"].as_array().unwrap().len(), 19);
}
