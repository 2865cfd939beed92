//! A server's action form and its buttons. They stand below the board, unless the buttons can say it all.

use serde_json::Value;
use yew::prelude::*;

use crate::engine::excerpt;
use crate::engine::json::tool::Tool;
use crate::engine::json::{listed_actions, plain_text};
use crate::ui::play::Play;
use crate::ui::server::ServerMessage;
use crate::ui::server::form::{ActionForm, Control, FormField, with_typed};
use crate::ui::shell::{Dispatch, Message, State};
use crate::ui::widgets::{Button, Choice, block, form, group, menu, on_input};

const MOST_BUTTONS: usize = 300;
/// With more boxes than this, each is narrow until its text needs the room.
const MOST_WIDE_BOXES: usize = 3;
const LONGEST_NARROW_TEXT: usize = 16;

pub fn below_board(play: &Play, state: &State, dispatch: &Dispatch) -> Html {
    let (env, typed, actions) = (play.timeline.env(), &state.features.server.form, buttons_of(play));
    let inputs = typed.fields(env);
    let draw = |actions: &[Value]| actions.iter().map(|action| button(play, action, &inputs)).collect::<Html>();
    // Actions of several fields are kept together by the first.
    let families = actions[..actions.len().min(MOST_BUTTONS)].chunk_by(|one, next| family_of(one) == family_of(next));
    let family = |own: &[Value]| {
        if own.len() == 1 || family_of(&own[0]).is_none() {
            return draw(own);
        }
        html! { <div class="family" style={format!("--members:{}", own.len())}>{draw(own)}</div> }
    };
    let buttons: Html = families.map(family).collect();
    if actions.is_empty() {
        view(play, state, dispatch)
    } else if typed.has_more_than(env, &actions) {
        let lead = block("span", "note", "or send as");
        html! { <>{view(play, state, dispatch)}{group("div", "server-buttons shortcuts", [lead, buttons])}</> }
    } else {
        block("div", "server-buttons", buttons)
    }
}

/// Beside buttons, the form is only for sending what they do not offer.
pub fn below_tabs(play: &Play, state: &State, dispatch: &Dispatch) -> Html {
    let actions = buttons_of(play);
    if actions.is_empty() || state.features.server.form.has_more_than(play.timeline.env(), &actions) {
        return Html::default();
    }
    view(play, state, dispatch)
}

/// The buttons of the last turn stay after the end, so that the board does not jump.
fn buttons_of(play: &Play) -> Vec<Value> {
    let moments = &play.timeline.moments()[..=play.timeline.cursor()];
    moments.iter().rfind(|moment| !moment.is_done()).map(|moment| moment.legal_actions()).unwrap_or_default()
}

fn family_of(action: &Value) -> Option<&Value> {
    action.as_object().filter(|members| members.len() > 1)?.values().next()
}

fn button(play: &Play, action: &Value, inputs: &[FormField]) -> Html {
    let (now, name) = (play.timeline.now(), play.timeline.env().short_name(action));
    let is_next = play.advising_policy().and_then(|policy| now.choice(policy)).as_ref() == Some(action);
    let values =
        action.as_object().into_iter().flatten().map(|(_, value)| plain_text(value)).collect::<Vec<_>>().join(" ");
    let (sent, title) = match with_typed(action, inputs) {
        Ok(whole) => ((!now.is_done()).then(|| whole.to_string()), action.to_string()),
        Err(error) => (None, error.to_string()),
    };
    html! {
        <button type="button" class={classes!("action", "plain", is_next.then_some("next"))} data-testid={format!("action-{name}")}
            {title} aria-disabled={sent.is_none().then_some("true")} data-action={sent}>
            {excerpt(&values)}
        </button>
    }
}

fn view(play: &Play, state: &State, dispatch: &Dispatch) -> Html {
    let (env, typed, now) = (play.timeline.env(), &state.features.server.form, play.timeline.now());
    if env.schemas().action.is_null() {
        return block("p", "note", "Connect to play on from here.");
    }
    let inputs = typed.fields(env);
    let listed = now.given_result().map(|result| listed_actions(&env.schemas().action, &result["observation"]));
    let suggestions = |input: &FormField| -> Vec<String> {
        listed.iter().flatten().filter_map(|action| action.get(&input.name)).map(plain_text).collect()
    };
    let is_box =
        |input: &FormField| matches!(input.control, Control::Text | Control::Json) && suggestions(input).is_empty();
    let boxes = inputs.iter().filter(|input| is_box(input)).count();
    let rows = inputs.iter().map(|input| {
        let is_long = input.text.len() > LONGEST_NARROW_TEXT || input.text.contains('\n');
        let is_wide = is_box(input) && (is_long || (boxes <= MOST_WIDE_BOXES && input.member().is_some()));
        let control =
            if is_box(input) { growing_box(input, dispatch) } else { control(input, suggestions(input), dispatch) };
        let help = match &input.control {
            Control::Slider(slider) => format!("({} to {}) {}", slider.least, slider.most, input.description),
            _ => input.description.clone(),
        };
        row(&input.name, id_of(input), control, &help, is_wide)
    });
    let step = if now.is_done() {
        Button::new("Step").enabled(false).sends(dispatch, ServerMessage::SubmitAction)
    } else {
        Button::new("Step").class("primary").tip("Send this action (Ctrl+Enter or ⌘+Enter)").submits()
    };
    let content = html! {
        <>
            <div class="server-fields" onkeydown={(!now.is_done()).then(|| send_on_control_enter(dispatch))}>
                {tool_row(play, typed, dispatch)}{for rows}
            </div>
            <div class="server-send">if boxes > 0 { <kbd>{"Ctrl+Enter"}</kbd> }{step}</div>
        </>
    };
    form("server-form", "Take an action", dispatch, ServerMessage::SubmitAction.into(), content)
}

