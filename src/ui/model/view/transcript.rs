//! Draws a model's conversation up to the step that the board shows.

use yew::prelude::*;

use crate::engine::{counted, decimal, with_commas};
use crate::envs::registry::Handle;
use crate::envs::registry::briefing::Mistake;
use crate::lab::llm::{Conversation, Exchange, Message, Role};
use crate::ui::browser::services;
use crate::ui::widgets::{block, group};

const ID: &str = "conversation";
/// Only the latest turns are shown. Rewinding shows earlier ones.
const MOST_SHOWN_TURNS: usize = 30;

pub fn view(env: &Handle, conversation: &Conversation, turns: usize) -> Html {
    let hidden = turns.saturating_sub(MOST_SHOWN_TURNS);
    let opening = match hidden {
        0 => conversation.opening().iter().map(sent).collect(),
        _ => block("p", "note", format!("Rewind to see the {} before these.", counted(hidden, "turn"))),
    };
    let exchanges = (1..).zip(conversation.exchanges()).take(turns).skip(hidden);
    html! {
        <div id={ID} class="conversation" role="group" aria-label="Conversation" tabindex="0" data-testid="conversation"
            data-turns={turns.to_string()}>
            {opening}
            <div>{for exchanges.map(|(number, exchange)| turn(env, number, &exchange, number == turns))}</div>
        </div>
    }
}

pub fn tokens(conversation: &Conversation, turns: usize) -> Html {
    let [prompt, completion] = conversation.tokens_of(turns).map(with_commas);
    html! { <span class="note tokens" data-testid="tokens">{format!("Tokens: {prompt} in, {completion} out")}</span> }
}

/// Scrolls to the latest reply when there is a new one, and otherwise leaves the reader be.
pub fn follow_latest() {
    let Some(conversation) = services::element(ID) else { return };
    let turns = conversation.get_attribute("data-turns");
    if conversation.get_attribute("data-scrolled") != turns {
        let _ = conversation.set_attribute("data-scrolled", &turns.unwrap_or_default());
        conversation.set_scroll_top(services::element("latest-turn").map_or(0, |turn| turn.offset_top()));
    }
}

fn turn(env: &Handle, number: usize, Exchange { turn, reply, answers }: &Exchange, is_latest: bool) -> Html {
    let (class, outcome) = match (turn.mistake, &turn.action) {
        (Some(Mistake::Unreadable), _) => ("slip", "✕ unreadable".into()),
        (Some(Mistake::Illegal), _) => ("slip", "✕ illegal".into()),
        (None, action) => ("played", action.as_ref().map(|action| env.short_name(action)).unwrap_or_default()),
    };
    let tokens = turn.tokens.completion_tokens as usize;
    let figures = format!("reward {}, {}", decimal(turn.reward, 6), counted(tokens, "token"));
    let calls = reply.tool_calls.iter().map(|call| format!("{}({})", call.function.name, call.function.arguments));
    html! {
        <div key={number} id={is_latest.then_some("latest-turn")} class="turn">
            <div class="said by-model">
                {group("p", "speaker", [block("b", "", format!("Turn {number}")), block("code", class, outcome), block("span", "", figures)])}
                if !reply.reasoning.is_empty() {
                    <details open=true><summary>{"Reasoning"}</summary>{block("p", "reasoning", reply.reasoning.clone())}</details>
                }
                if !reply.content.is_empty() {
                    {block("p", "words", reply.content.clone())}
                } else if reply.tool_calls.is_empty() {
                    {block("p", "note", "No text and no call.")}
                }
                {for calls.map(|call| block("code", "call", call))}
            </div>
            {for answers.iter().map(sent)}
        </div>
    }
}

fn sent(message: &Message) -> Html {
    let text = block("pre", "", message.content.clone());
    match message.role {
        Role::System => html! { <details class="said"><summary>{"System prompt"}</summary>{text}</details> },
        role => group(
            "div",
            "said",
            [block("p", "speaker", if role == Role::Tool { "Sent, as the tool's result" } else { "Sent" }), text],
        ),
    }
}
