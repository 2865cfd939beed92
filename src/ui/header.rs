use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::memo::memo;
use super::message::{Dispatch, Message};
use super::widgets::{Button, Choice, group, icons, label, menu};
use super::{browser, files};
use crate::envs::{CATALOG, Entry};

pub const PRODUCT: &str = "OpenEnv Playground";
const FILE_INPUT_ID: &str = "record-file";

/// `env` is the one being played, if any.
pub fn view(env: Option<&'static Entry>, dispatch: &Dispatch) -> Html {
    let dispatch = dispatch.clone();
    memo(env.map_or("", Entry::id).into(), move || header(env, &dispatch))
}

fn header(env: Option<&Entry>, dispatch: &Dispatch) -> Html {
    let tool = |label, icon, tip| Button::new(label).icon(icon).tip(tip).class("quiet compact");
    let open = tool("Open", icons::OPEN, "Open a record file").on_click(Some(Callback::from(|_| {
        browser::element(FILE_INPUT_ID).inspect(|input| input.click());
    })));
    let for_episode = env.map(|_| {
        html! {
            <>
                {tool("Download", icons::DOWNLOAD, "Download this episode as a record").sends(dispatch, Message::Download)}
                {tool("Share", icons::SHARE, "Copy a link to this episode").sends(dispatch, Message::Share)}
            </>
        }
    });
    let theme = tool("Theme", icons::THEME, "Switch between light and dark").sends(dispatch, Message::SwitchTheme);
    html! {
        <header class={classes!("top", env.map(|_| "in-play"))}>
            <a class="brand" href="#/"><i /><span>{PRODUCT}</span></a>
            {env.map(|env| environment_menu(env, dispatch))}
            {group("div", "tools", [file_input(dispatch), open, for_episode.unwrap_or_default(), theme])}
        </header>
    }
}

fn environment_menu(current: &Entry, dispatch: &Dispatch) -> Html {
    let choices = CATALOG.iter().map(|env| Choice {
        value: env.id().into(),
        label: env.about.title.into(),
        message: Message::Go(format!("#/{}", env.id())),
    });
    let current = CATALOG.iter().position(|env| *env == current).unwrap_or(0);
    let id = AttrValue::from("environment");
    html! { <>{label(id.clone(), "unseen", "Environment")}{menu(id, choices.collect(), current, dispatch)}</> }
}

fn file_input(dispatch: &Dispatch) -> Html {
    let dispatch = dispatch.clone();
    let onchange = move |event: Event| {
        let input: HtmlInputElement = event.target_unchecked_into();
        let chosen = files::first_file(input.files());
        // So that choosing the same file again, perhaps mended, is a change too.
        input.set_value("");
        if let Some(message) = chosen {
            dispatch.emit(message);
        }
    };
    html! { <input id={FILE_INPUT_ID} type="file" accept=".json,.jsonl,.ndjson,.txt" hidden=true {onchange} /> }
}
