//! One route of a server, as its OpenAPI document describes it.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use crate::backend::remote::HttpRequest;
use crate::engine::json::check::{alternatives, requires};
use crate::engine::json::{Object, inlined_within, members, plain_text};

const SESSION_NAMES: [&str; 5] = ["session_id", "episode_id", "env_id", "session", "sid"];
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_');

pub struct Route {
    /// Without its first slash. It may have parameters in braces.
    pub path: String,
    is_post: bool,
    /// Its parameters, and the fields of its body.
    pub inputs: Vec<Input>,
    /// The schemas of its body and of its reply, which are empty where the server does not say.
    pub body: Value,
    pub reply: Value,
    /// A body that the document gives as an example.
    pub example: Option<Value>,
}

pub struct Input {
    pub name: String,
    pub place: Place,
    pub is_required: bool,
    pub schema: Value,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    Path,
    Query,
    Header,
    Body,
}

/// Whether a field, a parameter or a header with this name says which session a request is for.
pub fn is_session_name(name: &str) -> bool {
    let name = name.to_lowercase().replace('-', "_");
    SESSION_NAMES.contains(&name.strip_prefix("x_").unwrap_or(&name))
}

/// The schema without the null that an optional value may be.
pub fn without_null(schema: &Value) -> Value {
    match alternatives(schema).into_iter().filter(|branch| branch["type"] != "null").collect::<Vec<_>>()[..] {
        [only] => only.clone(),
        _ => schema.clone(),
    }
}

impl Route {
    /// What is assumed of a server that has no OpenAPI document.
    pub fn usual(word: &str) -> Self {
        Self {
            path: word.into(),
            is_post: word != "state",
            inputs: Vec::new(),
            body: json!({}),
            reply: json!({}),
            example: None,
        }
    }

    /// The shortest route that has `word` in its path. A longer one that begins alike is taken if only that is `suited`.
    pub fn find(document: &Value, word: &str, is_suited: impl Fn(&Self) -> bool) -> Option<Self> {
        let methods = if word == "state" { ["get", "post"] } else { ["post", "get"] };
        let paths = document["paths"].as_object()?.iter().filter(|(path, _)| path.split('/').any(|part| part == word));
        let of_path = |(path, operations): (&String, &Value)| {
            let method = methods.into_iter().find(|method| operations[method].is_object())?;
            Some(Self::read(path, method, &operations[method], document))
        };
        let fixed_parts = |route: &Self| route.path.split('/').filter(|part| !part.starts_with('{')).count();
        paths.filter_map(of_path).min_by_key(|route| (fixed_parts(route), !is_suited(route), route.path.len()))
    }

    fn read(path: &str, method: &str, operation: &Value, document: &Value) -> Self {
        let schema_of =
            |part: &Value| without_null(&inlined_within(&part["content"]["application/json"]["schema"], document));
        let (body, reply) = (schema_of(&operation["requestBody"]), schema_of(&operation["responses"]["200"]));
        let parameter = |own: &Value| {
            let place = match own["in"].as_str()? {
                "path" => Place::Path,
                "query" => Place::Query,
                "header" => Place::Header,
                _ => return None,
            };
            let (name, schema) = (own["name"].as_str()?.into(), inlined_within(&own["schema"], document));
            Some(Input { name, place, is_required: own["required"] == true, schema })
        };
        let field = |(name, schema): (String, Value)| Input {
            is_required: requires(&body, &name),
            name,
            place: Place::Body,
            schema,
        };
        let parameters = operation["parameters"].as_array().into_iter().flatten().filter_map(parameter);
        let inputs = members(body["properties"].clone()).into_iter().map(field).chain(parameters).collect();
        let content = &operation["requestBody"]["content"]["application/json"];
        let named = content["examples"].as_object().and_then(|all| all.values().next()).map(|first| &first["value"]);
        let example = [&content["example"], &body["example"], &body["examples"][0]]
            .into_iter()
            .chain(named)
            .find(|own| own.is_object())
            .cloned();
        Self { path: path.trim_start_matches('/').into(), is_post: method == "post", inputs, body, reply, example }
    }

    pub fn takes(&self, name: &str) -> bool {
        self.inputs.iter().any(|input| input.name == name)
    }

    pub fn takes_session(&self) -> bool {
        self.inputs.iter().any(|input| is_session_name(&input.name))
    }

    /// Whether it may read more than it lists.
    pub fn is_open(&self) -> bool {
        self.inputs.iter().all(|input| input.place != Place::Body) || self.body["additionalProperties"] == true
    }

    /// `value_of` gives what to send for each input. What `body` has already stays as it is.
    pub fn request(&self, mut body: Value, value_of: impl Fn(&Input) -> Option<Value>) -> HttpRequest {
        let escaped = |text: &str| utf8_percent_encode(text, ESCAPED).to_string();
        let (mut route, mut query, mut headers) = (self.path.clone(), Vec::new(), Vec::new());
        for input @ Input { name, place, .. } in &self.inputs {
            let Some(value) = value_of(input).filter(|value| !value.is_null()) else { continue };
            match place {
                Place::Path => route = route.replace(&format!("{{{name}}}"), &escaped(&plain_text(&value))),
                Place::Query => query.push(format!("{}={}", escaped(name), escaped(&plain_text(&value)))),
                Place::Header => headers.push((name.clone(), plain_text(&value))),
                Place::Body => drop(body.as_object_mut().map(|members| members.entry(name).or_insert(value))),
            }
        }
        if !query.is_empty() {
            route = format!("{route}?{}", query.join("&"));
        }
        HttpRequest { route, headers, body: self.is_post.then_some(body) }
    }
}

/// The schema of an object that has these inputs as its fields.
pub fn schema_of<'a>(inputs: impl Iterator<Item = &'a Input> + Clone) -> Value {
    let mut properties = Object::new();
    for input in inputs.clone() {
        properties.entry(&input.name).or_insert_with(|| input.schema.clone());
    }
    let required: Vec<&str> = inputs.filter(|input| input.is_required).map(|input| input.name.as_str()).collect();
    json!({"type": "object", "properties": properties, "required": required})
}
