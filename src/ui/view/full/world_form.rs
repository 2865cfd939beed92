//! The form for the draft's options, which take effect as they are typed.

use yew::prelude::*;

use super::controls::warning;
use crate::json::{Field, fields};
use crate::ui::state::full::{Draft, DraftMessage};
use crate::ui::view::field_input::{FieldInput, presets};
use crate::ui::view::widgets::{Button, block, form, group, icons, on_input};

/// A list with more entries is only counted in this form, and is changed in the Edit view.
const MOST_SHOWN_ENTRIES: usize = 200;

/// `is_shown` leaves out the options that the view edits in another way.
pub fn view(draft: &Draft, is_shown: &dyn Fn(&str) -> bool, dispatch: &Callback<DraftMessage>) -> Html {
    let env = draft.record.env;
    let rows = fields(&env.schemas().options).filter(|field| is_shown(field.name)).map(|field| {
        if let Some(count) = draft
            .option(field.name)
            .and_then(|list| Some(list.as_array()?.len()))
            .filter(|&count| count > MOST_SHOWN_ENTRIES)
        {
            return group(
                "div",
                "option",
                [block("span", "name", field.name), format!("{count} entries, from Edit").into()],
            );
        }
        let on_edit = dispatch.reform(move |text| DraftMessage::Type(field, text));
        let slider = field.takes_share().then(|| slider(draft, field, &on_edit));
        let input = FieldInput { is_option: true, field, text: draft.text(field), is_masked: field.is_hidden() };
        input.option_row(&on_edit, slider.unwrap_or_default())
    });
    let content = html! {
        <div onchange={dispatch.reform(|_| DraftMessage::Commit)}>
            {presets(env, &dispatch.reform(DraftMessage::Preset))}
            {for rows}
        </div>
    };
    form("options", "Options", dispatch, DraftMessage::Commit, content)
}

fn slider(draft: &Draft, field: Field, on_edit: &Callback<String>) -> Html {
    let value = draft.option(field.name).or(field.default()).map(ToString::to_string);
    let oninput = on_input(on_edit, Box::new(|text| text));
    html! {
        <input type="range" aria-label={format!("Slide {}", field.name)} min="0" max="1" step="0.01" {value} {oninput}
            />
    }
}

/// A warning that says why the draft cannot be played, with a button to undo. `None` if it can be played.
pub fn problem(draft: &Draft, dispatch: &Callback<DraftMessage>) -> Option<Html> {
    let undo = Button::new("Undo it").icon(icons::UNDO).sends(dispatch, DraftMessage::Undo);
    Some(warning("This world cannot be played: ", draft.problem()?, undo))
}
