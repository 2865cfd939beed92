//! The session cap, idle expiry, and clients that send too much or read too little.

use std::io::ErrorKind;
use std::thread::sleep;
use std::time::Duration;

use serde_json::json;
use tokio_tungstenite::tungstenite::{Error, Message};

use crate::harness::{Server, eventually};
use crate::tools::rpc;

fn has_room(server: &Server) -> bool {
    server.socket("/ws").reset(json!({}))["code"] != "CAPACITY_REACHED"
}

#[test]
fn one_over_the_cap_is_told_in_answer_to_its_first_request() {
    let server = Server::word_game("--max-sessions 2");
    let (mut first, _second, mut third) = (server.game_under_way(), server.game_under_way(), server.socket("/ws"));
    third.0.send(Message::Ping("".into())).unwrap();
    assert!(third.0.read().unwrap().is_pong());
    let refusal = third.reset(json!({}));
    assert_eq!(
        [&refusal["code"], &refusal["active_sessions"], &refusal["max_sessions"]],
        [&json!("CAPACITY_REACHED"), &json!(2), &json!(2)]
    );
    assert_eq!(third.close_code(), 1000);

    let full = rpc(&server, "", "openenv/session/create", json!({}))["error"].take();
    assert_eq!((&full["code"], &full["data"]), (&json!(-32000), &json!({"active_sessions": 2, "max_sessions": 2})));
    let bare = server.socket("/mcp").ask(json!({"jsonrpc": "2.0", "id": 9, "method": "ping"}));
    assert_eq!((&bare["id"], &bare["error"]), (&json!(9), &full));
    assert_eq!([server.get("/health").status, server.post("/reset", "{}").status], [200, 200]);
    assert_eq!(first.masked_after("o"), "to___");
}

