//! Learns an action's required fields from a server's validation errors, where its schema cannot be read. Every probe
//! has a field that no action has, so the environment never takes a step.

use serde_json::{Value, json};

use super::{Client, Network, Refusal};
use crate::engine::json::Object;

const UNKNOWN_FIELD: &str = "__playground_probe__";
const FAR: i64 = 1 << 50;

pub async fn action_schema(network: &dyn Network, client: &mut Client) -> Result<Value, Refusal> {
    let missing = issues(network, client, Object::new()).await?;
    let names: Vec<String> = missing.iter().filter(|issue| issue["type"] == "missing").filter_map(field_of).collect();
    let mut properties: Object = names.iter().map(|name| (name.clone(), json!({}))).collect();
    for value in [Value::Null, FAR.into(), (-FAR).into(), "".into()] {
        for issue in issues(network, client, names.iter().map(|name| (name.clone(), value.clone())).collect()).await? {
            let Some(property) = field_of(&issue).and_then(|name| properties.get_mut(&name)?.as_object_mut()) else {
                continue;
            };
            if let Some((keyword, value)) = keywords(&issue) {
                property.entry(keyword).or_insert(value);
            }
        }
    }
    Ok(json!({"type": "object", "properties": properties, "required": names, "x-learned": true}))
}

/// An environment's own validator may end the session in place of answering.
async fn issues(network: &dyn Network, client: &mut Client, mut probe: Object) -> Result<Vec<Value>, Refusal> {
    probe.insert(UNKNOWN_FIELD.into(), Value::Null);
    match client.step(&probe.into()).await {
        Err(refusal) if refusal.is_loss() => Err(refusal),
        Err(_) if client.is_closed() => Client::reopen(network).await.map(|fresh| *client = fresh).map(|()| Vec::new()),
        outcome => Ok(outcome.err().map(|refusal| refusal.issues).unwrap_or_default()),
    }
}

fn field_of(issue: &Value) -> Option<String> {
    issue["loc"][0].as_str().map(String::from)
}

/// What one of Pydantic's errors tells of a field.
fn keywords(issue: &Value) -> Option<(&'static str, Value)> {
    let (kind, context) = (issue["type"].as_str()?, &issue["ctx"]);
    let limits = [
        ("ge", "minimum"),
        ("le", "maximum"),
        ("gt", "exclusiveMinimum"),
        ("lt", "exclusiveMaximum"),
        ("min_length", "minLength"),
        ("pattern", "pattern"),
    ];
    if let Some(limit) = limits.into_iter().find_map(|(own, keyword)| Some((keyword, context.get(own)?.clone()))) {
        return Some(limit);
    }
    kind_of_field(kind, issue["msg"].as_str().unwrap_or_default())
}

/// A field's choices or its JSON type, if Pydantic's error of this kind and with this message tells.
pub fn kind_of_field(kind: &str, message: &str) -> Option<(&'static str, Value)> {
    if let ("enum" | "literal_error", Some(expected)) = (kind, message.strip_prefix("Input should be ")) {
        let choice = |text: &str| serde_json::from_str(text).unwrap_or_else(|_| Value::from(text.trim_matches('\'')));
        return Some(("enum", expected.split(", ").flat_map(|part| part.split(" or ")).map(choice).collect()));
    }
    let types = [
        ("string", "string"),
        ("int", "integer"),
        ("float", "number"),
        ("bool", "boolean"),
        ("list", "array"),
        ("dict", "object"),
        ("model", "object"),
    ];
    types.into_iter().find(|(own, _)| kind.strip_suffix("_type") == Some(own)).map(|(_, name)| ("type", name.into()))
}