fn send_on_control_enter(dispatch: &Dispatch) -> Callback<KeyboardEvent> {
    let dispatch = dispatch.clone();
    Callback::from(move |event: KeyboardEvent| {
        if event.key() == "Enter" && (event.ctrl_key() || event.meta_key()) && !event.is_composing() {
            event.prevent_default();
            if !event.repeat() {
                dispatch.emit(ServerMessage::SubmitAction.into());
            }
        }
    })
}

fn tool_row(play: &Play, typed: &ActionForm, dispatch: &Dispatch) -> Option<Html> {
    let env = play.timeline.env();
    let choice = |(position, tool): (usize, &Tool)| Choice {
        value: tool.name.to_string().into(),
        label: excerpt(&tool.name).into(),
        message: Message::from(ServerMessage::PickTool(position)),
    };
    let chosen = ActionForm::tools(env).nth(typed.tool)?;
    let tools =
        menu("action-tool".into(), ActionForm::tools(env).enumerate().map(choice).collect(), typed.tool, dispatch);
    Some(row("tool", "action-tool".into(), tools, &chosen.description, false))
}

fn id_of(input: &FormField) -> AttrValue {
    format!("action-field-{}", input.name).into()
}

fn on_type(input: &FormField, dispatch: &Dispatch) -> Callback<InputEvent> {
    let name = input.name.clone();
    on_input(dispatch, Box::new(move |text| ServerMessage::Type(name.clone(), text).into()))
}

fn hint(input: &FormField) -> String {
    match &input.default {
        _ if input.is_required => input.takes.clone(),
        Some(default) => format!("{default} (default)"),
        None if input.takes.is_empty() => "optional".into(),
        None => format!("{}; optional", input.takes),
    }
}

/// The style sheet lays an unseen copy of `data-text` behind the box, which gives it its height.
fn growing_box(input: &FormField, dispatch: &Dispatch) -> Html {
    let is_code = input.is_code() || input.control == Control::Json;
    let shown =
        if input.text.is_empty() && input.takes.starts_with(['[', '{']) { hint(input) } else { input.text.clone() };
    html! {
        <div class={classes!("growing", is_code.then_some("for-code"))} data-text={shown}>
            <textarea id={id_of(input)} rows="1" value={input.text.clone()} placeholder={hint(input)} spellcheck="false"
                autocapitalize="off" oninput={on_type(input, dispatch)} />
        </div>
    }
}

/// `suggestions` are the values that the observation lists for it.
fn control(input: &FormField, suggestions: Vec<String>, dispatch: &Dispatch) -> Html {
    let list = (!suggestions.is_empty()).then(|| format!("{}-listed", id_of(input)));
    let line = |placeholder: String| {
        html! {
            <input id={id_of(input)} value={input.text.clone()} {placeholder} title={input.takes.clone()} list={list.clone()}
                spellcheck="false" autocapitalize="off" oninput={on_type(input, dispatch)} />
        }
    };
    match &input.control {
        Control::Menu(values) => {
            let choice = |text: String, label: String| Choice {
                value: text.clone().into(),
                label: excerpt(&label).into(),
                message: Message::from(ServerMessage::Type(input.name.clone(), text)),
            };
            let if_empty = if input.default.is_some() { hint(input) } else { "(left out)".into() };
            let blank = (!input.is_required).then(|| choice(String::new(), if_empty)).into_iter();
            let choices: Vec<_> =
                blank.chain(values.iter().map(|own| choice(plain_text(own), plain_text(own)))).collect();
            let selected = choices.iter().position(|choice| choice.value == input.text).unwrap_or(0);
            menu(id_of(input), choices, selected, dispatch)
        }
        Control::Slider(slider) => {
            let value =
                if input.text.is_empty() { input.default.as_ref().unwrap_or(&slider.rest) } else { &input.text };
            html! {
                <div class="sliding">
                    <input type="range" min={slider.least.clone()} max={slider.most.clone()} step={slider.step.clone()}
                        value={value.clone()} aria-label={format!("{}, as a slider", input.name)} oninput={on_type(input, dispatch)} />
                    {line(input.default.clone().unwrap_or_default())}
                </div>
            }
        }
        _ => html! {
            <>
                {line(hint(input))}
                if let Some(id) = list.clone() {
                    <datalist {id}>{for suggestions.into_iter().take(MOST_BUTTONS).map(|value| html! { <option {value} /> })}</datalist>
                }
            </>
        },
    }
}

fn row(name: &str, id: AttrValue, control: Html, help: &str, is_wide: bool) -> Html {
    let first_line = help.trim().lines().next().unwrap_or_default().to_owned();
    html! {
        <div class={classes!("server-field", is_wide.then_some("roomier"))}>
            <p title={help.to_owned()}><label for={id} class="name">{excerpt(name)}</label>{block("span", "note", first_line)}</p>
            {control}
        </div>
    }
}
