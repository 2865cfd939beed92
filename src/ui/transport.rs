//! Who plays and how fast, the timeline, and Reset.

use std::iter;

use yew::prelude::*;

use super::guest::Guest;
use super::memo::memo;
use super::message::{Dispatch, Form, PlayMessage};
use super::play::{Play, SPEEDS};
use super::widgets::{Button, Choice, block, form, group, icons, label, menu, on_input};
use crate::engine::Player;
use crate::envs::Entry;

pub fn view(play: &Play, dispatch: &Dispatch) -> Html {
    let (env, now) = (play.timeline.env(), play.timeline.now());
    let Play { is_playing, speed, guest, .. } = *play;
    let players = env.players(play.agent.as_ref());
    let chosen = players.iter().position(|player| Some(player) == play.player.as_ref());
    let (is_at_start, is_done, seed) = (play.timeline.cursor() == 0, now.is_done(), play.seed_text());
    let [for_player, for_playback, for_reset] = [(); 3].map(|()| dispatch.clone());
    let parts = [
        memo(format!("{} {} {chosen:?} {:?}", env.id(), players.len(), guest.map(|guest| guest as u8)), move || {
            player(env, &players, chosen, guest, &for_player)
        }),
        memo(format!("{is_playing} {speed} {is_at_start} {is_done}"), move || {
            playback(Playback { is_playing, speed, is_at_start, is_done }, &for_playback)
        }),
        timeline(play, dispatch),
        memo(seed.clone(), move || reset(seed.clone(), &for_reset)),
    ];
    group("div", "transport", parts)
}

struct Playback {
    is_playing: bool,
    speed: usize,
    is_at_start: bool,
    is_done: bool,
}

fn player(env: &Entry, players: &[Player], policy: Option<usize>, guest: Option<Guest>, dispatch: &Dispatch) -> Html {
    let policies = players.iter().map(|player| env.about_player(player)).enumerate();
    let policies = policies.map(|(at, about)| ((about.name, about.summary), PlayMessage::SetPlayer(Some(at))));
    // A saved rollout cannot be picked, only opened.
    let guests = Guest::ALL.into_iter().filter(|&offered| offered != Guest::Results || guest == Some(offered));
    let offers: Vec<_> = iter::once((("You", "or pick a policy to watch"), PlayMessage::SetPlayer(None)))
        .chain(policies)
        .chain(guests.map(|guest| (guest.about(), PlayMessage::SetGuest(guest))))
        .collect();
    let chosen = guest.map_or(policy.map_or(0, |at| at + 1), |guest| 1 + players.len() + guest as usize);
    let summary = block("span", "note", offers[chosen].0.1);
    let choices = offers.into_iter().map(|((name, _), message)| Choice {
        value: name.into(),
        label: name.into(),
        message: message.into(),
    });
    let menu = menu("player".into(), choices.collect(), chosen, dispatch);
    group("div", "player-menu", [label("player".into(), "wide-only", "Player"), menu, summary])
}

fn playback(Playback { is_playing, speed, is_at_start, is_done }: Playback, dispatch: &Dispatch) -> Html {
    let small = |label, icon, tip| Button::new(label).icon(icon).tip(tip).class("icon-only");
    let (name, icon) = match (is_playing, is_done) {
        (true, _) => ("Pause", icons::PAUSE),
        (false, true) => ("Replay", icons::PLAY),
        (false, false) => ("Play", icons::PLAY),
    };
    let toggle = Button::new(name).icon(icon).tip("Key: Space").class("primary compact play-pause");
    let speeds = SPEEDS.iter().enumerate().map(|(speed, &(name, _))| Choice {
        value: name.into(),
        label: name.into(),
        message: PlayMessage::SetSpeed(speed).into(),
    });
    let controls = [
        small("To the start", icons::START, "To the start").enabled(!is_at_start).sends(dispatch, PlayMessage::Seek(0)),
        small("One step back", icons::BACK, "One step back. Key: comma")
            .enabled(!is_at_start)
            .sends(dispatch, PlayMessage::StepBack),
        toggle.sends(dispatch, PlayMessage::TogglePlayback),
        small("One step forward", icons::FORWARD, "One step forward. Key: full stop")
            .enabled(!is_done)
            .sends(dispatch, PlayMessage::StepForward),
        label("speed".into(), "wide-only", "Speed"),
        menu("speed".into(), speeds.collect(), speed, dispatch),
    ];
    group("div", "playback", controls)
}

fn timeline(play: &Play, dispatch: &Dispatch) -> Html {
    let (cursor, steps) = (play.timeline.cursor(), play.timeline.step_count());
    let oninput = on_input(dispatch, Box::new(move |text| PlayMessage::Seek(text.parse().unwrap_or(cursor)).into()));
    html! {
        <div class="timeline">
            <input type="range" aria-label="Timeline" min="0" max={steps.to_string()} value={cursor.to_string()}
                aria-valuetext={format!("step {cursor} of {steps}")} disabled={steps == 0} {oninput} />
            {block("span", "note", format!("{cursor} / {steps}"))}
        </div>
    }
}

fn reset(seed: String, dispatch: &Dispatch) -> Html {
    let oninput = on_input(dispatch, Box::new(|text| PlayMessage::Edit(Form::Seed, "seed", text).into()));
    let new_seed = Button::new("New seed").icon(icons::DICE).class("icon-only").tip("A new episode with a fresh seed");
    let content = html! {
        <>
            {label("seed".into(), "", "Seed")}
            <input id="seed" inputmode="numeric" placeholder="fresh" value={seed} {oninput} />
            {Button::new("Reset").tip("Start again with this seed").submits()}
            {new_seed.sends(dispatch, PlayMessage::NewEpisode)}
        </>
    };
    form("reset", "Start again", dispatch, PlayMessage::Reset.into(), content)
}
