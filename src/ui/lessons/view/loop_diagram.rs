//! The agent and the environment, with the latest call and its answer on the arrows between them.

use yew::prelude::*;

use crate::engine::json::{members, plain_text};
use crate::engine::{excerpt, figure};
use crate::ui::play::Play;
use crate::ui::play::view::panel::step_call;
use crate::ui::widgets::{block, group};

const MOST_FIELDS: usize = 2;

pub fn view(play: Option<&Play>) -> Html {
    let (agent, world) = play.map_or(("", ""), |play| (play.player.about().0, play.timeline.env().title()));
    let (call, answer) = play.map_or_else(|| ("step(action)".into(), "observation, reward".into()), exchange);
    let node = |role, name: &str| group("p", "loop-node", [block("b", "", role), block("span", "", name.to_owned())]);
    // A new key restarts the animation, so that each step travels round the loop.
    let step = play.map(|play| format!("{} {}", play.position().episode, play.timeline.cursor())).unwrap_or_default();
    html! {
        <figure class="loop" data-testid="loop" aria-label="The loop between the agent and the environment">
            <div key={step}>
                {node("Agent", agent)}
                {block("p", "loop-call", block("code", "", call))}
                {node("Environment", world)}
                {block("p", "loop-answer", answer)}
            </div>
        </figure>
    }
}

fn exchange(play: &Play) -> (String, Html) {
    let (timeline, now) = (&play.timeline, play.timeline.now());
    let call = match timeline.cursor().checked_sub(1) {
        Some(position) => step_call(timeline.env(), &timeline.record().actions[position]),
        None => "reset()".into(),
    };
    let fields = members(now.own_observation()).into_iter().take(MOST_FIELDS);
    let seen: Vec<String> = fields.map(|(name, value)| format!("{name}={}", plain_text(&value))).collect();
    let part = |name: &'static str, value: String| group("span", "", [name.into(), block("code", "", value)]);
    let reward = now.progress().reward.map_or("none".into(), figure);
    let parts = [
        part("observation ", excerpt(&seen.join(", "))),
        part("reward ", reward),
        part("done ", now.is_done().to_string()),
    ];
    (call, parts.into_iter().collect())
}
