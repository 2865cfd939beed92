//! The action form and the options form, both made from schemas.

use yew::prelude::*;

use super::reveal_button;
use crate::protocol::{Field, fields, plain_text};
use crate::ui::message::{Dispatch, Form, Message, PlayMessage};
use crate::ui::play::Play;
use crate::ui::widgets::{Button, Choice, block, form, group, label, menu, on_input};

pub fn action(play: &Play, dispatch: &Dispatch) -> Html {
    let inputs = fields(&play.timeline.env().schemas().action).map(|field| {
        let input = Input { form: Form::Action, field, text: play.action_text(field), is_masked: false };
        html! { <>{label(input.id(), "name", field.name)}{input.view(dispatch)}</> }
    });
    let content = html! { <>{for inputs}{Button::new("Step").tip("Send this action").submits()}</> };
    form("action-form", "Take an action", dispatch, PlayMessage::SubmitAction.into(), content)
}

pub fn options(play: &Play, dispatch: &Dispatch) -> Html {
    let env = play.timeline.env();
    let presets =
        [("Default", "{}")].into_iter().chain(env.about.presets.iter().map(|preset| (preset.title, preset.options)));
    let presets = presets.map(|(title, options)| Button::new(title).sends(dispatch, PlayMessage::ApplyPreset(options)));
    let rows = fields(&env.schemas().options).map(|field| {
        let input =
            Input { form: Form::Options, field, text: play.option_text(field), is_masked: play.conceals(field) };
        let reveal = field.is_hidden().then(|| reveal_button(play, dispatch));
        let help = html! { <p class="note" id={format!("{}-help", input.id())}>{field.description()}</p> };
        let name = label(input.id(), "name", field.name);
        group(
            "div",
            "option",
            [name, group("div", "option-input", [input.view(dispatch), reveal.unwrap_or_default()]), help],
        )
    });
    let content = html! {
        <>
            <div class="presets" role="group" aria-label="Presets">{for presets}</div>
            {for rows}
            {block("div", "apply", Button::new("Apply and reset").class("primary").submits())}
        </>
    };
    form("options", "Options", dispatch, PlayMessage::ApplyOptions.into(), content)
}

struct Input {
    form: Form,
    field: Field<'static>,
    text: String,
    is_masked: bool,
}

impl Input {
    fn id(&self) -> AttrValue {
        format!("{}-field-{}", if self.form == Form::Action { "action" } else { "option" }, self.field.name).into()
    }

    fn view(self, dispatch: &Dispatch) -> Html {
        let (id, Self { form, field, text, is_masked }) = (self.id(), self);
        let edit = move |text: String| Message::from(PlayMessage::Edit(form, field.name, text));
        let (choices, default) = (field.choices(), field.default().map(plain_text));
        if field.takes_only_choices() {
            let current = if text.is_empty() { default.unwrap_or_default() } else { text };
            let selected = choices.iter().position(|choice| *choice == current).unwrap_or(0);
            let choice =
                |name: &'static str| Choice { value: name.into(), label: name.into(), message: edit(name.into()) };
            return menu(id, choices.into_iter().map(choice).collect(), selected, dispatch);
        }

        let placeholder = field.example().map(|example| format!("e.g. {}", plain_text(example))).or(default);
        let (oninput, title) = (on_input(dispatch, Box::new(edit)), format!("Takes {}", field.expectation()));
        let help = (form == Form::Options).then(|| format!("{id}-help"));
        // A one-line input would join the lines of a pasted list into one word.
        if field.takes_list_of_text() {
            return html! {
                <textarea {id} rows="3" value={text} {placeholder} {title} aria-describedby={help} spellcheck="false" {oninput} />
            };
        }
        let list = (!choices.is_empty()).then(|| format!("{id}-choices"));
        html! {
            <>
                <input {id} class={is_masked.then_some("masked")} value={text} {placeholder} {title} list={list.clone()}
                    aria-describedby={help} spellcheck="false" autocapitalize="off" {oninput} />
                {list.map(|id| html! { <datalist {id}>{for choices.into_iter().map(|name| block("option", "", name))}</datalist> })}
            </>
        }
    }
}
