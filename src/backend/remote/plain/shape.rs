//! Learns how a server without a socket wants its resets and its steps.

use serde_json::{Value, json};

use super::replies::{OBSERVATION_NAMES, error_of, faulted_fields, session_in};
use super::route::{Input, Place, Route, is_session_name, schema_of, without_null};
use crate::backend::remote::tasks::is_task_name;
use crate::backend::remote::{HttpRequest, Network};
use crate::engine::json::{Object, fields, inlined, inlined_within, members, object};
use crate::engine::{Error, ErrorKind, listed, quoted};

/// The reset option in which a user gives the body of one step.
pub const EXAMPLE_STEP: &str = "example_step";
const WRAPPER: &str = "action";

pub struct Shape {
    pub reset: Route,
    pub step: Route,
    pub state: Option<Route>,
    action: Value,
    packing: Packing,
}

/// Where a step's request has the action.
#[derive(Clone, Copy, PartialEq)]
enum Packing {
    Body,
    /// The body has it under [`WRAPPER`].
    Wrapped,
    /// The body is the value of the action's one field, such as a list.
    Whole,
    Query,
}

/// What a reset was given, and the session that it handed out. Later requests repeat what they take of it.
#[derive(Default)]
pub struct Episode {
    pub options: Object,
    pub session: Object,
}

impl Episode {
    /// A session that was handed out under another name than a route takes is still that session.
    fn value_for(&self, Input { name, .. }: &Input) -> Option<Value> {
        let any_session = || self.session.values().next().filter(|_| is_session_name(name));
        self.session.get(name).or(self.options.get(name)).or_else(any_session).cloned()
    }

    /// A header that is read by hand is in no OpenAPI document.
    fn with_headers(&self, mut request: HttpRequest) -> HttpRequest {
        for (name, id) in self.session.iter().filter(|(name, _)| name.contains('-')) {
            if !request.headers.iter().any(|(own, _)| own.eq_ignore_ascii_case(name)) {
                request.headers.push((name.clone(), id.as_str().unwrap_or_default().into()));
            }
        }
        request
    }
}

impl Shape {
    /// `document` is the server's OpenAPI document, or why it has none. An error says what is missing.
    pub async fn learn(
        network: &dyn Network,
        document: &Result<Value, Error>,
        example: Option<&Value>,
    ) -> Result<Self, Error> {
        let (reset, step, state) = match document {
            Ok(document) => {
                let missing = |word: &str| Error::new(format!("/openapi.json has no route such as /{word}"));
                let takes_task = |route: &Route| route.inputs.iter().any(|input| is_task_name(&input.name));
                let reset = Route::find(document, "reset", takes_task).ok_or_else(|| missing("reset"))?;
                let step = Route::find(document, "step", |_| true).ok_or_else(|| missing("step"))?;
                let state = Route::find(document, "state", |route| route.takes_session() == step.takes_session());
                (reset, step, state)
            }
            Err(_) => (Route::usual("reset"), Route::usual("step"), Some(Route::usual("state"))),
        };
        let (packing, action) = action_in(&step, &reset);
        let mut shape = Self { reset, step, state, action, packing };
        if has_fields(&shape.action) {
            return Ok(shape);
        }
        if example.is_none()
            && let Some(action) = described_elsewhere(network, document).await
        {
            shape.action = action;
        } else if let Some(example) = example.or(shape.step.example.as_ref()) {
            (shape.packing, shape.action) = action_like(example)?;
        } else {
            let silence =
                || "/openapi.json does not say what /step takes, and neither do /schema, /tasks or its errors".into();
            let cause = document.as_ref().err().map_or_else(silence, Error::to_string);
            let named = if document.is_ok() { shape.named_by_errors(network).await } else { None };
            shape.action = named.ok_or_else(|| asking_for_example(&cause))?;
        }
        Ok(shape)
    }