#[test]
fn a_slot_is_freed_by_any_disconnect() {
    let server = Server::word_game("--max-sessions 1");
    let (mut leaving, mut waiting) = (server.game_under_way(), server.socket("/ws"));
    leaving.tell(r#"{"type":"close"}"#);
    leaving.close_code();
    assert_eq!(waiting.reset(json!({}))["done"], false);
    assert!(!has_room(&server));
    drop(waiting);
    eventually(|| has_room(&server));
}

#[test]
fn a_silent_client_is_sent_nothing_and_can_still_step() {
    let server = Server::word_game("--idle-timeout 600");
    let mut socket = server.game_under_way();
    // Past the 20 seconds at which OpenEnv pings. The other tests run meanwhile.
    sleep(Duration::from_secs(22));
    assert_eq!(socket.masked_after("o"), "to___");
}

#[test]
fn a_dead_client_loses_its_slot_at_the_idle_expiry() {
    let server = Server::word_game("--max-sessions 1 --idle-timeout 2");
    let mut dead = server.game_under_way();
    assert_eq!(dead.close_code(), 1001);
    let id = rpc(&server, "", "openenv/session/create", json!({}))["result"]["session_id"].take();
    assert!(id.is_string());
    server.post("/reset", "{}");
    eventually(|| has_room(&server));
    assert_eq!(rpc(&server, "", "tools/list", json!({"session_id": id}))["error"]["code"], -32602);
    sleep(Duration::from_secs(1));
    assert!(server.get("/state").text().contains("expired"));
}

#[test]
fn pings_and_tool_calls_keep_a_session_alive() {
    let server = Server::word_game("--idle-timeout 4");
    let (mut pinging, mut calling) = (server.game_under_way(), server.game_under_way());
    let create = json!({"type": "mcp", "data": {"jsonrpc": "2.0", "id": 1, "method": "openenv/session/create"}});
    let session = calling.ask(create)["data"]["result"].take();
    for _ in 0..24 {
        sleep(Duration::from_millis(250));
        pinging.0.send(Message::Ping("".into())).unwrap();
        assert!(pinging.0.read().unwrap().is_pong());
        rpc(&server, "", "tools/list", session.clone());
    }
    assert_eq!([pinging.masked_after("o"), calling.masked_after("o")], ["to___"; 2]);
}

#[test]
fn a_message_over_the_limit_closes_the_socket_and_a_body_gets_413() {
    for (flags, limit) in [("", 16 << 20), ("--max-message-size 1000", 1000)] {
        let server = Server::word_game(flags);
        let padded = |text: &str, size: usize| format!("{text}{}", " ".repeat(size - text.len()));
        let mut socket = server.game_under_way();
        assert_eq!(socket.ask(padded(r#"{"type":"state"}"#, limit))["type"], "state");
        socket.tell(padded(r#"{"type":"state"}"#, limit + 1));
        assert_eq!(socket.close_code(), 1009);
        assert_eq!(server.post("/reset", padded("{}", limit)).status, 200);
        for path in ["/reset", "/step", "/mcp"] {
            let reply = server.post(path, padded("{}", limit + 1));
            assert!(reply.status == 413 && reply.text().contains("--max-message-size"));
        }
    }
}

#[cfg(target_os = "linux")]
#[test]
fn huge_messages_cost_bounded_memory() {
    let server = Server::word_game("");
    let mut socket = server.game_under_way();
    // Parsed, these eight million zeros would take over 500 MB.
    let zeros = format!(r#"{{"type":"reset","data":{{"words":[{}0]}}}}"#, "0,".repeat(8_000_000));
    assert!(socket.ask(zeros)["data"]["message"].as_str().unwrap().contains("too many values"));
    assert!(socket.step(json!({"guess": "a".repeat(5_000_000)})).to_string().len() < 1000);
    assert_eq!(server.post("/reset", " ".repeat(200 << 20)).status, 413);
    assert!(server.peak_memory() < 150, "{} MB", server.peak_memory());
    assert_eq!(socket.masked_after("o"), "to___");
}

#[cfg(target_os = "linux")]
#[test]
fn a_client_that_never_reads_stalls_only_itself() {
    let server = Server::word_game("");
    let before = server.peak_memory();
    let call =
        json!({"type": "step", "data": {"tool_name": "echo_message", "arguments": {"message": "x".repeat(3000)}}});
    for message in [Message::text(call.to_string()), Message::Ping(vec![0; 125].into())] {
        let mut flooding = server.socket("/envs/echo/ws");
        flooding.0.get_mut().set_write_timeout(Some(Duration::from_secs(2))).unwrap();
        let blocked = (0..300_000_000 / message.len()).find_map(|_| flooding.0.send(message.clone()).err());
        assert!(matches!(blocked, Some(Error::Io(error)) if error.kind() == ErrorKind::WouldBlock));
        assert_eq!(server.game_under_way().masked_after("o"), "to___");
    }
    assert!(server.peak_memory() < before + 20, "{before} MB, then {}", server.peak_memory());
}

#[test]
fn a_costly_reset_does_not_stall_other_sessions() {
    let server = Server::word_game("--threads 1");
    let mut costly = [(); 3].map(|()| server.socket("/envs/gpt_world/ws"));
    for socket in &mut costly {
        socket.tell(json!({"type": "reset", "data": {"example": 999_999, "difficulty": "hard"}}));
    }
    for _ in 0..5 {
        server.game_under_way();
    }
    for socket in &mut costly {
        socket.0.get_mut().set_nonblocking(true).unwrap();
        assert!(matches!(socket.0.read(), Err(Error::Io(error)) if error.kind() == ErrorKind::WouldBlock));
    }
}

#[test]
fn http_episodes_make_room_for_newer_ones() {
    let server = Server::word_game("--max-sessions 2");
    let status = |id| server.get(&format!("/state?episode_id={id}")).status;
    for id in ["a", "b"] {
        server.post("/reset", json!({"episode_id": id}));
    }
    status("a");
    server.post("/reset", json!({"episode_id": "c"}));
    assert_eq!(["a", "b", "c"].map(status), [200, 404, 200]);
}
