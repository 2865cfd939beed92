//! The home page: a card for each environment, with its best policy playing.

use yew::prelude::*;

use super::Gallery;
use crate::engine::{Ending, figure};
use crate::envs::built_in;
use crate::envs::registry::Handle;
use crate::ui::play::view::stage::{draw, outcome_class};
use crate::ui::shell::{Dispatch, Message, Slot, State};
use crate::ui::widgets::{Button, block, form, group, icons, label, on_input};

pub fn view(gallery: &Gallery, state: &State, dispatch: &Dispatch) -> Html {
    let (name, outline) =
        if gallery.is_paused { ("Play the previews", icons::PLAY) } else { ("Pause the previews", icons::PAUSE) };
    let pause = Button::new(name).icon(outline).class("quiet").sends(dispatch, Message::TogglePreviews);
    let lead = "OpenEnv gives every environment the same three calls: reset, step and state. Play one here, find how its \
                reward can be gamed, and watch an agent learn it.";
    let privacy =
        "Everything runs in this tab. Nothing is sent anywhere, unless you call a model or connect to a server.";
    let footnote = group("span", "note", [privacy.into(), block("span", "offline", " It now works offline too.")]);
    let lessons =
        Button::new("Take the lessons").icon(icons::BOOK).class("primary").sends(dispatch, Message::ToggleLessons);

    let first_game = built_in().iter().next().map(|env| format!("#/{}", env.id())).unwrap_or_default();
    let play = Button::new("Play a game").icon(icons::PLAY).sends(dispatch, Message::Go(first_game));
    let way = |name, button| group("div", "way", [block("b", "", name), button]);

    let sections = [
        block("h1", "", "Reinforcement learning you can play"),
        block("p", "lead", lead),
        group("div", "ways-in", [way("Learn", lessons), way("Play", play), own_server(state, dispatch)]),
        state.draw(Slot::Home, dispatch).unwrap_or_default(),
        block("ul", "cards", built_in().iter().filter_map(|env| card(env, gallery)).collect::<Html>()),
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
            <p>{label("address".into(), "", "Bring your own environment")}<a href="#/build">{"or write one in Python"}</a></p>
            <input id="address" placeholder="localhost:8000, or a Space" required=true value={typed.clone()}
                spellcheck="false" autocapitalize="off" {oninput} />
            {Button::new("Connect").submits()}
            {for relayed}
        </>
    };
    form("own-server", "An OpenEnv server", dispatch, Message::OpenServer(typed), content)
}

fn card(env: &Handle, gallery: &Gallery) -> Option<Html> {
    let (board, player, steps, total_reward, ending) = match env.poster {
        Some(poster) => {
            let steps = gallery.steps_of(poster);
            let is_won = steps == poster.steps;
            ((poster.draw)(steps), poster.player, steps as u32, f64::from(is_won), is_won.then_some(Ending::Solved))
        }
        None => {
            let timeline = &gallery.previews.iter().find(|preview| preview.timeline.env() == env)?.timeline;
            let (board, progress) = (draw(timeline, env.best_policy(), None).0.board, timeline.now().progress());
            let player = env.best_policy().map_or("", |policy| &policy.name);
            (board, player, progress.step_count, progress.total_reward, progress.ending)
        }
    };
    Some(html! {
        <li>
            <a class="card" href={format!("#/{}", env.id())}>
                <div class={classes!("card-picture", env.id().to_owned(), outcome_class(ending))} aria-hidden="true">
                    {block("div", "board", board)}
                    {block("p", "", format!("{player} · step {steps} · return {}", figure(total_reward)))}
                </div>
                {block("h2", "", env.title())}
                {block("p", "", env.summary())}

            </a>
        </li>
    })
}
