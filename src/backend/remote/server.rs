//! What a server says of itself, as a handle that players and records can refer to.

use std::any::Any;
use std::cell::Cell;
use std::rc::Rc;

use serde_json::{Value, json};

use super::plain::Plain;
use super::{Client, Network, Refusal, RefusalKind, learning, tasks, tasks_under};
use crate::engine::json::check::{alternatives, requires};
use crate::engine::json::tool::{Effect, Tool};
use crate::engine::json::{Options, Schemas, fields, inlined, members, random_action};
use crate::engine::{Error, Stream, excerpt};
use crate::envs::registry::{Address, Handle, task_options};
use crate::record::python_literal;

/// The titles that OpenEnv gives an action that calls a tool.
const TOOL_ACTIONS: [&str; 3] = ["Action", "CallToolAction", "ListToolsAction"];
const MOST_TOOLS: usize = 200;

pub struct Server {
    pub network: Rc<dyn Network>,
    pub env: Handle,
    /// The schemas as `/schema` gave them, or why it gave none. The action's was then learned from errors.
    pub published: Result<Value, Error>,
    pub readme: String,
    /// Why it may have tasks that its handle lacks, as a sentence.
    pub task_caveat: Option<&'static str>,
    needs_task: bool,
    /// The size of the largest result so far, in bytes.
    largest_result: Cell<usize>,
}

impl Server {
    /// `env` knows only where the server is. Resets are given `options`, and `client`'s session is no longer fresh afterwards.
    pub async fn describe(
        env: &Handle,
        network: Rc<dyn Network>,
        client: &mut Client,
        options: &Options,
    ) -> Result<Self, Error> {
        let published = network.get("schema").await.and_then(|all| {
            if all["action"].is_object() { Ok(all) } else { Err(Error::new("/schema has no schema of the action")) }
        });
        let part = |name: &str| published.as_ref().map_or(Value::Null, |all| inlined(&all[name]));
        let action =
            if published.is_ok() { part("action") } else { learning::action_schema(&*network, client).await? };
        // One of our own games plays as its options say, wherever it runs.
        let found = if part("options")["type"] == "object" {
            tasks::Found::default()
        } else {
            tasks::find(&*network, client, &part("reset"), options).await?
        };
        // An environment may remember the last task that it was asked for, even one that it refused.
        client.close().await;
        *client = Client::reopen(&*network).await?;
        let tools = tools_of(&action, &*network, client).await;
        let action = if tools.is_empty() { for_players(action) } else { call_schema(&tools) };

        let schemas = Schemas {
            options: part("options"),
            action: action.clone(),
            observation: part("observation"),
            state: part("state"),
        };
        let mut profile = env.described(schemas);
        let description = &mut profile.description;
        let metadata = if published.is_ok() { network.get("metadata").await.unwrap_or_default() } else { Value::Null };
        let text = |key: &str| metadata[key].as_str().unwrap_or_default();
        if !text("name").is_empty() {
            description.title = excerpt(text("name"));
        }
        description.summary = text("description").into();
        if !tools.is_empty() {
            description.tools = tools.iter().map(tool_for_models).collect();
        }
        profile.example_code = Some(example_code(&action).into());
        profile.example_python = Some(example_python(&action).into());
        profile.tasks = found.tasks;
        profile.needs_adapter = (&*network as &dyn Any).is::<Plain>() || env.address().is_some_and(Address::is_local);
        let (readme, task_caveat, needs_task) = (text("readme_content").into(), found.caveat, found.is_required);
        Ok(Self { network, env: profile.into(), readme, published, task_caveat, needs_task, largest_result: 0.into() })
    }

    /// A server that must be given a task gets the first that `options` leave open.
    pub async fn reset(&self, client: &mut Client, seed: u64, options: &Options) -> Result<Value, Refusal> {
        let options = if self.needs_task { &self.with_first_task(options) } else { options };
        self.measured(client, async |client| client.reset(seed, options).await).await
    }

    pub fn with_first_task(&self, options: &Options) -> Options {
        options.with(task_options(&tasks_under(&self.env.tasks, options), 0))
    }

    /// Adds all that Play shows beside a result.
    pub(super) async fn completed(&self, client: &mut Client, result: Value) -> Result<Value, Refusal> {
        let result = client.with_state(result).await?;
        if self.published.as_ref().is_ok_and(|all| all["renders"] == true) {
            client.with_render(result).await
        } else {
            Ok(result)
        }
    }

    pub async fn step(&self, client: &mut Client, action: &Value) -> Result<Value, Refusal> {
        let outcome = self.measured(client, async |client| client.step(action).await).await;
        outcome.map_err(|refusal| {
            if self.is_about_another_model(&refusal, action) {
                Refusal { kind: RefusalKind::Raised, ..refusal }
            } else {
                refusal
            }
        })
    }

    /// Whether its state is an HTTP route that anyone can ask, beside its step.
    pub fn has_open_routes(&self) -> bool {
        (&*self.network as &dyn Any).is::<Plain>()
    }

    pub(super) fn largest_result(&self) -> usize {
        self.largest_result.get()
    }

