//! The home page: a card for each environment, with its best policy playing.

use yew::prelude::*;

use super::Dispatch;
use super::stage::{draw, outcome_class};
use super::widgets::{Button, block, group, icon, icons};
use crate::ui::state::{Gallery, Message, Preview};

pub fn view(gallery: &Gallery, dispatch: &Dispatch) -> Html {
    let (label, outline) =
        if gallery.is_paused { ("Play the previews", icons::PLAY) } else { ("Pause the previews", icons::PAUSE) };
    let pause = Button::new(label).icon(outline).class("quiet").sends(dispatch, Message::TogglePreviews);
    let lead = "Every environment here speaks OpenEnv: reset, step, state. Take the agent's seat, compare \
                policies, watch an agent learn, and share any of it as a link.";
    let privacy = "Everything runs in this tab. Nothing is sent anywhere, unless you call a model.";
    let footnote = group("span", "note", [privacy.into(), block("span", "offline", " It now works offline too.")]);
    let lessons =
        Button::new("Take the lessons").icon(icons::BOOK).class("primary").sends(dispatch, Message::ToggleLessons);
    let sections = [
        block("h1", "", "Reinforcement learning you can play"),
        group("div", "intro", [block("p", "lead", lead), lessons]),
        block("ul", "cards", gallery.previews.iter().map(card).collect::<Html>()),
        group("p", "home-foot", [footnote, pause]),
    ];
    group("main", "home", sections)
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
