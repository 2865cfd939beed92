//! The action form and the options form, both made from schemas.

use yew::prelude::*;

use super::reveal_button;
use crate::engine::json::{Field, fields};
use crate::envs::registry::Editor;
use crate::record::View;
use crate::ui::play::{Form, Play, PlayMessage};
use crate::ui::shell::{Dispatch, Message};
use crate::ui::widgets::field_input::{FieldInput, FormOptions};
use crate::ui::widgets::{Button, block, form, icons};

pub fn action(play: &Play, dispatch: &Dispatch) -> Html {
    let inputs = fields(&play.timeline.env().schemas().action).map(|field| {
        let input = FieldInput {
            is_option: false,
            field,
            is_menu: play.has_menu(field.name),
            text: play.action_text(field),
            is_masked: false,
            is_unapplied: false,
        };
        html! { <>{input.label()}{input.view(&on_edit(dispatch, Form::Action, field))}</> }
    });
    let content = html! { <>{for inputs}{Button::new("Step").tip("Send this action").submits()}</> };
    form("action-form", "Take an action", dispatch, PlayMessage::SubmitAction.into(), content)
}

pub fn options(play: &Play, dispatch: &Dispatch) -> Html {
    let env = play.timeline.env();
    let options = FormOptions { env: env.clone(), options: play.options(), own_list: &play.own_list };
    let on_toggle = dispatch.reform(|()| PlayMessage::ToggleSecrets.into());
    let typed = play.typed_options();
    let rows = fields(&env.schemas().options).map(|field| {
        if !env.view.shows_option(field.name, &typed) && play.option_text(field).is_empty() {
            return Html::default();
        }
        options.stand_in(field, &on_toggle).unwrap_or_else(|| {
            let (text, is_masked, is_unapplied) =
                (play.option_text(field), play.conceals(field), play.is_unapplied(field));
            let beside = if field.is_hidden() {
                reveal_button(play, dispatch)
            } else {
                options.secrets_button(field, &on_toggle)
            };
            FieldInput { is_option: true, field, is_menu: field.takes_only_choices(), text, is_masked, is_unapplied }
                .option_row(&on_edit(dispatch, Form::Options, field), beside)
        })
    });
    let edit = env.editor.is_some().then(|| {
        let label = if env.editor == Some(Editor::List) { "Paste or open a list" } else { "Paint this world" };
        block("div", "aside", Button::new(label).icon(icons::EDIT).sends(dispatch, Message::Switch(View::Edit)))
    });
    let content = html! {
        <>
            {options.presets(&dispatch.reform(|preset| PlayMessage::ApplyPreset(preset).into()))}
            {edit}
            {for rows}
            {block("div", "apply", Button::new("Apply and reset").class("primary").submits())}
        </>
    };
    form("options", "Options", dispatch, PlayMessage::ApplyOptions.into(), content)
}

fn on_edit(dispatch: &Dispatch, form: Form, field: Field) -> Callback<String> {
    let name = field.name.to_owned();
    dispatch.reform(move |text| PlayMessage::Edit(form, name.clone(), text).into())
}
