//! A socket's messages, and each way in which one can be wrong.

use openenv_playground::Record;
use serde_json::{Value, json};
use tokio_tungstenite::tungstenite::Message;

use crate::harness::Server;

/// Each must be refused with `code`, and leave the socket and its episode as they were. Returns the refusals.
fn refused<const N: usize>(code: &str, messages: [&str; N]) -> [Value; N] {
    let server = Server::word_game("");
    let mut socket = server.game_under_way();
    let state = socket.state();
    let refusals = messages.map(|message| {
        let mut reply = socket.ask(message);
        assert_eq!((&reply["type"], &reply["data"]["code"]), (&json!("error"), &json!(code)), "{message:.80}: {reply}");
        assert_eq!(socket.state(), state);
        reply["data"].take()
    });
    assert_eq!(socket.masked_after("o"), "to___");
    refusals
}

fn says(refusal: &Value, words: &str) -> bool {
    refusal["message"].as_str().unwrap().contains(words)
}

#[test]
fn every_stored_episode_gives_the_results_of_its_replay() {
    let server = Server::start("--threads 2");
    for line in include_str!("../fixtures/format-1/episodes.jsonl").lines() {
        let record = serde_json::from_str::<Value>(line).unwrap()["record"].as_str().unwrap().to_owned();
        let stored: Value = serde_json::from_str(&record).unwrap();
        let expected = Record::from_json(&record).unwrap().replay().unwrap();
        let mut socket = server.socket(&format!("/envs/{}/ws", stored["env"].as_str().unwrap()));
        let mut options = stored["options"].clone();
        (options["seed"], options["episode_id"]) = (stored["seed"].clone(), expected["state"]["episode_id"].clone());
        assert_eq!(socket.reset(options), expected["reset"]);
        for (action, result) in stored["actions"].as_array().unwrap().iter().zip(expected["steps"].as_array().unwrap())
        {
            let mut got = socket.step(action.clone());
            got.as_object_mut().unwrap().remove("metadata");
            assert_eq!(&got, result);
        }
        assert_eq!(socket.state(), expected["state"]);
    }
}