    /// Sends an empty action, and then one with the fields that were missed, and reads the complaints.
    async fn named_by_errors(&self, network: &dyn Network) -> Option<Value> {
        let reset = network.send(self.reset_request(&Episode::default()).ok()?).await.ok()?;
        let episode = Episode { session: session_in(&reset), ..Episode::default() };
        let complaint = async |action: Value| {
            let reply =
                network.send(self.step_request(&episode, action)).await.ok().filter(|reply| !reply.is_success())?;
            Some(error_of(&self.step.path, reply))
        };
        let names: Vec<String> =
            faulted_fields(&complaint(json!({})).await?).into_iter().map(|(name, _)| name).collect();
        // No field takes an empty list but one of lists, so each complaint names its field's type.
        let types =
            complaint(names.iter().map(|name| (name, json!([]))).collect()).await.map(|error| faulted_fields(&error));
        let schema_of = |name: &String| {
            let fault = types.iter().flatten().find(|(own, _)| own == name);
            fault.map_or_else(|| json!({"type": "string"}), |(_, schema)| schema.clone())
        };
        let properties: Value = names.iter().map(|name| (name, schema_of(name))).collect();
        (!names.is_empty()).then(|| json!({"type": "object", "properties": properties, "required": names}))
    }

    /// What OpenEnv has at `/schema`, and under `reset` the options that a reset lists.
    pub fn schemas(&self) -> Value {
        let reply = &self.step.reply;
        let wrapped = OBSERVATION_NAMES.into_iter().find_map(|name| reply["properties"].get(name));
        // The server has checked its own reply, and a last observation may be empty.
        let observation =
            object([("properties", members(without_null(wrapped.unwrap_or(reply))["properties"].take()).into())]);
        let mut reset = schema_of(self.reset.inputs.iter().filter(|input| !is_session_name(&input.name)));
        reset["additionalProperties"] = self.reset.is_open().into();
        json!({"action": self.action, "observation": observation, "state": {}, "reset": reset})
    }

    /// An option that the server would ignore is refused, since the episode would not be the one that was asked for.
    pub fn reset_request(&self, episode: &Episode) -> Result<HttpRequest, String> {
        let mut unlisted = episode.options.clone();
        unlisted.retain(|name, _| !self.reset.takes(name) && name != EXAMPLE_STEP);
        if !self.reset.is_open() {
            unlisted.retain(|name, _| name != "seed" && name != "episode_id");
            if let Some(name) = unlisted.keys().next() {
                let known = listed(self.reset.inputs.iter().map(|input| input.name.as_str()));
                return Err(format!("/{} takes no {}, only {known}", self.reset.path, quoted(name)));
            }
        }
        Ok(self.reset.request(unlisted.into(), |input| episode.value_for(input)))
    }

    pub fn step_request(&self, episode: &Episode, action: Value) -> HttpRequest {
        let body = match self.packing {
            Packing::Body => action.clone(),
            Packing::Wrapped => object([(WRAPPER, action.clone())]),
            Packing::Whole => action[WRAPPER].clone(),
            Packing::Query => json!({}),
        };
        let is_players =
            |input: &Input| self.packing != Packing::Wrapped && self.action["properties"].get(&input.name).is_some();
        let value_of = |input: &Input| match input.place {
            Place::Body if is_players(input) => None,
            Place::Query if self.packing == Packing::Query && is_players(input) => action.get(&input.name).cloned(),
            _ => episode.value_for(input),
        };
        let mut request = self.step.request(body, value_of);
        // A body that lists no fields may still want the session that was handed out.
        if let Some(Value::Object(body)) =
            request.body.as_mut().filter(|_| self.step.is_open() && !self.step.takes_session())
        {
            body.extend(episode.session.get_key_value("session_id").map(|(name, id)| (name.clone(), id.clone())));
        }
        episode.with_headers(request)
    }

    pub fn state_request(&self, episode: &Episode) -> Option<HttpRequest> {
        Some(episode.with_headers(self.state.as_ref()?.request(json!({}), |input| episode.value_for(input))))
    }
}

fn has_fields(schema: &Value) -> bool {
    fields(schema).next().is_some() || schema["anyOf"].as_array().is_some_and(|all| all.iter().any(has_fields))
}

