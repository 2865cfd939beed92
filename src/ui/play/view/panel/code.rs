//! The tabs that show code: raw JSON, the schemas and Python.

use serde_json::Value;
use yew::prelude::*;

use super::reveal_button;
use crate::engine::json::fields;
use crate::record::python_snippet;
use crate::ui::play::{Play, PlayMessage};
use crate::ui::shell::address::long_list;
use crate::ui::shell::{Dispatch, Host, Message};
use crate::ui::widgets::field_input::secrets_button;
use crate::ui::widgets::{Button, block, group, icons};

pub fn raw_json(play: &Play) -> Html {
    let timeline = &play.timeline;
    let action =
        timeline.cursor().checked_sub(1).map(|position| titled("Action", &timeline.record().actions[position]));
    html! {
        <>
            <div>{action}</div>
            {block("h2", "", "Result")}
            <pre class="code" data-testid="result-json">{pretty(&timeline.now().result(), "\n")}</pre>
        </>
    }
}

pub fn schemas(play: &Play) -> Html {
    let schemas = play.timeline.env().schemas();
    let all = [
        ("Action", &schemas.action),
        ("Observation", &schemas.observation),
        ("State", &schemas.state),
        ("Options", &schemas.options),
    ];
    all.into_iter().map(|(title, schema)| titled(title, schema)).collect()
}

pub fn python(play: &Play, host: &Host, dispatch: &Dispatch) -> Html {
    let heading = block("h2", "", "Same call in Python");
    let is_spoiler = |field| play.conceals(field) && play.options().get(field.name).is_some();
    if fields(&play.timeline.env().schemas().options).any(is_spoiler) {
        let warning = block("span", "note", "The code spells out this episode's hidden answer.");
        return html! { <>{heading}{group("div", "aside", [warning, reveal_button(play, dispatch)])}</> };
    }
    let env = play.timeline.env();
    if fields(&env.schemas().options).any(|field| play.own_list.conceals(field, env, play.options())) {
        let warning = block("span", "note", "The code spells out options that give the answers away.");
        let button = secrets_button(&play.own_list, &dispatch.reform(|()| PlayMessage::ToggleSecrets.into()));
        return html! { <>{heading}{group("div", "aside", [warning, button])}</> };
    }
    if long_list(play.timeline.record()).is_some() {
        let note = "This list is too long to spell out in code. Download the episode, and pass its options to reset.";
        return html! { <>{heading}{group("div", "aside", [block("span", "note", note), Button::new("Download").sends(dispatch, Message::Download)])}</> };
    }
    let server = &host.server_url;
    let snippet = python_snippet(play.timeline.record(), server.as_deref().unwrap_or("http://localhost:8000/"));
    let note = match server {
        _ if env.has_code() => "Replays this episode on your package's server. Export it, and start that first.",
        _ if !env.has_rules() => {
            "Replays this episode on its server. If that allows one session, disconnect here first."
        }
        Some(_) => "Replays this episode on the server behind this page. It needs: pip install openenv",
        None => "Replays this episode on a server. Start one with: openenv-playground serve",
    };
    let note = block("span", "note", note);
    let copy = Button::new("Copy").icon(icons::COPY).sends(dispatch, Message::Copy(snippet.clone()));
    html! {
        <>{heading}{group("div", "aside", [note, copy])}<pre class="code python" data-testid="python">{snippet}</pre></>
    }
}

fn titled(title: &'static str, value: &Value) -> Html {
    html! { <>{block("h2", "", title)}{block("pre", "code", pretty(value, "\n"))}</> }
}

/// Objects are spread over lines, but lists of plain values are not: a list of walls would fill the panel.
fn pretty(value: &Value, line_break: &str) -> String {
    let inner = format!("{line_break}  ");
    let spread = |open, parts: Vec<String>, close| {
        format!("{open}{inner}{}{line_break}{close}", parts.join(&format!(",{inner}")))
    };
    match value {
        Value::Object(members) if !members.is_empty() => {
            let member =
                |(name, value): (&String, _)| format!("{}: {}", Value::from(name.as_str()), pretty(value, &inner));
            spread('{', members.iter().map(member).collect(), '}')
        }
        Value::Array(items) if items.iter().any(Value::is_object) => {
            spread('[', items.iter().map(|item| pretty(item, &inner)).collect(), ']')
        }
        Value::Array(items) => {
            format!("[{}]", items.iter().map(|item| pretty(item, &inner)).collect::<Vec<_>>().join(", "))
        }
        plain => plain.to_string(),
    }
}
