//! The side panel's tabs that differ for a server, whose schemas may be unknown.

use serde_json::Value;
use yew::prelude::*;

use super::connection::options_field;
use super::value::shortened;
use crate::lab::check::is_secret_name;
use crate::ui::play::view::panel::{CONCEALED, reveal_button};
use crate::ui::play::{Play, Tab};
use crate::ui::server::ServerMessage;
use crate::ui::shell::{Dispatch, State};
use crate::ui::widgets::{Button, block, form, group};

const LONGEST_VALUE: usize = 2_000;
const MOST_FIELDS: usize = 200;

pub fn tab(play: &Play, state: &State, dispatch: &Dispatch) -> Html {
    let (env, now, server) = (play.timeline.env(), play.timeline.now(), &state.features.server);
    match play.tab {
        Tab::Observation => html! {
            <>{block("p", "note", "What the agent is told after each call.")}{rows(&now.result()["observation"], &env.schemas().observation, &|_| false)}</>
        },
        Tab::State => {
            let (own, observation) = (now.own_state(), now.own_observation());
            let is_secret =
                |name: &str| (is_secret_name(name) || name.contains("target")) && observation.get(name).is_none();
            let reveal = own
                .as_object()
                .into_iter()
                .flatten()
                .any(|(name, _)| is_secret(name))
                .then(|| reveal_button(play, dispatch));
            let note = if own.is_null() { "No state was kept for this step." } else { "What the environment knows." };
            let fields = rows(&own, &env.schemas().state, &|name| is_secret(name) && !play.is_revealed);
            html! { <>{group("div", "aside", [block("span", "note", note), reveal.unwrap_or_default()])}{fields}</> }
        }
        Tab::Options => {
            let known = rows(
                &env.schemas().options["properties"]
                    .as_object()
                    .into_iter()
                    .flatten()
                    .map(|(name, own)| (name, own["default"].clone()))
                    .collect(),
                &env.schemas().options,
                &|_| false,
            );
            let content = html! {
                <>{options_field(play.options(), server, dispatch)}{block("div", "apply", Button::new("Apply and reset").class("primary").submits())}{known}</>
            };
            form("options", "Options", dispatch, ServerMessage::ApplyOptions.into(), content)
        }
        _ => {
            let readme = server.connection.as_ref().map_or("", |connection| &connection.server.readme);
            let summary =
                if env.summary.is_empty() { "The page could not read the server's /metadata." } else { &env.summary };
            html! { <>{block("h2", "", env.title())}{block("p", "", summary.to_owned())}if !readme.is_empty() { {block("pre", "code wrapped", readme.to_owned())} }</> }
        }
    }
}

fn rows(members: &Value, schema: &Value, is_concealed: &dyn Fn(&str) -> bool) -> Html {
    let row = |(name, value): (&String, &Value)| {
        let text = value.as_str().filter(|text| text.contains('\n')).map_or_else(|| value.to_string(), String::from);
        let (text, meaning) = if is_concealed(name) {
            (CONCEALED.into(), "Its name suggests a secret.")
        } else {
            (shortened(&text, LONGEST_VALUE), schema["properties"][name]["description"].as_str().unwrap_or_default())
        };
        let class = if text.contains('\n') { "lines" } else { "" };
        group(
            "div",
            class,
            [block("dt", "", name.clone()), block("dd", "value", text), block("dd", "note", meaning.to_owned())],
        )
    };
    block("dl", "fields", members.as_object().into_iter().flatten().take(MOST_FIELDS).map(row).collect::<Html>())
}
