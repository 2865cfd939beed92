//! The envelopes around a reset or an action: a socket's messages, and the body of `POST /step`.

use std::sync::LazyLock;

use serde_json::{Value, json};

use super::fault::issue;
use super::validate::{take_object, take_text, validate};
use super::{Code, Fault, parse_object};
use crate::engine::json::{Object, object, shown};

static BARE: LazyLock<Value> = LazyLock::new(|| json!({"properties": {"type": {}}}));
static MAY_HAVE_DATA: LazyLock<Value> =
    LazyLock::new(|| json!({"properties": {"type": {}, "data": {"type": "object"}}}));
static WITH_DATA: LazyLock<Value> =
    LazyLock::new(|| json!({"properties": MAY_HAVE_DATA["properties"], "required": ["data"]}));

pub static STEP_BODY: LazyLock<Value> = LazyLock::new(|| {
    json!({
        "type": "object",
        "properties": {
            "action": {"type": "object"},
            "episode_id": {"description": "Without it, the caller's latest episode.", "type": ["string", "null"]},
            "timeout_s": {"description": "Above 0. Accepted and ignored.", "type": ["number", "null"]},
            "request_id": {"description": "Accepted and ignored.", "type": ["string", "null"]},
        },
        "required": ["action"],
    })
});

pub enum Request {
    Reset(Object),
    Step(Object),
    State,
    Rpc(Object),
    Close,
}

impl Request {
    pub fn read(text: &[u8]) -> Result<Self, Fault> {
        let mut members = parse_object(text)?;
        let (envelope, make): (&Value, fn(Object) -> Self) = match members.get("type").and_then(Value::as_str) {
            // Nearly every message is a well-formed step, so this case skips the envelope's validation.
            Some("step") if members.len() == 2 && members.get("data").is_some_and(Value::is_object) => {
                return Ok(Self::Step(take_object(&mut members, "data")));
            }
            Some("step") => (&WITH_DATA, Self::Step),
            Some("reset") => (&MAY_HAVE_DATA, Self::Reset),
            Some("mcp") => (&WITH_DATA, Self::Rpc),
            Some("state") => (&BARE, |_| Self::State),
            Some("close") => (&BARE, |_| Self::Close),
            _ => {
                let given = members.get("type").map_or("missing".into(), shown);
                let message = format!("the message's type is {given}; the types are reset, step, state, mcp, close");
                return Err(Fault::new(Code::UnknownType, message));
            }
        };
        validate(&mut members, envelope, "key")?;
        Ok(make(take_object(&mut members, "data")))
    }
}

/// Copies the observation's metadata, unless it is empty, to the top level of the result.
pub fn with_metadata(mut result: Value) -> Value {
    let metadata = &result["observation"]["metadata"];
    if metadata.as_object().is_some_and(|members| !members.is_empty()) {
        result["metadata"] = metadata.clone();
    }
    result
}

pub fn observation_message(result: Value) -> Value {
    object([("type", "observation".into()), ("data", with_metadata(result))])
}

pub struct Step {
    pub action: Object,
    pub episode_id: Option<String>,
}

impl Step {
    /// Reads the body of `POST /step`. Unknown keys are ignored, as in OpenEnv.
    pub fn read(mut body: Object) -> Result<Self, Fault> {
        body.retain(|name, _| STEP_BODY["properties"].get(name).is_some());
        validate(&mut body, &STEP_BODY, "key")?;
        if let Some(timeout) = body.get("timeout_s").filter(|timeout| timeout.as_f64().is_some_and(|s| s <= 0.0)) {
            let message = format!("timeout_s must be above 0, not {timeout}");
            return Err(Fault::invalid(vec![issue("greater_than", Some("timeout_s"), message, timeout)]));
        }
        Ok(Self { action: take_object(&mut body, "action"), episode_id: take_text(&mut body, "episode_id") })
    }
}
