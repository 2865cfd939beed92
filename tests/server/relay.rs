//! `--remote`, with a second server of ours at the other end.

use serde_json::json;

use crate::harness::Server;

#[test]
fn it_relays_for_the_named_server_and_no_other() {
    let other = Server::word_game("--max-sessions 1");
    let server = Server::start(&format!("--remote {}", other.address));
    assert_eq!(server.get("/remote/0/schema").json(), other.get("/schema").json());
    let mut socket = server.socket("/remote/0/ws");
    socket.reset(json!({"word": "cat"}));
    assert_eq!(socket.masked_after("a"), "_a_");
    assert_eq!(server.socket("/remote/0/ws").state()["code"], "CAPACITY_REACHED");

    for path in ["/remote/1/schema".into(), format!("/remote/{}/schema", other.address), "/remote/0/mcp".into()] {
        assert_eq!(server.get(&path).status, 404, "{path}");
    }
    assert_eq!(server.try_socket("/remote/0/ws", Some("https://example.org")).err(), Some(403));

    drop(other);
    assert_eq!(socket.state()["code"], "RELAY_ERROR");
    assert!(server.socket("/remote/0/ws").state()["message"].as_str().unwrap().contains("could not be reached"));
    assert_eq!(server.get("/remote/0/schema").status, 502);
}
