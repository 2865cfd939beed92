//! Controls that only the lab's views use.

use yew::prelude::*;

/// One of several in a `.choices` group.
pub fn toggle(is_pressed: bool, onclick: Callback<MouseEvent>, content: impl Into<Html>) -> Html {
    html! { <button type="button" aria-pressed={is_pressed.to_string()} {onclick}>{content.into()}</button> }
}

/// `cause` has no full stop. `more` is advice, or a button that leads on.
pub fn warning(title: &'static str, cause: &dyn ToString, more: Html) -> Html {
    html! {
        <div class="warning" role="alert" data-testid="error">
            <p><strong>{title}</strong>{cause.to_string()}{"."}</p>{more}
        </div>
    }
}
