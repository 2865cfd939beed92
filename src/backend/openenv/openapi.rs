//! The HTTP routes as an OpenAPI document.

use serde_json::{Value, json};

use super::Offer;
use super::request::STEP_BODY;
use super::session::LONGEST_EPISODE_ID;
use crate::engine::json::Options;
use crate::envs::registry::Registry;

/// The version of OpenEnv's protocol, which OpenEnv's validator reads from this document.
const PROTOCOL_VERSION: &str = "1.0.0";
const EXAMPLE_SEED: u64 = 7;

/// Without an offer, it describes a root that serves no environment of its own.
pub fn openapi(registry: &Registry, offer: Option<&Offer>) -> Value {
    let any_object = json!({"type": "object"});
    let mut document = json!({
        "openapi": "3.1.0",
        "info": {
            "title": offer.map_or("OpenEnv Playground", |offer| offer.env.title()),
            "description": offer.map_or("Each environment has its own routes, under /envs/<id>/.", |offer| offer.env.summary()),
            "version": PROTOCOL_VERSION,
        },
        // The URL is relative, so that it works under any path prefix.
        "servers": [{"url": "."}],
        "paths": {},
        "x-environments": registry.iter().map(|env| [env.id(), env.title()]).collect::<Vec<_>>(),
    });
    if let Some(offer) = offer {
        document["x-environment"] = offer.env.id().into();
        document["components"] = json!({"schemas": components(offer)});
        document["paths"] = episode_paths(offer);
        document["paths"]["/schema"] = json!({"get": operation("The JSON Schemas.", &any_object)});
        document["paths"]["/metadata"] = json!({"get": operation("The name, summary and rules.", &any_object)});
    }
    let names = json!({"type": "array", "items": {"type": "string"}});
    document["paths"]["/list_environments"] = json!({"get": operation("What is served here.", &names)});
    document["paths"]["/health"] = json!({"get": operation("Healthy, also when full.", &any_object)});
    document
}

fn components(offer: &Offer) -> Value {
    let schema = offer.schema();
    let mut observation = schema["observation"].clone();
    if let Some(properties) = observation["properties"].as_object_mut() {
        properties.retain(|name, _| name != "reward" && name != "done");
    }
    let mut reset = json!({"type": "object", "properties": {
        "seed": {"description": "A fresh one if left out.", "type": ["integer", "null"], "minimum": 0, "maximum": u64::MAX},
        "episode_id": {"description": "A fresh one if left out.", "type": ["string", "null"], "maxLength": LONGEST_EPISODE_ID},
    }});
    for (name, option) in schema["options"]["properties"].as_object().into_iter().flatten() {
        reset["properties"][name] = option.clone();
    }
    let mut step = STEP_BODY.clone();
    step["properties"]["action"] = reference("Action");
    json!({
        "Reset": reset,
        "Step": step,
        "Action": schema["action"],
        "Observation": observation,
        "State": schema["state"],
        "Result": {"type": "object", "required": ["observation", "reward", "done"], "properties": {
            "observation": reference("Observation"),
            "reward": schema["observation"]["properties"]["reward"],
            "done": schema["observation"]["properties"]["done"],
            "metadata": {"description": "The observation's, or null if that is empty.", "type": ["object", "null"]},
        }},
    })
}

fn episode_paths(offer: &Offer) -> Value {
    let start = offer.env.reset(EXAMPLE_SEED, &Options::default()).ok();
    let action = start.and_then(|session| session.legal_actions().into_iter().next());
    let post = |summary, reply: &Value, body: Value, example: Value| {
        let mut operation = operation(summary, reply);
        operation["requestBody"] = json!({"content": {"application/json": {"schema": body, "example": example}}});
        json!({"post": operation})
    };
    let (result, any_object) = (reference("Result"), json!({"type": "object"}));
    let mut state = operation("The state of an episode.", &reference("State"));
    state["parameters"] = json!([{
        "name": "episode_id", "in": "query", "schema": {"type": "string"},
        "description": STEP_BODY["properties"]["episode_id"]["description"],
    }]);
    json!({
        "/reset": post(
            "Starts an episode. Its episode_id is in the metadata.",
            &result, reference("Reset"), json!({"seed": EXAMPLE_SEED}),
        ),
        "/step": post("Takes an action.", &result, reference("Step"), json!({"action": action})),
        "/state": {"get": state},
        "/mcp": post(
            "Lists and calls tools, by JSON-RPC 2.0.",
            &any_object, any_object.clone(), json!({"jsonrpc": "2.0", "id": 1, "method": "tools/list"}),
        ),
    })
}

fn operation(summary: &str, reply: &Value) -> Value {
    let response =
        |description, schema| json!({"description": description, "content": {"application/json": {"schema": schema}}});
    let refusal =
        json!({"type": "object", "required": ["detail"], "properties": {"detail": {"type": ["string", "array"]}}});
    json!({"summary": summary, "responses": {"200": response("Done.", reply), "4XX": response("Refused, with the cause.", &refusal)}})
}

fn reference(name: &str) -> Value {
    json!({"$ref": format!("#/components/schemas/{name}")})
}
