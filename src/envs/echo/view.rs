use yew::prelude::*;

use super::rules::Echo;
use super::tools::{self, TOOLS};
use super::types::{Action, Kind};
use crate::engine::json::tool::Tool;
use crate::engine::json::{plain_text, shown};
use crate::engine::view::elements::{block, group};
use crate::engine::view::{Scene, View};

const MOST_CALLS: usize = 5;

impl View for Echo {
    const STYLE: &'static str = include_str!("view.css");

    fn board(scene: &Scene<Self>) -> Html {
        let calls: Vec<&Action> = scene.recent_games().flatten().collect();
        if calls.is_empty() {
            let tool = |tool: &Tool| {
                group(
                    "li",
                    "tool",
                    [block("code", "", tool.name.to_string()), block("span", "", tool.description.to_string())],
                )
            };
            return block("ul", "calls", TOOLS.iter().map(tool).collect::<Html>());
        }
        block(
            "ul",
            "calls",
            calls[calls.len().saturating_sub(MOST_CALLS)..].iter().map(|call| exchange(call)).collect::<Html>(),
        )
    }
}

fn exchange(Action { kind, tool_name, arguments }: &Action) -> Html {
    let name = tool_name.as_deref().unwrap_or_default();
    let [call, reply] = if *kind == Kind::ListTools {
        ["list_tools()".into(), TOOLS.iter().map(|tool| &*tool.name).collect::<Vec<_>>().join(", ")]
    } else {
        let given: Vec<String> = arguments.values().map(shown).collect();
        let reply = tools::call(name, arguments)
            .map_or_else(|error| plain_text(&error["message"]), |result| shown(&result["data"]));
        [format!("{name}({})", given.join(", ")), reply]
    };
    group("li", "", [block("code", "call", call), block("span", "reply", reply)])
}
