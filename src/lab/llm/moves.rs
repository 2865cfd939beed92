//! Finds the action in a reply, and tries it on the rules.

use serde_json::Value;

use super::reply::{Call, Reply};
use super::text_moves::{Reader, free_argument};
use crate::backend::Session;
use crate::engine::json::check::{allows, check_members, convert, has_type};
use crate::engine::json::tool::{Effect, Tool, find_tool};
use crate::engine::json::{Description, Object, fields, misfit, object};
use crate::envs::registry::briefing::Mistake;

/// The deepest nesting allowed in an action. A results file nests it further, and JSON readers stop at 128.
const DEEPEST_ACTION: usize = 32;

/// An action to send to the environment.
pub struct Playable {
    pub action: Value,
    /// Set if the rules take it as a step, and still count it as a mistake.
    pub mistake: Option<Mistake>,
}

/// Why nothing could be played.
pub struct Refused {
    pub mistake: Mistake,
    pub reason: String,
}

pub fn read_reply(session: &dyn Session, reply: &Reply, is_strict: bool) -> Result<Playable, Refused> {
    let env = session.env();
    let missing = |usual: &str| {
        unreadable(match reply.finish_reason.as_str() {
            "length" => "the reply was cut off at the token limit",
            "content_filter" => "the endpoint's filter withheld the reply",
            _ => usual,
        })
    };
    match reply.calls.as_slice() {
        _ if reply.is_broken_call => Err(unreadable("the endpoint could not parse the reply's tool call")),
        [] if is_strict => Err(missing("the reply called no tool")),
        [] => {
            let is_readable = |action: &Value| {
                let mistake = try_out(session, action.clone())
                    .map_or_else(|refused| Some(refused.mistake), |playable| playable.mistake);
                mistake != Some(Mistake::Unreadable)
            };
            let (reader, is_cut_off) = (Reader { env, is_readable: &is_readable }, reply.finish_reason == "length");
            let chosen = match free_text(session) {
                Some(argument) => reader.free_text_action(argument, &reply.content, is_cut_off),
                None => reader.chosen_action(&reply.content, is_cut_off),
            };
            try_out(session, chosen.ok_or_else(|| missing("no move could be read in the reply"))?)
        }
        calls @ [_, _, ..] if is_strict => Err(unreadable(format!("the reply made {} calls", calls.len()))),
        [first, ..] => try_out(session, action_of(env, first)?),
    }
}

/// The tool and the argument that a reply's text fills as it stands. A game with a briefing has moves that can be named.
pub fn free_text(session: &dyn Session) -> Option<(&Tool, String)> {
    if session.env().briefing.is_some() {
        return None;
    }
    let observation = session.episode().given_result().map_or(&Value::Null, |latest| &latest["observation"]);
    free_argument(session.env(), observation)
}

pub fn try_out(session: &dyn Session, action: Value) -> Result<Playable, Refused> {
    if depth(&action) > DEEPEST_ACTION {
        return Err(unreadable("the arguments are nested too deeply"));
    }
    let (env, mut members) = (session.env(), action.as_object().cloned().unwrap_or_default());
    if env.has_rules() {
        check_members(&mut members, &env.schemas().action, "argument").map_err(unreadable)?;
    } else {
        // Someone else's schema may have unions and open objects, which `check_members` would refuse.
        let tool = find_tool(&env.tools, action["tool_name"].as_str().unwrap_or_default()).ok();
        let fault = match tool.filter(|tool| matches!(tool.effect, Effect::Call)) {
            Some(tool) => misfit(&action["arguments"], &tool.input_schema(&Value::Null), "arguments"),
            None => misfit(&action, &env.schemas().action, "arguments"),
        };
        fault.map_or(Ok(()), |fault| Err(unreadable(fault)))?;
    }
    let action = members.into();
    let mistake =
        session.try_out(&action).map_err(|(mistake, error)| Refused { mistake, reason: error.to_string() })?;
    Ok(Playable { action, mistake })
}

fn action_of(env: &Description, call: &Call) -> Result<Value, Refused> {
    let tool = find_tool(&env.tools, &call.name).map_err(unreadable)?;
    let arguments = call.arguments.as_ref().map_err(|_| unreadable("the call's arguments are not a JSON object"))?;
    action_from(env, tool, arguments)
        .ok_or_else(|| unreadable(format!("the call has none of {}'s arguments", tool.name)))
}

/// The action that a call of `tool` stands for. Unknown keys are dropped, and `None` means that no key was known.
pub fn action_from(env: &Description, tool: &Tool, given: &Object) -> Option<Value> {
    let known = |schema: &Value| {
        let members = fields(schema).filter_map(|field| {
            let (value, wanted) = (given.get(field.name)?, &schema["properties"][field.name]);
            Some((field.name.to_owned(), fitted(env, value, wanted)))
        });
        Some(members.collect::<Object>()).filter(|members| !members.is_empty())
    };
    let action_schema = &env.schemas().action;
    Some(match (known(&tool.input_schema(action_schema)), tool.effect) {
        (Some(arguments), Effect::Step(action)) => action(arguments).into(),
        (Some(arguments), Effect::Answer(_)) => {
            object([("tool_name", tool.name.clone().into()), ("arguments", arguments.into())])
        }
        (arguments, Effect::Call) => tool.call(arguments.unwrap_or_default()),
        (None, _) => known(action_schema)?.into(),
    })
}

/// Fits a value to its schema: `"2"` and `"left"` may stand for an id, `"true"` for true, and `"down"` for `"DOWN"`.
fn fitted(env: &Description, value: &Value, schema: &Value) -> Value {
    let is_spelled = |name: &str| value.as_str().is_some_and(|text| text.trim().eq_ignore_ascii_case(name));
    let choice = schema["enum"].as_array().into_iter().flatten().find(|name| name.as_str().is_some_and(is_spelled));
    let converted = || {
        let id = env.action_words.iter().position(|word| is_spelled(word));
        let is_structured = allows(schema, "array") || allows(schema, "object");
        let parsed = || serde_json::from_str(value.as_str().filter(|_| is_structured)?).ok();
        id.map(Value::from).or_else(|| convert(value, schema)).or_else(parsed).filter(|_| !has_type(value, schema))
    };
    choice.cloned().or_else(converted).unwrap_or_else(|| value.clone())
}

fn depth(value: &Value) -> usize {
    let inner = value.as_array().into_iter().flatten().chain(value.as_object().into_iter().flat_map(Object::values));
    1 + inner.map(depth).max().unwrap_or(0)
}

fn unreadable(reason: impl ToString) -> Refused {
    Refused { mistake: Mistake::Unreadable, reason: reason.to_string() }
}
