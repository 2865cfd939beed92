//! The home page: a card for each environment, with its best policy playing.

use yew::prelude::*;

use super::Dispatch;
use super::stage::{draw, outcome_class};
use super::widgets::{Button, block, form, group, icon, icons, label, on_input};
use crate::ui::state::{Gallery, Message, Preview, State};

pub fn view(gallery: &Gallery, state: &State, dispatch: &Dispatch) -> Html {
    let (name, outline) =
        if gallery.is_paused { ("Play the previews", icons::PLAY) } else { ("Pause the previews", icons::PAUSE) };
    let pause = Button::new(name).icon(outline).class("quiet").sends(dispatch, Message::TogglePreviews);
    let lead = "Every environment here speaks OpenEnv: reset, step, state. Take the agent's seat, compare \
                policies, watch an agent learn, and share any of it as a link.";
    let privacy =
        "Everything runs in this tab. Nothing is sent anywhere, unless you call a model or connect to a server.";
    let footnote = group("span", "note", [privacy.into(), block("span", "offline", " It now works offline too.")]);
    let lessons =
        Button::new("Take the lessons").icon(icons::BOOK).class("primary").sends(dispatch, Message::ToggleLessons);
    #[cfg(feature = "full")]
    let watched = super::full::server::watched(&state.full.server.watch, dispatch);
    #[cfg(not(feature = "full"))]
    let watched = Html::default();
    let sections = [
        block("h1", "", "Reinforcement learning you can play"),
        group("div", "intro", [block("p", "lead", lead), lessons]),
        own_server(state, dispatch),
        watched,
        block("ul", "cards", gallery.previews.iter().map(card).collect::<Html>()),
        group("p", "home-foot", [footnote, pause]),
    ];
    group("main", "home", sections)
}

fn own_server(state: &State, dispatch: &Dispatch) -> Html {
    let (typed, oninput) = (state.typed_address.clone(), on_input(dispatch, Box::new(Message::TypeAddress)));
    let relayed = state
        .host
        .relayed()
        .map(|address| Button::new(address.to_owned()).sends(dispatch, Message::OpenServer(address.into())));
    let content = html! {
        <>
            {label("address".into(), "", "Bring your own environment")}
            <input id="address" placeholder="localhost:8000, or a Space's owner/name" required=true value={typed.clone()}
                spellcheck="false" autocapitalize="off" {oninput} />
            {Button::new("Connect").submits()}
            {for relayed}
            <a href="#/build">{"or write one in Python"}</a>
        </>
    };
    form("own-server", "An OpenEnv server", dispatch, Message::OpenServer(typed), content)
}

fn card(Preview { timeline, .. }: &Preview) -> Html {
    let (env, progress) = (timeline.env(), timeline.now().progress());
    let (drawing, _) = draw(timeline, env.best_policy(), None);
    let player = env.best_policy().map_or("", |policy| &policy.name);
    html! {
        <li>
            <a class="card" href={format!("#/{}", env.id())}>
                <div class={classes!("card-picture", env.id(), outcome_class(progress.ending))} aria-hidden="true">
                    {block("div", "board", drawing.board)}
                    {block("p", "", format!("{player} · step {} · return {}", progress.step_count, progress.total_reward))}
                </div>
                {block("h2", "", env.title())}
                {block("p", "", env.summary())}
                {group("span", "card-action", [icon(icons::PLAY), "Play it yourself".into()])}
            </a>
        </li>
    }
}
