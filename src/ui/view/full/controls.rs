//! Controls that only the full build's views use.

use yew::prelude::*;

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
