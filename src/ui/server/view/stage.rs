//! A server's board, with its caption and its actions.

use yew::prelude::*;

use super::{connection, form, observation};
use crate::engine::json::plain_text;
use crate::engine::view::ACTION_ATTRIBUTE;
use crate::engine::{counted, figure};
use crate::ui::play::view::stage::BOARD_ID;
use crate::ui::play::{Play, PlayMessage};
use crate::ui::shell::{Dispatch, State};
use crate::ui::widgets::{Button, block, group, icons, memo, on_click_within};

pub fn view(play: &Play, state: &State, dispatch: &Dispatch) -> Html {
    let (timeline, env) = (&play.timeline, play.timeline.env());
    let results = timeline.record().kept_results().unwrap_or_default();
    let Some(results) = results.get(..=timeline.cursor()) else { return Html::default() };
    let now = &results[timeline.cursor()];
    let caption = if state.features.server.has_changed_under(play) {
        out_of_date()
    } else {
        caption(play, now.get("error").map(plain_text), dispatch)
    };
    // The closure keeps the result and the schemas alive, so no others can come to have their addresses.
    let (episode, shown, schemas) = (play.position().episode, results.to_vec(), env.shared_schemas());
    let board = memo(format!("{:p} {schemas:p}", &**now), move || observation::view(episode, &shown, &schemas));
    let tasks = connection::task_menu(timeline.record(), "its own choice", dispatch);
    let onclick = on_click_within(dispatch, ACTION_ATTRIBUTE, |json| Some(PlayMessage::Act(json).into()));
    html! {
        <div class={classes!("stage", "outside", (!play.requests.is_empty()).then_some("asking"))} {onclick}>
            {block("h1", "unseen", env.title())}
            if env.has_code() && !play.player.has_panel() {
                {group("div", "connection", [tasks, connection::notes(env, &state.features.server)])}
            } else {
                {connection::bar(env, tasks, &state.features, dispatch)}
            }
            <div id={BOARD_ID} class="board" data-testid="board" role="group" aria-label="The observation" tabindex="-1">{board}</div>
            {caption}
            <div class="controls" role="group" aria-label="Legal actions">{form::below_board(play, state, dispatch)}</div>
        </div>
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
        .map(|reward| format!(" It paid {}.", figure(reward)))
        .unwrap_or_default();
    let detail = match (remark, timeline.next_action()) {
        (Some(remark), _) => {
            return html! { <div class="caption ended" role="status">{group("p", "message", [block("strong", "verdict", "No result:"), remark.into()])}</div> };
        }
        _ if progress.ending.is_some() => {
            let verdict = if timeline.now().result()["done"] == true { "Done." } else { "Cut off." };
            let text = format!(
                " The return is {}, after {}.",
                figure(progress.total_reward),
                counted(progress.step_count as usize, "step")
            );
            let again =
                Button::new("New episode").icon(icons::DICE).class("primary").sends(dispatch, PlayMessage::NewEpisode);
            return html! { <div class="caption ended over" role="status">{group("p", "message", [block("strong", "", verdict), text.into()])}{again}</div> };
        }
        (_, Some(_)) => block("p", "detail", "Rewound. Another action starts a branch."),
        _ if progress.step_count == 0 => {
            block("p", "detail routine", "Take an action. What it changes will be marked.")
        }
        _ => block("p", "detail routine", format!("Step {} is done.{paid}", progress.step_count)),
    };
    html! { <div class="caption" role="status">{detail}{block("p", "detail waiting-note", if timeline.env().has_code() { "Waiting for Python…" } else { "Waiting for the server…" })}</div> }
}