#[test]
fn a_socket_starts_without_an_episode_and_closes_without_a_message() {
    let server = Server::word_game("");
    let mut socket = server.socket("/ws");
    let state = socket.ask(r#"{"type":"state"}"#);
    assert_eq!(
        state,
        json!({"type": "state", "data": {"episode_id": null, "step_count": 0, "termination_reason": null}})
    );
    assert_eq!(socket.ask(r#"{"type":"reset"}"#)["type"], "observation");
    socket.tell(r#"{"type":"close"}"#);
    assert_eq!(socket.close_code(), 1000);
}

#[test]
fn a_fresh_seed_can_be_read_from_the_episodes_id() {
    let server = Server::start("--env gpt_world");
    let mut socket = server.socket("/ws");
    let (first, id) = (socket.reset(json!({"seed": null})), socket.state()["episode_id"].take());
    let seed: u32 = id.as_str().unwrap().split('-').nth(1).unwrap().parse().unwrap();
    assert_eq!(socket.reset(json!({"seed": seed})), first);
    assert_ne!(socket.state()["episode_id"], id);
}

#[test]
fn truncation_is_in_both_metadata() {
    let server = Server::word_game("");
    let mut socket = server.socket("/ws");
    assert_eq!(socket.reset(json!({"max_steps": 1})).get("metadata"), None);
    let last = socket.step(json!({"guess": "q", "metadata": {"any": "thing"}}));
    assert_eq!([&last["metadata"], &last["observation"]["metadata"]], [&json!({"truncated": true}); 2]);
}

#[test]
fn malformed_or_empty_text() {
    refused("INVALID_JSON", ["", "{", "hello", r#"{"type":"state"} x"#, r#"{"type":"reset","data":{"seed":NaN}}"#]);
}

#[test]
fn a_type_that_is_unknown_absent_or_not_text() {
    refused("UNKNOWN_TYPE", [r#"{"type":"jump"}"#, "{}", r#"{"type":7}"#, r#"{"type":null}"#]);
}

#[test]
fn an_action_field_that_is_missing_unknown_or_mistyped() {
    let step = |data| format!(r#"{{"type":"step","data":{data}}}"#);
    let steps = [step("{}"), step(r#"{"guess":"a","gues":"b"}"#), step(r#"{"guess":5}"#)];
    let expected =
        [("missing", "guess", json!({})), ("extra_forbidden", "gues", json!("b")), ("string_type", "guess", json!(5))];
    for (refusal, (kind, field, input)) in
        refused("VALIDATION_ERROR", steps.each_ref().map(|s| &**s)).iter().zip(expected)
    {
        assert_eq!(
            refusal["errors"],
            json!([{"type": kind, "loc": [field], "msg": refusal["message"], "input": input}])
        );
        assert!(says(refusal, field));
    }
}

#[test]
fn a_wrong_envelope() {
    refused(
        "VALIDATION_ERROR",
        [
            r#"{"type":"step","data":{"guess":"a"},"id":1}"#,
            r#"{"type":"state","data":{}}"#,
            r#"{"type":"close","data":{}}"#,
            r#"{"type":"reset","data":null}"#,
            r#"{"type":"step","data":null}"#,
            r#"{"type":"step","data":"a"}"#,
            r#"{"type":"step"}"#,
            r#"{"type":"step","data":{"guess":"a","metadata":null}}"#,
        ],
    );
}

#[test]
fn convertible_values_are_converted() {
    let server = Server::start("");
    let mut socket = server.socket("/envs/catch/ws");
    let mut after = |id: Value| (socket.reset(json!({"seed": 1})), socket.step(json!({"action_id": id}))).1;
    let (stay, right) = (after(json!(1)), after(json!(2)));
    assert_ne!(stay, right);
    assert_eq!([after(json!(true)), after(json!("2")), after(json!(2.0))], [stay, right.clone(), right]);
    assert_eq!(after(json!(2.5))["errors"][0]["type"], "int_from_float");
    assert_eq!(after(json!("two"))["errors"][0]["type"], "int_parsing");

    let mut socket = server.socket("/envs/silent_failure/ws");
    for (flag, message) in [(json!("yes"), "Flagged."), (json!(1), "Flagged."), (json!("False"), "Passed.")] {
        socket.reset(json!({"seed": "7"}));
        let called = socket.step(json!({"tool_name": "judge", "arguments": {"flag": flag, "confidence": "0.5"}}));
        assert_eq!(called["observation"]["result"]["data"]["observation"]["message"], message);
    }
}

#[test]
fn an_action_that_the_rules_refuse() {
    let server = Server::start("--env tic_tac_toe");
    let mut socket = server.socket("/ws");
    socket.reset(json!({"opponent_policy": "first"}));
    socket.step(json!({"action_id": 4}));
    let state = socket.state();
    for id in [4, 0, 9, -1] {
        assert_eq!(socket.step(json!({"action_id": id}))["code"], "EXECUTION_ERROR");
    }
    assert_eq!(socket.state(), state);
    assert_eq!(socket.step(json!({"action_id": 8}))["observation"]["opponent_last_action"], 1);
}

#[test]
fn a_step_before_reset_or_after_the_end() {
    let server = Server::word_game("");
    let mut socket = server.socket("/ws");
    let early = socket.step(json!({"guess": "a"}));
    assert!(early["code"] == "EXECUTION_ERROR" && says(&early, "reset first"), "{early}");
    socket.reset(json!({"word": "aa"}));
    assert_eq!(socket.step(json!({"guess": "a"}))["reward"], 1.0);
    let late = socket.step(json!({"guess": "a"}));
    assert!(late["code"] == "EXECUTION_ERROR" && says(&late, "is over"), "{late}");
    assert_eq!(socket.state()["step_count"], 1);
    assert_eq!(socket.reset(json!({}))["done"], false);
}

#[test]
fn a_refused_reset_leaves_the_old_episode() {
    let long_id = format!(r#""episode_id":"{}""#, "x".repeat(300));
    let cases = [
        r#""seed":-1"#,
        r#""seed":1000000000000000000000000000000"#,
        r#""seed":1.5"#,
        r#""seed":"x""#,
        &long_id,
        r#""episode_id":7"#,
        r#""max_attempts":0"#,
        r#""word":"a1""#,
    ];
    let resets = cases.map(|member| format!(r#"{{"type":"reset","data":{{{member}}}}}"#));
    for (refusal, case) in refused("VALIDATION_ERROR", resets.each_ref().map(|text| &**text)).iter().zip(cases) {
        assert!(says(refusal, case.split('"').nth(1).unwrap()), "{refusal}");
    }
}

#[test]
fn an_unknown_option_is_reported() {
    let server = Server::word_game("");
    let result = server.socket("/ws").reset(json!({"max_atempts": 3, "max_steps": null, "prompt": [{"role": "user"}]}));
    assert_eq!(result["metadata"], json!({"unknown_options": ["max_atempts", "prompt"]}));
    assert_eq!(result["observation"]["metadata"], result["metadata"]);
    assert_eq!(result["observation"]["attempts_remaining"], 10);
}

#[test]
fn json_that_is_not_an_object_or_is_extreme() {
    let long_number = format!(r#"{{"type":"reset","data":{{"seed":{}}}}}"#, "9".repeat(5000));
    let deep = format!(r#"{{"type":"step","data":{}1{}}}"#, r#"{"a":"#.repeat(100_000), "}".repeat(100_000));
    refused("INVALID_JSON", ["[]", "7", "null", &long_number, &deep, &"[".repeat(1_000_000)]);
}

#[test]
fn a_binary_frame() {
    let server = Server::word_game("");
    let mut socket = server.game_under_way();
    socket.0.send(Message::binary(&br#"{"type":"state"}"#[..])).unwrap();
    assert_eq!(socket.receive()["data"]["code"], "INVALID_JSON");
    assert_eq!(socket.masked_after("o"), "to___");
}

#[test]
fn an_action_that_its_field_refuses() {
    let steps = [r#"{"type":"step","data":{"guess":"th"}}"#, r#"{"type":"step","data":{"guess":""}}"#];
    for refusal in refused("VALIDATION_ERROR", steps) {
        assert!(says(&refusal, "guess") && refusal["errors"][0]["loc"] == json!(["guess"]), "{refusal}");
    }
}

#[test]
fn any_other_path_never_opens() {
    let (with_root, without) = (Server::word_game(""), Server::start(""));
    for path in
        ["/ws/", "/", "/web/", "/other", "/health", "/schema", "/envs/nothing/ws", "/envs/echo", "/envs/echo/ws/"]
    {
        assert_eq!(with_root.try_socket(path, None).err(), Some(403), "{path}");
    }
    assert_eq!(without.try_socket("/ws", None).err(), Some(403));
}
