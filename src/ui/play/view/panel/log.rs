//! The episode's calls, one to a row. A click on one rewinds to it.

use gloo::utils::document;
use serde_json::Value;
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;
use yew::prelude::*;

use super::{BODY_ID, CONCEALED};
use crate::engine::figure;
use crate::engine::json::Shared;
use crate::engine::{counted, excerpt};
use crate::envs::registry::Handle;
use crate::record::keyword_arguments;
use crate::ui::browser::services;
use crate::ui::play::{Play, PlayMessage};
use crate::ui::shell::Dispatch;
use crate::ui::widgets::{Button, block, on_click_within};

/// Rows drawn on each side of the cursor, so that a long episode costs no more to draw than a short one.
const WINDOW: usize = 30;

/// `earlier` lists the other branches and episodes.
pub fn view(play: &Play, earlier: Html, dispatch: &Dispatch) -> Html {
    let (cursor, steps) = (play.timeline.cursor(), play.timeline.step_count());
    let (first, last) = (cursor.saturating_sub(WINDOW).max(1), steps.min(cursor + WINDOW));
    let gap = |count: usize, which, step| {
        let label = counted(count, which);
        if count == 0 {
            Html::default()
        } else {
            Button::new(label).class("quiet").sends(dispatch, PlayMessage::Seek(step))
        }
    };
    let row = |step| row(play, step);
    let first_time = "Each action is logged here with its reward. Pick a row, or drag the timeline, to rewind.";
    let parts = [
        row(0),
        gap(first - 1, "earlier step", first - 1),
        (first..=last).map(row).collect(),
        gap(steps - last, "later step", last + 1),
        if steps == 0 { block("p", "note", first_time) } else { Html::default() },
        earlier,
    ];
    let onclick =
        on_click_within(dispatch, "data-step", |step| step.parse().ok().map(|step| PlayMessage::Seek(step).into()));
    html! { <div class="log" {onclick}>{for parts}</div> }
}

fn row(play: &Play, step: usize) -> Html {
    let timeline = &play.timeline;
    let progress = timeline.moments()[step].progress();
    let (number, call) = match step.checked_sub(1) {
        None => ("R".into(), reset_call(play)),
        Some(position) => (step.to_string(), step_call(timeline.env(), &timeline.record().actions[position])),
    };
    let (reward_class, reward) = match progress.reward {
        None => ("", String::new()),
        Some(reward) if reward > 0.0 => ("gain", format!("+{}", figure(reward))),
        Some(reward) => (if reward < 0.0 { "loss" } else { "" }, figure(reward)),
    };
    let is_current = step == timeline.cursor();
    // Only the current row is a tab stop: the timeline is the keyboard's way through the steps.
    html! {
        <button type="button" key={step} class={classes!("log-row", (step > timeline.cursor()).then_some("ahead"))}
            aria-current={is_current.then_some("step")} tabindex={(!is_current).then_some("-1")}
            data-step={step.to_string()}>
            {block("span", "", number)}
            {block("code", "", call)}
            {progress.ending.map(|ending| block("em", "", ending.reason()))}
            {block("b", reward_class, reward)}
        </button>
    }
}

pub fn step_call(env: &Handle, action: &Value) -> String {
    let name = match action["tool_name"].as_str().filter(|_| !env.has_rules()) {
        Some(tool) => format!("{tool}:{}", action["arguments"]),
        None => env.short_name(action),
    };
    format!("step({})", env.view.action_label(&name))
}

fn reset_call(play: &Play) -> String {
    let record = play.timeline.record();
    let argument = |(name, value): (&str, &Shared)| match &**value {
        _ if record.env.option(name).is_some_and(|field| play.conceals(field)) => format!(", {name}={CONCEALED}"),
        Value::Object(_) if record.env.option(name).is_some_and(|field| field.is_spoiler()) => {
            format!(", {name}={{…}}")
        }
        Value::Array(items) if items.len() > 4 || record.env.option(name).is_some_and(|field| field.is_spoiler()) => {
            format!(", {name}=[{}]", counted(items.len(), "item"))
        }
        _ => format!(", {}", excerpt(&keyword_arguments(&mut [(name, &**value)].into_iter()))),
    };
    format!("reset(seed={}{})", record.seed, record.options.iter().map(argument).collect::<String>())
}

/// Scrolls the panel alone. `scrollIntoView` would move the whole page on a phone, away from the board.
pub fn scroll_to_current_step() {
    let row = document().query_selector(".log [aria-current]").ok().flatten();
    let (Some(body), Some(row)) = (services::element(BODY_ID), row) else { return };
    let row: HtmlElement = row.unchecked_into();
    let margin = 3 * row.offset_height();
    let least = row.offset_top() + row.offset_height() + margin - body.client_height();
    body.set_scroll_top(body.scroll_top().min(row.offset_top() - margin).max(least));
}
