//! A server's action form. It stands below the board, unless buttons do.

use yew::prelude::*;

use super::stage::buttons_of;
use crate::engine::excerpt;
use crate::engine::json::tool::Tool;
use crate::ui::play::Play;
use crate::ui::server::ServerMessage;
use crate::ui::server::form::{ActionForm, FormField};
use crate::ui::shell::{Dispatch, Message, State};
use crate::ui::widgets::{Button, Choice, block, form, menu, on_input};

pub fn form_below_tabs(play: &Play, state: &State, dispatch: &Dispatch) -> Html {
    if buttons_of(play).is_empty() { Html::default() } else { view(play, state, dispatch) }
}

pub fn view(play: &Play, state: &State, dispatch: &Dispatch) -> Html {
    let (env, typed) = (play.timeline.env(), &state.features.server.form);
    if env.schemas().action.is_null() {
        return block("p", "note", "Connect to play on from here.");
    }
    let tool = |(position, tool): (usize, &Tool)| Choice {
        value: tool.name.to_string().into(),
        label: excerpt(&tool.name).into(),
        message: ServerMessage::PickTool(position).into(),
    };
    let tools: Vec<Choice<Message>> = ActionForm::tools(env).enumerate().map(tool).collect();
    let tool_row = ActionForm::tools(env).nth(typed.tool).map(|tool| {
        row("tool", "action-tool".into(), menu("action-tool".into(), tools, typed.tool, dispatch), &tool.description)
    });
    let is_over = play.timeline.now().is_done();
    let content = html! {
        <>
            {tool_row}
            {for typed.fields(env).into_iter().map(|field| input(field, dispatch))}
            if is_over {
                {Button::new("Step").enabled(false).sends(dispatch, ServerMessage::SubmitAction)}
            } else {
                {Button::new("Step").class("primary").tip("Send this action").submits()}
            }
        </>
    };
    form("server-form", "Take an action", dispatch, ServerMessage::SubmitAction.into(), content)
}

fn input(FormField { name, text, choices, takes, description, is_long_text }: FormField, dispatch: &Dispatch) -> Html {
    let (id, own_name) = (AttrValue::from(format!("action-field-{name}")), name.clone());
    let message = move |text| Message::from(ServerMessage::Type(own_name.clone(), text));
    let control = match choices {
        Some(choices) => {
            let selected = choices.iter().position(|choice| *choice == text).unwrap_or(0);
            let choice = |text: String| Choice {
                value: text.clone().into(),
                label: if text.is_empty() { "(left out)".into() } else { excerpt(&text).into() },
                message: message(text),
            };
            menu(id.clone(), choices.into_iter().map(choice).collect(), selected, dispatch)
        }
        None if is_long_text => {
            html! { <textarea id={id.clone()} rows="3" value={text} placeholder={takes} spellcheck="false" oninput={on_input(dispatch, Box::new(message))} /> }
        }
        None => html! {
            <input id={id.clone()} value={text} placeholder={takes.clone()} title={takes} spellcheck="false" autocapitalize="off" oninput={on_input(dispatch, Box::new(message))} />
        },
    };
    row(&name, id, control, &description)
}

fn row(name: &str, id: AttrValue, control: Html, help: &str) -> Html {
    let first_line = help.trim().lines().next().unwrap_or_default().to_owned();
    html! {
        <div class="server-field">
            <label for={id} class="name">{excerpt(name)}</label>{control}
            if !first_line.is_empty() { <p class="note" title={help.to_owned()}>{first_line}</p> }
        </div>
    }
}
