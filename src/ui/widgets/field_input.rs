//! The parts of forms that are made from schemas.

use yew::prelude::*;

use super::{Button, Choice, block, group, icons, label, menu, on_input};
use crate::engine::json::{Field, Options, plain_text};
use crate::engine::with_commas;
use crate::envs::registry::Handle;
use crate::ui::play::own_list::is_secret;
use crate::ui::play::{OwnList, Preset};

/// A list with more entries is only counted in a form, and is changed in the Edit view.
const MOST_SHOWN_ENTRIES: usize = 200;

pub struct FieldInput<'a> {
    /// Whether it is an option, and not a field of the action.
    pub is_option: bool,
    pub field: Field<'a>,
    pub is_menu: bool,
    pub text: String,
    pub is_masked: bool,
    /// Whether its text has been typed and is not yet in effect.
    pub is_unapplied: bool,
}

impl FieldInput<'_> {
    fn id(&self) -> AttrValue {
        format!("{}-field-{}", if self.is_option { "option" } else { "action" }, self.field.name).into()
    }

    pub fn label(&self) -> Html {
        label(self.id(), "name", self.field.name)
    }

    /// With its name and its help, and `beside` after the input.
    pub fn option_row(self, on_edit: &Callback<String>, beside: Html) -> Html {
        let help = html! { <p class="note" id={format!("{}-help", self.id())}>{self.field.description()}</p> };
        let (class, mark) = if self.is_unapplied { ("option unapplied", "Not applied yet") } else { ("option", "") };
        let mark = block("p", "unapplied-mark", mark);
        group("div", class, [self.label(), group("div", "option-input", [self.view(on_edit), beside]), mark, help])
    }

    pub fn view(self, on_edit: &Callback<String>) -> Html {
        let (id, Self { is_option, field, is_menu, text, is_masked, .. }) = (self.id(), self);
        let (choices, default) = (field.choices(), field.default().map(plain_text));
        if is_menu {
            let current = if text.is_empty() { default.unwrap_or_default() } else { text };
            let selected = choices.iter().position(|choice| *choice == current).unwrap_or(0);
            let choice = |name: &str| Choice {
                value: name.to_owned().into(),
                label: name.to_owned().into(),
                message: name.into(),
            };
            return menu(id, choices.into_iter().map(choice).collect(), selected, on_edit);
        }

        let placeholder = field.example().map(|example| format!("e.g. {}", plain_text(example))).or(default);
        let placeholder = placeholder.or_else(|| field.takes_only_choices().then(|| choices.join(", ")));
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

/// The options that a form is for.
pub struct FormOptions<'a> {
    pub env: Handle,
    pub options: &'a Options,
    pub own_list: &'a OwnList,
}

impl FormOptions<'_> {
    pub fn presets(&self, on_pick: &Callback<Preset>) -> Html {
        let own = self.env.presets.iter().map(|preset| (preset.title.as_str(), preset.options.as_str()));
        let all = [("Default", "{}")].into_iter().chain(own);
        let buttons =
            all.map(|(title, options)| Button::new(title.to_owned()).sends(on_pick, Preset::Options(options.into())));
        let own_list = self.own_list.is_in_play(&self.env, self.options).map(|is_in_play| {
            html! {
                <button type="button" aria-pressed={is_in_play.to_string()} onclick={on_pick.reform(|_| Preset::OwnList)}
                    title="Your list stays in play under any preset that has none of its own">
                    {if is_in_play { "✓ Your list" } else { "Your list" }}
                </button>
            }
        });
        html! { <div class="presets" role="group" aria-label="Presets">{for buttons}{own_list.unwrap_or_default()}</div> }
    }

    /// The row to show in place of the field's input, if the option gives answers away or is a long list.
    pub fn stand_in(&self, field: Field, on_toggle: &Callback<()>) -> Option<Html> {
        let count = self.options.get(field.name).and_then(|value| value.entry_count());
        let amount = count.map_or("Set".into(), |count| format!("A list of {}", with_commas(count as u64)));
        let (text, button) = if count > Some(MOST_SHOWN_ENTRIES) && self.env.list_name() == Some(field.name) {
            (", which Edit shows", Html::default())
        } else if self.own_list.conceals(field, &self.env, self.options) {
            (", hidden", self.secrets_button(field, on_toggle))
        } else {
            return None;
        };
        let value = group("div", "aside", [block("span", "", amount + text), button]);
        Some(group("div", "option", [block("span", "name", field.name), value]))
    }

    pub fn secrets_button(&self, field: Field, on_toggle: &Callback<()>) -> Html {
        if is_secret(field, &self.env, self.options) {
            secrets_button(self.own_list, on_toggle)
        } else {
            Html::default()
        }
    }
}

pub fn secrets_button(own_list: &OwnList, on_toggle: &Callback<()>) -> Html {
    let button = Button::new(if own_list.is_shown { "Hide it" } else { "Show it" }).icon(icons::EYE);
    button.tip("It gives the answers away").sends(on_toggle, ())
}
