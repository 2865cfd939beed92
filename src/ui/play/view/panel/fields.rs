//! The Observation and State tabs: each field with its value and, from the schema, its meaning.

use serde_json::Value;
use yew::prelude::*;

use super::{CONCEALED, reveal_button};
use crate::engine::json::{Field, fields};
use crate::ui::play::Play;
use crate::ui::shell::Dispatch;
use crate::ui::widgets::{block, group};

const MOST_LISTED_ACTIONS: usize = 100;

pub fn observation(play: &Play) -> Html {
    let now = play.timeline.now();
    let result = now.result();
    let observation = &result["observation"];
    let rows = fields(&play.timeline.env().schemas().observation)
        .filter_map(|field| Some(field_row(field, observation.get(field.name)?)));
    let mut all = now.legal_actions();
    let more = all.len().saturating_sub(MOST_LISTED_ACTIONS);
    all.truncate(MOST_LISTED_ACTIONS);
    let names: Vec<String> = all.iter().map(|action| play.timeline.env().short_name(action)).collect();
    let legal = match more {
        _ if all.is_empty() => "none: the episode is over".into(),
        0 => names.join(" "),
        more => format!("{} and {more} more", names.join(" ")),
    };
    html! {
        <>
            {block("p", "note", "What the agent is told after each call.")}
            <dl class="fields">{for rows}{row("metadata", observation["metadata"].to_string(), "")}</dl>
            {block("h2", "", "Legal actions")}
            {block("p", "legal", legal)}
        </>
    }
}

pub fn state(play: &Play, dispatch: &Dispatch) -> Html {
    let (state, schema) = (play.timeline.now().state(), &play.timeline.env().schemas().state);
    let rows = fields(schema).map(|field| {
        if play.conceals(field) {
            row(field.name, CONCEALED.into(), "Hidden from the agent.")
        } else {
            field_row(field, &state[field.name])
        }
    });
    let reveal = fields(schema).any(Field::is_hidden).then(|| reveal_button(play, dispatch));
    html! {
        <>
            {group("div", "aside", [block("span", "note", "What the environment knows."), reveal.unwrap_or_default()])}
            <dl class="fields">{for rows}</dl>
        </>
    }
}

fn field_row(field: Field, value: &Value) -> Html {
    let text = value.as_str().filter(|text| text.contains('\n')).map_or_else(|| value.to_string(), String::from);
    row(field.name, text, field.description())
}

fn row(name: &str, text: String, meaning: &str) -> Html {
    let class = if text.contains('\n') { "lines" } else { "" };
    group("div", class, [block("dt", "", name), block("dd", "value", text), block("dd", "note", meaning)])
}
