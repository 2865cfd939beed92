//! Who plays and how fast, the timeline, and Reset.

use yew::prelude::*;

use crate::engine::json::Policy;
use crate::ui::play::{Form, Play, PlayMessage, PlayerChoice, SPEEDS};
use crate::ui::shell::Dispatch;
use crate::ui::widgets::{Button, Choice, block, form, group, icons, label, memo, menu, on_input};

/// `has_rollouts` is whether a file of this environment's rollouts is open, and `trained` is the agent in Learn.
pub fn view(play: &Play, has_rollouts: bool, trained: Option<&Policy>, dispatch: &Dispatch) -> Html {
    let (env, now) = (play.timeline.env().clone(), play.timeline.now());
    let Play { is_playing, speed, .. } = *play;
    let (chosen, agent) = (play.player.clone(), play.agent.clone());
    let trained = trained.or(play.advising_policy().filter(|policy| policy.file.is_some())).cloned();
    let (is_at_start, is_done, seed) = (play.timeline.cursor() == 0, now.is_done(), play.seed_text());
    let (can_advance, is_seed_unapplied) = (play.can_advance(), play.is_seed_unapplied());
    let can_play = is_playing || is_done || can_advance || !play.hides_list();
    let [for_player, for_playback, for_reset] = [(); 3].map(|()| dispatch.clone());
    let parts = [
        // An agent is known by where its table lies, since the menu's message holds that very table.
        memo(
            format!(
                "{} {} {has_rollouts} {} {}",
                std::ptr::from_ref(env.schemas()) as usize,
                chosen.id(),
                agent.as_ref().map(|agent| agent.as_ptr() as usize).unwrap_or(0),
                trained.as_ref().and_then(|own| own.file.as_ref()).map_or(0, |file| file.as_ptr() as usize)
            ),
            move || {
                player(
                    env.policies_with(agent.as_ref()).into_iter().chain(trained.clone()).collect(),
                    &chosen,
                    has_rollouts,
                    &for_player,
                )
            },
        ),
        memo(format!("{is_playing} {speed} {is_at_start} {is_done} {can_advance} {can_play}"), move || {
            playback(Playback { is_playing, speed, is_at_start, is_done, can_advance, can_play }, &for_playback)
        }),
        timeline(play, dispatch),
        memo(format!("{seed} {is_seed_unapplied}"), move || reset(seed.clone(), is_seed_unapplied, &for_reset)),
    ];
    group("div", "transport", parts)
}

struct Playback {
    is_playing: bool,
    speed: usize,
    is_at_start: bool,
    is_done: bool,
    can_advance: bool,
    can_play: bool,
}

fn player(policies: Vec<Policy>, chosen: &PlayerChoice, has_rollouts: bool, dispatch: &Dispatch) -> Html {
    let mut offers = vec![PlayerChoice::Person];
    offers.extend(policies.into_iter().map(PlayerChoice::Policy));
    offers.extend([PlayerChoice::Code, PlayerChoice::Model]);
    offers.extend((has_rollouts || *chosen == PlayerChoice::SavedRollout).then_some(PlayerChoice::SavedRollout));
    let selected = offers.iter().position(|offer| offer.id() == chosen.id()).unwrap_or(0);
    let choices = offers.into_iter().map(|offer| {
        let name = AttrValue::from(offer.about().0.to_owned());
        Choice { value: name.clone(), label: name, message: PlayMessage::SetPlayer(offer).into() }
    });
    let (menu, summary) = (
        menu("player".into(), choices.collect(), selected, dispatch),
        block("span", "note", chosen.about().1.to_owned()),
    );
    group("div", "player-menu", [label("player".into(), "wide-only", "Player"), menu, summary])
}

fn playback(
    Playback { is_playing, speed, is_at_start, is_done, can_advance, can_play }: Playback,
    dispatch: &Dispatch,
) -> Html {
    let small = |label, icon, tip| Button::new(label).icon(icon).tip(tip).class("icon-only");
    let (name, icon) = match (is_playing, is_done) {
        (true, _) => ("Pause", icons::PAUSE),
        (false, true) => ("Replay", icons::PLAY),
        (false, false) => ("Play", icons::PLAY),
    };
    let toggle = Button::new(name)
        .icon(icon)
        .tip(if can_play { "Key: Space" } else { "Pick a player first" })
        .class("primary compact play-pause");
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
        toggle.enabled(can_play).sends(dispatch, PlayMessage::TogglePlayback),
        small("One step forward", icons::FORWARD, "One step forward. Key: full stop")
            .enabled(can_advance)
            .sends(dispatch, PlayMessage::StepForward),
        label("speed".into(), "wide-only", "Speed"),
        menu("speed".into(), speeds.collect(), speed, dispatch),
    ];
    group("div", "playback", controls)
}

fn timeline(play: &Play, dispatch: &Dispatch) -> Html {
    let (cursor, steps) = (play.timeline.cursor(), play.timeline.step_count());
    let oninput = on_input(dispatch, Box::new(move |text| PlayMessage::Seek(text.parse().unwrap_or(cursor)).into()));
    let take_over = play.player.makes_moves().then(|| {
        let button = Button::new("Branch").icon(icons::BRANCH).class("icon-only").enabled(cursor < steps);
        button
            .tip("Branch: let the player play anew from this step. The recorded episode is kept")
            .sends(dispatch, PlayMessage::TakeOver)
    });
    html! {
        <div class="timeline">
            <input type="range" aria-label="Timeline" min="0" max={steps.to_string()} value={cursor.to_string()}
                aria-valuetext={format!("step {cursor} of {steps}")} disabled={steps == 0} {oninput} />
            {block("span", "note", format!("{cursor} / {steps}"))}
            {take_over.unwrap_or_default()}
        </div>
    }
}

fn reset(seed: String, is_unapplied: bool, dispatch: &Dispatch) -> Html {
    let oninput = on_input(dispatch, Box::new(|text| PlayMessage::Edit(Form::Seed, "seed".into(), text).into()));
    let new_seed = Button::new("New seed").icon(icons::DICE).class("icon-only").tip("A new episode with a fresh seed");
    let content = html! {
        <>
            {label("seed".into(), "", "Seed")}
            <input id="seed" inputmode="numeric" placeholder="fresh" value={seed} {oninput} />
            {Button::new("Reset").tip("Start again with this seed").submits()}
            {new_seed.sends(dispatch, PlayMessage::NewEpisode)}
        </>
    };
    form(
        if is_unapplied { "reset unapplied" } else { "reset" },
        "Start again",
        dispatch,
        PlayMessage::Reset.into(),
        content,
    )
}
