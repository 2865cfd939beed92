//! Draws what only the full build has: Compare, Learn and Edit, the panels of code and models, and lessons.

mod build;
mod chart;
mod class;
mod code;
mod compare;
mod controls;
mod edit;
mod learn;
mod lessons;
mod list;
mod llm;
mod loop_diagram;
mod map;
mod painter;
pub mod server;
mod table_picture;
mod world_form;

use yew::prelude::*;

pub use lessons::{HEADING_ID, scroll_to_task_outcome};
pub use llm::transcript::follow_latest;

use super::Dispatch;
use super::widgets::{Button, group};
use crate::record::View;
use crate::ui::state::full::{Full, FullMessage, Workspace};
use crate::ui::state::{Message, Play, PlayerChoice, State};

const STYLE: &str = concat!(
    include_str!("../../../../static/styles/workspace.css"),
    include_str!("../../../../static/styles/compare.css"),
    include_str!("../../../../static/styles/learn.css"),
    include_str!("../../../../static/styles/group.css"),
    include_str!("../../../../static/styles/map.css"),
    include_str!("../../../../static/styles/player-panel.css"),
    include_str!("../../../../static/styles/code.css"),
    include_str!("../../../../static/styles/lesson.css"),
    include_str!("../../../../static/styles/server.css"),
    include_str!("../../../../static/styles/observation.css"),
    include_str!("../../../../static/styles/check.css"),
    include_str!("../../../../static/styles/build.css"),
    include_str!("../../../../static/styles/class.css"),
    include_str!("../../../../static/styles/loop-diagram.css"),
    // These two come last, since they rearrange the views above.
    include_str!("../../../../static/styles/lesson-layout.css"),
    include_str!("../../../../static/styles/presenting.css"),
);

/// A dispatch that takes the messages of one part of the state.
fn narrowed<M: Into<Message> + 'static>(dispatch: &Dispatch) -> Callback<M> {
    dispatch.reform(M::into)
}

pub fn lesson(state: &State, dispatch: &Dispatch) -> Html {
    let lessons = &state.full.lessons;
    if lessons.is_open() { lessons.view(state.play_in_view(), &narrowed(dispatch)) } else { Html::default() }
}

/// Compare, Learn or Edit, or else the panel of Play's player.
pub fn workspace(state: &State, dispatch: &Dispatch) -> Html {
    let (key, content) = match (&state.setup, &state.full.workspace, &state.play) {
        (Some(link), ..) if link.record.env.has_code() && link.view == View::Play => Default::default(),
        (Some(link), ..) if !link.record.env.has_rules() => {
            (link.view.id().into(), server::workspace(link, state, dispatch))
        }
        (Some(link), Some(workspace), _) => {
            let Workspace { draft, learn, tactics, edit } = workspace;
            let on_draft = &narrowed(dispatch);
            let content = match (link.view, learn, tactics) {
                (View::Learn, Some(learn), _) => learn.view(draft, &narrowed(dispatch), on_draft),
                (View::Learn, _, Some(tactics)) => tactics.view(draft, &narrowed(dispatch), on_draft),
                (View::Edit, ..) => edit.view(draft, &narrowed(dispatch), on_draft),
                _ => state.full.compare.view(link, &state.full, dispatch),
            };
            (format!("{} {}", link.record.env.id(), link.view.id()), content)
        }
        (None, _, Some(play)) => (String::new(), player_panel(play, &state.full, dispatch)),
        _ => Default::default(),
    };
    html! { <><style key="style">{STYLE}</style><div {key}>{content}</div></> }
}

/// Puts the editor before `main` where an environment is being written, and Python's progress bar after it.
pub fn around(main: Html, state: &State, dispatch: &Dispatch) -> Html {
    let is_building = state.place().is_some_and(|(env, view)| env.has_code() && view == View::Play)
        && !state.play_in_view().is_some_and(|play| play.player.has_panel());
    let main =
        state.setup.as_ref().filter(|_| is_building).map_or(main, |link| build::placeholder(&link.record, state));
    let editor = is_building.then(|| build::editor(&state.full, dispatch));
    let parts =
        [editor.unwrap_or_default(), main, build::download_progress(state.full.python_progress).unwrap_or_default()];
    // Each part has a list of its own, so that the editor stays whatever comes and goes beside it.
    parts.into_iter().map(|part| Html::from_iter([part])).collect()
}

fn player_panel(play: &Play, full: &Full, dispatch: &Dispatch) -> Html {
    match (&play.player, &full.rollouts) {
        (PlayerChoice::Code, _) => full.code.view(play, &full.editor, &narrowed(dispatch)),
        (PlayerChoice::Model, _) => full.model.view(play, &full.model_form, dispatch),
        (PlayerChoice::SavedRollout, Some(rollouts)) => rollouts.view(play, dispatch),
        _ => Html::default(),
    }
}

/// The title and the buttons that step through a file of several records, while one is open.
pub fn record_pager(state: &State, dispatch: &Dispatch) -> Option<(String, Html)> {
    let is_in_sight = state.notice.is_some() || state.play_in_view().is_some();
    let file = state.full.record_file.as_ref().filter(|file| file.record_count() > 1 && is_in_sight)?;
    let button = |label, position: Option<usize>| {
        Button::new(label).enabled(position.is_some()).sends(dispatch, FullMessage::OpenRecord(position.unwrap_or(0)))
    };
    let next = Some(file.position + 1).filter(|&next| next < file.record_count());
    let buttons = [button("Previous record", file.position.checked_sub(1)), button("Next record", next)];
    Some((file.title(), group("div", "ways-on", buttons)))
}
