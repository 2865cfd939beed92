//! The side panel: the episode as a program sees it.

mod code;
mod earlier;
mod fields;
mod forms;
mod log;

pub use log::{scroll_to_current_step, step_call};

use yew::prelude::*;

use crate::envs::registry::Handle;
use crate::ui::play::{Play, PlayMessage, TABS, Tab};
use crate::ui::shell::{Dispatch, FullBuild, Slot, State};
use crate::ui::widgets::{Button, block, icons, memo, on_click_within};

const BODY_ID: &str = "panel-body";

pub fn view(play: &Play, state: &State, dispatch: &Dispatch) -> Html {
    let body = state.draw(Slot::Tab, dispatch).unwrap_or_else(|| match play.tab {
        Tab::Episode => log::view(play, earlier::view(play, state, dispatch), dispatch),
        Tab::Observation => fields::observation(play),
        Tab::State => fields::state(play, dispatch),
        Tab::Options => forms::options(play, dispatch),
        Tab::Json => Html::default(),
        Tab::Readme | Tab::Python | Tab::Schemas if !cfg!(feature = "full") => awaited(&state.full_build),
        Tab::Schemas => code::schemas(play),
        Tab::Python => code::python(play, &state.host, dispatch),
        Tab::Readme => readme(play.timeline.env()),
    });
    let action_form = state.draw(Slot::ActionForm, dispatch).unwrap_or_else(|| forms::action(play, dispatch));
    let onclick =
        on_click_within(dispatch, "data-tab", |name| Tab::named(&name).map(|tab| PlayMessage::ShowTab(tab).into()));
    // It is keyed, so that each part opens scrolled to its top.
    let body = html! {
        <div key={play.tab as u8} id={BODY_ID} role="group" aria-label={play.tab.name()} tabindex="0">
            <div>{body}</div>
            <div hidden={play.tab != Tab::Json}>{code::raw_json(play)}</div>
        </div>
    };
    html! {
        <section class="panel" aria-label="Inspector" {onclick}>
            {tabs(play.tab)}
            <div class="panel-frame" role="tabpanel" aria-labelledby={play.tab.id()}>{folds(play.tab, body)}</div>
            {action_form}
        </section>
    }
}

/// The headings of the parts in the open tab, with `body` under that of the part that is `open`.
fn folds(open: Tab, body: Html) -> Vec<Html> {
    let parts = TABS[open.position()].1;
    let heading = |&part: &Tab| {
        html! {
            <button key={part.name()} type="button" class="fold" id={format!("fold-{}", part as u8)}
                aria-expanded={(part == open).to_string()} data-tab={part.name()}>
                {part.name()}
            </button>
        }
    };
    let mut folds: Vec<Html> = parts.iter().filter(|_| parts.len() > 1).map(heading).collect();
    folds.insert(folds.len().min(1 + open as usize - parts[0] as usize), body);
    folds
}

fn awaited(full_build: &FullBuild) -> Html {
    let has_failed = matches!(full_build, FullBuild::Failed(_));
    block("p", "note", if has_failed { "This could not load. Check the connection, then reload." } else { "Loading…" })
}

fn readme(env: &Handle) -> Html {
    /// Each game's id and its README as HTML, from src/native/build/readmes.rs. No user's text is in it.
    const READMES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/readme_html.rs"));
    let html = READMES.iter().find(|(id, _)| *id == env.id()).map_or("", |(_, html)| html);
    block("div", "readme", Html::from_html_unchecked(html.into()))
}

fn tabs(open: Tab) -> Html {
    let tab = move |(name, parts): (&'static str, &[Tab])| {
        let is_open = parts.contains(&open);
        html! {
            <button type="button" role="tab" id={parts[0].id()} aria-selected={is_open.to_string()}
                aria-controls={BODY_ID} tabindex={if is_open { "0" } else { "-1" }} data-tab={parts[0].name()}>
                {name}
            </button>
        }
    };
    memo(open.id(), move || html! { <div class="tabs" role="tablist" aria-label="Inspector">{for TABS.map(tab)}</div> })
}

pub fn reveal_button(play: &Play, dispatch: &Dispatch) -> Html {
    let label = if play.is_revealed { "Hide" } else { "Reveal" };
    Button::new(label).icon(icons::EYE).sends(dispatch, PlayMessage::ToggleReveal)
}

pub const CONCEALED: &str = "••••••";
