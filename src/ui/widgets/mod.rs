//! The page's few kinds of control. They are functions and not components, which cost more bytes each.

pub mod chart;
pub mod field_input;
mod memo;

pub use memo::memo;

use web_sys::{Element, HtmlInputElement, HtmlSelectElement};
use yew::prelude::*;
use yew::virtual_dom::VTag;

pub use crate::engine::view::elements::{block, group};

/// Outlines on a 24 by 24 grid.
pub mod icons {
    pub const BACK: &str = "M15 5l-7 7 7 7";
    pub const BARS: &str = "M5 20v-7M12 20V4M19 20v-11";
    pub const BIN: &str = "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13";
    pub const BOOK: &str = "M12 6v14M12 6Q8 3 3 5v13q5-2 9 2q4-4 9-2V5q-5-2-9 1";
    pub const BRANCH: &str = "M6 21V3M6 16q0-6 12-7M14 5l4 4-4 4";
    pub const CLOSE: &str = "M6 6l12 12M18 6L6 18";
    pub const COPY: &str = "M9 9h11v11H9zM15 5V4H4v11h1";
    pub const DICE: &str = "M7 3h10q4 0 4 4v10q0 4-4 4H7q-4 0-4-4V7q0-4 4-4M8 8h.1M16 8h.1M12 12h.1M8 16h.1M16 16h.1";
    pub const DOWN: &str = "M5 9l7 7 7-7";
    pub const DOWNLOAD: &str = "M12 4v11M7 11l5 5 5-5M5 20h14";
    pub const EDIT: &str = "M4 20l1-5L16 4l4 4L9 19zM14 6l4 4";
    pub const EYE: &str = "M2 12q4-7 10-7t10 7q-4 7-10 7t-10-7M9 12a3 3 0 1 0 6 0a3 3 0 1 0-6 0";
    pub const FILE: &str = "M6 3h8l4 4v14H6zM12 10v7M9 14l3 3 3-3";
    pub const FORWARD: &str = "M9 5l7 7-7 7";
    pub const KEYS: &str = "M3 6h18v12H3zM7 10h.1M12 10h.1M17 10h.1M8 14h8";
    pub const OPEN: &str = "M3 19V5h6l2 3h10v11z";
    pub const PAUSE: &str = "M8 5v14M16 5v14";
    pub const PLAY: &str = "M7 5l12 7-12 7z";
    pub const PRESENT: &str = "M3 4h18v12H3zM12 16v4M8 20h8";
    pub const SAVED: &str = "M6 4h12v16l-6-4-6 4z";
    pub const SHARE: &str = "M12 15V4M8 7l4-4 4 4M5 12v8h14v-8";
    pub const START: &str = "M6 5v14M18 5l-7 7 7 7";
    pub const THEME: &str = "M20 14a8.5 8.5 0 1 1-10-10a7 7 0 0 0 10 10";
    pub const TICK: &str = "M5 13l5 5 9-12";
    pub const UNDO: &str = "M8 4L3 9l5 5M3 9h12a5.5 5.5 0 0 1 0 11h-4";
    pub const UP: &str = "M5 15l7-7 7 7";
}

pub fn icon(outline: &'static str) -> Html {
    html! { <svg class="icon" viewBox="0 0 24 24" aria-hidden="true"><path d={outline} /></svg> }
}

pub struct Button {
    label: AttrValue,
    icon: Option<&'static str>,
    class: &'static str,
    tip: Option<&'static str>,
    is_enabled: bool,
}

impl Button {
    pub fn new(label: impl Into<AttrValue>) -> Self {
        Self { label: label.into(), icon: None, class: "", tip: None, is_enabled: true }
    }

    pub fn icon(self, outline: &'static str) -> Self {
        Self { icon: Some(outline), ..self }
    }

    /// `icon-only` hides the label from the eye, and `compact` does so on a small screen. `once` makes a double
    /// click count as one, as it does on a button that submits. See static/boot.js.
    pub fn class(self, class: &'static str) -> Self {
        Self { class, ..self }
    }

    pub fn tip(self, tip: &'static str) -> Self {
        Self { tip: Some(tip), ..self }
    }

    pub fn enabled(self, is_enabled: bool) -> Self {
        Self { is_enabled, ..self }
    }

    pub fn sends<M: Clone + 'static>(self, dispatch: &Callback<M>, message: impl Into<M>) -> Html {
        self.on_click(Some(on_click(dispatch, message.into())))
    }

    pub fn submits(self) -> Html {
        self.on_click(None)
    }

    /// `aria-disabled` keeps the focus on a button that its own click disables.
    pub fn on_click(self, onclick: Option<Callback<MouseEvent>>) -> Html {
        html! {
            <button type={if onclick.is_some() { "button" } else { "submit" }} class={self.class} title={self.tip}
                aria-disabled={(!self.is_enabled).then_some("true")} onclick={onclick.filter(|_| self.is_enabled)}>
                {self.icon.map(icon)}<span>{self.label}</span>
            </button>
        }
    }
}

