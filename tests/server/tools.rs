//! Tools, by each route that a client takes to them.

use serde_json::{Value, json};

use crate::harness::Server;

fn request(method: &str, params: Value) -> Value {
    json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params})
}

pub fn rpc(server: &Server, base: &str, method: &str, params: Value) -> Value {
    let reply = server.post(&format!("{base}/mcp"), request(method, params));
    assert_eq!(reply.status, 200);
    reply.json()
}

#[test]
fn a_result_has_openenvs_keys_and_the_standard_ones() {
    let server = Server::start("--env echo");
    let call = request("tools/call", json!({"name": "echo_message", "arguments": {"message": "hi"}}));
    let expected = json!({"jsonrpc": "2.0", "id": 1, "result": {
        "content": [{"type": "text", "text": "hi"}], "data": "hi",
        "structured_content": {"result": "hi"}, "is_error": false,
        "structuredContent": {"result": "hi"}, "isError": false,
    }});
    assert_eq!(server.post("/mcp", &call).json(), expected);
    assert_eq!(server.socket("/mcp").ask(&call), expected);
    assert_eq!(
        server.socket("/ws").ask(json!({"type": "mcp", "data": call})),
        json!({"type": "mcp", "data": expected})
    );
}

#[test]
fn each_failure_has_its_code() {
    let server = Server::start("--env echo");
    let call = |params| request("tools/call", params).to_string();
    for (body, code, id) in [
        ("{".into(), -32700, Value::Null),
        ("[]".into(), -32700, Value::Null),
        ("{}".into(), -32600, Value::Null),
        (r#"{"jsonrpc":"1.0","id":1,"method":"ping"}"#.into(), -32600, Value::Null),
        (request("tools/list", json!([])).to_string(), -32600, Value::Null),
        (request("resources/list", json!({})).to_string(), -32601, json!(1)),
        (request("openenv/session/close", json!({})).to_string(), -32602, json!(1)),
        (call(json!({})), -32602, json!(1)),
        (call(json!({"name": "echo_message", "session_id": "nothing"})), -32602, json!(1)),
        (call(json!({"name": "shout"})), -32603, json!(1)),
        (call(json!({"name": "echo_message", "arguments": {"message": 5}})), -32603, json!(1)),
    ] {
        let reply = server.post("/mcp", &body);
        assert_eq!(
            (reply.status, &reply.json()["error"]["code"], &reply.json()["id"]),
            (200, &json!(code), &id),
            "{body}"
        );
    }
}

#[test]
fn a_created_session_is_shared_with_one_socket_and_outlives_it() {
    let server = Server::word_game("--max-sessions 1");
    let session = rpc(&server, "", "openenv/session/create", json!({}))["result"].take();
    let path = format!("/ws?session_id={}", session["session_id"].as_str().unwrap());
    let guess = |letter| {
        let params =
            json!({"name": "guess_letter", "arguments": {"guess": letter}, "session_id": session["session_id"]});
        rpc(&server, "", "tools/call", params)["result"]["data"]["observation"]["masked_word"].take()
    };
    let mut socket = server.socket(&path);
    socket.reset(json!({"word": "token"}));
    assert_eq!([guess("t"), socket.masked_after("o")], ["t____", "to___"]);
    for other in [path.clone(), "/ws?session_id=nothing".into(), format!("/envs/echo{path}")] {
        assert_eq!(server.socket(&other).state()["code"], "SESSION_ERROR");
    }
    socket.tell(r#"{"type":"close"}"#);
    socket.close_code();
    assert_eq!(guess("k"), "tok__");

    let mut socket = server.socket(&path);
    assert_eq!(socket.state()["step_count"], 3);
    let close = || rpc(&server, "", "openenv/session/close", session.clone());
    assert_eq!(close()["result"], json!({"session_id": session["session_id"], "closed": false, "closing": true}));
    socket.tell(r#"{"type":"close"}"#);
    socket.close_code();
    assert_eq!(close()["error"]["code"], -32602);
    let next = rpc(&server, "", "openenv/session/create", json!({}))["result"].take();
    assert_eq!(rpc(&server, "", "openenv/session/close", next)["result"]["closed"], true);
}

#[test]
fn tools_are_steps_for_the_older_client() {
    let server = Server::word_game("");
    let mut socket = server.socket("/ws");
    assert_eq!(socket.step(json!({"type": "list_tools"}))["observation"]["tools"][0]["name"], "guess_letter");
    let call = |name, guess| json!({"type": "call_tool", "tool_name": name, "arguments": {"guess": guess}});
    assert_eq!(socket.step(call("guess_letter", "a"))["observation"]["error"]["error_type"], "execution_error");
    socket.reset(json!({"word": "aa"}));
    for (name, guess, kind) in [("shout", "a", "tool_not_found"), ("guess_letter", "ab", "invalid_args")] {
        let failed = socket.step(call(name, guess))["observation"].take();
        assert_eq!((&failed["result"], &failed["error"]["error_type"]), (&Value::Null, &json!(kind)));
        assert_eq!(failed["error"].as_object().unwrap().len(), 2);
    }
    assert_eq!(socket.step(json!({"type": "call_tool"}))["errors"][0]["loc"], json!(["tool_name"]));
    let won = socket.step(call("guess_letter", "a"));
    assert_eq!([&won["reward"], &won["done"], &socket.state()["step_count"]], [&json!(1.0), &json!(true), &json!(1)]);
}

#[test]
fn a_standard_client_initializes_plays_and_leaves() {
    let server = Server::start("--env grid_world");
    let opened = server.post("/mcp", request("initialize", json!({"protocolVersion": "2025-03-26"})));
    assert_eq!(opened.json()["result"]["protocolVersion"], "2025-03-26");
    assert!(opened.json()["result"]["instructions"].as_str().unwrap().contains(r#""x":0"#));
    let headers = [("mcp-session-id", opened.header("mcp-session-id"))];
    let notification = json!({"jsonrpc": "2.0", "method": "notifications/initialized"}).to_string();
    let notified = server.send("POST /mcp", &headers, &notification);
    assert_eq!((notified.status, notified.text()), (202, ""));

    let down = request("tools/call", json!({"name": "move", "arguments": {"action": "DOWN"}})).to_string();
    let row =
        |headers: &[_]| server.send("POST /mcp", headers, &down).json()["result"]["data"]["observation"]["x"].take();
    assert_eq!([row(&headers), row(&headers), row(&[]), row(&[])], [1, 2, 1, 1]);
    assert_eq!(server.send("DELETE /mcp", &headers, "").status, 200);
    assert_eq!(server.send("POST /mcp", &headers, &down).status, 404);

    let mut socket = server.socket("/mcp");
    socket.tell(notification);
    assert_eq!(socket.ask(request("ping", json!({}))), json!({"jsonrpc": "2.0", "id": 1, "result": {}}));
}

#[test]
fn a_standard_client_gets_a_tool_s_failure_as_a_result() {
    let server = Server::start("--env word_game");
    let call = |name| request("tools/call", json!({"name": name, "arguments": {"guess": "many"}})).to_string();
    let started = server.post("/mcp", request("initialize", json!({})));
    let mut socket = server.socket("/mcp");
    socket.ask(request("initialize", json!({})));
    let by_header = |header, name| server.send("POST /mcp", &[header], &call(name)).json();
    let version = ("mcp-protocol-version", "2025-06-18");
    for reply in [
        by_header(version, "guess_letter"),
        by_header(("mcp-session-id", started.header("mcp-session-id")), "guess_letter"),
        socket.ask(call("guess_letter")),
    ] {
        assert_eq!(reply["result"]["isError"], true, "{reply}");
        assert!(reply["result"]["content"][0]["text"].as_str().unwrap().contains("one letter"));
    }
    assert_eq!(by_header(version, "shout")["error"]["code"], -32602);
    assert_eq!(server.post("/mcp", call("guess_letter")).json()["error"]["code"], -32603);
}

#[test]
fn an_unknown_version_of_mcp_gets_400_with_a_code_that_invites_a_fallback() {
    let server = Server::start("--env echo");
    for (route, version) in [("POST /mcp", "2026-07-28"), ("POST /mcp", "new"), ("DELETE /mcp", "")] {
        let reply = server.send(route, &[("mcp-protocol-version", version)], &request("ping", json!({})).to_string());
        assert_eq!((reply.status, &reply.json()["error"]["code"]), (400, &json!(-32600)));
    }
}

#[test]
fn only_actions_that_are_tool_calls_have_a_title_that_verifiers_takes_for_mcp() {
    let server = Server::start("--env echo");
    let title = |id| server.get(&format!("/envs/{id}/schema")).json()["action"]["title"].take();
    assert_eq!(["grid_world", "wordle", "echo"].map(title), ["GridWorldAction", "WordleAction", "Action"]);
}
