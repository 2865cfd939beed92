//! Episodes and documents over plain HTTP.

use serde_json::{Value, json};

use crate::harness::Server;

#[test]
fn two_plain_calls_share_an_episode() {
    let server = Server::word_game("");
    assert_eq!(server.get("/state").json()["episode_id"], Value::Null);
    assert_eq!(server.post("/step", json!({"action": {"guess": "a"}})).status, 409);
    let reset = server.send("POST /reset", &[], "").json();
    assert_eq!(reset["metadata"], reset["observation"]["metadata"]);

    let step =
        server.post("/step", json!({"action": {"guess": "q"}, "timeout_s": 5, "request_id": "r", "more": 1})).json();
    assert_eq!(step["observation"]["attempts_remaining"], 9);
    assert_eq!(
        [&step["reward"], &step["done"], step.get("metadata").unwrap()],
        [&json!(0.0), &json!(false), &Value::Null]
    );
    let state = server.get("/envs/Word-Game/state").json();
    assert_eq!([&state["episode_id"], &state["step_count"]], [&reset["metadata"]["episode_id"], &json!(1)]);
    assert_eq!(server.get("/web/state").json(), state);
}

#[test]
fn ids_keep_episodes_apart() {
    let server = Server::word_game("");
    let [token, layer] = ["token", "layer"]
        .map(|word| server.post("/reset", json!({"seed": 1, "word": word})).json()["metadata"]["episode_id"].take());
    let masked = |path: &str, body| server.post(path, body).json()["observation"]["masked_word"].take();
    assert_eq!(masked("/step", json!({"action": {"guess": "e"}, "episode_id": token})), "___e_");
    assert_eq!(
        masked(&format!("/step?episode_id={}", token.as_str().unwrap()), json!({"action": {"guess": "t"}})),
        "t__e_"
    );
    assert_eq!(masked("/step", json!({"action": {"guess": "l"}, "episode_id": layer})), "l____");
    assert_eq!(server.post("/envs/catch/step", json!({"action": {"action_id": 0}, "episode_id": layer})).status, 404);
    assert_eq!(server.get("/state?episode_id=nothing").status, 404);
}

#[test]
fn a_named_episode_is_reached_by_its_name_alone() {
    let server = Server::word_game("");
    let guess = || server.post("/step", json!({"action": {"guess": "e"}}));
    server.post("/reset", json!({"word": "token", "episode_id": "mine"}));
    assert_eq!(server.get("/state").json()["episode_id"], Value::Null);
    let refusal = guess();
    assert!(refusal.status == 409 && refusal.text().contains("episode_id"), "{}", refusal.text());

    // Nor does a named reset take the place of an unnamed episode at the same address.
    let unnamed =
        server.post("/reset", json!({"word": "layer", "episode_id": null})).json()["metadata"]["episode_id"].take();
    server.post("/reset", json!({"word": "token", "episode_id": "other"}));
    assert_eq!(guess().json()["observation"]["masked_word"], "___e_");
    assert_eq!(server.get("/state").json()["target_word"], "layer");
    for name in ["mine", "other"] {
        assert_eq!(server.get(&format!("/state?episode_id={name}")).json()["step_count"], 0);
    }

    server.post("/reset", json!({"word": "agent", "episode_id": unnamed}));
    assert_eq!((guess().status, server.get("/state").json()["episode_id"].take()), (409, Value::Null));
}

