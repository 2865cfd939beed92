//! The action form and the options form, both made from schemas.

use yew::prelude::*;

use super::reveal_button;
use crate::backend::Editor;
use crate::json::{Field, fields};
use crate::record::View;
use crate::ui::state::{Form, Message, Play, PlayMessage};
use crate::ui::view::Dispatch;
use crate::ui::view::field_input::{FieldInput, presets};
use crate::ui::view::widgets::{Button, block, form, icons};

pub fn action(play: &Play, dispatch: &Dispatch) -> Html {
    let inputs = fields(&play.timeline.env().schemas().action).map(|field| {
        let input = FieldInput { is_option: false, field, text: play.action_text(field), is_masked: false };
        html! { <>{input.label()}{input.view(&on_edit(dispatch, Form::Action, field))}</> }
    });
    let content = html! { <>{for inputs}{Button::new("Step").tip("Send this action").submits()}</> };
    form("action-form", "Take an action", dispatch, PlayMessage::SubmitAction.into(), content)
}

pub fn options(play: &Play, dispatch: &Dispatch) -> Html {
    let env = play.timeline.env();
    let rows = fields(&env.schemas().options).map(|field| {
        let input =
            FieldInput { is_option: true, field, text: play.option_text(field), is_masked: play.conceals(field) };
        let reveal = field.is_hidden().then(|| reveal_button(play, dispatch));
        input.option_row(&on_edit(dispatch, Form::Options, field), reveal.unwrap_or_default())
    });
    let edit = env.editor.is_some().then(|| {
        let label = if env.editor == Some(Editor::List) { "Paste or open a list" } else { "Paint this world" };
        block("div", "aside", Button::new(label).icon(icons::EDIT).sends(dispatch, Message::Switch(View::Edit)))
    });
    let content = html! {
        <>
            {presets(env, &dispatch.reform(|options| PlayMessage::ApplyPreset(options).into()))}
            {edit}
            {for rows}
            {block("div", "apply", Button::new("Apply and reset").class("primary").submits())}
        </>
    };
    form("options", "Options", dispatch, PlayMessage::ApplyOptions.into(), content)
}

fn on_edit(dispatch: &Dispatch, form: Form, field: Field<'static>) -> Callback<String> {
    dispatch.reform(move |text| PlayMessage::Edit(form, field.name, text).into())
}
