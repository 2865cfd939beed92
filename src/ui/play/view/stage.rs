//! The board with its caption and action buttons, and the score beside it.

use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::engine::json::Policy;
use crate::engine::view::{ACTION_ATTRIBUTE, DIAL_ATTRIBUTE, Drawing, KEY_ATTRIBUTE, Request};
use crate::engine::{Ending, Metric, figure};
use crate::record::Timeline;
use crate::ui::play::{Play, PlayMessage, SPEEDS, spelled_length};
use crate::ui::shell::Dispatch;
use crate::ui::widgets::{Button, block, group, icons, nearest_attribute, on_click_within, score_strip};

pub const BOARD_ID: &str = "board";

pub fn view(play: &Play, dispatch: &Dispatch) -> Html {
    let (timeline, env) = (&play.timeline, play.timeline.env());
    let onclick = match spelled_length(env) {
        Some(_) => on_click_within(dispatch, KEY_ATTRIBUTE, |key| Some(PlayMessage::Spell(key).into())),
        None => on_click_within(dispatch, ACTION_ATTRIBUTE, |name| Some(PlayMessage::Act(name).into())),
    };
    let (drawing, intention) = draw(timeline, play.advising_policy(), Some(play));
    let (caption, announcement) = (caption(play, intention, dispatch), announcement(play, &drawing));
    html! {
        <div class={classes!("stage", env.id().to_owned(), outcome_class(timeline.now().progress().ending))} {onclick}
            onpointerover={on_dial(dispatch)} oninput={on_dial(dispatch)}>
            {block("h1", "unseen", env.title())}
            <div class="stage-parts">
                <div class="board-and-aim">
                    {env.aim.map(|aim| block("p", "aim", aim))}
                    <div id={BOARD_ID} class="board" data-testid="board" role="group" aria-label={drawing.description}
                        tabindex="-1">
                        {drawing.board}
                    </div>
                </div>
                {caption}
                <div class="controls" role="group" aria-label="Legal actions">{drawing.controls}</div>
            </div>
            <p class="unseen" role="status" aria-live="polite">{announcement}</p>
        </div>
    }
}

/// Draws the step in view, as a gallery card unless `play` is given. With a policy, it also returns the short name
/// of that policy's next action, and the reason for it.
pub fn draw(timeline: &Timeline, policy: Option<&Policy>, play: Option<&Play>) -> (Drawing, Option<(String, String)>) {
    let (env, now) = (timeline.env(), timeline.now());
    let next_action = policy.and_then(|policy| now.choice(policy)).map(|action| env.short_name(&action));
    let explanation = policy.and_then(|policy| policy.explanation(now));
    let drawing = (env.view.draw)(&Request {
        env,
        moments: &timeline.moments()[..=timeline.cursor()],
        next_action: next_action.as_deref(),
        // A plan may name the entries of the list.
        plan: explanation
            .as_ref()
            .filter(|_| !play.is_some_and(Play::hides_list))
            .map(|explanation| &*explanation.plan),
        is_revealed: play.is_some_and(|play| play.is_revealed),
        dial: play.and_then(|play| play.dial),
        spelled: play.map_or("", |play| &play.spelled),
        is_card: play.is_none(),
    });
    (drawing, next_action.zip(explanation.map(|explanation| explanation.reason)))
}

fn on_dial<T: AsRef<Event> + 'static>(dispatch: &Dispatch) -> Callback<T> {
    let dispatch = dispatch.clone();
    Callback::from(move |event: T| {
        let event = event.as_ref();
        let text = nearest_attribute(event, DIAL_ATTRIBUTE).map(|text| {
            if text.is_empty() && event.type_() == "input" {
                event.target_unchecked_into::<HtmlInputElement>().value()
            } else {
                text
            }
        });
        if let Some(Ok(dial)) = text.map(|text| text.parse()) {
            dispatch.emit(PlayMessage::SetDial(dial).into());
        }
    })
}

pub fn outcome_class(ending: Option<Ending>) -> Option<&'static str> {
    ending.map(|ending| match ending {
        Ending::Solved => "solved",
        Ending::Drawn => "drawn",
        _ => "failed",
    })
}

fn caption(play: &Play, intention: Option<(String, String)>, dispatch: &Dispatch) -> Html {
    let (now, view) = (play.timeline.now(), &play.timeline.env().view);
    let Some(ending) = now.progress().ending else {
        let detail = match (&intention, play.timeline.next_action()) {
            (Some((action, reason)), recorded) => {
                let lead = match recorded.map(|recorded| play.timeline.env().short_name(recorded)) {
                    _ if play.player.has_panel() => "The best policy would play ".into(),
                    Some(recorded) if recorded != *action => {
                        format!("Recorded: {}. Branch would play ", view.action_label(&recorded))
                    }
                    _ => "Next: ".into(),
                };
                html! { <>{lead}<b>{view.action_label(action)}</b>{". "}{reason}</> }
            }
            (None, Some(_)) if play.player.makes_moves() => {
                "Rewound. Play follows the record, and Branch plays anew from here.".into()
            }
            (None, Some(_)) => "Rewound. Acting now starts a branch, under the same randomness.".into(),
            (None, None) => block("span", "hint", view.hint),
        };
        let message = match play.objection {
            Some(objection) => block("p", "message objection", objection),
            None => block("p", "message", now.message()),
        };
        return group("div", "caption", [message, block("p", "detail", detail)]);
    };
    let verdict = match ending {
        Ending::Solved => "✓ Solved",
        Ending::Drawn => "= Draw",
        Ending::Failed(_) => "✕ Lost",
        Ending::Truncated(_) => "✕ Cut off",
    };
    let metric = |(name, value): Metric| {
        // The metric keeps the name that other programs give it.
        let name = if name == "reward" { "return" } else { name };
        group("li", "", [(name.replace('_', " ") + " ").into(), block("b", "", figure(value))])
    };
    let metrics = now.metric_list().into_iter().map(metric);
    let parts = [
        group("p", "message", [block("strong", "verdict", verdict), format!(" {}", now.message()).into()]),
        html! { <ul class="metrics" aria-label="Metrics" data-testid="metrics">{for metrics}</ul> },
        Button::new("New episode").icon(icons::DICE).class("primary").sends(dispatch, PlayMessage::NewEpisode),
    ];
    group("div", "caption ended", parts)
}

/// Silent during fast playback, which would only pile up speech.
fn announcement(play: &Play, drawing: &Drawing) -> String {
    if play.is_playing && SPEEDS[play.speed].1 < 500 {
        return String::new();
    }
    if let Some(objection) = play.objection {
        return objection.into();
    }
    let now = play.timeline.now();
    let progress = now.progress();
    let paid =
        progress.reward.map(|reward| format!(" Reward {}, return {}.", figure(reward), figure(progress.total_reward)));
    let over = if now.is_done() { " Episode over." } else { "" };
    format!("Step {}. {}{} {}{over}", progress.step_count, now.message(), paid.unwrap_or_default(), drawing.description)
}

pub fn score(play: &Play) -> Html {
    let progress = play.timeline.now().progress();
    let figures = [
        ("step", "step-count", progress.step_count.to_string()),
        ("reward", "reward", progress.reward.map_or("null".into(), figure)),
        ("return", "return", figure(progress.total_reward)),
        ("done", "done", progress.ending.is_some().to_string()),
    ];
    score_strip(figures)
}
