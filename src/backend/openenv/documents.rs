//! What `/metadata` and `/schema` say of an environment.

use serde_json::{Value, json};

use super::Offer;
use crate::engine::json::fields;

/// Each environment's id and README, as the build script found them.
const READMES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/readmes.rs"));

impl Offer {
    pub fn metadata(&self) -> Value {
        json!({
            "name": self.env.id(),
            "description": self.env.summary(),
            "readme_content": READMES.iter().find(|(id, _)| *id == self.env.id()).map(|(_, text)| text),
            "version": env!("CARGO_PKG_VERSION"),
            "author": null,
            "documentation_url": null,
        })
    }

    pub fn schema(&self) -> Value {
        let schemas = self.env.schemas();
        let mut state = schemas.state.clone();
        // Before a reset the state has no id, and none of the environment's own fields.
        state["required"] = json!(["episode_id", "step_count", "termination_reason"]);
        state["properties"]["episode_id"]["type"] = json!(["string", "null"]);
        if let Some(properties) = state["properties"].as_object_mut() {
            properties.retain(|name, _| !self.withholds(name));
        }
        let mut action = schemas.action.clone();
        // verifiers takes the title `Action` to mean that the actions are tool calls.
        if !fields(&action).any(|field| field.name == "tool_name") {
            action["title"] =
                self.env.id().split('_').map(capitalised).chain(["Action".into()]).collect::<String>().into();
        }
        json!({
            "action": action,
            "observation": schemas.observation,
            "state": state,
            "reset_observation": schemas.observation,
            "options": schemas.options,
        })
    }

    pub(super) fn withholds(&self, state_field: &str) -> bool {
        self.withholds_state
            && fields(&self.env.schemas().state).any(|field| field.name == state_field && field.is_hidden())
    }
}

fn capitalised(word: &str) -> String {
    let mut letters = word.chars();
    letters.next().map(|first| first.to_ascii_uppercase()).into_iter().chain(letters).collect()
}
