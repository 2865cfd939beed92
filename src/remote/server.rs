//! What a server says of itself, as an entry that players and records can refer to.

use std::rc::Rc;

use serde_json::{Value, json};

use super::{Client, Network, learning, random_action};
use crate::backend::Entry;
use crate::engine::{Error, Stream, excerpt};
use crate::json::check::strings;
use crate::json::tool::{Effect, Tool};
use crate::json::{Description, Policy, Schemas, fields, inlined, members};
use crate::record::python_literal;

/// The titles that OpenEnv gives an action that calls a tool.
const TOOL_ACTIONS: [&str; 3] = ["Action", "CallToolAction", "ListToolsAction"];
const MOST_TOOLS: usize = 200;

pub struct Server {
    pub network: Rc<dyn Network>,
    pub env: &'static Entry,
    /// The schemas as `/schema` gave them, or why it gave none. The action's was then learned from errors.
    pub published: Result<Value, Error>,
    pub readme: String,
}

impl Server {
    /// `id` is the server's address. It may list the tools, so `client`'s session is no longer fresh afterwards.
    pub async fn describe(id: &str, network: Rc<dyn Network>, client: &mut Client) -> Result<Self, Error> {
        let published = network.get("schema").await.and_then(|all| match all["action"].is_object() {
            true => Ok(all),
            false => Err(Error::new("/schema has no schema of the action")),
        });
        let part = |name: &str| published.as_ref().map_or(Value::Null, |all| inlined(&all[name]));
        let action =
            if published.is_ok() { part("action") } else { learning::action_schema(&*network, client).await? };
        let tools = tools_of(&action, client).await;
        let action = if tools.is_empty() { for_players(action) } else { call_schema(&tools) };

        let schemas = Schemas {
            options: part("options"),
            action: action.clone(),
            observation: part("observation"),
            state: part("state"),
        };
        let mut description = Description::new(id.into(), Box::new(|| schemas));
        let metadata = if published.is_ok() { network.get("metadata").await.unwrap_or_default() } else { Value::Null };
        let text = |key: &str| metadata[key].as_str().unwrap_or_default();
        if !text("name").is_empty() {
            description.title = excerpt(text("name"));
        }
        description.summary = text("description").into();
        if !tools.is_empty() {
            description.tools = tools.iter().map(tool_for_models).collect::<Vec<_>>().leak();
        }
        let mut entry = Entry::outside(description);
        entry.example_code = Some(example_code(&action).leak());
        entry.example_python = Some(example_python(&action).leak());
        let random = move |observation: &Value, stream: &mut _| random_action(&action, observation, stream);
        entry.policies.push(Policy::untyped("random", "draws a legal action, or any that fits the schema", random));
        Ok(Self { network, env: Box::leak(Box::new(entry)), readme: text("readme_content").into(), published })
    }
}

/// Required fields come first, since a player's bare value goes into the first field. A field with no description
/// gets its line of the class's docstring, where its choices are often named.
fn for_players(mut schema: Value) -> Value {
    let mut properties: Vec<_> = members(schema["properties"].take()).into_iter().collect();
    properties.sort_by_key(|(name, _)| !strings(&schema["required"]).any(|required| required == name));
    let docstring = schema["description"].as_str().unwrap_or_default();
    for (name, property) in properties.iter_mut().filter(|(_, property)| property.get("description").is_none()) {
        let line = docstring
            .lines()
            .find_map(|line| line.trim_start_matches([' ', '-']).strip_prefix(name.as_str())?.strip_prefix(':'));
        line.into_iter().for_each(|line| property["description"] = line.trim().into());
    }
    schema["properties"] = properties.into_iter().collect();
    schema
}

async fn tools_of(action: &Value, client: &mut Client) -> Vec<Value> {
    let has_only_tool_fields = fields(action).all(|field| ["type", "tool_name", "arguments"].contains(&field.name));
    let is_titled = TOOL_ACTIONS.iter().any(|title| action["title"] == *title);
    if !has_only_tool_fields || !(is_titled || action["properties"].get("tool_name").is_some()) {
        return Vec::new();
    }
    let listing = client.step(&json!({"type": "list_tools"})).await.unwrap_or_default();
    let tools = listing["observation"]["tools"].as_array().into_iter().flatten();
    tools.filter(|tool| tool["name"].is_string()).take(MOST_TOOLS).cloned().collect()
}

fn arguments_schema(tool: &Value) -> Value {
    let mut schema = inlined(tool.get("input_schema").unwrap_or(&tool["inputSchema"]));
    schema["type"] = "object".into();
    schema
}

/// The schema of a call of any of the tools, with a branch for each.
fn call_schema(tools: &[Value]) -> Value {
    let call = |names: Vec<&Value>, arguments: Value| {
        let properties = json!({"tool_name": {"enum": names}, "arguments": arguments, "type": {"enum": ["call_tool"]}});
        json!({"type": "object", "properties": properties, "required": ["tool_name", "arguments", "type"]})
    };
    let mut schema = call(tools.iter().map(|tool| &tool["name"]).collect(), json!({"type": "object"}));
    schema["anyOf"] = tools.iter().map(|tool| call(vec![&tool["name"]], arguments_schema(tool))).collect();
    schema
}

/// Like the entry that holds it, it lives until the program ends.
fn tool_for_models(tool: &Value) -> Tool {
    let text = |key: &str| &*tool[key].as_str().unwrap_or_default().to_owned().leak();
    let parameters = Some(&*arguments_schema(tool).to_string().leak());
    Tool { name: text("name"), description: text("description"), parameters, effect: Effect::Call }
}

fn example_code(action_schema: &Value) -> String {
    let action = random_action(action_schema, &Value::Null, &mut Stream::for_learner(0));
    format!(
        "\
/** @type {{Policy}} */
function policy(observation, legalActions, random) {{
  // legalActions is empty if they cannot be listed.
  if (legalActions.length > 0) {{
    return legalActions[Math.floor(random() * legalActions.length)];
  }}
  return {action};
}}
"
    )
}

fn example_python(action_schema: &Value) -> String {
    let action = python_literal(&random_action(action_schema, &Value::Null, &mut Stream::for_learner(0)));
    format!(
        "\
def policy(obs):
    # The observation's fields are attributes, such as obs.done.
    # Return an action, or just the value of its first field.
    return {action}
"
    )
}
