//! Turns a hand-written server's replies into OpenEnv's.

use serde_json::{Value, json};

use super::route::is_session_name;
use crate::backend::remote::HttpReply;
use crate::backend::remote::learning::kind_of_field;
use crate::engine::json::{Object, members, object, plain_text};

/// Under which a reply may have its observation. A reply with none of them is the observation itself.
pub const OBSERVATION_NAMES: [&str; 5] = ["observation", "obs", "initial_observation", "next_state", "state"];
const DONE_NAMES: [&str; 5] = ["done", "terminated", "truncated", "is_done", "episode_done"];
/// All that stands beside a `state` that is the observation. Beside anything else, it is a field of one.
const BESIDE_STATE: [&str; 7] = ["reward", "info", "status", "message", "success", "task", "task_id"];

/// The `observation`, `reward`, `done` and `info` of a reset's or a step's reply.
pub fn result_of(body: Value) -> Value {
    let mut reply = named_parts(body);
    reply.retain(|name, _| !is_session_name(name));
    let (reward, info) = (reply.shift_remove("reward"), reply.shift_remove("info").unwrap_or_default());
    let flags: Object = DONE_NAMES.into_iter().filter_map(|name| reply.shift_remove_entry(name)).collect();
    let (mut observation, beside) = match observation_name(&reply).and_then(|name| reply.shift_remove(name)) {
        Some(observation) => (members(observation), reply),
        None => (reply, Object::new()),
    };
    observation.retain(|name, _| !is_session_name(name));
    let reward = reward.or_else(|| observation.shift_remove("reward")).unwrap_or_default();
    // The state is not for a player's eyes.
    let mut info: Object = beside.into_iter().filter(|(name, _)| name != "state").chain(members(info)).collect();
    let places = [Some(&flags), reward.as_object(), Some(&observation), Some(&info)];
    let telling = places.into_iter().flatten().find(|place| DONE_NAMES.iter().any(|name| place.contains_key(*name)));
    let is_done =
        telling.is_some_and(|place| DONE_NAMES.iter().any(|name| place.get(*name) == Some(&Value::Bool(true))));
    if flags.get("truncated").is_some_and(|flag| *flag == true)
        && flags.get("terminated").is_none_or(|flag| *flag != true)
    {
        info.insert("truncated".into(), true.into());
    }
    let mut result = object([("observation", observation.into()), ("reward", reward), ("done", is_done.into())]);
    if !info.is_empty() {
        result["info"] = info.into();
    }
    result
}

/// A list is read as Gymnasium's tuples are.
fn named_parts(body: Value) -> Object {
    let names: &[&str] = match &body {
        Value::Object(_) => return members(body),
        Value::Array(parts) if parts.len() == 2 && parts[1].is_object() => &["observation", "info"],
        Value::Array(parts) if parts.len() == 4 && parts[2].is_boolean() => &["observation", "reward", "done", "info"],
        Value::Array(parts) if parts.len() == 5 && parts[2].is_boolean() => {
            &["observation", "reward", "terminated", "truncated", "info"]
        }
        _ => return members(object([("observation", body)])),
    };
    names.iter().map(|name| name.to_string()).zip(body.as_array().into_iter().flatten().cloned()).collect()
}

fn observation_name(reply: &Object) -> Option<&'static str> {
    let holds_fields = |name: &&str| reply.get(*name).is_some_and(|own| own.is_object() || own.is_null());
    let stands_alone = || reply.keys().all(|name| name == "state" || BESIDE_STATE.contains(&name.as_str()));
    OBSERVATION_NAMES.into_iter().find(holds_fields).filter(|name| *name != "state" || stands_alone())
}

pub fn state_of(mut body: Value) -> Value {
    match body.as_object() {
        Some(reply) if observation_name(reply) == Some("state") => members(body["state"].take()).into(),
        Some(_) => body,
        None => object([("state", body)]),
    }
}

/// The ids that a reset's reply hands out, by the names that it gives them.
pub fn session_in(reply: &HttpReply) -> Object {
    let places = [&reply.body, &reply.body["info"], &reply.body["observation"], &reply.body["metadata"]];
    let in_body =
        places.into_iter().filter_map(Value::as_object).flatten().map(|(name, id)| (name.clone(), id.clone()));
    let in_headers = reply.headers.iter().map(|(name, id)| (name.clone(), id.as_str().into()));
    in_body.chain(in_headers).filter(|(name, id)| is_session_name(name) && (id.is_string() || id.is_number())).collect()
}

/// The data of OpenEnv's error for a reply that is no success. The client's errors change nothing, and the server's may.
pub fn error_of(route: &str, HttpReply { status, mut body, .. }: HttpReply) -> Value {
    if let Some(issues) = body.get_mut("detail").and_then(Value::as_array_mut).filter(|_| status == 422) {
        // A place starts with the part of the request, such as "body".
        for place in issues.iter_mut().filter_map(|issue| issue.get_mut("loc")?.as_array_mut()) {
            place.drain(..place.len().min(1));
            if place.len() > 1 && place[0] == "action" {
                place.remove(0);
            }
        }
        return json!({"code": "VALIDATION_ERROR", "errors": issues});
    }
    let said = plain_text(["detail", "error", "message"].into_iter().find_map(|name| body.get(name)).unwrap_or(&body));
    let with_status = format!("/{} answered {status}: {said}", route.split('?').next().unwrap_or_default());
    match status {
        400 | 404 | 409 | 422 => json!({"message": said, "is_refusal": true}),
        500 => json!({"code": "EXECUTION_ERROR", "message": said}),
        _ => json!({"code": "RELAY_ERROR", "message": with_status}),
    }
}

/// The fields that an error of [`error_of`] finds fault with, each with the schema that the fault suggests. A server may
/// pass Pydantic's errors on as a list or as their text, or say that a field "is required".
pub fn faulted_fields(error: &Value) -> Vec<(String, Value)> {
    fn text(value: &Value) -> &str {
        value.as_str().unwrap_or_default()
    }
    let listed = error["errors"].as_array().into_iter().flatten();
    let listed = listed.map(|issue| (text(&issue["loc"][0]), text(&issue["type"]), text(&issue["msg"])));
    let whole = text(&error["message"]);
    let printed = whole.lines().zip(whole.lines().skip(1)).filter_map(|(name, fault)| {
        let (message, details) = fault.split_once("[type=")?;
        Some((name, details.split(',').next()?, message.trim()))
    });
    let said = whole.split_once(" is required").map(|(name, _)| (name.trim_matches(['\'', '"', '`']), "missing", ""));
    let is_name = |name: &str| !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || c == '_');
    let field = |(name, kind, message): (&str, &str, &str)| {
        let (keyword, value) = kind_of_field(kind, message).unwrap_or(("type", "string".into()));
        (name.to_owned(), json!({keyword: value}))
    };
    listed.chain(printed).chain(said).filter(|(name, ..)| is_name(name)).map(field).collect()
}
