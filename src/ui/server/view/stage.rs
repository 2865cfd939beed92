//! A server's board, with its caption and its actions.

use serde_json::Value;
use yew::prelude::*;

use super::{connection, form, observation};
use crate::engine::json::plain_text;
use crate::engine::view::ACTION_ATTRIBUTE;
use crate::engine::{counted, excerpt};
use crate::ui::play::view::stage::BOARD_ID;
use crate::ui::play::{Play, PlayMessage};
use crate::ui::shell::{Dispatch, State};
use crate::ui::widgets::{Button, block, group, icons, memo, on_click_within};

const MOST_BUTTONS: usize = 300;

pub fn view(play: &Play, state: &State, dispatch: &Dispatch) -> Html {
    let (timeline, env) = (&play.timeline, play.timeline.env());
    let results = timeline.record().kept_results().unwrap_or_default();
    let Some(now) = results.get(timeline.cursor()).cloned() else { return Html::default() };
    let before = timeline.cursor().checked_sub(1).map(|step| results[step].clone());
    let remark = now.get("error").map(plain_text);
    let caption =
        if state.features.server.has_changed_under(play) { out_of_date() } else { caption(play, remark, dispatch) };
    // The closure keeps the result alive, so no other result can come to have its address.
    let board = memo(format!("{:p}", &*now), move || {
        let before = before.as_ref().map(|before| before.whole());
        observation::view(&now.whole()["observation"], before.as_ref().map(|before| &before["observation"]))
    });
    let actions = buttons_of(play);
    let controls = if actions.is_empty() {
        form::view(play, state, dispatch)
    } else {
        actions.iter().take(MOST_BUTTONS).map(|action| button(play, action)).collect()
    };
    let onclick = on_click_within(dispatch, ACTION_ATTRIBUTE, |json| Some(PlayMessage::Act(json).into()));
    html! {
        <div class={classes!("stage", "outside", (!play.requests.is_empty()).then_some("asking"))} {onclick}>
            {block("h1", "unseen", env.title())}
            if env.has_code() && !play.player.has_panel() {
                {block("div", "connection", connection::notes(env, &state.features.server))}
            } else {
                {connection::bar(env, &state.features, dispatch)}
            }
            <div id={BOARD_ID} class="board" data-testid="board" role="group" aria-label="The observation" tabindex="0">{board}</div>
            {caption}
            <div class="controls" role="group" aria-label="Legal actions">{controls}</div>
        </div>
    }
}

/// The buttons of the last turn stay after the end, so that the board does not jump.
pub fn buttons_of(play: &Play) -> Vec<Value> {
    let moments = &play.timeline.moments()[..=play.timeline.cursor()];
    moments.iter().rfind(|moment| !moment.is_done()).map(|moment| moment.legal_actions()).unwrap_or_default()
}

fn button(play: &Play, action: &Value) -> Html {
    let (now, name) = (play.timeline.now(), play.timeline.env().short_name(action));
    let is_next = play.advising_policy().and_then(|policy| now.choice(policy)).as_ref() == Some(action);
    let values =
        action.as_object().into_iter().flatten().map(|(_, value)| plain_text(value)).collect::<Vec<_>>().join(" ");
    html! {
        <button type="button" class={classes!("action", "plain", is_next.then_some("next"))} data-testid={format!("action-{name}")} title={action.to_string()}
            aria-disabled={now.is_done().then_some("true")} data-action={(!now.is_done()).then(|| action.to_string())}>
            {excerpt(&values)}
        </button>
    }
}

fn out_of_date() -> Html {
    let parts =
        [block("b", "out-of-date", "Out of date: the server has changed"), " Reset starts an episode on it.".into()];
    block("div", "caption", group("p", "detail", parts))
}

/// `remark` is a record's word on a step that gave no result.
fn caption(play: &Play, remark: Option<String>, dispatch: &Dispatch) -> Html {
    let (timeline, progress) = (&play.timeline, play.timeline.now().progress());
    let paid = progress
        .reward
        .filter(|_| progress.step_count > 0)
        .map(|reward| format!(" It paid {reward}."))
        .unwrap_or_default();
    let detail = match (remark, timeline.next_action()) {
        (Some(remark), _) => {
            return html! { <div class="caption ended" role="status">{group("p", "message", [block("strong", "verdict", "No result:"), remark.into()])}</div> };
        }
        _ if progress.ending.is_some() => {
            let verdict = if timeline.now().result()["done"] == true { "Done." } else { "Cut off." };
            let text = format!(
                " The return is {}, after {}.",
                progress.total_reward,
                counted(progress.step_count as usize, "step")
            );
            let again =
                Button::new("New episode").icon(icons::DICE).class("primary").sends(dispatch, PlayMessage::NewEpisode);
            return html! { <div class="caption ended over" role="status">{group("p", "message", [block("strong", "", verdict), text.into()])}{again}</div> };
        }
        (_, Some(_)) => "Rewound. Another action starts a branch.".into(),
        _ if progress.step_count == 0 => "Take an action. What it changes will be marked.".into(),
        _ => format!("Step {} is done.{paid}", progress.step_count),
    };
    html! { <div class="caption" role="status">{block("p", "detail", detail)}{block("p", "detail waiting-note", if timeline.env().has_code() { "Waiting for Python…" } else { "Waiting for the server…" })}</div> }
}
