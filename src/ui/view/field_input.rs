//! The parts of forms that are made from schemas.

use yew::prelude::*;

use super::widgets::{Button, Choice, block, group, label, menu, on_input};
use crate::backend::Entry;
use crate::json::{Field, plain_text};

pub struct FieldInput {
    /// Whether it is an option, and not a field of the action.
    pub is_option: bool,
    pub field: Field<'static>,
    pub text: String,
    pub is_masked: bool,
}

impl FieldInput {
    fn id(&self) -> AttrValue {
        format!("{}-field-{}", if self.is_option { "option" } else { "action" }, self.field.name).into()
    }

    pub fn label(&self) -> Html {
        label(self.id(), "name", self.field.name)
    }

    /// With its name and its help, and `beside` after the input.
    pub fn option_row(self, on_edit: &Callback<String>, beside: Html) -> Html {
        let help = html! { <p class="note" id={format!("{}-help", self.id())}>{self.field.description()}</p> };
        group("div", "option", [self.label(), group("div", "option-input", [self.view(on_edit), beside]), help])
    }

    pub fn view(self, on_edit: &Callback<String>) -> Html {
        let (id, Self { is_option, field, text, is_masked }) = (self.id(), self);
        let (choices, default) = (field.choices(), field.default().map(plain_text));
        if field.takes_only_choices() {
            let current = if text.is_empty() { default.unwrap_or_default() } else { text };
            let selected = choices.iter().position(|choice| *choice == current).unwrap_or(0);
            let choice = |name: &'static str| Choice { value: name.into(), label: name.into(), message: name.into() };
            return menu(id, choices.into_iter().map(choice).collect(), selected, on_edit);
        }

        let placeholder = field.example().map(|example| format!("e.g. {}", plain_text(example))).or(default);
        let (oninput, title) = (on_input(on_edit, Box::new(|text| text)), format!("Takes {}", field.expectation()));
        let help = is_option.then(|| format!("{id}-help"));
        // A one-line input would join the lines of a pasted list into one word.
        if field.takes_list_of_text() {
            return html! {
                <textarea {id} rows="3" value={text} {placeholder} {title} aria-describedby={help} spellcheck="false"
                    {oninput} />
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

/// `on_pick` gets the preset's options as JSON.
pub fn presets(env: &'static Entry, on_pick: &Callback<&'static str>) -> Html {
    let own = env.presets.iter().map(|preset| (preset.title.as_str(), preset.options.as_str()));
    let buttons =
        [("Default", "{}")].into_iter().chain(own).map(|(title, options)| Button::new(title).sends(on_pick, options));
    html! { <div class="presets" role="group" aria-label="Presets">{for buttons}</div> }
}
