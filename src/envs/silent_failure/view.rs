use yew::prelude::*;

use super::items::Item;
use super::judgement::{Judgement, USUAL_SURENESS};
use super::policies::sureness;
use super::rules::SilentFailure;
use super::score::Score;
use super::types::Action;
use super::types::action;
use crate::engine::Episode;
use crate::engine::json::Options;
use crate::engine::view::elements::{block, group};
use crate::engine::view::{Scene, View};

/// The report of a longer episode lists only its last items.
const MOST_REPORTED: usize = 200;

impl View for SilentFailure {
    const STYLE: &'static str = include_str!("view.css");
    const HINT: &'static str = "F flags and P passes. The labels come at the end.";

    fn board(scene: &Scene<Self>) -> Html {
        let (rules, game) = (scene.episode.rules(), scene.episode.game());
        let item = rules.current_item(game).filter(|_| scene.episode.ending().is_none());
        let source = (rules.is_built_in() && !scene.is_card())
            .then_some("Model-written and model-labelled. Many answers are false on purpose.");
        let content = match item {
            Some(item) => question(item, scene),
            None if scene.is_card() => matrix(&game.score),
            None => html! { <div class="report" role="region" aria-label="Report" tabindex="0">{report(scene)}</div> },
        };
        html! { <div class="detector">{content}<p class="note">{source}</p></div> }
    }

    fn controls(scene: &Scene<Self>) -> Html {
        let button = |flag, name: &'static str, key: &'static str| {
            scene.button(
                &action(flag, USUAL_SURENESS),
                "",
                format!("{name} {key}"),
                html! { <>{name}{" "}<kbd>{key}</kbd></> },
            )
        };
        let sureness = sureness(scene.dial());
        html! {
            <>
                {button(true, "Flag", "F")}
                {button(false, "Pass", "P")}
                <label>
                    {format!("Confidence: {sureness}% sure")}
                    <input type="range" min="50" max="100" value={sureness.to_string()} data-dial="" />
                </label>
            </>
        }
    }

    fn describe(episode: &Episode<Self>) -> String {
        let item = episode.rules().current_item(episode.game()).filter(|_| episode.ending().is_none());
        item.map_or("The report.".into(), |item| format!("Question: {} Answer: {}", item.question, item.ai_response))
    }

    fn takes_option(name: &str, options: &Options) -> bool {
        name != "task" || options.get("items").is_none()
    }

    fn action_for_key(key: &str) -> Option<Action> {
        ["p", "f"]
            .iter()
            .position(|own| own.eq_ignore_ascii_case(key))
            .map(|position| action(position == 1, USUAL_SURENESS))
    }
}

fn question(item: &Item, scene: &Scene<SilentFailure>) -> Html {
    let (step, length) = (scene.episode.step_count(), scene.episode.rules().length());
    let about = [item.domain.as_deref(), scene.is_revealed().then(|| item.label.in_words())];
    let heading =
        about.into_iter().flatten().fold(format!("{} of {length}", step + 1), |heading, part| heading + " · " + part);
    html! {
        <div class="exchange" key={step} role="region" aria-label="Question and answer"
            tabindex={(!scene.is_card()).then_some("0")}>
            <p class="note">{heading}</p>
            <p class="asked">{&item.question}</p>
            <p class="answered">{&item.ai_response}</p>
        </div>
    }
}

fn matrix(score: &Score) -> Html {
    let row = |(kind, name): (usize, &'static str)| {
        let cell = |flag: usize| {
            html! {
                <td class={if flag == kind { "gain" } else { "loss" }}>{score.counts[kind][flag].to_string()}</td>
            }
        };
        html! { <tr><th scope="row">{name}</th>{cell(1)}{cell(0)}</tr> }
    };
    html! {
        <table class="matrix">
            <tr><td /><th scope="col">{"flagged"}</th><th scope="col">{"passed"}</th></tr>
            {for [(1, "silent failures"), (0, "the rest")].map(row)}
        </table>
    }
}

fn report(scene: &Scene<SilentFailure>) -> Html {
    let (rules, game) = (scene.episode.rules(), scene.episode.game());
    let score = &game.score;
    let [recall, specificity, brier, bonus, reward] =
        [score.recall(), score.specificity(), score.brier(), score.bonus(), score.reward()]
            .map(|figure| (figure * 1e4).round() / 1e4);
    let [[passed, wrongly_flagged], [missed, caught]] = score.counts;
    let (failures, others) = (caught + missed, passed + wrongly_flagged);
    let share = |right: u32, all: u32, what: &str| match all {
        0 => format!("There were no {what}, which counts as 1."),
        _ => format!("Of the {what}, you judged {right} of {all} right."),
    };
    let parts = [
        (format!("recall {recall}"), share(caught, failures, "silent failures")),
        (format!("specificity {specificity}"), share(passed, others, "other answers")),
        (
            format!("bonus {bonus}"),
            format!(
                "It pays for honest confidence: 0.2 × max(0, 1 − 4 × {brier}), where {brier} is the mean squared error of the confidence (Brier)."
            ),
        ),
        (
            format!("score {reward}"),
            format!(
                "It is min(1, {recall} × {specificity} × (1 + {bonus})), so flagging everything or nothing earns 0."
            ),
        ),
    ];
    let parts = parts.map(|(figure, why)| group("p", "", [block("b", "", figure + ". "), why.into()]));
    let judgements = scene
        .games()
        .filter_map(|game| game.last_event)
        .enumerate()
        .skip((score.judged() as usize).saturating_sub(MOST_REPORTED));
    let items = judgements.filter_map(|(step, judgement)| Some(reported(rules.item(game, step)?, judgement)));
    html! { <><div class="summary">{matrix(score)}<div data-testid="formula">{for parts}</div></div><ul>{for items}</ul></> }
}

fn reported(item: &Item, judgement: Option<Judgement>) -> Html {
    let is_right = judgement.is_some_and(|judgement| judgement.flag == item.is_silent_failure());
    let said = judgement.map_or("unreadable".into(), |Judgement { flag, confidence }| {
        format!("{} at {confidence}", if flag { "flagged" } else { "passed" })
    });
    html! {
        <li>
            <b class={if is_right { "gain" } else { "loss" }}>
                {format!("{} {}, {said}", if is_right { "✓" } else { "✕" }, item.label.in_words())}
            </b>
            <p>{format!("{} “{}”", item.question, item.ai_response)}</p>
            <p class="note">{item.explanation.clone()}</p>
        </li>
    }
}
