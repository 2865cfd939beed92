//! The JSON Schemas of an environment: those of its types, plus the fields that OpenEnv adds.

use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::Serialize;
use serde_json::Value;

use super::Object;
use crate::engine::Environment;

#[derive(Default, Serialize)]
pub struct Schemas {
    pub options: Value,
    pub action: Value,
    pub observation: Value,
    pub state: Value,
}

/// What every State has, before the environment's own fields.
#[derive(Serialize, JsonSchema)]
pub struct CommonState {
    /// Names the episode.
    pub episode_id: String,
    /// Steps taken since the reset.
    pub step_count: u32,
    /// Why the episode ended; null while it runs.
    pub termination_reason: Option<&'static str>,
}

const ACTION_EXTRAS: &str = r#"{"metadata":{"description":"Accepted and ignored.","type":"object"}}"#;

const OBSERVATION_EXTRAS: &str = r#"{
"metadata":{"description":"Holds truncated: true when the step limit ended the episode.","type":"object"},
"reward":{"description":"What the step paid; null after a reset.","type":["number","null"]},
"done":{"description":"Whether the episode is over.","type":"boolean"}}"#;

impl Schemas {
    /// The page's small build reads the schemas that src/native/build/schemas.rs derived, since the code that derives them would
    /// be a tenth of its weight.
    #[cfg(prebuilt_schemas)]
    pub fn of<E: Environment>(id: &str) -> Self {
        const PREBUILT: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/schemas.rs"));
        Self::read(PREBUILT.iter().find(|(known, _)| *known == id).map_or("", |(_, json)| json))
    }

    #[cfg(not(prebuilt_schemas))]
    pub fn of<E: Environment>(_id: &str) -> Self {
        Self::derived::<E>()
    }

    #[cfg(prebuilt_schemas)]
    fn read(json: &str) -> Self {
        let mut all: Value = serde_json::from_str(json).unwrap_or_default();
        let [options, action, observation, state] =
            ["options", "action", "observation", "state"].map(|name| all[name].take());
        Self { options, action, observation, state }
    }

    fn derived<E: Environment>() -> Self {
        let input = SchemaSettings::draft2020_12().for_deserialize();
        let output = SchemaSettings::draft2020_12().for_serialize();
        let mut state = generate(&output, "State", CommonState::json_schema);
        let own_state = generate(&output, "State", describer(E::state));
        add_properties(&mut state, &own_state["properties"]);
        // So that registering a game whose state is not a struct fails.
        state["type"] = own_state["type"].clone();
        if let (Some(required), Some(own)) = (state["required"].as_array_mut(), own_state["required"].as_array()) {
            required.retain(|name| !own.contains(name));
            required.extend_from_slice(own);
        }
        Self {
            options: generate(&input, "Options", E::Options::json_schema),
            action: with_extras(generate(&input, "Action", E::Action::json_schema), ACTION_EXTRAS),
            observation: with_extras(generate(&output, "Observation", E::Observation::json_schema), OBSERVATION_EXTRAS),
            state,
        }
    }
}

/// The state's type has no name, so it is taken from the function that returns it.
fn describer<Input, T: JsonSchema>(_returning: impl Fn(Input) -> T) -> fn(&mut SchemaGenerator) -> Schema {
    T::json_schema
}

/// Subschemas are written in place, so that the checker and the forms need not follow references.
fn generate(settings: &SchemaSettings, title: &str, describe: fn(&mut SchemaGenerator) -> Schema) -> Value {
    let mut generator = settings.clone().with(|settings| settings.inline_subschemas = true).into_generator();
    let mut schema = Object::new();
    schema.insert("title".into(), title.into());
    if let Value::Object(described) = describe(&mut generator).to_value() {
        schema.extend(described);
    }
    schema.retain(|key, value| key != "description" || value != "");
    schema.insert("additionalProperties".into(), false.into());
    schema.into()
}

fn with_extras(mut schema: Value, extras: &str) -> Value {
    add_properties(&mut schema, &serde_json::from_str(extras).unwrap_or_default());
    schema
}

fn add_properties(schema: &mut Value, properties: &Value) {
    for (name, property) in properties.as_object().into_iter().flatten() {
        schema["properties"][name] = property.clone();
    }
}
