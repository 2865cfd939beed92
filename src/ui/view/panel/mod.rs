//! The side panel: the episode as a program sees it.

mod code;
mod earlier;
mod fields;
mod forms;
mod log;

use yew::prelude::*;

pub use log::scroll_to_current_step;

use super::memo::memo;
use super::widgets::{Button, block, icons, on_click_within};
use crate::backend::Entry;
use crate::ui::state::{FullBuild, Play, PlayMessage, State, TABS, Tab};
use crate::ui::view::Dispatch;

const BODY_ID: &str = "panel-body";

pub fn view(play: &Play, state: &State, dispatch: &Dispatch) -> Html {
    let is_outside = play.timeline.env().is_outside();
    let body = match play.tab {
        #[cfg(feature = "full")]
        Tab::Observation | Tab::State | Tab::Options | Tab::Readme if is_outside => {
            super::full::server::tab(play, state, dispatch)
        }
        Tab::Episode => log::view(play, earlier::view(play, state, dispatch), dispatch),
        Tab::Observation => fields::observation(play),
        Tab::State => fields::state(play, dispatch),
        Tab::Options => forms::options(play, dispatch),
        Tab::Json => Html::default(),
        Tab::Schemas => code::schemas(play),
        Tab::Python => code::python(play, &state.host, dispatch),
        Tab::Readme => readme(play.timeline.env(), &state.full_build),
    };
    let action_form = match is_outside {
        #[cfg(feature = "full")]
        true => super::full::server::form_below_tabs(play, state, dispatch),
        _ => forms::action(play, dispatch),
    };
    html! {
        <section class="panel" aria-label="Inspector">
            {tabs(play.tab, dispatch.clone())}
            <div class="panel-frame">
                // Keyed, so that each tab opens scrolled to its top.
                <div key={play.tab as u8} id={BODY_ID} role="tabpanel" aria-labelledby={play.tab.id()} tabindex="0">
                    <div>{body}</div>
                    <div hidden={play.tab != Tab::Json}>{code::raw_json(play)}</div>
                </div>
            </div>
            {action_form}
        </section>
    }
}

/// The READMEs would be a thirtieth of the first load, so only the full build has them.
fn readme(env: &Entry, full_build: &FullBuild) -> Html {
    /// Each game's id and its README as HTML, from src/build/readmes.rs. No user's text is in it.
    const READMES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/readme_html.rs"));
    if !cfg!(feature = "full") {
        let has_failed = matches!(full_build, FullBuild::Failed(_));
        return block(
            "p",
            "note",
            if has_failed { "This could not load. Check the connection, then reload." } else { "Loading…" },
        );
    }
    let html = READMES.iter().find(|(id, _)| *id == env.id()).map_or("", |(_, html)| html);
    block("div", "readme", Html::from_html_unchecked(html.into()))
}

fn tabs(open: Tab, dispatch: Dispatch) -> Html {
    let tab = move |(tab, name): (Tab, &'static str)| {
        html! {
            <button type="button" role="tab" id={tab.id()} aria-selected={(tab == open).to_string()}
                aria-controls={BODY_ID} tabindex={if tab == open { "0" } else { "-1" }} data-tab={name}>
                {name}
            </button>
        }
    };
    let show = |name: String| TABS.iter().find(|tab| tab.1 == name).map(|tab| PlayMessage::ShowTab(tab.0).into());
    memo(open.id(), move || {
        let onclick = on_click_within(&dispatch, "data-tab", show);
        html! { <div class="tabs" role="tablist" aria-label="Inspector" {onclick}>{for TABS.map(tab)}</div> }
    })
}

pub fn reveal_button(play: &Play, dispatch: &Dispatch) -> Html {
    let label = if play.is_revealed { "Hide" } else { "Reveal" };
    Button::new(label).icon(icons::EYE).sends(dispatch, PlayMessage::ToggleReveal)
}

pub const CONCEALED: &str = "••••••";