fn action_in(step: &Route, reset: &Route) -> (Packing, Value) {
    let is_about_episode = |input: &&Input| is_session_name(&input.name) || reset.takes(&input.name);
    let in_place = |place| step.inputs.iter().filter(move |input| input.place == place);
    let wrapped = in_place(Place::Body).find(|input| input.name == WRAPPER).map(|input| without_null(&input.schema));
    let has_other_needs =
        in_place(Place::Body).any(|input| input.is_required && input.name != WRAPPER && !is_about_episode(&input));
    let parameters = in_place(Place::Query).filter(|input| !is_about_episode(input));
    match wrapped.filter(|own| (own["type"] == "object" || has_fields(own)) && !has_other_needs) {
        Some(action) => (Packing::Wrapped, action),
        None if step.body["type"].as_str().is_some_and(|kind| kind != "object") => {
            (Packing::Whole, json!({"type": "object", "properties": {WRAPPER: step.body}, "required": [WRAPPER]}))
        }
        None if step.body == json!({}) && parameters.clone().next().is_some() => {
            (Packing::Query, schema_of(parameters))
        }
        None if in_place(Place::Body).next().is_none() => (Packing::Body, step.body.clone()),
        None => {
            let mut action = members(step.body.clone());
            action.extend(members(schema_of(in_place(Place::Body).filter(|input| !is_session_name(&input.name)))));
            (Packing::Body, action.into())
        }
    }
}

/// Hand-written servers often publish their action beside their routes, where `/step` itself takes any object.
async fn described_elsewhere(network: &dyn Network, document: &Result<Value, Error>) -> Option<Value> {
    for route in ["schema", "tasks"] {
        let Ok(given) = network.get(route).await else { continue };
        let holders = [&given, &given[0], &given["tasks"][0]];
        let schemas = holders.into_iter().flat_map(|holder| [&holder["action"], &holder["action_schema"]]);
        if let Some(action) = schemas.map(inlined).find(has_fields) {
            return Some(action);
        }
    }
    let document = document.as_ref().ok()?;
    let models = document["components"]["schemas"].as_object()?.iter().filter(|(name, _)| name.ends_with("Action"));
    let [(_, only)] = models.collect::<Vec<_>>()[..] else { return None };
    Some(inlined_within(only, document)).filter(has_fields)
}

fn action_like(example: &Value) -> Result<(Packing, Value), Error> {
    let (packing, action) =
        if example[WRAPPER].is_object() { (Packing::Wrapped, &example[WRAPPER]) } else { (Packing::Body, example) };
    let mut action = members(action.clone());
    action.retain(|name, _| !is_session_name(name));
    if action.is_empty() {
        let cause = format!("{EXAMPLE_STEP} must be a JSON object with the action's fields, as /step takes it");
        return Err(Error::of(ErrorKind::InvalidOptions, cause));
    }
    Ok((packing, schema_like(&action.into())))
}

fn schema_like(example: &Value) -> Value {
    match example {
        Value::Null => json!({}),
        Value::Bool(_) => json!({"type": "boolean"}),
        Value::Number(number) => {
            json!({"type": if number.is_f64() { "number" } else { "integer" }, "examples": [example]})
        }
        Value::String(_) => json!({"type": "string", "examples": [example]}),
        Value::Array(items) => json!({"type": "array", "items": schema_like(items.first().unwrap_or(&Value::Null))}),
        Value::Object(own) => {
            let properties: Object = own.iter().map(|(name, value)| (name.clone(), schema_like(value))).collect();
            let required: Vec<&String> =
                own.iter().filter(|(_, value)| !value.is_null()).map(|(name, _)| name).collect();
            json!({"type": "object", "properties": properties, "required": required})
        }
    }
}

fn asking_for_example(cause: &str) -> Error {
    let example = format!(r#"{{"{EXAMPLE_STEP}": {{"action": {{"answer": "yes"}}}}}}"#);
    Error::new(format!(
        "{cause}. If it has POST /reset and POST /step, give the body of one step among the reset's options, as in {example}"
    ))
}
