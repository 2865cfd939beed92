//! What the operator sets and does.

use std::process::Command;

use serde_json::json;

use crate::harness::{Server, command};

fn refusal(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(!output.status.success());
    String::from_utf8(output.stderr).unwrap()
}

#[test]
fn it_listens_on_loopback_unless_told_otherwise() {
    assert!(Server::start("").address.starts_with("127.0.0.1:"));
    let help = command("--help").output().unwrap().stdout;
    assert!(["[default: 8000]", "[default: 10000]"].iter().all(|text| str::from_utf8(&help).unwrap().contains(text)));
}

#[test]
fn variables_set_what_flags_do_and_flags_win() {
    let variables = [("PLAYGROUND_ENV", "echo"), ("PLAYGROUND_MAX_SESSIONS", "1"), ("PLAYGROUND_WITHHOLD_STATE", "1")];
    let server = Server::of(command("--env word-game").envs(variables));
    let mut only = server.game_under_way();
    assert_eq!(only.state().get("target_word"), None);
    assert_eq!(server.socket("/ws").state()["code"], "CAPACITY_REACHED");
}

#[test]
fn resets_at_the_root_start_from_the_given_options() {
    let server = Server::word_game(r#"-a {"max_attempts":3}"#);
    let attempts = |path, data| server.socket(path).reset(data)["observation"]["attempts_remaining"].take();
    assert_eq!(attempts("/ws", json!({})), 3);
    assert_eq!(attempts("/ws", json!({"max_attempts": 5})), 5);
    assert_eq!(attempts("/envs/word_game/ws", json!({})), 10);
}

#[test]
fn openspiel_takes_its_game_from_a_variable() {
    assert_eq!(Server::start("--env openspiel").get("/metadata").json()["name"], "catch");
    let variables =
        [("OPENSPIEL_GAME", "tic_tac_toe"), ("OPENSPIEL_AGENT_PLAYER", "1"), ("OPENSPIEL_OPPONENT_POLICY", "last")];
    let server = Server::of(command("--env openspiel").envs(variables));
    assert_eq!(server.socket("/ws").reset(json!({}))["observation"]["opponent_last_action"], 8);
    assert!(refusal(command("--env openspiel").env("OPENSPIEL_GAME", "echo")).contains("the games are catch"));
}

#[test]
fn an_environment_that_cannot_be_built_stops_the_start() {
    assert!(refusal(&mut command("--env chess")).contains("unknown environment"));
    assert!(refusal(&mut command(r#"--env catch -a {"agent_player":1}"#)).contains("agent_player is 1"));
}

#[test]
fn wrong_settings_name_their_cause() {
    let running = Server::start("");
    let port = running.address.split(':').nth(1).unwrap();
    assert!(refusal(&mut command(&format!("--port {port}"))).contains("cannot listen"));
    assert!(refusal(&mut command("--max-sessions 0")).contains("--max-sessions"));
    assert!(refusal(&mut command("--allowed-origins example.org")).contains("a scheme and a host"));
    assert!(refusal(&mut command("--web-dir src")).contains("not a built page"));
}

#[test]
fn withheld_state_leaves_out_answers_and_seeds() {
    let (open, closed) = (Server::start(""), Server::start("--withhold-state"));
    for (env, field) in [("word_game", "target_word"), ("gpt_world", "optimal_actions"), ("silent_failure", "item_ids")]
    {
        let said = |server: &Server| {
            let (mut socket, reset) = (server.socket(&format!("/envs/{env}/ws")), json!({"seed": 1_234_567_891}));
            let over_http = |route: &str| server.get(&format!("/envs/{env}/{route}")).json();
            let started = server.post(&format!("/envs/{env}/reset"), &reset).json();
            json!([socket.reset(reset), socket.state(), started, over_http("state"), over_http("schema")["state"]])
                .to_string()
        };
        let (open, closed) = (said(&open), said(&closed));
        assert!(
            [field, "1234567891"].iter().all(|secret| open.contains(secret) && !closed.contains(secret)),
            "{closed}"
        );
    }
}

#[test]
fn one_origin_rule_holds_for_sockets_and_http() {
    let (usual, listing, any) = (
        Server::word_game(""),
        Server::word_game("--allowed-origins https://Class.example:443/,http://other.example:81"),
        Server::word_game("--allowed-origins *"),
    );
    let own = format!("http://{}", usual.address);
    for (server, origin, is_allowed) in [
        (&usual, &*own, true),
        (&usual, "https://class.example", false),
        (&usual, "null", false),
        (&listing, "https://class.example", true),
        (&listing, "http://other.example:81", true),
        (&listing, "https://class.example.org", false),
        (&any, "https://class.example", true),
    ] {
        let asking = [("origin", origin), ("access-control-request-method", "POST")];
        for reply in [server.send("GET /schema", &asking[..1], ""), server.send("OPTIONS /envs/echo/step", &asking, "")]
        {
            let expected = if is_allowed { (200, origin) } else { (403, "") };
            assert_eq!((reply.status, reply.header("access-control-allow-origin")), expected);
        }
        assert_eq!(server.try_socket("/ws", Some(origin)).is_ok(), is_allowed);
    }
    let renamed = [("origin", "http://rebound.example"), ("host", "rebound.example")];
    assert_eq!(usual.send("POST /reset", &renamed, "").status, 403);
}

#[cfg(unix)]
#[test]
fn sigterm_closes_sockets_and_exits_with_0() {
    let mut server = Server::word_game("");
    let mut socket = server.game_under_way();
    Command::new("sh").args(["-c", &format!("kill -TERM {}", server.process.id())]).status().unwrap();
    assert_eq!(socket.close_code(), 1001);
    drop(socket);
    assert!(server.process.wait().unwrap().success());
}

#[test]
fn a_game_string_sets_the_game_s_parameters() {
    let by_variable = Server::of(command("--env openspiel").env("OPENSPIEL_GAME", "catch(rows=3,columns=2)"));
    let by_flag = Server::start("--env catch(rows=3,columns=2)");
    for (server, path) in [(&by_variable, "/ws"), (&by_flag, "/ws"), (&by_flag, "/envs/catch(columns=2,rows=3)/ws")] {
        let mut socket = server.socket(path);
        socket.reset(json!({}));
        assert_eq!(socket.state()["game_params"], json!({"rows": 3, "columns": 2}));
    }
    assert!(by_flag.get("/envs/catch(rows=0)/schema").text().contains("rows must be"));
}
