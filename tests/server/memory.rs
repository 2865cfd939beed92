//! What sessions hold, and connections that nobody uses.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::time::Duration;

use serde_json::{Value, json};

use crate::harness::{Server, command};

/// Different words, none of which has a z. The list is held as about 0.9 MB.
fn words(list: usize) -> Value {
    let word = |number: usize| -> String {
        (0..6).map(|place| char::from(b'a' + (number / 25usize.pow(place) % 25) as u8)).collect()
    };
    (0..4000).map(|number| word(list * 4000 + number)).collect()
}

/// Returns the status. With one attempt, guessing z ends the episode.
fn reset(server: &Server, id: usize, list: usize) -> u16 {
    server.post("/reset", json!({"episode_id": id.to_string(), "words": words(list), "max_attempts": 1})).status
}

fn finish(server: &Server, id: usize) {
    assert_eq!(
        server.post("/step", json!({"episode_id": id.to_string(), "action": {"guess": "z"}})).json()["done"],
        true
    );
}

fn is_kept(server: &Server, id: usize) -> bool {
    server.get(&format!("/state?episode_id={id}")).status == 200
}

#[test]
fn equal_lists_are_held_once() {
    let server = Server::word_game("--max-memory 1");
    assert!((0..30).all(|id| reset(&server, id, 0) == 200) && is_kept(&server, 0));
    assert_eq!(server.socket("/ws").reset(json!({"words": words(0)}))["done"], false);

    let given_once =
        Server::of(command("--env word_game --max-memory 1 -a").arg(json!({"words": words(0)}).to_string()));
    assert!((0..30).all(|_| given_once.post("/reset", r#"{"max_attempts": 3}"#).status == 200));
}

#[test]
fn past_the_limit_finished_episodes_make_room_and_then_a_reset_is_refused() {
    let server = Server::word_game("--max-memory 2");
    assert_eq!([reset(&server, 0, 0), reset(&server, 1, 1), reset(&server, 2, 2)], [200, 200, 503]);
    let mut socket = server.game_under_way();
    let refusal = socket.reset(json!({"words": words(2)}));
    assert!(refusal["code"] == "CAPACITY_REACHED" && refusal["message"].as_str().unwrap().contains("--max-memory"));
    assert_eq!(socket.masked_after("o"), "to___");

    finish(&server, 1);
    assert_eq!(reset(&server, 2, 2), 200);
    assert_eq!([0, 1, 2].map(|id| is_kept(&server, id)), [true, false, true]);
}

#[test]
fn at_the_cap_a_finished_episode_goes_before_an_older_one_that_is_running() {
    let server = Server::word_game("--max-sessions 2");
    for id in 0..2 {
        reset(&server, id, 0);
    }
    finish(&server, 1);
    reset(&server, 2, 0);
    assert_eq!([0, 1, 2].map(|id| is_kept(&server, id)), [true, false, true]);
}

#[test]
fn actions_that_a_game_keeps_count_too() {
    let server = Server::start("--env echo --max-memory 1");
    let long = json!({"type": "call_tool", "tool_name": "echo_message", "arguments": {"message": "a".repeat(600_000)}});
    let [mut first, mut second] = [(); 2].map(|()| server.socket("/ws"));
    assert_eq!(
        [first.reset(json!({})), second.reset(json!({})), first.step(long.clone())].map(|reply| reply["done"].clone()),
        [false; 3]
    );
    assert_eq!(second.step(long.clone())["code"], "CAPACITY_REACHED");
    first.reset(json!({}));
    assert_eq!(second.step(long)["done"], false);
}

#[test]
fn messages_sent_right_behind_a_large_one_are_all_answered() {
    let server = Server::word_game("");
    let mut socket = server.socket("/ws");
    for _ in 0..20 {
        socket.tell(json!({"type": "reset", "data": {"words": words(0), "word": "token"}}));
        socket.tell(json!({"type": "step", "data": {"guess": "t"}}));
        let masked =
            [socket.receive(), socket.receive()].map(|reply| reply["data"]["observation"]["masked_word"].clone());
        assert_eq!((masked, socket.masked_after("o")), ([json!("_____"), json!("t____")], json!("to___")));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_socket_does_not_keep_the_room_that_a_large_message_took() {
    let server = Server::word_game("");
    let reset = json!({"type": "reset", "data": {"notes": "a".repeat(1_000_000)}}).to_string();
    let open = |_| Some(server.socket("/ws")).map(|mut socket| (socket.ask(&reset), socket));
    let _sockets: Vec<_> = (0..150).map(open).collect();
    assert!(server.peak_memory() < 100, "{} MB", server.peak_memory());
}

#[test]
fn a_connection_that_sends_nothing_or_half_a_request_is_closed_by_the_idle_timeout() {
    let server = Server::word_game("--idle-timeout 1");
    let starts = [
        "",
        "GET /health HTT",
        "POST /reset HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n{",
        "GET /health HTTP/1.1\r\nHost: localhost\r\n\r\n",
    ];
    let streams = starts.map(|start| {
        let mut stream = TcpStream::connect(&server.address).unwrap();
        stream.write_all(start.as_bytes()).unwrap();
        stream
    });
    for (mut stream, start) in streams.into_iter().zip(starts) {
        stream.set_read_timeout(Some(Duration::from_secs(30))).unwrap();
        assert!(stream.read_to_end(&mut Vec::new()).is_ok(), "{start}");
    }
}

#[cfg(unix)]
#[test]
fn silent_connections_make_room_when_the_open_files_run_out() {
    let limited = format!("ulimit -n 40 && exec '{}' serve --port 0", env!("CARGO_BIN_EXE_openenv-playground"));
    let server = Server::of(std::process::Command::new("sh").args(["-c", &limited]));
    let stalled = |start: &str| {
        let mut stream = TcpStream::connect(&server.address).unwrap();
        stream.write_all(start.as_bytes()).map(|()| stream).unwrap()
    };
    let half_body = "POST /envs/catch/reset HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n{";
    let _silent: Vec<_> = ["", half_body].into_iter().flat_map(|start| [start; 45]).map(stalled).collect();
    let mut late = TcpStream::connect(&server.address).unwrap();
    late.write_all(b"GET /health HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n").unwrap();
    late.set_read_timeout(Some(Duration::from_secs(30))).unwrap();
    assert!(std::io::read_to_string(late).unwrap().contains("healthy"));
}
