//! Draws the state. These are functions and not Yew components, each of which would add its own copy of the
//! scheduler's code to the first load.

mod field_input;
#[cfg(feature = "full")]
pub mod full;
mod gallery;
mod header;
mod memo;
mod notice;
pub mod panel;
mod stage;
mod transport;
mod widgets;

use gloo::utils::window;
use yew::prelude::*;

pub use stage::BOARD_ID;
use widgets::{Button, block, group};

use super::state::{FullBuild, Message, State};

pub type Dispatch = Callback<Message>;

pub fn page(state: &State, dispatch: &Dispatch) -> Html {
    #[cfg(feature = "full")]
    let has_rollouts = state
        .full
        .rollouts
        .as_ref()
        .is_some_and(|open| state.place().is_some_and(|(env, _)| open.results[open.position].record.env == env));
    #[cfg(not(feature = "full"))]
    let has_rollouts = false;
    let main = match (state.play_in_view(), &state.gallery) {
        #[cfg(feature = "full")]
        (Some(play), _) if !play.timeline.env().has_rules() => full::server::play(play, state, has_rollouts, dispatch),
        (Some(play), _) => html! {
            <main class={if play.player.has_panel() { "play with-player-panel" } else { "play" }} key={play.timeline.env().id()}>
                {stage::view(play, dispatch)}
                {transport::view(play, has_rollouts, dispatch)}
                {stage::score(play)}
                {panel::view(play, state, dispatch)}
            </main>
        },
        (None, Some(gallery)) => gallery::view(gallery, state, dispatch),
        (None, None) if state.setup.is_some() => Html::default(),
        (None, None) => loading(),
    };
    #[cfg(feature = "full")]
    let main = full::around(main, state, dispatch);
    let has_workspace = state.setup.is_some() || state.play_in_view().is_some_and(|play| play.player.has_panel());
    #[cfg(feature = "full")]
    let [lesson, workspace] = [full::lesson(state, dispatch), full::workspace(state, dispatch)];
    #[cfg(not(feature = "full"))]
    let [lesson, workspace] = [Html::default(), Html::default()];
    let workspace = match &state.full_build {
        FullBuild::Loading if has_workspace => loading(),
        FullBuild::Failed(cause) if has_workspace => could_not_load(cause),
        _ => workspace,
    };
    html! {
        <>
            <div id="lesson">{lesson}</div>
            {header::view(state.place(), dispatch)}
            {notice::view(state, dispatch)}
            <div class="view" aria-busy={state.is_fetching_data.then_some("true")}>{main}</div>
            <div id="workspace" hidden={!has_workspace}>{workspace}</div>
        </>
    }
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