    /// Makes a request, and notes the size of its reply.
    async fn measured<T>(&self, client: &mut Client, ask: impl AsyncFnOnce(&mut Client) -> T) -> T {
        let before = client.bytes_received;
        let outcome = ask(client).await;
        self.largest_result.update(|largest| largest.max(client.bytes_received - before));
        outcome
    }

    /// A stock server reports a model that fails its validation inside `step`, such as the observation, as if the action had.
    fn is_about_another_model(&self, refusal: &Refusal, action: &Value) -> bool {
        let schemas = self.env.schemas();
        let has = |schema: &Value, name| schema["properties"].get(name).is_some();
        let is_foreign =
            |name| !has(&schemas.action, name) && (has(&schemas.observation, name) || action.get(name).is_none());
        let mut names = refusal.issues.iter().filter_map(|issue| issue["loc"][0].as_str());
        !self.env.needs_adapter && fields(&schemas.action).next().is_some() && names.any(is_foreign)
    }
}

/// Required fields come first, since a player's bare value goes into the first field. A field with no description
/// gets its lines of the class's docstring, where its choices are often named.
fn for_players(mut schema: Value) -> Value {
    if fields(&schema).next().is_none() {
        add_fields_of_branches(&mut schema);
    }
    let mut properties: Vec<_> = members(schema["properties"].take()).into_iter().collect();
    properties.sort_by_key(|(name, _)| !requires(&schema, name));
    let docstring = schema["description"].as_str().unwrap_or_default();
    for (name, property) in properties.iter_mut().filter(|(_, property)| property.get("description").is_none()) {
        if let Some(lines) = lines_about(name, docstring) {
            property["description"] = lines.into();
        }
    }
    schema["properties"] = properties.into_iter().collect();
    schema
}

/// An action that is a union of models has the fields of them all, and requires those that they all require.
fn add_fields_of_branches(schema: &mut Value) {
    let Some(branches) = schema["anyOf"].as_array().cloned() else { return };
    let mut forms: Vec<(&str, Vec<&Value>)> = Vec::new();
    for (name, form) in branches.iter().filter_map(|branch| branch["properties"].as_object()).flatten() {
        match forms.iter_mut().find(|(known, _)| known == name) {
            Some((_, known)) if known.contains(&form) => {}
            Some((_, known)) => known.push(form),
            None => forms.push((name, vec![form])),
        }
    }
    let is_required = |name: &&str| branches.iter().all(|branch| requires(branch, name));
    let either = |all: &[&Value]| match all {
        [only] => (*only).clone(),
        _ => json!({"anyOf": all.iter().flat_map(|form| alternatives(form)).collect::<Vec<_>>()}),
    };
    schema["required"] = forms.iter().map(|(name, _)| *name).filter(is_required).collect();
    schema["properties"] = forms.iter().map(|(name, all)| (*name, either(all))).collect();
}

/// The line of a docstring that starts with `name:`, with the lines that are indented under it.
fn lines_about(name: &str, docstring: &str) -> Option<String> {
    let indent = |line: &str| line.len() - line.trim_start().len();
    let mut lines = docstring.lines();
    let (depth, first) = lines.find_map(|line| {
        Some((indent(line), line.trim_start_matches([' ', '-']).strip_prefix(name)?.strip_prefix(':')?))
    })?;
    let all = [first].into_iter().chain(lines.take_while(|line| indent(line) > depth));
    Some(all.map(str::trim).collect::<Vec<_>>().join(" "))
}

/// Each way of asking fails on some servers, and some take no request before a reset.
async fn tools_of(action: &Value, network: &dyn Network, client: &mut Client) -> Vec<Value> {
    let has = |name| action["properties"].get(name).is_some();
    // A schema that was learned from errors has only the required fields.
    let is_call = has("tool_name") && (has("arguments") || action["x-learned"] == true);
    let is_bare =
        fields(action).all(|field| field.name == "type") && TOOL_ACTIONS.iter().any(|title| action["title"] == *title);
    if !is_call && !is_bare {
        return Vec::new();
    }
    for needs_reset in [false, true] {
        if client.is_closed()
            && let Ok(fresh) = Client::reopen(network).await
        {
            *client = fresh;
        }
        if needs_reset && client.reset(0, &Options::default()).await.is_err() {
            break;
        }
        let mut listing = client.tools().await.unwrap_or_default();
        if listing.as_array().is_none_or(Vec::is_empty) {
            listing =
                client.step(&json!({"type": "list_tools"})).await.unwrap_or_default()["observation"]["tools"].take();
        }
        let tools = listing.as_array().into_iter().flatten().filter(|tool| tool["name"].is_string());
        let tools: Vec<Value> = tools.take(MOST_TOOLS).cloned().collect();
        if !tools.is_empty() {
            return tools;
        }
    }
    Vec::new()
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

fn tool_for_models(tool: &Value) -> Tool {
    let text = |key: &str| tool[key].as_str().unwrap_or_default().to_owned().into();
    let parameters = Some(arguments_schema(tool).to_string().into());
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
