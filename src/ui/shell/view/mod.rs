//! Lays out the page. Views are functions and not Yew components, each of which would add its own copy of the
//! scheduler's code to the first load.

mod header;
mod notice;

use gloo::utils::window;
use yew::prelude::*;

use super::{FullBuild, Message, State};
use crate::ui::widgets::{Button, block, group};
use crate::ui::{gallery, play};

pub type Dispatch = Callback<Message>;

/// A place on the page that a feature may draw in.
#[derive(Clone, Copy, PartialEq)]
pub enum Slot {
    Style,
    Lesson,
    /// The whole of a view other than Play.
    Workspace,
    /// What stands there if no feature can show the view yet.
    Invitation,
    /// On the home page, above the cards.
    Home,
    /// In the place of Play, before there is an episode.
    Placeholder,
    BeforePlay,
    AfterPlay,
    /// These four replace parts of Play.
    Stage,
    Tab,
    ActionForm,
    PlayerPanel,
    /// The foot of the notice.
    Pager,
    /// Over every view, for as long as its cause lasts.
    Warning,
}

pub fn page(state: &State, dispatch: &Dispatch) -> Html {
    let slot = |slot| state.draw(slot, dispatch).unwrap_or_default();
    let main = match (state.play_in_view(), &state.gallery) {
        (Some(play), _) => play::view::view(play, state, dispatch),
        (None, Some(gallery)) => gallery::view::view(gallery, state, dispatch),
        (None, None) if state.setup.is_some() || state.shows_saved() => slot(Slot::Placeholder),
        (None, None) => loading(),
    };
    // Each part has a list of its own, so that it stays whatever comes and goes beside it.
    let parts = [slot(Slot::BeforePlay), main, slot(Slot::AfterPlay)].map(|part| Html::from_iter([part]));
    let has_workspace = state.setup.is_some()
        || state.shows_saved()
        || state.play_in_view().is_some_and(|play| play.player.has_panel());
    let workspace = match &state.full_build {
        FullBuild::Loading if has_workspace => loading(),
        FullBuild::Failed(cause) if has_workspace => could_not_load(cause),
        _ if cfg!(feature = "full") => workspace(state, dispatch),
        _ => Html::default(),
    };
    html! {
        <>
            <div id="lesson">{slot(Slot::Lesson)}</div>
            {header::view(state.place(), dispatch)}
            {notice::view(state, dispatch)}
            <div class="view" aria-busy={state.is_fetching_data.then_some("true")}>{for parts}</div>
            <div id="workspace" hidden={!has_workspace}>{workspace}</div>
        </>
    }
}

/// A view other than Play, or else the panel of Play's player.
fn workspace(state: &State, dispatch: &Dispatch) -> Html {
    let draw = |slot| state.draw(slot, dispatch);
    let (key, content) = match &state.setup {
        Some(link) => (
            format!("{} {}", link.record.env.id(), link.view.id()),
            draw(Slot::Workspace).or_else(|| draw(Slot::Invitation)),
        ),
        None => (String::new(), draw(Slot::PlayerPanel).or_else(|| draw(Slot::Workspace))),
    };
    html! { <>{draw(Slot::Style).unwrap_or_default()}<div {key}>{content}</div></> }
}

fn loading() -> Html {
    block("main", "splash", block("h1", "", "Loading…"))
}

fn could_not_load(cause: &str) -> Html {
    let alert = html! {
        <div role="alert" data-testid="error">
            {block("h1", "", "This view could not load")}
            {block("p", "", "Play still works. Check the connection, then reload.")}
            {block("code", "", cause.to_owned())}
        </div>
    };
    let reload = Callback::from(|_| drop(window().location().reload()));
    group("main", "splash", [alert, Button::new("Reload").on_click(Some(reload))])
}
