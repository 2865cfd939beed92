use yew::prelude::*;

use crate::envs::built_in;
use crate::envs::registry::Handle;
use crate::record::{View, outside};
use crate::ui::browser::files;
use crate::ui::shell::{Dispatch, Message, PRODUCT, SAVED_HASH};
use crate::ui::widgets::{Button, Choice, group, icons, label, memo, menu, on_click_within};

/// `place` is `None` on the home page.
pub fn view(place: Option<(Handle, View)>, dispatch: &Dispatch) -> Html {
    let dispatch = dispatch.clone();
    let key = place.as_ref().map(|(env, view)| path((env, *view)) + env.title()).unwrap_or_default();
    memo(key, move || header(place.as_ref().map(|(env, view)| (env, *view)), &dispatch))
}

fn path((env, view): (&Handle, View)) -> String {
    if !env.has_rules() {
        return outside::link_to_view(env, view);
    }
    if view == View::Play || View::offered_by(env).all(|offered| offered != view) {
        format!("#/{}", env.id())
    } else {
        format!("#/{}/{}", env.id(), view.id())
    }
}

fn header(place: Option<(&Handle, View)>, dispatch: &Dispatch) -> Html {
    let tool = |label, icon, tip| Button::new(label).icon(icon).tip(tip).class("quiet compact");
    let open = tool("Open", icons::OPEN, "Open a record, results, an agent, a list or code").on_click(Some(
        Callback::from(|_| {
            files::choose();
        }),
    ));
    let small = |label, icon, class, tip| Button::new(label).icon(icon).tip(tip).class(class);
    let download = place.filter(|&(_, view)| view == View::Play).map(|_| {
        small("Download", icons::DOWNLOAD, "quiet icon-only", "Download this episode as a record")
            .sends(dispatch, Message::Download)
    });
    let share =
        place.map(|_| tool("Share", icons::SHARE, "Copy a link to what is in view").sends(dispatch, Message::Share));
    let tools = [
        file_input(dispatch),
        tool("Lessons", icons::BOOK, "Show or hide the lessons").sends(dispatch, Message::ToggleLessons),
        small(
            "Saved",
            icons::SAVED,
            if place.is_some() { "quiet icon-only saved-work" } else { "quiet compact" },
            "Your saved work",
        )
        .sends(dispatch, Message::Go(SAVED_HASH.into())),
        open,
        share.unwrap_or_default(),
        download.unwrap_or_default(),
        small("Present", icons::PRESENT, "quiet icon-only present", "Present: a large board, without side panels")
            .sends(dispatch, Message::TogglePresenting),
        small("Keys", icons::KEYS, "quiet icon-only keys", "The keys. Key: ?").sends(dispatch, Message::ToggleKeys),
        small("Theme", icons::THEME, "quiet icon-only theme", "Switch between light and dark")
            .sends(dispatch, Message::SwitchTheme),
    ];
    html! {
        <header class={classes!("top", place.map(|_| "in-play"))}>
            <a class="brand" href="#/"><i /><span>{PRODUCT}</span></a>
            {place.map(|place| environment_menu(place, dispatch))}
            {place.map(|place| views(place, dispatch))}
            {group("div", "tools", tools)}
        </header>
    }
}

fn views((env, current): (&Handle, View), dispatch: &Dispatch) -> Html {
    let link = |view: View| {
        html! {
            <a href={path((env, view))} aria-current={(view == current).then_some("page")} data-view={view.id()}>
                {view.title()}
            </a>
        }
    };
    // The addresses are for opening a new tab. A click takes the options along.
    let onclick = on_click_within(dispatch, "data-view", |id| View::with_id(&id).map(Message::Switch));
    html! { <nav class="views" aria-label="Views" {onclick}>{for View::offered_by(env).map(link)}</nav> }
}

fn environment_menu((current, view): (&Handle, View), dispatch: &Dispatch) -> Html {
    let all = || built_in().iter().chain((!current.has_rules()).then_some(current));
    let choices = all().map(|env| Choice {
        value: env.id().into(),
        label: env.title().into(),
        message: Message::Go(path((env, view))),
    });
    let selected = all().position(|env| env == current).unwrap_or(0);
    let id = AttrValue::from("environment");
    html! { <>{label(id.clone(), "unseen", "Environment")}{menu(id, choices.collect(), selected, dispatch)}</> }
}

fn file_input(dispatch: &Dispatch) -> Html {
    let dispatch = dispatch.clone();
    let onchange = move |event: Event| files::open_from(&event, &dispatch);
    html! {
        <input id={files::INPUT_ID} type="file" accept=".json,.jsonl,.ndjson,.txt,.csv,.tsv,.dic,.xlsx,.js,.py,.ipynb,.zip" multiple=true hidden=true {onchange} />
    }
}
