//! JSON-RPC as OpenEnv's tool clients speak it, with the forms that standard MCP adds.

use serde_json::{Value, json};

use super::validate::take_text;
use super::{Fault, Offer, Reset, ServerSession};
use crate::engine::json::tool::{Effect, find_tool};
use crate::engine::json::{Object, plain_text, shown};
use crate::engine::{listed, quoted};

/// The supported versions of MCP, newest first.
const MCP_VERSIONS: [&str; 4] = ["2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"];

const PARSE_ERROR: i32 = -32700;
const INVALID_REQUEST: i32 = -32600;
const METHOD_NOT_FOUND: i32 = -32601;
const INVALID_PARAMS: i32 = -32602;
const TOOL_FAILED: i32 = -32603;
const SERVER_FULL: i32 = -32000;

pub type Outcome = Result<Value, Failure>;

pub struct Failure {
    code: i32,
    message: String,
    data: Option<Object>,
}

pub enum Method {
    Initialize { version: Option<String> },
    Ping,
    ListTools,
    CallTool { name: String, arguments: Object },
    CreateSession,
    CloseSession,
}

pub struct Call {
    pub method: Method,
    pub session_id: Option<String>,
}

impl Failure {
    fn new(code: i32, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), data: None }
    }

    pub fn no_session(id: Option<&str>) -> Self {
        let message = id.map_or("session_id is missing".into(), |id| {
            format!("there is no session {}; it may have been closed, or have expired", quoted(id))
        });
        Self::new(INVALID_PARAMS, message)
    }
}

impl From<Fault> for Failure {
    fn from(fault: Fault) -> Self {
        let data = fault.counts();
        Self { code: if data.is_some() { SERVER_FULL } else { TOOL_FAILED }, message: fault.message, data }
    }
}

/// The request's id and its call. `None` for a notification, which gets no reply.
pub fn read(message: Result<Object, Fault>) -> Option<(Value, Result<Call, Failure>)> {
    let mut members = match message {
        Ok(members) => members,
        Err(fault) => return Some((Value::Null, Err(Failure::new(PARSE_ERROR, fault.message)))),
    };
    let (id, method) = (members.swap_remove("id"), take_text(&mut members, "method"));
    let params = match members.swap_remove("params") {
        None | Some(Value::Null) => Some(Object::new()),
        Some(Value::Object(params)) => Some(params),
        Some(_) => None,
    };
    let is_sound = members.get("jsonrpc").is_some_and(|version| version == "2.0")
        && matches!(id, None | Some(Value::Null | Value::Number(_) | Value::String(_)));
    match method.zip(params).filter(|_| is_sound) {
        Some((method, params)) => Some((id?, read_call(&method, params))),
        None => {
            let shape = r#"a request looks like {"jsonrpc": "2.0", "id": 1, "method": "tools/list", "params": {}}"#;
            Some((Value::Null, Err(Failure::new(INVALID_REQUEST, shape))))
        }
    }
}

fn read_call(method: &str, mut params: Object) -> Result<Call, Failure> {
    let method = match method {
        "initialize" => Method::Initialize { version: take_text(&mut params, "protocolVersion") },
        "ping" => Method::Ping,
        "tools/list" => Method::ListTools,
        "tools/call" => {
            let name = take_text(&mut params, "name");
            let name = name.ok_or_else(|| Failure::new(INVALID_PARAMS, "params needs the tool's name, as text"))?;
            let arguments = match params.swap_remove("arguments").unwrap_or_default() {
                Value::Null => Object::new(),
                Value::Object(arguments) => arguments,
                other => {
                    let message = format!("arguments must be a JSON object, not {}", shown(&other));
                    return Err(Failure::new(TOOL_FAILED, message));
                }
            };
            Method::CallTool { name, arguments }
        }
        "openenv/session/create" => Method::CreateSession,
        "openenv/session/close" => Method::CloseSession,
        _ => {
            let known = "initialize, ping, tools/list, tools/call, openenv/session/create, openenv/session/close";
            let message = format!("unknown method {}; the methods are {known}", quoted(method));
            return Err(Failure::new(METHOD_NOT_FOUND, message));
        }
    };
    Ok(Call { method, session_id: params.get("session_id").filter(|id| !id.is_null()).map(plain_text) })
}

pub fn reply(id: Value, outcome: Outcome) -> Value {
    match outcome {
        Ok(result) => json!({"jsonrpc": "2.0", "id": id, "result": result}),
        Err(Failure { code, message, data }) => {
            json!({"jsonrpc": "2.0", "id": id, "error": {"code": code, "message": message, "data": data}})
        }
    }
}

pub fn list_tools(offer: &Offer) -> Value {
    let mut tools = offer.tools();
    for tool in &mut tools {
        tool["inputSchema"] = tool["input_schema"].clone();
    }
    json!({"tools": tools})
}

/// Refuses the value of an `MCP-Protocol-Version` header. The code is not one of those with which a later version of
/// MCP refuses, so that its clients fall back to `initialize`.
pub fn check_version(version: &str) -> Result<(), Failure> {
    let refusal =
        || format!("MCP version {} is not supported; the versions are {}", quoted(version), listed(MCP_VERSIONS));
    if MCP_VERSIONS.contains(&version) { Ok(()) } else { Err(Failure::new(INVALID_REQUEST, refusal())) }
}

/// JSON-RPC has no reset, so a tool that plays starts an episode where there is none.
///
/// A standard MCP client gets a tool's failure as a result, so that its model sees it. Such a client has sent
/// `initialize` or named its version. OpenEnv's clients never read `isError`, and get an error.
pub fn call_tool(session: &mut ServerSession, name: &str, arguments: Object, names_version: bool) -> Outcome {
    let is_standard = names_version || session.is_initialized;
    let plays = find_tool(&session.offer.env.tools, name).is_ok_and(|tool| matches!(tool.effect, Effect::Step(_)));
    let mut started = None;
    if plays && session.episode_id().is_none() {
        started.insert(ServerSession::new(session.offer.clone())).reset(Reset::default())?;
    }
    let called = started.as_mut().unwrap_or(session).call_tool(name, arguments);
    let mut result = match called {
        Ok(result) => result,
        Err(failure) if !is_standard => return Err(Failure::new(TOOL_FAILED, plain_text(&failure["message"]))),
        Err(failure) if failure["error_type"] == "tool_not_found" => {
            return Err(Failure::new(INVALID_PARAMS, plain_text(&failure["message"])));
        }
        Err(failure) => return Ok(json!({"content": [{"type": "text", "text": failure["message"]}], "isError": true})),
    };
    if let Some(started) = started {
        *session = started;
    }
    result["structuredContent"] = result["structured_content"].clone();
    result["isError"] = false.into();
    Ok(result)
}

/// Starts an episode if there is none. The instructions carry its first observation, which a standard MCP client has no
/// other way to see.
pub fn initialize(session: &mut ServerSession, version: Option<String>) -> Outcome {
    let env = session.offer.env.clone();
    session.is_initialized = true;
    let instructions = match session.episode_id() {
        Some(_) => env.summary.to_owned(),
        None => format!("{} The first observation: {}", env.summary, session.reset(Reset::default())?["observation"]),
    };
    Ok(json!({
        "protocolVersion": version.as_deref().filter(|asked| MCP_VERSIONS.contains(asked)).unwrap_or(MCP_VERSIONS[0]),
        "capabilities": {"tools": {}},
        "serverInfo": {"name": env.id(), "title": env.title, "version": env!("CARGO_PKG_VERSION")},
        "instructions": instructions,
    }))
}