fn on_click<M: Clone + 'static>(dispatch: &Callback<M>, message: M) -> Callback<MouseEvent> {
    dispatch.reform(move |_| message.clone())
}

/// One listener for many buttons. `message` is made from `attribute`, of the nearest element that has it.
pub fn on_click_within<M: 'static>(
    dispatch: &Callback<M>,
    attribute: &'static str,
    message: fn(String) -> Option<M>,
) -> Callback<MouseEvent> {
    let dispatch = dispatch.clone();
    Callback::from(move |event: MouseEvent| {
        if let Some(message) = nearest_attribute(&event, attribute).and_then(message) {
            event.prevent_default();
            dispatch.emit(message);
        }
    })
}

/// Of the event's target, or of its nearest ancestor that has it.
pub fn nearest_attribute(event: &Event, attribute: &str) -> Option<String> {
    event.target_unchecked_into::<Element>().closest(&format!("[{attribute}]")).ok()??.get_attribute(attribute)
}

/// `message` is made from the field's text.
pub fn on_input<M: 'static>(dispatch: &Callback<M>, message: Box<dyn Fn(String) -> M>) -> Callback<InputEvent> {
    // A textarea has the same `value` property.
    dispatch.reform(move |event: InputEvent| message(event.target_unchecked_into::<HtmlInputElement>().value()))
}

pub fn form<M: Clone + 'static>(
    class: &'static str,
    label: &'static str,
    dispatch: &Callback<M>,
    message: M,
    content: Html,
) -> Html {
    let onsubmit = dispatch.reform(move |event: SubmitEvent| {
        event.prevent_default();
        message.clone()
    });
    html! { <form {class} aria-label={label} autocomplete="off" {onsubmit}>{content}</form> }
}

pub struct Choice<M> {
    pub value: AttrValue,
    pub label: AttrValue,
    pub message: M,
}

pub fn menu<M: Clone + 'static>(
    id: AttrValue,
    choices: Vec<Choice<M>>,
    selected: usize,
    dispatch: &Callback<M>,
) -> Html {
    let option = |(position, choice): (usize, &Choice<M>)| {
        let mut option = VTag::new("option");
        option.add_attribute("value", choice.value.clone());
        // The property, since the attribute is ignored once someone has used the menu.
        option.add_property("selected", position == selected);
        option.add_child(choice.label.clone().into());
        Html::from(option)
    };
    let options: Html = choices.iter().enumerate().map(option).collect();
    let dispatch = dispatch.clone();
    let onchange = move |event: Event| {
        let menu = event.target_unchecked_into::<HtmlSelectElement>();
        let position = menu.selected_index();
        // The menu shows the state, so a pick that comes to nothing does not stay in it.
        menu.set_selected_index(selected as i32);
        if let Some(choice) = choices.get(position as usize) {
            dispatch.emit(choice.message.clone());
        }
    };
    html! { <select {id} {onchange}>{options}</select> }
}

pub fn label(id: AttrValue, class: &'static str, text: &str) -> Html {
    html! { <label for={id} {class}>{text}</label> }
}

/// Large figures side by side, each with its name and its test id.
pub fn score_strip(figures: impl IntoIterator<Item = (impl Into<AttrValue>, &'static str, String)>) -> Html {
    let figures = figures.into_iter().map(|(name, test_id, value)| {
        let (name, style): (AttrValue, _) = (name.into(), format!("--length:{}", value.len()));
        html! { <div><dt>{name}</dt><dd data-testid={test_id} {style}>{value}</dd></div> }
    });
    block("dl", "score", figures.collect::<Html>())
}

/// A toggle button for a `.choices` group.
pub fn toggle(is_pressed: bool, onclick: Callback<MouseEvent>, content: impl Into<Html>) -> Html {
    html! { <button type="button" aria-pressed={is_pressed.to_string()} {onclick}>{content.into()}</button> }
}

/// A warning box. `cause` has no full stop, and `more` is advice or a button to follow it.
pub fn warning(title: &'static str, cause: &dyn ToString, more: Html) -> Html {
    html! {
        <div class="warning" role="alert" data-testid="error">
            <p><strong>{title}</strong>{cause.to_string()}{"."}</p>{more}
        </div>
    }
}

/// Lets a narrow column break a name between its parts, as after the slash of `Qwen/Qwen3-8B`.
pub fn breakable(name: &str) -> Html {
    // A full stop within a number is no place for a break.
    let is_joint = |last: char, next: char| "_/:@".contains(last) || (last == '.' && next.is_alphabetic());
    let letters: Vec<char> = name.chars().collect();
    let parts = letters.chunk_by(|last, next| !is_joint(*last, *next));
    parts.map(|part| html! { <>{String::from_iter(part)}<wbr /></> }).collect()
}
