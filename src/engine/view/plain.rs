//! The view of a game that has none of its own. It is made from the game's schemas.

use serde_json::Value;
use yew::prelude::*;

use super::{Drawing, Request};
use crate::engine::json::{Field, fields, plain_text};

pub fn draw(request: &Request) -> Drawing {
    let Some(now) = request.moments.last() else { return Drawing::default() };
    let observation = now.own_observation();
    let line = |field: Field| {
        let value = observation.get(field.name)?;
        Some(format!("{}: {}\n", field.name, if value.is_string() { plain_text(value) } else { format!("{value:#}") }))
    };
    let text: String = fields(&request.env.schemas().observation).filter_map(line).collect();
    let text = if text.is_empty() { "(an empty observation)".into() } else { text };
    let tabindex = (!request.is_card).then_some("0");
    Drawing {
        board: html! { <pre class="text-board" role="region" aria-label="Observation" {tabindex}>{text}</pre> },
        controls: controls(request),
        description: DESCRIPTION.into(),
    }
}

pub const DESCRIPTION: &str = "The observation.";
pub const HINT: &str = "Pick an action, or send your own with the action form.";

/// A button for each legal action. If the rules list none, the choices in the action's schema stand in.
pub fn controls(request: &Request) -> Html {
    // The buttons of the last turn stay after the end, so that the board does not jump.
    let legal = request.moments.iter().rfind(|moment| !moment.is_done()).map(|moment| moment.legal_actions());
    let actions = legal.filter(|legal| !legal.is_empty()).unwrap_or_else(|| schema_choices(request));
    let button = |action: &Value| {
        let name = request.env.short_name(action);
        request.button(action, "plain", name.clone(), name.into())
    };
    actions.iter().map(button).collect()
}

fn schema_choices(request: &Request) -> Vec<Value> {
    match fields(&request.env.schemas().action).collect::<Vec<_>>().as_slice() {
        [only] => only.choices().into_iter().map(|name| request.env.action_named(name)).collect(),
        _ => Vec::new(),
    }
}
