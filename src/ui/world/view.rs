//! The form for the draft's options, which take effect as they are typed.

use yew::prelude::*;

use super::{Draft, DraftMessage, World};
use crate::engine::json::{Field, fields};
use crate::ui::shell::Draw;
use crate::ui::widgets::field_input::{FieldInput, FormOptions};
use crate::ui::widgets::{Button, form, icons, on_input, warning};

/// `is_shown` leaves out the options that the view edits in another way.
pub fn options_form(draft: &Draft, is_shown: &dyn Fn(&str) -> bool, dispatch: &Callback<DraftMessage>) -> Html {
    let env = &draft.record.env;
    let options = FormOptions { env: env.clone(), options: draft.options(), own_list: &draft.own_list };
    let on_toggle = dispatch.reform(|()| DraftMessage::ToggleSecrets);
    let rows = fields(&env.schemas().options).filter(|field| is_shown(field.name)).map(|field| {
        if !env.view.shows_option(field.name, draft.options()) {
            return Html::default();
        }
        options.stand_in(field, &on_toggle).unwrap_or_else(|| {
            let name = field.name.to_owned();
            let on_edit = dispatch.reform(move |text| DraftMessage::Type(name.clone(), text));
            let beside = if field.takes_share() {
                slider(draft, field, &on_edit)
            } else {
                options.secrets_button(field, &on_toggle)
            };
            let (text, is_unapplied) = (draft.text(field), draft.is_unapplied(field));
            FieldInput {
                is_option: true,
                field,
                is_menu: field.takes_only_choices(),
                text,
                is_masked: field.is_hidden(),
                is_unapplied,
            }
            .option_row(&on_edit, beside)
        })
    });
    let content = html! {
        <div onchange={dispatch.reform(|_| DraftMessage::Commit)}>
            {options.presets(&dispatch.reform(DraftMessage::Preset))}
            {for rows}
        </div>
    };
    form("options", "Options", dispatch, DraftMessage::Commit, content)
}

fn slider(draft: &Draft, field: Field, on_edit: &Callback<String>) -> Html {
    let value = draft.options().get(field.name).map(|value| &**value).or(field.default()).map(ToString::to_string);
    let oninput = on_input(on_edit, Box::new(|text| text));
    html! {
        <input type="range" aria-label={format!("Slide {}", field.name)} min="0" max="1" step="0.01" {value} {oninput}
            />
    }
}

/// A warning that says why the draft cannot be played, with a button to undo. `None` if it can be played.
pub fn unplayable(draft: &Draft, dispatch: &Callback<DraftMessage>) -> Option<Html> {
    let undo = Button::new("Undo it").icon(icons::UNDO).sends(dispatch, DraftMessage::Undo);
    Some(warning("This world cannot be played: ", draft.problem()?, undo))
}

impl Draw for World {}
