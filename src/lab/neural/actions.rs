//! The finite set of actions of an environment that is known by its schema: the product of the action's fields, or else
//! those that its observations list.

use serde_json::{Value, json};

use crate::engine::json::check::{allows, alternatives, required, requires};
use crate::engine::json::{AnyEpisode, Object, described_choices, fields, finite_values_up_to, listed_actions};
use crate::engine::{Error, quoted};
use crate::envs::registry::Handle;

pub const MOST_ACTIONS: usize = 500;

/// Every action that the schema allows. An optional field is left out, unless it has few values.
pub fn product(schema: &Value) -> Result<Vec<Value>, Error> {
    let branches = alternatives(schema).into_iter().filter(|branch| branch["type"] != "null");
    let all = branches.map(of_object).collect::<Result<Vec<_>, _>>()?.concat();
    if all.len() > MOST_ACTIONS { Err(too_many()) } else { Ok(all) }
}

fn of_object(schema: &Value) -> Result<Vec<Value>, Error> {
    let names: Vec<&str> = fields(schema).map(|field| field.name).filter(|name| *name != "metadata").collect();
    let (needed, optional): (Vec<&str>, _) = names.iter().partition(|name| requires(schema, name) || names.len() == 1);
    let mut objects = vec![Object::new()];
    for name in &needed {
        objects = with_each(&objects, name, &values_of(schema, name)?).ok_or_else(too_many)?;
    }
    let mut first_refusal = None;
    for name in optional {
        match values_of(schema, name) {
            Ok(mut values) => {
                // Giving a field that is null by default may change what the others mean.
                values.extend(schema["properties"][name]["default"].is_null().then_some(Value::Null));
                objects = with_each(&objects, name, &values).unwrap_or(objects);
            }
            Err(refusal) => first_refusal = first_refusal.or(Some(refusal)),
        }
    }
    match first_refusal.filter(|_| needed.is_empty() && objects.len() == 1) {
        Some(refusal) => Err(refusal),
        None => Ok(objects.into_iter().map(Value::from).collect()),
    }
}

/// `None` if they would be too many. Null leaves the field out.
fn with_each(objects: &[Object], name: &str, values: &[Value]) -> Option<Vec<Object>> {
    let with = |object: &Object, value: &Value| {
        object.clone().into_iter().chain((!value.is_null()).then(|| (name.into(), value.clone()))).collect()
    };
    (objects.len() * values.len() <= MOST_ACTIONS)
        .then(|| objects.iter().flat_map(|object| values.iter().map(move |value| with(object, value))).collect())
}

fn values_of(owner: &Value, name: &str) -> Result<Vec<Value>, Error> {
    let described = Some(described_choices(owner, name)).filter(|choices| choices.len() > 1);
    values_in(&owner["properties"][name], name).or_else(|refusal| described.ok_or(refusal))
}

fn values_in(schema: &Value, name: &str) -> Result<Vec<Value>, Error> {
    if let Some(values) = finite_values_up_to(schema, MOST_ACTIONS).filter(|values| !values.is_empty()) {
        return Ok(values);
    }
    let own = alternatives(schema).into_iter().find(|branch| branch["type"] != "null").unwrap_or(schema);
    let takes = |what| Err(Error::new(format!("its action's field {} takes {what}", quoted(name))));
    match own["maxItems"].as_u64().filter(|length| own["minItems"] == *length) {
        Some(length) => (0..length as usize).try_fold(vec![json!([])], |lists: Vec<Value>, position| {
            let items = values_in(own["prefixItems"].get(position).unwrap_or(&own["items"]), name)?;
            let longer =
                |list: &Value, item: &Value| list.as_array().into_iter().flatten().chain([item]).cloned().collect();
            let all = lists.iter().flat_map(|list| items.iter().map(move |item| longer(list, item)));
            if lists.len() * items.len() > MOST_ACTIONS { Err(too_many()) } else { Ok(all.collect()) }
        }),
        None if own["properties"].is_object() => product(own),
        None if allows(own, "string") => takes("free text"),
        None if allows(own, "number") => takes("any number, so it is continuous"),
        None if allows(own, "integer") => takes("more whole numbers than can be tried"),
        None => takes("endlessly many values"),
    }
}

pub fn too_many() -> Error {
    Error::new(format!("it has over {MOST_ACTIONS} different actions"))
}

/// What the environment says is legal now, as actions or as parts of them. It is empty if it does not say.
pub fn listed(env: &Handle, episode: &AnyEpisode) -> Vec<Value> {
    let schema = &env.schemas().action;
    match episode.given_result() {
        Some(result) => listed_actions(schema, &result["observation"]),
        // A game whose action has free text lists only examples.
        None if fields(schema).any(|field| field.takes("string") && field.choices().is_empty()) => Vec::new(),
        None => episode.legal_actions(),
    }
}

pub fn is_whole(action: &Value, schema: &Value) -> bool {
    required(schema).all(|name| action.get(name).is_some())
}

/// Whether `action` has all that `listed` has.
pub fn is_among(action: &Value, listed: &[Value]) -> bool {
    let has_all = |part: &Value| part.as_object().into_iter().flatten().all(|(name, value)| action[name] == *value);
    listed.iter().any(has_all)
}