#[test]
fn callers_behind_a_proxy_have_their_own_latest() {
    let server = Server::word_game("");
    let from = |address| [("x-forwarded-for", address), ("content-type", "application/json; charset=utf-8")];
    server.send("POST /web/reset", &from("192.0.2.1"), "\u{feff}{\"word\":\"token\"}");
    server.send("POST /web/reset", &from("192.0.2.2"), r#"{"word":"layer"}"#);
    assert_eq!(server.send("GET /state", &from("192.0.2.1"), "").json()["target_word"], "token");
    assert_eq!(server.get("/state").json()["episode_id"], Value::Null);
}

#[test]
fn invalid_requests_get_422_and_change_nothing() {
    let server = Server::word_game("");
    server.post("/reset", json!({"word": "aa", "seed": "7"}));
    let state = server.get("/state").json();
    let long_id = json!({"episode_id": "x".repeat(256)}).to_string();
    for (path, body, location) in [
        ("/reset", "{", json!(["body"])),
        ("/reset", "[]", json!(["body"])),
        ("/reset", r#"{"seed":-1}"#, json!(["body", "seed"])),
        ("/reset", r#"{"seed":1.5}"#, json!(["body", "seed"])),
        ("/reset", &long_id, json!(["body", "episode_id"])),
        ("/reset", r#"{"max_attempts":0}"#, json!(["body", "max_attempts"])),
        ("/step", "", json!(["body"])),
        ("/step", "{}", json!(["body", "action"])),
        ("/step", r#"{"action":{"guess":"a"},"timeout_s":0}"#, json!(["body", "timeout_s"])),
        ("/step", r#"{"action":{}}"#, json!(["guess"])),
        ("/step", r#"{"action":{"guess":"ab"}}"#, json!(["guess"])),
    ] {
        let reply = server.post(path, body);
        assert_eq!((reply.status, &reply.json()["detail"][0]["loc"]), (422, &location), "{body}");
    }
    let unlabelled = server.send("POST /reset", &[("content-type", "text/plain")], "{}");
    assert!(unlabelled.status == 422 && unlabelled.text().contains("application/json"));
    assert_eq!(server.get("/state").json(), state);
    assert_eq!([(); 2].map(|()| server.post("/step", json!({"action": {"guess": "a"}})).status), [200, 409]);
}

#[test]
fn other_refusals_have_a_text() {
    let server = Server::start("");
    for (route, status, cause) in [
        ("GET /nothing", 404, "no route"),
        ("POST /reset", 404, "--env"),
        ("GET /envs/nothing/health", 404, "word_game"),
        ("GET /envs/%ff/health", 404, "UTF-8"),
        ("GET /envs/echo/reset", 405, "GET"),
        ("POST /web", 405, "POST"),
        ("OPTIONS /envs/echo/schema", 405, "OPTIONS"),
        ("GET /envs/echo/mcp", 405, "GET"),
        ("GET /envs/echo/ws", 400, "WebSocket"),
        ("GET /ECHO/splits", 501, "no tasks"),
        ("POST /envs/echo/echo/task_range", 501, "no tasks"),
        ("POST /nothing/tasks", 404, "unknown environment"),
        ("POST /%ff/tasks", 404, "UTF-8"),
    ] {
        let reply = server.send(route, &[], "");
        assert_eq!(reply.status, status, "{route}");
        assert!(reply.json()["detail"].as_str().unwrap().contains(cause), "{route}: {}", reply.text());
    }
}

#[test]
fn redirects_are_relative() {
    let server = Server::start("");
    for (path, location) in [
        ("/", "./web/"),
        ("/web", "./web/"),
        ("/envs/catch/web", "./../../web/#/catch"),
        ("/health/", "./../health"),
        ("/envs/echo/state/?episode_id=a", "./../../../envs/echo/state?episode_id=a"),
        ("//example.org/", "./../../example.org"),
    ] {
        let reply = server.get(path);
        assert_eq!((reply.status, reply.header("location")), (307, location));
    }
}

#[test]
fn every_environment_keeps_to_its_documents() {
    let server = Server::start("");
    let fits = |schema: &Value, value: &Value| jsonschema::draft202012::validate(schema, value).unwrap();
    for id in server.get("/list_environments").json().as_array().unwrap() {
        let base = format!("/envs/{}", id.as_str().unwrap());
        let [metadata, schema, openapi, listed] = ["metadata", "schema", "openapi.json", "list_environments"]
            .map(|route| server.get(&format!("{base}/{route}")).json());
        assert_eq!((&metadata["name"], listed), (id, json!([id])));
        assert!(metadata["readme_content"].as_str().unwrap().starts_with("# "));

        let state = || server.get(&format!("{base}/state")).json();
        fits(&schema["state"], &state());
        for (route, published) in [("/reset", "reset_observation"), ("/step", "observation")] {
            let body = &openapi["paths"][route]["post"]["requestBody"]["content"]["application/json"];
            let result = server.post(&format!("{base}{route}"), &body["example"]).json();
            fits(&json!({"$ref": body["schema"]["$ref"], "components": openapi["components"]}), &body["example"]);
            fits(&json!({"$ref": "#/components/schemas/Result", "components": openapi["components"]}), &result);
            let mut whole = result["observation"].clone();
            (whole["reward"], whole["done"]) = (result["reward"].clone(), result["done"].clone());
            fits(&schema[published], &whole);
            fits(&schema["state"], &state());
        }
    }
}
